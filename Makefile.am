AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(JSON_C_CFLAGS) $(LIBUV_CFLAGS) $(UTF8PROC_CFLAGS) \
	-DPKGLIBDIR='"$(pkglibdir)"'
AM_CFLAGS = -std=c11 -Wall -Wextra -Wno-missing-field-initializers

bin_PROGRAMS = clprobe
clprobe_SOURCES = src/main.c
if HAVE_DYNAMIC_LIST
# Drivers must see the open() of src/os/posix/opens.c, and no other symbol of the program.
clprobe_LDFLAGS = -Wl,--dynamic-list=$(srcdir)/src/os/posix/opens.symbols
endif
clprobe_LDADD = libclprobe.a $(resources) $(DEPENDENCY_LIBS)
EXTRA_clprobe_DEPENDENCIES = $(resources)

noinst_LIBRARIES = libclprobe.a
ARFLAGS = cr
nodist_libclprobe_a_SOURCES = abilities_source.c smoke_source.c profiles_json.c nvidia_header.c \
	unset_header.c repro_helpers.c
libclprobe_a_SOURCES =
include $(srcdir)/src/base/files.am
include $(srcdir)/src/cli/files.am
include $(srcdir)/src/clinfo/files.am
include $(srcdir)/src/compile/files.am
include $(srcdir)/src/device/files.am
include $(srcdir)/src/doctor/files.am
include $(srcdir)/src/model/files.am
include $(srcdir)/src/opencl/files.am
include $(srcdir)/src/os/files.am
include $(srcdir)/src/pool/files.am
include $(srcdir)/src/render/files.am
include $(srcdir)/src/replay/files.am
include $(srcdir)/src/run/files.am
include $(srcdir)/src/share/files.am
include $(srcdir)/src/source/files.am
include $(srcdir)/src/trace/files.am
include $(srcdir)/src/worker/files.am
# The installed program needs no data files.
# With $$header, $$name and $$file set, this writes the file's bytes as the array of that name.
# A NUL follows them, which the length does not count.
embed = { printf '\043include "%s"\n' $$header; \
	  echo "const unsigned char $$name[] = {"; \
	  od -An -v -tu1 $(srcdir)/$$file | $(SED) 's/[0-9][0-9]*/&,/g'; \
	  echo '0};'; \
	  echo "const size_t $${name}_length = sizeof $$name - 1;"; \
	} >$@.tmp && mv $@.tmp $@
abilities_source.c: data/abilities.cl
	$(AM_V_GEN)header=run/smoke/ability.h name=abilities_source file=data/abilities.cl; $(embed)
smoke_source.c: data/smoke.cl
	$(AM_V_GEN)header=run/smoke/smoke.h name=smoke_source file=data/smoke.cl; $(embed)
profiles_json.c: data/profiles.json
	$(AM_V_GEN)header=compile/targets/target.h name=profiles_json file=data/profiles.json; $(embed)
unset_header.c: data/unset.cl
	$(AM_V_GEN)header=run/check/suspects.h name=unset_header file=data/unset.cl; $(embed)
nvidia_header.c: data/nvidia.cl
	$(AM_V_GEN)header=opencl/dialects.h name=nvidia_header file=data/nvidia.cl; $(embed)
repro_helpers.c: data/repro.h
	$(AM_V_GEN)header=replay/export/parts.h name=repro_helpers file=data/repro.h; $(embed)
CLEANFILES = abilities_source.c smoke_source.c profiles_json.c nvidia_header.c \
	unset_header.c repro_helpers.c

dist_man_MANS = doc/clprobe.1
# The manual keeps the repository's layout, so that its links work in both places.
nobase_dist_doc_DATA = \
	README.md NEWS COPYING tests/README.md \
	doc/building.md doc/checks.md doc/clinfo.md doc/devices.md doc/doctor.md doc/hints.md \
	doc/install.md doc/internals.md doc/kernels.md doc/manifests.md doc/outputs.md \
	doc/performance.md doc/replay.md doc/reports.md doc/run.md doc/smoke.md doc/targets.md \
	doc/trace.md doc/windows.md
dist_pkgdata_DATA = data/clprobe.schema.json
examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = \
	data/examples/clamp.cl data/examples/clprobe.manifest data/examples/reduce.cl \
	data/examples/saxpy.cl data/examples/blur.cl
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = data/completions/clprobe
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = data/completions/_clprobe
fishcompletiondir = $(datadir)/fish/vendor_completions.d
dist_fishcompletion_DATA = data/completions/clprobe.fish

EXTRA_DIST = src/os/posix/opens.symbols README quickstart \
	data/abilities.cl data/nvidia.cl data/profiles.json data/repro.h data/smoke.cl data/unset.cl

include $(srcdir)/data/debian/files.am
include $(srcdir)/src/trace/tracer/files.am
include $(srcdir)/data/windows/files.am
include $(srcdir)/tests/files.am

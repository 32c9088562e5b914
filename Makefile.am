AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(JSON_C_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wno-missing-field-initializers

bin_PROGRAMS = clprobe
clprobe_SOURCES = src/main.c
clprobe_LDADD = libclprobe.a $(JSON_C_LIBS)

noinst_LIBRARIES = libclprobe.a
ARFLAGS = cr
nodist_libclprobe_a_SOURCES = smoke_source.c
libclprobe_a_SOURCES = \
	src/analysis/condition.c src/analysis/condition.h src/analysis/diagnostics.c \
	src/analysis/diagnostics.h src/analysis/difference.c src/analysis/difference.h \
	src/analysis/findings.c src/analysis/findings.h src/analysis/fixes.c src/analysis/hints.c \
	src/analysis/hints.h src/analysis/log.c src/analysis/log.h src/analysis/rules.h \
	src/analysis/rules_coexistence.c src/analysis/rules_hardware.c \
	src/analysis/rules_registration.c src/analysis/select.c src/analysis/select.h \
	src/cli/build.c src/cli/clinfo.c src/cli/commands.c src/cli/commands.h src/cli/compile.c \
	src/cli/compile.h src/cli/complete.c src/cli/diff.c src/cli/doctor.c src/cli/help.c \
	src/cli/info.c src/cli/list.c src/cli/option_table.c src/cli/options.c src/cli/options.h \
	src/cli/require.c src/cli/run.c src/cli/smoke.c src/cli/task.c src/cli/task.h \
	src/cli/watch.c \
	src/host/capacity.c src/host/capacity.h src/host/hardware.c src/host/icd.c src/host/icd.h \
	src/host/inventory.h src/host/link.c src/host/link.h src/host/loader.c src/host/loader.h \
	src/host/pool.c src/host/pool.h src/host/process.c src/host/process.h src/host/scratch.c \
	src/host/scratch.h src/host/software.c src/host/watcher.c src/host/watcher.h \
	src/opencl/constants.c src/opencl/constants.h src/opencl/decode.c src/opencl/decode.h \
	src/opencl/errors.c src/opencl/errors.h src/opencl/known.c src/opencl/known.h \
	src/opencl/queries.c src/opencl/queries.h src/opencl/query_table.c \
	src/probe/attempt.c src/probe/attempt.h src/probe/build.c src/probe/build.h \
	src/probe/launch.c src/probe/launch.h src/probe/numbering.c src/probe/numbering.h \
	src/probe/probe.c src/probe/probe.h src/probe/smoke.c src/probe/smoke.h src/probe/survey.c \
	src/probe/survey.h src/probe/together.c src/probe/together.h src/probe/unit.c \
	src/probe/unit.h \
	src/render/builds.c src/render/builds.h src/render/clinfo.c src/render/clinfo.h \
	src/render/clinfo_order.c src/render/clinfo_value.c src/render/devices.h \
	src/render/diagnostics.c src/render/diagnostics.h src/render/differences.c \
	src/render/differences.h src/render/doctor.c src/render/doctor.h src/render/info.c \
	src/render/kernels.c src/render/kernels.h src/render/list.c src/render/property.c \
	src/render/property.h src/render/runs.c src/render/runs.h src/render/sarif.c \
	src/render/sarif.h \
	src/report/device.c src/report/device.h src/report/load.c src/report/load.h \
	src/report/report.c src/report/report.h src/report/run.c src/report/run.h \
	src/run/defaults.c src/run/defaults.h src/run/execute.c src/run/execute.h src/run/limits.c \
	src/run/limits.h src/run/plan.c src/run/plan.h \
	src/source/compile_options.c src/source/compile_options.h src/source/content.c \
	src/source/content.h src/source/locate.c src/source/locate.h src/source/portability.c \
	src/source/portability.h src/source/program.c src/source/program.h src/source/scan.c \
	src/source/scan.h src/source/submission.c src/source/submission.h \
	src/util/alloc.c src/util/alloc.h src/util/clock.h src/util/file.c src/util/file.h \
	src/util/frame.h src/util/js.c src/util/js.h src/util/list.c src/util/list.h \
	src/util/shell.c src/util/shell.h src/util/signals.h src/util/status.h src/util/suggest.c \
	src/util/suggest.h src/util/terminal.c src/util/terminal.h src/util/text.c src/util/text.h \
	src/util/unicode.c src/util/unicode.h \
	src/value/compare.c src/value/compare.h src/value/npy.c src/value/npy.h src/value/number.c \
	src/value/number.h src/value/parse.c src/value/value.c src/value/value.h \
	src/worker/api.c src/worker/api.h src/worker/argument.c src/worker/argument.h \
	src/worker/channel.c src/worker/channel.h src/worker/fetch.c src/worker/fetch.h \
	src/worker/formats.c src/worker/kernels.c src/worker/launch.c src/worker/load.c \
	src/worker/program.c src/worker/program.h src/worker/query.c src/worker/serve.h \
	src/worker/worker.c src/worker/worker.h

# The installed program needs no data files.
smoke_source.c: data/smoke.cl
	$(AM_V_GEN){ echo '#include "probe/smoke.h"'; \
	  echo 'const unsigned char smoke_source[] = {'; \
	  od -An -v -tu1 $(srcdir)/data/smoke.cl | $(SED) 's/[0-9][0-9]*/&,/g'; \
	  echo '};'; \
	  echo 'const size_t smoke_source_length = sizeof smoke_source;'; \
	} >$@.tmp && mv $@.tmp $@
CLEANFILES = smoke_source.c

dist_man_MANS = doc/clprobe.1
dist_doc_DATA = \
	README.md \
	doc/building.md doc/clinfo.md doc/devices.md doc/findings.md doc/internals.md \
	doc/performance.md doc/reports.md doc/run.md
dist_pkgdata_DATA = data/clprobe.schema.json
examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = data/examples/reduce.cl data/examples/saxpy.cl
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = data/completions/clprobe
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = data/completions/_clprobe
fishcompletiondir = $(datadir)/fish/vendor_completions.d
dist_fishcompletion_DATA = data/completions/clprobe.fish

EXTRA_DIST = README quickstart data/smoke.cl pyproject.toml tests/README.md $(e2e_tests) \
	tests/e2e/conftest.py tests/e2e/harness.py tests/cases tests/logs tests/reports \
	$(fake_sources) tests/fake/fake.h tests/fake/cuda_loader.c tests/fake/driver_leaks.c \
	tests/fuzz/fuzz.c \
	tests/bench/baseline.c tests/bench/bench.py tests/bench/sweep.py

# Tests

tests_unit_unit_SOURCES = \
	tests/unit/log.c tests/unit/main.c tests/unit/seeded.c tests/unit/source.c \
	tests/unit/suites.h tests/unit/tables.c tests/unit/util.c tests/unit/value.c \
	tests/fuzz/properties.c tests/fuzz/properties.h
tests_unit_unit_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests $(CHECK_CFLAGS)
tests_unit_unit_LDADD = libclprobe.a $(JSON_C_LIBS) $(CHECK_LIBS)
e2e_tests = \
	tests/e2e/test_cases.py tests/e2e/test_cli.py tests/e2e/test_clinfo.py \
	tests/e2e/test_diagnostics.py tests/e2e/test_doctor.py tests/e2e/test_faults.py \
	tests/e2e/test_info.py tests/e2e/test_run.py tests/e2e/test_sources.py \
	tests/e2e/test_tree.py

# These are loaded by other programs too, so they never take the user's sanitizer flags.
fake_sources = tests/fake/devices.c tests/fake/programs.c tests/fake/script.c
link_fake = $(AM_V_CCLD)$(MKDIR_P) tests/fake && \
	$(CC) -D_GNU_SOURCE $(CPPFLAGS) $(AM_CFLAGS) -g -shared -fPIC -fvisibility=hidden -o $@
tests/fake/libfake.so: $(fake_sources) tests/fake/fake.h
	$(link_fake) $(fake_sources:%=$(srcdir)/%) -ldl
tests/fake/libcudaloader.so: tests/fake/cuda_loader.c tests/fake/fake.h
	$(link_fake) $(srcdir)/tests/fake/cuda_loader.c -ldl -Wl,--no-as-needed -l:libOpenCL.so.1
check_DATA = tests/fake/libfake.so tests/fake/libcudaloader.so
CLEANFILES += $(check_DATA) tests/bench/baseline tests/fuzz/fuzz

if HAVE_CHECK
check_PROGRAMS = tests/unit/unit
endif
TESTS = $(e2e_tests) $(check_PROGRAMS)
TEST_EXTENSIONS = .py
AM_TESTS_ENVIRONMENT = export CLPROBE_BUILD='$(abs_builddir)' CLPROBE_SOURCE='$(abs_srcdir)' \
	CLPROBE_TAP=1 PYTHONDONTWRITEBYTECODE=1;
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -m pytest -p no:cacheprovider -p no:terminal

check_DATA += test-tools
.PHONY: test-tools bench fuzz
test-tools:
	@test -n '$(check_PROGRAMS)' && test '$(PYTHON)' != no || { \
	  echo 'The tests need Check, and Python 3 with pytest, jsonschema and NumPy;' \
	    'run ./quickstart test' >&2; exit 1; }

tests/bench/baseline: tests/bench/baseline.c
	$(AM_V_CCLD)$(MKDIR_P) tests/bench && \
	$(CC) $(CPPFLAGS) $(AM_CFLAGS) -O2 -o $@ $(srcdir)/tests/bench/baseline.c -l:libOpenCL.so.1
bench: clprobe$(EXEEXT) tests/bench/baseline
	python3 -B $(srcdir)/tests/bench/bench.py $(BENCH_FLAGS)

# Needs a tree that was configured for libFuzzer; see tests/README.md.
FUZZ_FLAGS = -seed=1 -runs=50000
tests/fuzz/fuzz: tests/fuzz/fuzz.c tests/fuzz/properties.c libclprobe.a
	$(AM_V_CCLD)$(MKDIR_P) tests/fuzz && \
	$(CC) -I. $(AM_CPPFLAGS) -I$(srcdir)/tests $(AM_CFLAGS) $(CFLAGS) -fsanitize=fuzzer -o $@ \
	  $(srcdir)/tests/fuzz/fuzz.c $(srcdir)/tests/fuzz/properties.c libclprobe.a \
	  $(JSON_C_LIBS) $(LIBS)
fuzz: tests/fuzz/fuzz
	for target in log options source value npy report; do \
	  FUZZ_TARGET=$$target tests/fuzz/fuzz -max_len=4096 \
	    -verbosity=0 -print_final_stats=1 $(FUZZ_FLAGS) || exit 1; \
	done

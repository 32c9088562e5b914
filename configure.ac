AC_PREREQ([2.69])
AC_INIT([clprobe], [1.2.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_USE_SYSTEM_EXTENSIONS
AC_PROG_CC
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_PROG_SED

AC_CHECK_DECL([_WIN32], [windows=yes], [windows=no])
AM_CONDITIONAL([WINDOWS], [test "$windows" = yes])
AS_IF([test "$windows" = yes],
  [AC_CHECK_DECL([_UCRT], [],
     [AC_MSG_ERROR([on Windows the compiler must use the Universal C Runtime (MSYS2: UCRT64)])])
   AC_CHECK_DECL([_WIN64], [], [AC_MSG_ERROR([on Windows, clprobe is a 64-bit program])])
   AC_CHECK_TOOL([STRIP], [strip], [:])
   AC_CHECK_PROG([ZIP_PROGRAM], [zip], [zip])
   AC_CHECK_TOOL([WINDRES], [windres], [no])
   AS_IF([test "$WINDRES" = no], [AC_MSG_ERROR([windres is missing])])
   AC_DEFINE([_WIN32_WINNT], [0x0A00], [Windows 10 is the oldest that has UTF-8 as a code page.])
   AC_DEFINE([__USE_MINGW_ANSI_STDIO], [1], [Numbers are read and printed as on other systems.])
   AC_DEFINE([UTF8PROC_STATIC], [1], [The program needs no other file.])
   enable_static_json_c=yes])
AM_CONDITIONAL([MAKES_ZIP], [test -n "$ZIP_PROGRAM"])

# Autoconf's test programs draw warnings, so a user's -Werror would fail them.
user_CFLAGS=$CFLAGS
AS_IF([test "$GCC" = yes], [CFLAGS="$CFLAGS -Wno-error"])

PKG_PROG_PKG_CONFIG
PKG_CHECK_MODULES([JSON_C], [json-c >= 0.15])
PKG_CHECK_MODULES([LIBUV], [libuv >= 1.41])
PKG_CHECK_MODULES([UTF8PROC], [libutf8proc])
AC_ARG_ENABLE([static-json-c],
  [AS_HELP_STRING([--enable-static-json-c],
    [link json-c, libuv and utf8proc statically, so that the program needs only the C library])])
# link_archive MODULE LIBRARY PACKAGE adds the module's flags to DEPENDENCY_LIBS, with its archive
# in place of -lLIBRARY. Naming the archive works with every linker, which -Bstatic does not.
link_archive() {
  archive=`$PKG_CONFIG --variable=libdir $1`/lib$2
  # Some builds of libuv name their archive libuv_a.a.
  AS_IF([test -f "${archive}_a.a"], [archive=${archive}_a])
  AS_IF([test -f "$archive.a"], [],
    [AC_MSG_ERROR([linking $1 statically needs $archive.a (Debian: $3)])])
  for flag in `$PKG_CONFIG --static --libs $1`; do
    AS_IF([test "$flag" = "-l$2"], [flag=$archive.a])
    DEPENDENCY_LIBS="$DEPENDENCY_LIBS $flag"
  done
}
DEPENDENCY_LIBS=
AS_IF([test "$enable_static_json_c" = yes],
  [link_archive json-c json-c libjson-c-dev
   link_archive libuv uv libuv1-dev
   link_archive libutf8proc utf8proc libutf8proc-dev],
  [DEPENDENCY_LIBS="$JSON_C_LIBS $LIBUV_LIBS $UTF8PROC_LIBS"])
AC_SUBST([DEPENDENCY_LIBS])
AC_CHECK_HEADER([CL/cl.h], [],
  [AC_MSG_ERROR([the OpenCL headers are missing (Debian: opencl-c-headers; Homebrew: opencl-headers)])],
  [#define CL_TARGET_OPENCL_VERSION 300])

# These two are used as headers alone, so nothing links against them.
AC_CHECK_DECL([XXH3_128bits], [],
  [AC_MSG_ERROR([xxhash.h 0.8 is missing (Debian: libxxhash-dev; Homebrew: xxhash)])],
  [#define XXH_INLINE_ALL
   #include <xxhash.h>])
AC_CHECK_HEADER([stb/stb_image_write.h], [],
  [AC_MSG_ERROR([stb/stb_image_write.h is missing (Debian: libstb-dev)])])

# The ICD loader is opened at run time, so nothing links against it.
user_LIBS=$LIBS
LIBS=
AS_IF([test "$windows" = no],
  [AC_SEARCH_LIBS([dlopen], [dl])
   AC_SEARCH_LIBS([pthread_create], [pthread])])
AC_SUBST([TRACER_LIBS], [$LIBS])
AC_CHECK_FUNC([dl_iterate_phdr])
AM_CONDITIONAL([HAVE_TRACER], [test "$ac_cv_func_dl_iterate_phdr" = yes])
LIBS="$LIBS $user_LIBS"
AC_SEARCH_LIBS([ilogb], [m])
AS_IF([test "$windows" = yes],
  [LIBS="-lsetupapi -lcfgmgr32 -lversion $LIBS"],
  [AC_SEARCH_LIBS([iconv_open], [iconv], [], [AC_MSG_ERROR([iconv is missing])])])
AC_CHECK_HEADER([sys/inotify.h])
AM_CONDITIONAL([HAVE_INOTIFY], [test "$ac_cv_header_sys_inotify_h" = yes])
AC_CACHE_CHECK([whether the linker takes --dynamic-list], [clprobe_cv_dynamic_list],
  [user_LDFLAGS=$LDFLAGS
   LDFLAGS="$LDFLAGS -Wl,--dynamic-list=$srcdir/src/os/posix/opens.symbols"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])],
     [clprobe_cv_dynamic_list=yes], [clprobe_cv_dynamic_list=no])
   LDFLAGS=$user_LDFLAGS])
AM_CONDITIONAL([HAVE_DYNAMIC_LIST], [test "$clprobe_cv_dynamic_list$windows" = yesno])
CFLAGS=$user_CFLAGS

AC_ARG_VAR([LICENCES], [a directory with the libraries' licences, for the zip for Windows])

# Only the tests need these.
PKG_CHECK_MODULES([CHECK], [check >= 0.12], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_ARG_VAR([PYTHON], [Python 3 with pytest, jsonschema and NumPy, for the tests])
AC_CACHE_CHECK([for a Python that can run the tests], [ac_cv_path_PYTHON],
  [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
    [AS_IF(["$ac_path_PYTHON" -c 'import pytest, jsonschema, numpy' >/dev/null 2>&1],
      [ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:])],
    [ac_cv_path_PYTHON=no])])
AC_SUBST([PYTHON], [$ac_cv_path_PYTHON])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

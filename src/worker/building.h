/* What drivers and offline compilers share in serving a build. */
#ifndef CLPROBE_WORKER_BUILDING_H
#define CLPROBE_WORKER_BUILDING_H

#include "opencl/build_options.h"
#include "worker/channel.h"

/* Gives the compiler the program's directory and search path. Visits do not nest. */
void build_directory_enter(const struct program_spec *spec);
/* Undoes that, and sends the paths that the compiler has opened. */
void build_directory_leave(const struct program_spec *spec);
/* In between, goes to the directory of one compilation. */
void enter_compilation(const struct program_spec *spec, size_t compilation);

/* A linked program has a compilation for each part, and any other has one for all its parts. */
size_t compilation_count(const struct program_spec *spec);
const char *compilation_text(const struct order *order, size_t compilation, size_t *length);
/* The compilation's own options, and then the program's. The caller frees these two strings. */
char *compilation_options(const struct program_spec *spec, size_t compilation) NEVER_NULL;
/* The same after a -I for the embedded headers, which only a driver takes as programs. */
char *offline_options(const struct program_spec *spec, size_t compilation) NEVER_NULL;
/*
 * The option as one argument for a compiler that is clang underneath, which the caller frees. It is
 * NULL for -cl-std, and for unknown options, since clang has some that write files or load code.
 */
char *clang_argument(const struct build_option *option);

/* Sends the members of the answer that are set, and frees them. */
void send_answer(struct build_answer piece);
void send_build_log(size_t compilation, const char *bytes, size_t length);
void send_kernel(const struct kernel *kernel);
/* Sends the binary or the assembly. */
void send_product(enum build_record_kind kind, const void *bytes, size_t length);

#endif

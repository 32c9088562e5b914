/* Takes an application's option string apart for a compiler that is clang underneath. Only known
 * options get through, since clang has some that write files or load code. */
#ifndef CLPROBE_WORKER_CLANG_OPTIONS_H
#define CLPROBE_WORKER_CLANG_OPTIONS_H

#include "opencl/build_options.h"

/* The option as one argument for clang, which the caller frees. NULL if there is none for it. */
char *clang_argument(const struct build_option *option);
/*
 * Adds the options that OpenCL defines, and -include, as clang's arguments. -cl-std is left out:
 * its last value goes in `standard`, which the caller frees. The other words go in `others`.
 */
void clang_options_parse(const char *string, struct list *arguments, char **standard,
                         struct list *others);

#endif

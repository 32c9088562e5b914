/* A JSON compilation database, with which clangd parses kernels as clprobe builds them. */
#ifndef CLPROBE_COMPILE_COMPILE_COMMANDS_H
#define CLPROBE_COMPILE_COMPILE_COMMANDS_H

#include "compile/request.h"

/* One entry per file and header, from the first program that has it. */
js *compile_commands(const struct request *requests, size_t count) NEVER_NULL;

#endif

/* What a compiler finds around it during one build: its directory and its search path. */
#ifndef CLPROBE_WORKER_BUILD_DIRECTORY_H
#define CLPROBE_WORKER_BUILD_DIRECTORY_H

#include "base/js.h"

/* Both take the order's "program", and do not nest. Leaving sends what the compiler opened. */
void build_directory_enter(const js *program);
void build_directory_leave(const js *program);
/* In between: goes where one of the program's "compilations" is to happen. That may be NULL. */
void build_directory_move(const js *program, const js *compilation);
/* Its own options, and then the program's. The caller frees them. */
char *compilation_options(const js *program, const js *compilation) NEVER_NULL;

#endif

/* Reads clang's log for where an older compiler would have judged otherwise. */
#ifndef CLPROBE_WORKER_CLANG_LOG_H
#define CLPROBE_WORKER_CLANG_LOG_H

#include "base/list.h"

/*
 * Turns the warnings that start like one of `refused` into errors, and says whether there was one.
 * With `errors_only`, the other warnings go, and their notes with them.
 */
bool clang_log_sharpen(struct text *log, const char *const *refused, bool errors_only);
/* Adds the names that the log calls undeclared. False if it has another kind of error too. */
bool clang_log_find_undeclared(const char *log, struct list *names);

#endif

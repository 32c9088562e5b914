/* Errors that Intel's compiler finds in its own headers. */
#ifndef CLPROBE_WORKER_INTEL_LOG_H
#define CLPROBE_WORKER_INTEL_LOG_H

#include "base/text.h"

/* The log from its first error's message on, if that is in such a header; else NULL. */
const char *intel_log_header_error(const struct text *log);
void intel_log_keep_first_error(struct text *log);

#endif

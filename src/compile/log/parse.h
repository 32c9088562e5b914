/* Parses the build logs of all known drivers. */
#ifndef CLPROBE_COMPILE_LOG_PARSE_H
#define CLPROBE_COMPILE_LOG_PARSE_H

#include "model/build.h"

/* What is known of the program. It settles what the log alone leaves open. */
struct log_context {
    size_t compilation;
    /* The lines of the program's string literals, as keys. A message may quote them. */
    const js *quotable;
    /* Optional. Whether a name in the log is the path of one of the user's files. */
    bool (*is_users_file)(void *files, const char *name);
    void *files;
};

/*
 * Adds what the log of one compilation says. A place's file is as the driver wrote it, or ""
 * for its name for the submitted text.
 */
void log_parse(const char *log, const struct log_context *context, struct diagnostics *diagnostics,
               struct other_lines *other_lines);
/* Adds the registers and spills in the log of NVIDIA's -cl-nv-verbose to the sorted kernels. */
void log_add_resources(const char *log, const struct kernels *kernels);

#endif

/* Turns an application's options into those that AMD's runtime, ROCclr, gives its compiler. */
#ifndef CLPROBE_WORKER_AMD_OPTIONS_H
#define CLPROBE_WORKER_AMD_OPTIONS_H

#include "worker/amd/internal.h"

struct amd_options {
    enum comgr_language language;
    struct list compilation;
    struct list code_generation;
    /* An option whose effect the target cannot tell, or NULL. */
    char *uncertain;
};

/*
 * `fields` are those of the order. False, with the reason in the log, for an option that the
 * runtime refuses. Free the options either way.
 */
bool amd_options_make(struct amd_options *options, const js *fields, const char *string,
                      struct text *log);
void amd_options_free(struct amd_options *options);

#endif

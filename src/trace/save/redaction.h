/* Takes out of a report what tells who made it, and where. */
#ifndef CLPROBE_TRACE_SAVE_REDACTION_H
#define CLPROBE_TRACE_SAVE_REDACTION_H

#include "base/js.h"

struct redaction {
    /* From a path that starts with "/" or "../" to what stands for it, also within a longer one. */
    js *paths;
    /* From the user's and the host's names to what stands for them. */
    js *names;
    /* Those that a source has as well. They go only from paths, so that errors keep their sense. */
    struct list source_words;
};

/* It knows the working and the home directory, and the names. */
struct redaction redaction_open(void);
/* The first replacement for a path counts. */
void redaction_add_path(struct redaction *redaction, const char *path, const char *replacement);
char *redact_text(const struct redaction *redaction, const char *text) NEVER_NULL;
/* A copy of the value. Members that hold clprobe's own words, such as a status, are not changed. */
js *redact(const struct redaction *redaction, const js *value);
void redaction_close(struct redaction *redaction);

#endif

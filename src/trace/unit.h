/* One text as the application has it compiled: with its options, and the headers that those lead
 * to. */
#ifndef CLPROBE_TRACE_UNIT_H
#define CLPROBE_TRACE_UNIT_H

#include "source/program.h"
#include "trace/texts.h"

/* It must stay in place once it is loaded. */
struct unit {
    struct traced_text *text;
    /* As the application gave them. */
    char *option_string;
    /* From the name of each embedded header to the path of its copy in the archive. */
    js *embedded;
    /* The directory of those copies, which is one of the options' own; or NULL. */
    const char *embedded_directory;

    /* These two make up what the driver was told; see option_string_parse. */
    struct compile_options options;
    struct list quoted_macros;
    struct compile_options options_for_reading;
    struct snapshot *snapshot;
    struct program program;
    /* Equal for two units if the compiler would read the same. */
    uint64_t identity;

    /* Once it is saved: its options with paths within the archive, and what did not travel. */
    struct compile_options saved_options;
    struct list remarks;
    /* The archive's directory that has its headers. */
    char *tree;
    /* Of its latest compilation. */
    struct text log;
    double seconds;
};

/* The text must be in the archive. Takes over the string and the embedded headers. */
struct unit *unit_load(struct traced_text *text, char *option_string, js *embedded,
                       const char *embedded_directory, const char *directory, const char *platform,
                       const struct archive *archive) NEVER_NULL;
void unit_free(struct unit *unit);

#endif

/* One text as the application has it compiled: with its options, and the headers that those lead
 * to. */
#ifndef CLPROBE_TRACE_TRANSLATION_UNIT_H
#define CLPROBE_TRACE_TRANSLATION_UNIT_H

#include "source/files/program.h"
#include "trace/option_paths.h"
#include "trace/texts.h"

/* A directory in which the compiler's way to a header can start. */
struct search_directory {
    /* Absolute, as the compiler was told it and without links. */
    char *path;
    char *resolved;
    /* The option that names it; NULL for the working directory, and for a fixed header's. */
    const struct option_path *option;
    /* If the option names a file in it: that name. Otherwise NULL. */
    char *file;
    /* Some header was reached from here. */
    bool is_used;
    /* Where it is in the archive, once it is used and saved; or NULL. */
    char *place;
};

/* A header that the compiler has read, by one of the ways that it may have taken. */
struct opened_header {
    size_t root;
    /* The path from there. */
    char *tail;
    struct text bytes;
};

/* It must stay in place once it is loaded. */
struct translation_unit {
    struct traced_text *text;
    /* `exact` and `directory` are the application's. `platform_flags` last from earlier builds. */
    struct compile_options options;
    struct option_paths paths;
    /* From the name of each embedded header to the path of its copy in the archive. */
    js *embedded;
    /* The directory of those copies, within the archive; or NULL. */
    const char *embedded_name;
    /* Every file that the text could include. Only some of these may be saved. */
    struct snapshot *snapshot;
    struct program program;
    /* Equal for two units if the compiler would read the same. */
    uint64_t identity;

    /* The first is the working directory. */
    struct search_directory *directories;
    size_t directory_count;
    struct opened_header *headers;
    size_t header_count;
    /* From the location of each file that was looked for to its hash, or to null if it is absent.
     */
    js *looked_for;
    /* Its compiler has shown which files it opens. */
    bool was_seen;
    /* It has been compiled a second time for that. */
    bool was_tried;
    /* The platforms that have got it. */
    struct list platforms;
    /* Why a replay may find other headers. */
    struct list caveats;

    /* Of its latest compilation. */
    struct text log;
    double seconds;
};

struct unit_source {
    struct traced_text *text;
    const char *options;
    const char *directory;
    /* The unit takes this over. */
    js *embedded;
    const char *embedded_name;
    /* As --options-on takes them; may be NULL. */
    const struct list *lasting_options;
};

/* The text must be in the archive. */
struct translation_unit *unit_load(const struct unit_source *source, const struct archive *archive)
    NEVER_NULL;
/* Whether a compiler could read any file for it. */
bool unit_may_include(const struct translation_unit *unit);
/* Whether it may read one that the text does not name. */
bool unit_includes_by_option(const struct translation_unit *unit);
/* Whether the file is one of its embedded headers. */
bool unit_embeds(const struct translation_unit *unit, const struct source_file *file);
/* Whether its text, an embedded header or a header that was read has these bytes. */
bool unit_has_bytes(const struct translation_unit *unit, const char *bytes);
/* The same as text_has_name, for those. */
bool unit_has_name(const struct translation_unit *unit, const char *name);
void unit_free(struct translation_unit *unit);

#endif

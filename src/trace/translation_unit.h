/* One text as the application has it compiled: with its options, and the headers that it reads. */
#ifndef CLPROBE_TRACE_TRANSLATION_UNIT_H
#define CLPROBE_TRACE_TRANSLATION_UNIT_H

#include "source/files/program.h"
#include "trace/texts.h"

enum path_role {
    /* The value of -I, -include or the like. */
    PATH_SEARCHED,
    /* An absolute path anywhere else, as in a macro. */
    PATH_MENTIONED,
    /* What follows the blank in a path without quotes. */
    PATH_REMAINDER,
};

/* The bytes of one path in an option string. */
struct option_path {
    enum path_role role;
    size_t start;
    size_t length;
    /* Without the backslashes before blanks. */
    char *path;
};

/* The paths of one option string, in their order. */
struct option_paths {
    struct option_path *items;
    size_t count;
    /* An option such as -include makes the compiler read a header that the text does not name. */
    bool adds_header;
};

/* A directory in which the compiler's way to a header can start. */
struct search_directory {
    /* Both are absolute: as the compiler was told it, and without links. */
    char *path;
    char *resolved;
    /* The option that names it. NULL for the working directory, and for an absolute #include's. */
    const struct option_path *option;
    /* If the option names a file in the directory, that file's name; else NULL. */
    char *file;
    /* Some header was reached from here. */
    bool is_used;
    /* Its name in the archive, once it is used and saved; or NULL. */
    char *saved_as;
};

/* A header that the compiler has read, by one of the ways that it may have taken. */
struct opened_header {
    /* The index of a search directory, and the path from there. */
    size_t directory;
    char *tail;
    struct text bytes;
};

/* The files' hashes stand for their bytes, and this one for a file that is absent. */
enum { HASH_OF_NO_FILE = 0 };

/* What one compilation gets. The structure must stay in place once it is loaded. */
struct translation_unit {
    struct traced_text *text;
    /* `exact` and `directory` are the application's. `platform_flags` last from earlier builds. */
    struct compile_options options;
    struct option_paths paths;
    /* From the name of each embedded header to the path of its copy in the archive. */
    struct map embedded;
    /* The directory of those copies, within the archive; or NULL. */
    const char *embedded_name;
    /* Every file that the text could include. Only those that the compiler reads may be saved. */
    struct snapshot *snapshot;
    struct program program;
    /* It is equal for two units if the compiler would read the same. */
    uint64_t identity;

    /* The first is the working directory. */
    struct search_directory *directories;
    size_t directory_count;
    struct opened_header *headers;
    size_t header_count;
    /* The directory and the tail of each of those headers. */
    struct map ways;
    /* From the location of each file that the compiler has looked for to the file's hash. */
    struct map looked_for;
    /* How many headers and looked-for files there were when the headers were last saved. */
    size_t saved_count;
    /* Its compiler has shown which files it opens. */
    bool shows_opens;
    /* It has been compiled a second time, to make the compiler show them. */
    bool was_compiled_anew;
    /* The names of the platforms that have got it. */
    struct list platforms;
    /* Why a replay may find other headers. */
    struct map caveats;

    /* These are of its latest compilation. */
    struct text log;
    double seconds;
};

/* What a unit is made from. */
struct unit_source {
    struct traced_text *text;
    const char *options;
    const char *directory;
    const char *embedded_name;
    /* The unit takes these over. The options have the form that --options-on takes. */
    struct map embedded;
    struct list lasting_options;
};

/* The text must be in the archive. */
struct translation_unit *unit_load(const struct unit_source *source, const struct archive *archive)
    NEVER_NULL;
/* Whether a compiler could read any file for the unit. */
bool unit_may_include(const struct translation_unit *unit);
/* Whether the file is one of the unit's embedded headers. */
bool unit_embeds(const struct translation_unit *unit, const struct source_file *file);
/* Whether the unit's text, an embedded header or an opened header has these bytes. */
bool unit_has_bytes(const struct translation_unit *unit, const char *bytes);
/* The same for a name, as text_has_name finds it. */
bool unit_has_name(const struct translation_unit *unit, const char *name);
void unit_free(struct translation_unit *unit);

struct option_paths option_paths_find(const char *string);
void option_paths_free(const struct option_paths *paths);

/* Finds the headers among the paths that the compiler has tried to open, in its order. */
void headers_take_opened(struct translation_unit *unit, const struct list *opened);
/* Whether the text alone shows which headers a compiler reads. */
bool headers_are_evident(const struct translation_unit *unit);
/* For a compiler that has shown nothing: takes the headers that no condition can leave out. */
void headers_assume(struct translation_unit *unit);
/* Whether a file that the compiler read or missed is no longer as it was. */
bool headers_are_outdated(const struct translation_unit *unit);

#endif

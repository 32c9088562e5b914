/* What goes in a trace's directory. Users pass that on, so it must hold nothing private. */
#ifndef CLPROBE_TRACE_SAVE_SAVE_H
#define CLPROBE_TRACE_SAVE_SAVE_H

#include "model/report.h"
#include "trace/translation_unit.h"

struct traced_program;
struct traced_programs;

/* The latest tree of saved headers. A unit that would find other headers in it starts another. */
struct header_tree {
    size_t number;
    size_t numbered_directories;
    /* From a user's directory to its name in the archive. The number is its `enum tie`. */
    struct map directories;
    /* As a unit's, for all units in the tree. */
    struct map looked_for;
};

/* Saves the unit's headers and names its search directories, unless nothing is new. */
void header_tree_add(struct header_tree *tree, struct translation_unit *unit,
                     struct archive *archive);
void header_tree_free(struct header_tree *tree);
/*
 * Saves the headers that the call gives to clCompileProgram, and enters in `copies` the path of
 * each name's copy. Returns their directory in the archive, or NULL if there are none.
 */
const char *embedded_save(struct traced_programs *programs, struct traced_call *call,
                          struct map *copies);

/* What tells who made a trace, and where. */
struct redaction {
    /* From a path that is absolute or starts with "../" to what stands for it, also within a longer
     * one. */
    struct map paths;
    /* From the user's and the host's names to what stands for them. */
    struct map names;
    /* The names that a source has as well. They go only from paths, so errors keep their sense. */
    struct map names_in_source;
};

/* The result knows the home directory and the names. */
struct redaction redaction_of_user(void);
/* The same, and the working directory. */
struct redaction redaction_open(void);
/* The first replacement for a path counts. */
void redaction_add_path(struct redaction *redaction, const char *path, const char *replacement);
/* The longest of the names that stands at this place of the text as a word of its own, or NULL. */
const struct map_entry *private_name_at(const struct redaction *redaction, const char *text,
                                        const char *at);
char *redact_text(const struct redaction *redaction, const char *text) NEVER_NULL;
/* A copy of the value. Members that hold clprobe's own words, such as a status, are not changed. */
js *redact(const struct redaction *redaction, const js *value);
void redaction_close(struct redaction *redaction);

/*
 * An option string as it goes in the manifest. Paths that led to headers lead to the copies, other
 * paths and private names keep only their shape, and no other byte changes. The unit's headers must
 * be saved.
 */
char *saved_options(const struct traced_programs *programs, const struct translation_unit *unit)
    NEVER_NULL;
char *saved_link_options(const struct traced_programs *programs, const char *options) NEVER_NULL;

/* Brings a program's caveats and manifest lines up to date. Returns whether the lines are new. */
bool replay_update(const struct traced_programs *programs, struct traced_program *program);

/* Changes the members of a program's builds that may be private. The summary shows none of them. */
void builds_make_private(const struct traced_programs *programs, struct traced_program *program);
void report_save(const struct report *report, struct traced_programs *programs,
                 const struct list *command);

#endif

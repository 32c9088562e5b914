/* Words as a POSIX shell quotes and splits them, without any expansion. */
#ifndef CLPROBE_BASE_SHELL_H
#define CLPROBE_BASE_SHELL_H

#include "base/list.h"

/* Adds the word, quoted if a shell would need that. */
void shell_quote(struct text *text, const char *word);
/* Whether a terminal shows the string so that a copy of it has the same bytes. */
bool survives_display(const char *string);
/* The word for a command that is shown, for this system's shell. It survives display. */
char *shell_pasteable(const char *word) NEVER_NULL;
char *powershell_pasteable(const char *word) NEVER_NULL;
/*
 * Where a saved text's paths start. With this, a backslash that follows the name of a directory is
 * a separator, as Windows users type it, unless a blank or a shell's sign comes next, or the
 * word names a file as a shell reads it.
 */
struct path_origin {
    const char *directory;
    bool (*exists)(const char *path);
};

/* The origin may be NULL. Honours quotes, backslashes and # comments. Fails on a quote that is left
 * open. */
bool shell_split(const char *text, const struct path_origin *origin, struct list *words,
                 struct text *error);
/*
 * The same for one line with its continuations, which the cursor then has passed. In a pattern, a
 * backslash comes before each of { , } * ? that was quoted, and before every [ and backslash.
 */
bool shell_split_patterns(const char **cursor, const struct path_origin *origin,
                          struct list *patterns, struct text *error);

#endif

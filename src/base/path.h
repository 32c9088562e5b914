/* The syntax of paths, and of lists of them. Nothing here looks at a file. */
#ifndef CLPROBE_BASE_PATH_H
#define CLPROBE_BASE_PATH_H

#include "base/list.h"

/* Any of these parts a path's components. Joining uses a slash, which every system takes. */
#define PATH_SEPARATORS BY_SYSTEM("/", "/\\")
/* It parts the items of a variable such as PATH. */
#define PATH_LIST_SEPARATOR BY_SYSTEM(":", ";")
#define NULL_DEVICE BY_SYSTEM("/dev/null", "NUL")

bool is_path_separator(char character);
/* Whether it starts as C: does, on Windows. */
bool path_has_drive(const char *path);
/* The length of what makes the path absolute, such as "/", "C:\" or "\\server\share\"; or 0. */
size_t path_root_length(const char *path);
/* These three take NULL, and answer false. */
bool path_is_absolute(const char *path);
/* Whether it is more than a bare name. */
bool path_has_directory(const char *path);
bool path_ends_in_separator(const char *path);
/* Without the separators at its end, so 0 for "/". */
size_t path_trimmed_length(const char *path);
/* By their spelling alone, in which Windows minds neither the case nor the kind of separator. */
bool paths_are_equal(const char *a, const char *b);
/* In the same way. The directory has no separator at its end. */
bool path_is_below(const char *path, const char *directory);
/* Whether the path is the tail, or ends in it after a separator. */
bool path_ends_with(const char *path, const char *tail);
/* Whether a compiler takes the path unquoted and prints it unchanged. */
bool path_is_plain(const char *path);
/* Whether a component other than "." and ".." starts with a dot. */
bool path_is_hidden(const char *path);

const char *path_base(const char *path);
/* What follows the first separator, or NULL. Repeating it gives all of a path's tails. */
const char *path_next_tail(const char *path);
/* All before the last component, with its separator: "" for a bare name. */
char *path_directory(const char *path) NEVER_NULL;
/* The same without that separator, unless it is the root. */
char *path_parent(const char *path) NEVER_NULL;
/* The name inside the directory, or the name alone if it is absolute or the directory is "". */
char *path_join(const char *directory, const char *name) NEVER_NULL;
/* With a slash for each separator. */
char *path_with_slashes(const char *path) NEVER_NULL;
/* With the system's own, which on Windows is a backslash. */
char *path_with_own_separators(const char *path) NEVER_NULL;
/* Adds the components after the root. */
void path_split(struct list *components, const char *path);

/* Adds the items of a variable's value, which may be NULL. */
void path_list_split(struct list *paths, const char *value);
char *path_list_join(const struct list *paths) NEVER_NULL;
/* Whether the path can be an item of such a list. */
bool path_fits_list(const char *path);

#endif

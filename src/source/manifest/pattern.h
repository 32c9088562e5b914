/* Expands the braces and wildcards in the patterns of shell_split_patterns. */
#ifndef CLPROBE_SOURCE_MANIFEST_PATTERN_H
#define CLPROBE_SOURCE_MANIFEST_PATTERN_H

#include "source/files/snapshot.h"

/* How many words the braces stand for; SIZE_MAX stands for any more. 0, with the reason, if they
 * are unbalanced. */
size_t pattern_count(const char *pattern, struct text *error);
/* Adds them in the shell's order, as patterns without braces. They must have been counted. */
void pattern_expand(const char *pattern, struct list *patterns);
bool pattern_has_wildcard(const char *pattern);
/* The word itself, without the backslashes. */
char *pattern_word(const char *pattern) NEVER_NULL;
/* Adds the paths that match, in sorted order. A relative pattern starts at the directory. */
bool pattern_find_files(const char *pattern, const char *directory, struct snapshot *snapshot,
                        struct list *paths, struct text *error);
/* A product that stops at SIZE_MAX. */
size_t count_times(size_t a, size_t b);

#endif

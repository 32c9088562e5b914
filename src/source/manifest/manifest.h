/* Reads a manifest into lines of words, and steps through the variants of a line. */
#ifndef CLPROBE_SOURCE_MANIFEST_MANIFEST_H
#define CLPROBE_SOURCE_MANIFEST_MANIFEST_H

#include "source/files/snapshot.h"

#define MANIFEST_ENDING ".manifest"
#define DEFAULT_MANIFEST "clprobe" MANIFEST_ENDING

/* One line with its continuations. */
struct manifest_line {
    size_t number;
    /* As shell_split_patterns gives them. */
    struct list patterns;
    /* How many combinations its braces make; SIZE_MAX stands for any more. */
    size_t variant_count;
};

/* The lines that hold a word. */
struct manifest {
    struct manifest_line *lines;
    size_t count;
};

/* For each word, what its braces stand for. */
struct variants {
    struct list *choices;
    size_t count;
};

/* Reads a manifest or a response file, in any of the forms that editors save. The error lacks the
 * path. */
bool read_saved_words(const char *path, struct text *content, struct text *error);
/* Paths start at the directory. On failure, gives the line of the mistake. Free the manifest either
 * way. */
bool manifest_parse(struct manifest *manifest, const char *text, const char *directory,
                    size_t *bad_line, struct text *error);
void manifest_free(struct manifest *manifest);

/* Adds the words of a line after those that are there. */
void variants_add(struct variants *variants, const struct manifest_line *line);
/* The patterns of one combination, from 0; the last word changes fastest. An empty choice gives
 * none. */
void variants_pick(const struct variants *variants, size_t index, struct list *patterns);
/* Keeps the first so many words. */
void variants_truncate(struct variants *variants, size_t count);
void variants_free(struct variants *variants);

/* The rest expand the braces and wildcards of one pattern. */

/* How many words the braces stand for; SIZE_MAX stands for any more. 0, with the reason, if they
 * are unbalanced. */
size_t pattern_count(const char *pattern, struct text *error);
/* Adds those words in the shell's order, as patterns without braces. They must have been counted.
 */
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

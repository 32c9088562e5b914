/* Finds the code around a place in other files, and judges whether that is more than chance. */
#ifndef CLPROBE_TRACE_ORIGIN_MATCHES_H
#define CLPROBE_TRACE_ORIGIN_MATCHES_H

#include "trace/origin/candidates.h"

/* Positions here are in a gist. */
struct function {
    size_t start;
    size_t name_start;
    size_t name_end;
    size_t end;
};

/* A text that a compiler got. */
struct compiled_text {
    struct normalized_text normalized;
    size_t *token_ends;
    size_t token_count;
    struct function *functions;
    size_t function_count;
};

/* As much as that text and a file have in common around one place. */
struct text_match {
    struct candidate *file;
    size_t start;
    size_t start_in_file;
    size_t length;
};

struct text_matches {
    struct text_match *items;
    size_t count;
};

/* It borrows the text. */
struct compiled_text compiled_text_of(const struct text *text);
void compiled_text_free(struct compiled_text *text);

/* Whether the passage holds the spot, and is too much to be mere boilerplate. */
bool match_is_telling(const struct text_match *match, const struct compiled_text *text,
                      const struct normalized_spot *spot);
/* The telling passages that no other one outdoes; none if the deadline passes. Free the items. */
struct text_matches matches_find(const struct compiled_text *text,
                                 const struct normalized_spot *spot,
                                 const struct candidates *candidates, double deadline);

#endif

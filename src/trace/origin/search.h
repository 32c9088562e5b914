/* The parts of the search for the file that a text came from. */
#ifndef CLPROBE_TRACE_ORIGIN_SEARCH_H
#define CLPROBE_TRACE_ORIGIN_SEARCH_H

#include "base/map.h"
#include "compile/log/log.h"

/*
 * A text without what changes on its way from a file to a driver: blanks, line endings, and the
 * quotes and escapes of a host language. A "position" counts the bytes that are left.
 */
struct normalized_text {
    /* Borrowed. */
    const struct text *text;
    struct text bytes;
    /* The offset in the text of each position, and its lines. Both are filled on first use. */
    size_t *offsets;
    struct line_index lines;
};

/* A diagnostic's place, as positions in a normalized text. */
struct normalized_spot {
    size_t at;
    /* The place's column, less that of the byte `at`. */
    ptrdiff_t shift;
    size_t line_start;
    size_t line_end;
};

size_t count_below(const size_t *sorted, size_t count, size_t limit);

struct normalized_text normalize_text(const struct text *text);
/* The first position that is at or after an offset in the text. */
size_t normalized_position(struct normalized_text *normalized, size_t offset);
size_t normalized_offset(struct normalized_text *normalized, size_t position);
/* False if nothing is left of the place's line. */
bool normalized_find(struct normalized_text *normalized, const struct place *place,
                     struct normalized_spot *spot);
/* Sets a place's line, and its column and excerpt if it has them. */
void normalized_point(struct normalized_text *normalized, size_t at, ptrdiff_t shift,
                      struct place *place);
void normalized_free(struct normalized_text *normalized);

/*
 * What each stage of a search may still do: listing, reading and comparing. All work is counted in
 * bytes that could be read meanwhile, never by the clock, so that the same files give the same
 * answer.
 */
struct search_budget {
    int64_t listing;
    int64_t reading;
    int64_t comparing;
};

/* A file that a text may have come from. */
struct candidate_file {
    char *path;
    /* It is below a directory of --sources. */
    bool is_named;
    /* It seems to be OpenCL C throughout, rather than a host program with kernels in strings. */
    bool is_plain;
    struct text content;
    struct normalized_text normalized;
};

/* Such files, the likeliest first. */
struct candidate_files {
    struct candidate_file **items;
    size_t count;
};

/* Reads the known files, then those below --sources, which is resolved, then the other ones. */
struct candidate_files candidates_gather(const struct map *known, const struct list *named,
                                         const struct list *others, struct search_budget *budget);
void candidates_free(struct candidate_files *candidates);

/* The positions of a function's definition, and of its name. */
struct function_span {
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
    struct function_span *functions;
    size_t function_count;
};

/* As much as a compiled text and a file have in common around one place, in positions. */
struct text_match {
    struct candidate_file *file;
    size_t start;
    size_t start_in_file;
    size_t length;
};

/* The matches around one place, or those that have won at several. */
struct text_matches {
    struct text_match *items;
    size_t count;
};

/* The result borrows the text. */
struct compiled_text compiled_text_of(const struct text *text);
void compiled_text_free(struct compiled_text *text);

/* Whether the match holds the spot, and is too much to be mere boilerplate. */
bool match_is_telling(const struct text_match *match, const struct compiled_text *text,
                      const struct normalized_spot *spot);
/* The telling matches that no other one outdoes; none if the budget runs out. Free the items. */
struct text_matches matches_find(const struct compiled_text *text,
                                 const struct normalized_spot *spot,
                                 const struct candidate_files *candidates,
                                 struct search_budget *budget);

#endif

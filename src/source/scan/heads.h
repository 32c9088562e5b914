/* Finds the kernels in one text. Kernels do not nest, so it counts no braces, and is not misled
 * by branches that leave them unbalanced. */
#ifndef CLPROBE_SOURCE_SCAN_HEADS_H
#define CLPROBE_SOURCE_SCAN_HEADS_H

#include "base/map.h"
#include "source/scan/parameter_list.h"

enum kernel_match_kind {
    /* A kernel whose name is written out. */
    MATCH_KERNEL,
    /* The others concern a macro: one that holds kernels, or gives one its name. */
    MATCH_GENERATOR,
    MATCH_NAMER,
    /* It looks like a qualifier, but nothing defines it. */
    MATCH_UNDEFINED,
};

/* A kernel in the text, or a sign of one. */
struct kernel_match {
    enum kernel_match_kind kind;
    /* The kernel's or the macro's, with its place. */
    char *name;
    size_t line;
    size_t offset;
    size_t branch;
    /* Only the words' case tells the name from an undefined macro beside it. */
    bool is_guess;
    /* On one line and without comments. */
    char *signature;
    /* For a kernel: its parameters, and where in the signature they open. */
    struct parameter_list parameters;
    size_t parameters_offset;
};

/* In the order of the text. */
struct kernel_matches {
    struct kernel_match *items;
    size_t count;
};

/*
 * The matches in the order of the text. The rank is as for macros_add. A prototype with the
 * qualifier makes a kernel of a later definition without it, so this also maps the name of each
 * first one to its outline, as the pointer, and to the piece of its name, as the number.
 */
struct kernel_matches find_heads(const struct outline *outline, struct macros *macros, size_t rank,
                                 bool may_generate, struct map *prototypes);
/* The definitions of those prototypes, whether or not they repeat the qualifier. */
struct kernel_matches find_declared_heads(const struct outline *outline, struct macros *macros,
                                          size_t rank, const struct map *prototypes);
/* A text without any such word has no matches. */
bool may_start_head(const struct token *word, struct macros *macros);
void kernel_match_free(struct kernel_match *match);

#endif

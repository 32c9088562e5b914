/* Finds the kernels in one text. Kernels do not nest, so it counts no braces, and is not misled
 * by branches that leave them unbalanced. */
#ifndef CLPROBE_SOURCE_SCAN_HEADS_H
#define CLPROBE_SOURCE_SCAN_HEADS_H

#include "base/map.h"
#include "source/scan/outline.h"

/* What a macro may do to the head of a kernel. Nothing is expanded: a macro has a trait if any of
 * its definitions has, in whatever branch. */
enum macro_trait {
    MACRO_DEFINED = 1,
    /* It stands for the qualifier of a kernel, perhaps with attributes. */
    MACRO_QUALIFIES = 2,
    MACRO_HAS_VOID = 4,
    /* It holds the head of a kernel, with the name. */
    MACRO_GENERATES = 8,
    MACRO_HIDES_COMMAS = 16,
    /* It has a word besides any attributes. */
    MACRO_MAY_NAME = 32,
    /* It may be no more than qualifiers and attributes. */
    MACRO_MAY_LACK_TYPE = 64,
    MACRO_HAS_INTEGER_WORD = 128,
};

/* The definitions of all macros of a program. It starts as zeros, and borrows the outlines. */
struct macros {
    struct macro *items;
    size_t count;
    /* From a name to the position of its first definition, counted from 1. */
    struct map by_name;
    /* The names that some #undef has. */
    struct map removed;
    /* The word in hand. */
    struct text spelling;
};

/* `rank` orders the input files from 1. It is 0 for a header, which may come anywhere. */
void macros_add(struct macros *macros, const struct outline *outline, size_t rank);
/* 0 for a token that is no macro. */
unsigned macro_traits(struct macros *macros, const struct token *token);
/* Whether it may be a macro at its own place, which is in a text of that rank. */
bool macro_precedes(struct macros *macros, const struct token *token, const struct outline *outline,
                    size_t rank);
/* False if no macro has MACRO_GENERATES. */
bool macros_may_generate(struct macros *macros);
void macros_free(struct macros *macros);

/* What the text shows of a function's parameters. */
struct parameter_list {
    /* In some branch a body follows, so this is no prototype. */
    bool has_body;
    bool arity_known;
    size_t arity;
    /* It has no #if, and no macro in the place of a parameter's name. */
    bool is_plain;
};

/* Reads from the piece of the opening parenthesis, through all branches and on to the body. It adds
 * the list to the signature. */
struct parameter_list read_parameter_list(const struct outline *outline, struct macros *macros,
                                          size_t opening, struct text *signature);
/* Whether the head of another kernel starts at this piece. */
bool starts_kernel(const struct piece *piece, struct macros *macros);
/* Whether it is an undefined word such as KERNEL, which the host code of some libraries defines. */
bool is_named_like_qualifier(const struct token *word, unsigned traits);
/* Whether it is such a word, and the head of a `void` function follows. */
bool looks_like_qualifier(const struct piece *piece, unsigned traits);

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

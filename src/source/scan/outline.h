/* The structure of one text, whatever other texts hold: its branches, macros and functions. */
#ifndef CLPROBE_SOURCE_SCAN_OUTLINE_H
#define CLPROBE_SOURCE_SCAN_OUTLINE_H

#include "base/list.h"
#include "source/scan/lexer.h"

/* One branch of an #if. Branches name each other by index. Number 0 is the text outside all of
 * them. */
struct branch {
    size_t parent;
    /* Its neighbours within one #if; 0 where there is none. */
    size_t previous;
    size_t next;
    /* An expression, also for #ifdef. NULL for #else. */
    char *test;
    bool is_include_guard;
    /* The outline's pieces of the branch's own directive, and of the #endif. */
    size_t opening;
    size_t closing;
};

/* Whether a compiler reads a place. The order makes the lesser of two hold for both together. */
enum reach { REACH_NEVER, REACH_MAYBE, REACH_ALWAYS };

/* Adds one expression for each #if around the branch, outermost first. */
void branch_conditions(const struct branch *branches, size_t index, struct list *conditions);
/* `defined` has the macros that are defined throughout. Any other may be the compiler's own. */
enum reach branch_reach(const struct branch *branches, size_t index, const struct list *defined);
enum reach test_truth(const char *test, const struct list *defined);
/* X if the test is no more than "defined(X)" or its negation, else NULL. */
char *tested_macro(const char *test, bool *negated);

/* Adds the parts that && joins, each of which must hold; or else the whole condition. */
void add_terms(const char *condition, struct list *terms);
/* True if the term holds only where one of some macros is defined, which it then adds. */
bool find_wanted_macros(const char *term, struct list *macros);
/* Whether a compiler may define the macro by itself. */
bool may_be_predefined(const char *macro);

enum piece_kind { PIECE_CODE, PIECE_IF, PIECE_ELSE, PIECE_ENDIF };

/* A token of the code, or a whole directive of a branch. */
struct piece {
    struct token token;
    enum piece_kind kind;
    /* The branch that it lies in, or that it opens. */
    size_t branch;
};

/* A #define or an #undef. */
struct definition {
    char *name;
    size_t line;
    bool is_removal;
    /* Just after the name. */
    struct lexer rest;
    /* It has `kernel`, `__kernel` or `void`. */
    bool has_head_word;
};

/* What the search for kernels needs of a text, which it borrows. */
struct outline {
    const char *text;
    /* Of any statement but a prototype only the semicolon is kept. The last is a TOKEN_END. */
    struct piece *pieces;
    size_t piece_count;
    struct branch *branches;
    size_t branch_count;
    struct definition *definitions;
    size_t definition_count;
};

/* The brackets that are open at a place. Square ones count as parentheses. */
struct nesting {
    size_t braces;
    size_t parentheses;
};

enum { REMEMBERED_BRANCHES = 64 };

/* A way through a text's code, in all branches. It starts as a lexer and zeros. */
struct code_walk {
    struct lexer lexer;
    /* After the last token. Each branch of an #if starts with the brackets that were open before.
     */
    struct nesting nesting;
    size_t open_branches;
    struct nesting nesting_at[REMEMBERED_BRANCHES];
    /* The walk has passed an #include, or a branch whose braces do not pair up. */
    bool is_unsure;
};

/* A function with its body, as the text has it. No macro is expanded. */
struct defined_function {
    /* The first token of its head. */
    struct token first;
    /* The last word in its head that parentheses follow. That may be a macro, but no attribute. */
    struct token name;
    /* Just inside its body. */
    struct lexer body;
    /* Just after its closing brace. Without one, the next kernel or the end of the text. */
    const char *end;
    /* Its head has `kernel` or `__kernel`. */
    bool is_kernel;
};

/* In the order of the text. Heads in the branches of one #if may share a body and its end. */
struct defined_functions {
    struct defined_function *items;
    size_t count;
};

/* They point into the text. The caller frees the items. */
struct defined_functions outline_functions(const char *text);
/* The name in the function's head, as in `name(` or `MACRO(name`; else a TOKEN_END. */
struct token function_mention(const struct defined_function *function, const char *name);
/* The function whose opening brace the walk has just read, or NULL. `entered` counts them. */
const struct defined_function *function_entered(const struct defined_functions *functions,
                                                size_t *entered, const struct code_walk *walk);
/* The next token outside the directives. */
struct token code_walk_next(struct code_walk *walk);

/* For the name of a directive. PIECE_CODE if it has nothing to do with branches. */
enum piece_kind branch_directive_kind(const struct token *name);
struct outline *outline_new(const char *text) NEVER_NULL;
/* The innermost branch that holds the line. */
size_t outline_branch_at(const struct outline *outline, size_t line);
/* Frees the larger part, after which only the branches and the definitions are of use. */
void outline_drop_pieces(struct outline *outline);
void outline_free(struct outline *outline);

#endif

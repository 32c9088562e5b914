/* The branches of a text's #if lines, and their conditions in words. */
#ifndef CLPROBE_SOURCE_SCAN_BRANCHES_H
#define CLPROBE_SOURCE_SCAN_BRANCHES_H

#include "base/list.h"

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

#endif

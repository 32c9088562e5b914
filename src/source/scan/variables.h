/* The places in a text's functions where variables are declared, in whatever branch. */
#ifndef CLPROBE_SOURCE_SCAN_VARIABLES_H
#define CLPROBE_SOURCE_SCAN_VARIABLES_H

#include "base/text.h"

enum site_kind {
    /* The end of a declarator without an initialiser. Pointers are left out. */
    SITE_UNSET,
    /* The start of a declaration. It has no type if it declares an array of pointers. */
    SITE_DECLARATION,
    /* Just inside the kernel's body. */
    SITE_KERNEL,
};

struct site {
    enum site_kind kind;
    size_t offset;
    /* A variable's name, and its type as "S" or "struct s". Either may be NULL. */
    char *name;
    char *type;
    /* Of the variable's or the kernel's name. A declaration has no column. */
    size_t line;
    size_t column;
    bool in_kernel;
    /* By its words, it is in local memory. */
    bool is_local;
    /* A `goto` or a `switch` can pass the declaration and then use the variable. It is never set
     * within another kernel. */
    bool is_jumped_over;
};

/* In the order of their offsets. */
struct sites {
    struct site *items;
    size_t count;
};

struct sites find_sites(const char *text, const char *kernel);
void sites_free(struct sites *sites);

#endif

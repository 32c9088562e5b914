/* Where the numbers of a type lie in its bytes: a structure's members, or a vector's components. */
#ifndef CLPROBE_RUN_VALUES_LAYOUT_H
#define CLPROBE_RUN_VALUES_LAYOUT_H

#include "opencl/number.h"

enum { MOST_DIMENSIONS = 8 };

/* A member of a structure or a union, or the whole of a type. */
struct member {
    /* NULL for the whole, and for an anonymous structure or union. */
    char *name;
    /* The typedef that a vector is declared with, or NULL. */
    char *alias;
    /* From the start of the whole, with every index at 0. */
    size_t offset;
    /* For an array, the size and the alignment are those of one element. */
    size_t size;
    size_t alignment;
    size_t lengths[MOST_DIMENSIONS];
    size_t dimensions;
    /* A member has either a type or members of its own. */
    struct data_type type;
    bool is_union;
    struct member *members;
    size_t member_count;
};

/* One number of a type. Of a union, only the member with the most data has components. */
struct component {
    /* As it follows an element in C: ".pairs[1].n" or ".v.s2". */
    char *path;
    size_t offset;
    const struct scalar_type *type;
    /* The number lies past a smaller member of its union, which a kernel may have set instead. */
    bool is_optional;
};

/* The members of a type, and a flat list of its numbers. */
struct layout {
    /* How many holders the layout has beyond the first. */
    size_t shares;
    struct member whole;
    struct component *components;
    size_t count;
};

/* Takes over the member. */
struct layout *layout_new(struct member whole) NEVER_NULL;
struct layout *layout_of_type(struct data_type type) NEVER_NULL;
bool layout_has_padding(const struct layout *layout);
/* One element, with objects for structures, and arrays for arrays and vectors. */
js *layout_to_js(const struct layout *layout, const char *bytes);
/* These two take NULL. Each holder frees it. */
struct layout *layout_share(struct layout *layout);
void layout_free(struct layout *layout);

/* 1 unless it is an array. */
size_t member_elements(const struct member *member);
void member_free(struct member *member);

#endif

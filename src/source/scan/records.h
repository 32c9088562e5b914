/* The names of a structure's members, as a program's text suggests them. Where the text has several
 * definitions, in branches, the members of all are there. A compiler must confirm them. */
#ifndef CLPROBE_SOURCE_SCAN_RECORDS_H
#define CLPROBE_SOURCE_SCAN_RECORDS_H

#include "source/files/program.h"

struct record_member {
    /* NULL for the type itself, and for an anonymous structure or union. */
    char *name;
    /* The word that its type is written with, or NULL. */
    char *type_word;
    size_t dimensions;
    bool is_pointer;
    bool is_union;
    struct record_member *members;
    size_t member_count;
};

/* The type is a typedef's name, or `struct tag`. It has no members if the text shows none. */
struct record_member record_outline(const struct program *program, const char *type);
void record_member_free(struct record_member *member);

#endif

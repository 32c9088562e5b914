/* Answers questions about a program from its text alone, in all branches and without a compiler. */
#ifndef CLPROBE_SOURCE_SCAN_QUERIES_H
#define CLPROBE_SOURCE_SCAN_QUERIES_H

#include "source/files/program.h"
#include "source/scan/lexer.h"

/* The axes along which a kernel tells its work-items apart. Both are false for a binary. */
struct axis_use {
    bool only_first;
    /* The kernel's own body asks for the second. */
    bool second;
};

/* All functions and macros count, but not the other kernels. */
struct axis_use find_axis_use(const struct program *program, const char *kernel);

/* A place among the arguments of a call. */
struct call_site {
    /* A TOKEN_END if there is no call. */
    struct token function;
    /* Counted from 0. */
    size_t argument;
};

/* The call in whose parentheses the character lies directly. */
struct call_site call_around(const char *text, const char *character);
/* How many arguments the first call of the function has from that line on; 0 if there is none. */
size_t count_call_arguments(const char *text, size_t line, const char *function);

/* A place outside any function where a name is declared. No macro is expanded. */
struct declared {
    const struct source_file *file;
    size_t line;
    /* Just after the name. */
    struct lexer rest;
};

struct declared_places {
    struct declared *items;
    size_t count;
};

/* As a function, a variable or a type, in any branch. The caller frees the items. */
struct declared_places find_declared(const struct program *program, const char *name);

/*
 * Adds the name of each read_image and write_image function that the kernel calls on the parameter.
 * Adds none unless the text shows that one is called, and that the image goes nowhere else.
 * Returns whether the kernel hands the image to a function of the program.
 */
bool image_calls_of(const struct program *program, const char *kernel, const char *parameter,
                    struct list *calls);

/* Adds each line of each string in the files and macros: what a compiler can be made to print. */
void find_literal_lines(const struct program *program, struct map *lines);

/* A structure or one of its members. Where the text has several definitions, in branches, the
 * members of all are there, so a compiler must confirm them. */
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

enum site_kind {
    /* The end of a declarator without an initialiser. Pointers are left out. */
    SITE_UNSET,
    /* The start of a declaration. It has no type if it declares an array of pointers. */
    SITE_DECLARATION,
    /* Just inside the kernel's body. */
    SITE_KERNEL,
};

/* A place in a function where code could be added that sets a variable. */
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

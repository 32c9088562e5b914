/*
 * Finds the files that a computed #include might mean. It lists each directory once rather than
 * try every name there, so the work grows with names plus directories, not with their product.
 */
#ifndef CLPROBE_SOURCE_FILES_GUESSES_H
#define CLPROBE_SOURCE_FILES_GUESSES_H

#include "source/files/snapshot.h"

/* The names that a program's macros could make. It starts as a snapshot and zeros. */
struct guesses {
    struct snapshot *snapshot;
    /* From the first part of a name, such as "sub" of "sub/a.h", to a pointer to a set of names. */
    struct map by_first_part;
    /* From a macro's name to a pointer to the set of its values that could be part of a path. */
    struct map macros;
    /* The directories that have been searched. */
    struct map searched;
};

/* Takes "NAME=value". Macros must come before the names that use them. */
void guesses_add_macros(struct guesses *guesses, const struct list *definitions);
void guesses_add_names(struct guesses *guesses, const struct list *names);
/* Adds the paths of the files that the names lead to from a directory, if it is a new one. */
void guesses_find(struct guesses *guesses, const char *directory, struct list *paths);
void guesses_free(struct guesses *guesses);

#endif

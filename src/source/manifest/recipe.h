/* What the user says to build, before any of it is read. */
#ifndef CLPROBE_SOURCE_MANIFEST_RECIPE_H
#define CLPROBE_SOURCE_MANIFEST_RECIPE_H

#include "source/files/snapshot.h"
#include "source/manifest/compile_options.h"

/* What a program asks of a device, and of its own result. */
struct requirements {
    /* As `require` takes them. A device that fails one is skipped. */
    struct list conditions;
    /* "NAME" or "NAME/ARITY". */
    struct list kernels;
};

/* One program: its files and its own options. */
struct recipe {
    char *name;
    /* The manifest that lists it, which the recipes own; or NULL. */
    const char *manifest;
    size_t line;
    struct requirements requirements;
    struct list files;
    struct compile_options options;
};

/* All programs of one command. */
struct recipes {
    struct recipe *items;
    size_t count;
    /* They are a list of programs, even if there is only one. */
    bool each;
    /* The manifests and the response files that they name. */
    struct list sources;
    /* The directories that were searched for files. */
    struct list directories;
};

/*
 * Adds the programs that files and directories stand for. Fails if a directory cannot be read, or
 * if no file is found at all.
 */
bool recipes_gather(struct recipes *recipes, struct snapshot *snapshot, const struct list *operands,
                    bool each, const struct compile_options *options, struct text *error);
/* Adds to each name that several share the files and options in which they differ. */
void recipes_tell_apart(struct recipes *recipes);
/* Keeps the programs that one of the patterns of --only matches. Fails on a pattern that matches
 * none. */
bool recipes_keep_matching(struct recipes *recipes, const struct list *patterns,
                           struct text *error);
/* Frees the programs that are not wanted, and closes the gaps. */
void recipes_keep(struct recipes *recipes, const bool *wanted);
void requirements_extend(struct requirements *requirements, const struct requirements *more);
void requirements_free(struct requirements *requirements);
void recipe_free(struct recipe *recipe);
void recipes_free(struct recipes *recipes);

#endif

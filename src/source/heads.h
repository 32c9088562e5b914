/* Finds the kernels in one text. Kernels do not nest, so it counts no braces, and is not misled
 * by branches that leave them unbalanced. */
#ifndef CLPROBE_SOURCE_HEADS_H
#define CLPROBE_SOURCE_HEADS_H

#include "source/parameter_list.h"

enum sighting_kind {
    /* A kernel whose name is written out. */
    SIGHTING_KERNEL,
    /* The others concern a macro: one that holds kernels, or gives one its name. */
    SIGHTING_GENERATOR,
    SIGHTING_NAMER,
    /* It looks like a qualifier, but nothing defines it. */
    SIGHTING_UNDEFINED,
};

/* A kernel in the text, or a sign of one. */
struct sighting {
    enum sighting_kind kind;
    /* The kernel's or the macro's, with its place. */
    char *name;
    size_t line;
    size_t offset;
    size_t branch;
    /* On one line and without comments. */
    char *signature;
    /* For a kernel: its parameters, and where in the signature they open. */
    struct parameter_list parameters;
    size_t parameters_offset;
};

struct sightings {
    struct sighting *items;
    size_t count;
};

/* In the order of the text. The rank is as for macros_add. */
struct sightings find_heads(const struct outline *outline, struct macros *macros, size_t rank,
                            bool may_generate);
/* A text without any such word has no sightings. */
bool may_start_head(const struct token *word, struct macros *macros);
void sighting_free(struct sighting *sighting);

#endif

/* Finds where an application that passed the same bytes to the driver would get another result. */
#ifndef CLPROBE_SOURCE_FILES_PORTABILITY_H
#define CLPROBE_SOURCE_FILES_PORTABILITY_H

#include "source/files/program.h"

/* Something in a file's bytes that clprobe mends and an application would not. */
struct pitfall {
    const struct source_file *file;
    size_t line;
    char *message;
};

struct pitfalls {
    struct pitfall *items;
    size_t count;
};

struct pitfalls find_pitfalls(const struct program *program);
void pitfalls_free(struct pitfalls *pitfalls);

#endif

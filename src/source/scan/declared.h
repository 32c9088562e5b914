/* Where a program's text declares a name outside any function. No macro is expanded. */
#ifndef CLPROBE_SOURCE_SCAN_DECLARED_H
#define CLPROBE_SOURCE_SCAN_DECLARED_H

#include "source/files/program.h"
#include "source/scan/lexer.h"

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

#endif

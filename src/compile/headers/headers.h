/* Leads a compiler to the headers that cc would find. It changes nothing where an application's
 * options would lead there too. */
#ifndef CLPROBE_COMPILE_HEADERS_HEADERS_H
#define CLPROBE_COMPILE_HEADERS_HEADERS_H

#include "source/files/program.h"

struct header_routes {
    /* For the compiler to search, in order. None of them needs quoting. */
    struct list directories;
    /* Where to build; NULL for the program's directory, as an application does. */
    const char *working_directory;
    /* Rely on no driver's habit of searching that directory. */
    bool spelled_out;
    /* For each of the program's files: the converted copy that stands for it, or NULL. */
    char **copies;
    size_t file_count;
    /* Files and links made in the scratch directory. */
    struct list temporaries;
};

void header_routes_plan(struct header_routes *routes, const struct program *program,
                        bool spelled_out);
/* Adds the text of an input or the preamble, with the #include lines that need it pointed at their
 * headers. */
void header_routes_add_input(struct header_routes *routes, const struct source_file *file,
                             struct text *text);
/*
 * Adds an #include of the input, if only that can lead its computed includes to its own directory.
 */
bool header_routes_refer_to_input(struct header_routes *routes, const struct program *program,
                                  const struct source_file *file, struct text *text);
/*
 * The file's directory as computed includes are led to it. It ends in "/.", which shows in the
 * paths that the compiler opens, and so tells whether it took this route.
 */
char *header_routes_beside(struct header_routes *routes, const struct source_file *file) NEVER_NULL;
/* A directory that stays empty. */
const char *empty_directory(void);
/* Also removes the temporary files. */
void header_routes_free(struct header_routes *routes);

#endif

/*
 * Leads a compiler to the headers that cc would find, and learns which ones it has read. Nothing is
 * changed where an application's options would lead there too.
 */
#ifndef CLPROBE_COMPILE_HEADERS_HEADERS_H
#define CLPROBE_COMPILE_HEADERS_HEADERS_H

#include "base/map.h"
#include "model/report.h"
#include "source/files/program.h"

/* The ways by which one build reaches its headers. It is all zeros for a build that gets no help.
 */
struct header_routes {
    const struct program *program;
    /* For the compiler to search, in order. None of them needs quoting. */
    struct list directories;
    /* Where to build; NULL for the program's directory, as an application does. */
    const char *working_directory;
    /* Rely on no driver's habit of searching that directory. */
    bool spelled_out;
    /* For each of the program's files: the converted copy that stands for it, or NULL. */
    char **copies;
    /* Files and links made in the scratch directory. */
    struct list temporaries;
    /* Why some header cannot be reached, or NULL. */
    char *failure;
};

/* What a compiler has shown of its search for headers. */
struct header_evidence {
    /* The paths that the compiler tried; NULL if it does not show them all. */
    const struct map *opened;
    bool searches_working_directory;
};

void header_routes_plan(struct header_routes *routes, const struct program *program,
                        bool spelled_out);
/* Adds the text of an input or the preamble, with its #include lines pointed at their headers. */
void header_routes_add_input(struct header_routes *routes, const struct source_file *file,
                             struct text *text);
/* Adds an #include of the input, if nothing else leads its computed includes to its directory. */
bool header_routes_refer_to_input(struct header_routes *routes, const struct source_file *file,
                                  struct text *text);
/*
 * The file's directory as computed includes are led to it. Its last component is ".", which shows
 * in the paths that the compiler opens, and so tells whether the compiler took this route.
 */
char *header_routes_beside(struct header_routes *routes, const struct source_file *file) NEVER_NULL;
/* Also removes the temporary files. */
void header_routes_free(struct header_routes *routes);
/* A directory that stays empty. */
const char *empty_directory(void);
/* Removes the files, and frees the list. */
void temporaries_remove(struct list *paths);

/* Adds "-I DIR" for each input whose headers the compiler would not have found by itself. */
void add_implied_options(struct list *options, struct header_routes *routes,
                         const struct header_evidence *evidence);
/*
 * Picks the user's headers that the program lacks out of the paths that a compiler tried. Both maps
 * have a stamp as each path's number, or 0 for a file that was not there.
 */
struct map observed_headers(const struct map *opened, const struct program *program,
                            const struct header_routes *routes, const struct device *device);
/* Whether one of those headers has changed, appeared or gone. */
bool observed_are_stale(const struct map *observed);

#endif

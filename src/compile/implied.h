/* The options that an application needs for the headers that clprobe finds beside their files. */
#ifndef CLPROBE_COMPILE_IMPLIED_H
#define CLPROBE_COMPILE_IMPLIED_H

#include "compile/submission.h"

struct header_evidence {
    /* From each path that the compiler tried to its stamp; NULL if it does not show them all. */
    const js *opened;
    bool searches_working_directory;
};

/* Adds "-I DIR" for each input whose headers the compiler would not have found by itself. */
void add_implied_options(struct list *options, const struct program *program,
                         struct header_routes *routes, const struct header_evidence *evidence);

#endif

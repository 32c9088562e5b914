/* What a compiler is given for a program: texts, options and the ways to its headers. */
#ifndef CLPROBE_COMPILE_SUBMISSION_H
#define CLPROBE_COMPILE_SUBMISSION_H

#include "compile/headers/headers.h"
#include "model/build_order.h"

/* The file's name in a #line that hides clprobe's own lines, and so in the logs that heed it. */
#define RENUMBERED_TEXT "clprobe-input.cl"

enum delivery {
    /* As an application would, but for clprobe's conveniences where the program needs them. */
    DELIVER_PLAINLY,
    /* The same for a compiler that has missed a header: every route is spelled out. */
    DELIVER_EXPLICITLY,
    /* The bytes and options, with no help at all. */
    DELIVER_VERBATIM,
};

/* Where an input file starts within the text of one compilation. */
struct span {
    /* NULL for text of clprobe's own. */
    const struct source_file *file;
    size_t compilation;
    size_t line;
    size_t column;
};

/* One program as one device gets it. */
struct submission {
    /* The texts, and what a worker is to do with them. */
    struct text data;
    struct program_spec spec;
    struct span *spans;
    size_t span_count;
    struct header_routes routes;
    /* From the name of each embedded header to the path of its copy, as `text`. */
    struct map embedded_headers;
};

void submission_prepare(struct submission *submission, const struct program *program,
                        const struct device *device, enum delivery delivery);
/* Also removes the temporary files. */
void submission_free(struct submission *submission);

/* Adds the flags that go to this device untouched. */
void add_users_flags(struct text *string, const struct compile_options *options,
                     const struct device *device);
/* Adds the application's own string, as far as this device gets it. */
void add_exact_options(struct text *string, const struct compile_options *options,
                       const struct device *device);
/* Adds the program's or one part's options as an application would give them. */
void add_verbatim_options(struct text *string, const struct program *program,
                          const struct compile_options *options, const struct device *device);

#endif

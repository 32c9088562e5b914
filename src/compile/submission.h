/* What a compiler is given for a program: texts, an option string and surroundings. */
#ifndef CLPROBE_COMPILE_SUBMISSION_H
#define CLPROBE_COMPILE_SUBMISSION_H

#include "compile/headers/headers.h"
#include "model/report.h"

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

struct submission {
    struct text data;
    /* The "offset" and "length" in data of each text. */
    js *parts;
    /* For a link: what each text has of its own, and the libraries that are made after it. */
    js *compilations;
    /* For all texts, after their own. */
    struct text options;
    /* Directories to search, in the form of CPATH, where -I will not do. */
    struct text search_variable;
    struct span *spans;
    size_t span_count;
    struct header_routes routes;
    /* From the name of each embedded header to the path of its copy; may be NULL. */
    js *embedded;
};

void submission_prepare(struct submission *submission, const struct program *program,
                        const struct device *device, enum delivery delivery);
/* Also removes the temporary files. */
void submission_free(struct submission *submission);

#endif

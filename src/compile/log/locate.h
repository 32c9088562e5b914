/* Reads a driver's log, and turns its places into the user's paths, lines and source text. */
#ifndef CLPROBE_COMPILE_LOG_LOCATE_H
#define CLPROBE_COMPILE_LOG_LOCATE_H

#include "compile/log/parse.h"
#include "compile/submission.h"

/* The log of one compilation, within the text of all. */
struct log_part {
    size_t offset;
    size_t compilation;
};

struct logs {
    const struct text *text;
    const struct log_part *parts;
    size_t count;
};

void read_logs(const struct logs *logs, const struct program *program,
               const struct submission *submission, struct diagnostics *diagnostics,
               struct other_lines *other_lines);
/* The file of a place that has been located. NULL if it is none of the program's. */
const struct source_file *file_at_path(const struct program *program, const char *path);
/* The line's number in the program with every header expanded. */
size_t program_order(const struct source_file *file, size_t line);

#endif

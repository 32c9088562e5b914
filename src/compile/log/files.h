/* The files that a build log may name, and the way from a place in it to one of them. */
#ifndef CLPROBE_COMPILE_LOG_FILES_H
#define CLPROBE_COMPILE_LOG_FILES_H

#include "compile/log/log.h"

/* A file, with an index that is made when a place in it is first looked at. */
struct log_file {
    const struct source_file *file;
    struct line_index lines;
};

/* All files that the places of one build have led to so far. */
struct log_files {
    const struct program *program;
    const struct submission *submission;
    /* The program's files, then those that only the compiler found. */
    struct log_file *items;
    size_t count;
    struct snapshot *late_texts;
    /* From a location, or a path in the log, to its source_file, or to NULL if there is none. */
    struct map by_path;
};

/* A line and column of a file as it is on disk. */
struct spot {
    /* NULL if it is in no file. */
    const struct source_file *file;
    size_t line;
    size_t column;
};

struct log_files log_files_open(const struct program *program, const struct submission *submission);
/* NULL if there is no such file. */
const struct source_file *log_files_find(struct log_files *files, const char *path);
/* Whether the path leads to one of the program's own files, or to one that it may include. */
bool log_files_has(void *log_files, const char *path);
/* The spot at a line and column of the text that one compilation was given. */
struct spot submitted_spot(const struct submission *submission, size_t compilation, size_t line,
                           size_t column);
/* The spot's line without its ending; NULL if the file has none such. */
const char *log_files_line(const struct log_files *files, const struct spot *spot, size_t *length);
void log_files_close(struct log_files *files);
/* For a place that has not been located yet. */
bool is_in_submitted_text(const struct place *place);

/* The line that a place most likely means. */
struct reading {
    struct spot spot;
    /* A #line gave the place its file's name. */
    bool renamed;
    /* No line fits, or several do, so showing one could mislead. */
    bool doubtful;
};

/* `plain` is what the place means if no #line is in force. */
struct reading undo_renumbering(const struct log_files *files, size_t compilation,
                                const struct place *place, const char *message, struct spot plain);

#endif

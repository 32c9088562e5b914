/* Finds the #include and #line lines of a text. It evaluates no conditions, so it finds all
 * headers that a compiler might read. */
#ifndef CLPROBE_SOURCE_FILES_INCLUDES_H
#define CLPROBE_SOURCE_FILES_INCLUDES_H

#include "base/list.h"

/* An #include line that spells out its header. */
struct directive {
    size_t line;
    /* Where the name is, between its quotes or angle brackets. */
    size_t start;
    size_t length;
    bool angled;
};

/* A #line, or the "# 12 "file"" that a preprocessor writes. */
struct line_mark {
    /* The line after the mark, and the number that it gets; 0 if a macro gives the number. */
    size_t next_line;
    size_t number;
    /* NULL if the mark leaves the file's name as it is. */
    char *file;
};

/* What one text says about headers and line numbers. */
struct include_scan {
    struct directive *includes;
    size_t include_count;
    struct line_mark *line_marks;
    size_t line_mark_count;
    /* A header is named by a macro or tested for, so only a compiler can tell which. */
    bool computes_includes;
    /* What macro definitions and computed includes hold that could be a file's name. */
    struct list possible_names;
    /* "NAME=value" for each macro that could be a part of a path. */
    struct list path_macros;
    bool starts_with_directive;
    /* Text appended to the file would become part of a comment or directive. */
    bool ends_open;
};

void scan_includes(const char *text, struct include_scan *scan);
void include_scan_free(struct include_scan *scan);

#endif

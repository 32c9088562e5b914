/* Tells what a file holds, and brings text as people save it into the form that compilers take. */
#ifndef CLPROBE_SOURCE_FILES_CONTENT_H
#define CLPROBE_SOURCE_FILES_CONTENT_H

#include "base/unicode.h"
#include "model/build_form.h"

#define SOURCE_LIMIT (64 * MIB)

/* What content_clean had to change. Lines count from 1; 0 means none. */
struct repairs {
    const char *encoding;
    /* Compilers skip a leading BOM, so this alone needs no converted copy. */
    bool leading_bom;
    size_t stray_bom_line;
    size_t false_backslash_line;
    size_t end_mark_line;
    /* Set by whoever unwraps it. */
    bool raw_string;
    /* Where a string runs on into the next: as C++ joins them, or if an application did. */
    size_t joined_string_line;
    size_t open_string_line;
};

enum form content_form(const struct text *content);
/* Fails on a NUL byte, with its line, and on a broken wide encoding. */
bool content_clean(struct text *content, struct repairs *repairs, struct text *error);
/* Whether the compiler needs the cleaned text in place of the file. */
bool needs_copy(const struct repairs *repairs);

#endif

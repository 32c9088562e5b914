/* Tells what a file holds, and brings text as people save it into the form that compilers take. */
#ifndef CLPROBE_SOURCE_FILES_CONTENT_H
#define CLPROBE_SOURCE_FILES_CONTENT_H

#include "base/unicode.h"
#include "model/build_form.h"

#define SOURCE_LIMIT (64 * MIB)

/* How a file's text differs from its bytes. */
struct repairs {
    /* "UTF-16LE" or "UTF-16BE" if the text was converted from that, else NULL. */
    const char *encoding;
    /* Compilers skip a leading BOM, so this alone needs no converted copy. */
    bool leading_bom;
    bool raw_string;
    /* The first line where a raw string runs on into the next, or 0: among those that C++ joins,
     * and among those that only an application might. */
    size_t joined_string_line;
    size_t open_string_line;
};

enum form content_form(const struct text *content);
/* Such as "a Python program"; NULL unless it is certain that the text is not OpenCL C. */
const char *host_program_kind(const char *path, const struct text *content);
/* Converts the content as saved_text_to_utf8 does, and notes what that changed. */
bool content_clean(struct text *content, struct repairs *repairs, struct text *error);
/*
 * If the text is nothing but C++ raw strings, for a host program to #include, leaves only what is
 * in them. Lines keep their numbers. So do columns, but for a line that C++ joins from two strings.
 */
bool unwrap_raw_strings(struct text *text, struct repairs *repairs, struct text *error);
/* Whether the compiler needs the cleaned text in place of the file. */
bool needs_copy(const struct repairs *repairs);

#endif

/* The kernels that were found without a compiler. */
#ifndef CLPROBE_MODEL_SCANNED_H
#define CLPROBE_MODEL_SCANNED_H

#include "base/codec.h"

/* Where something stands in the text. */
struct scanned_place {
    /* One of the searched files. */
    const char *file;
    size_t line;
    /* On one line and without comments. */
    char *signature;
    /* One for each #if around the place, outermost first. */
    struct list conditions;
};

/* A kernel whose name is written out. */
struct scanned_kernel {
    char *name;
    bool name_is_guess;
    struct known_number arity;
    struct scanned_place place;
};

/* ROLE_UNDEFINED is for a word that looks like a kernel's qualifier, but that nothing defines. */
enum macro_role { ROLE_GENERATES, ROLE_NAMES, ROLE_UNDEFINED };

/* The use of a macro that hides kernels or their names. */
struct scanned_macro {
    char *name;
    enum macro_role role;
    struct scanned_place place;
};

/* All that a scan has found. */
struct scanned {
    /* Without a scan, the report has none of the keys. */
    bool was_made;
    struct list searched_files;
    struct scanned_kernel *kernels;
    size_t kernel_count;
    struct scanned_macro *macros;
    size_t macro_count;
};

/* Its keys stand at the top of the report. The JSON borrows from the structure until it is printed.
 */
extern const struct codec scanned_codec;

#endif

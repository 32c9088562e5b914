/* What came of building one request with one compiler. It owns all that it holds. */
#ifndef CLPROBE_COMPILE_RESULT_H
#define CLPROBE_COMPILE_RESULT_H

#include "compile/log/parse.h"
#include "model/verdict.h"
#include "source/files/content.h"

struct hint {
    const char *code;
    char *message;
};

/* What a launch needs of a good build. */
struct launchable {
    /* How a worker finds the program again or builds it anew, and the bytes for that. */
    js *program;
    struct text bytes;
    /* Files in the scratch directory, which go when the result does. */
    struct list temporaries;
};

struct result {
    /* Identical programs share one result; this counts its holders beyond the first. */
    size_t shares;

    /* What was built, and how. */
    char *device;
    struct list identical_devices;
    struct list files;
    struct list search_path;
    enum form form;
    bool verbatim;
    char *options;
    /* NULL if there are none. */
    char *link_options;
    /* What an application must add to them, to find the headers that clprobe found. */
    struct list implied_options;
    /* The text that the compiler got, if that was wished for; else NULL. */
    char *source;

    enum outcome outcome;
    /* For a failure: OpenCL's error, the call that gave it or faulted, and words. May be NULL. */
    char *error;
    char *call;
    char *detail;
    /* Negative if the compiler never finished. */
    double seconds;
    struct text log;
    /* What the driver printed. */
    struct text output;

    struct diagnostics diagnostics;
    struct other_lines other_lines;
    struct hint *hints;
    size_t hint_count;
    struct kernels kernels;
    /* Headers beyond the program's own that the compiler read or missed; see observed.h. */
    js *observed;
    /* Empty unless they were wished for. */
    struct text binary;
    struct text assembly;
    struct launchable launchable;
};

/* These may be NULL. */
void result_fail(struct result *result, enum outcome outcome, const char *error, const char *call,
                 const char *detail);
bool result_is_fault(const struct result *result);
/* Leaves out a message that it has already, and any once there are too many to be of help. */
void result_add_hint(struct result *result, const char *code, const char *format, ...)
    PRINTF_LIKE(3, 4);
bool result_has_room_for_hints(const struct result *result);
bool result_has_hint(const struct result *result, const char *code);
void result_drop_hints(struct result *result, const char *code);
/* If so, the compiler has taken the options, and has come to the user's files. */
bool has_error_in_text(const struct result *result);
/* Each holder frees it. */
struct result *result_share(struct result *result);
void result_free(struct result *result);

#endif

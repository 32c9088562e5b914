/* What came of building one request with one compiler. It owns all that it holds. */
#ifndef CLPROBE_COMPILE_RESULT_H
#define CLPROBE_COMPILE_RESULT_H

#include "compile/log/parse.h"
#include "model/verdict.h"
#include "source/files/content.h"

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

    union {
        struct build build;
        /* BRIDGE: the members of the build, by their old names. */
        struct {
            size_t bridge_program;
            char *bridge_name;
            char *bridge_origin;
            enum outcome outcome;
            char *call;
            char *detail;
            size_t bridge_count;
            struct list bridge_caveats;
            struct shared_build *bridge_shared;
            char *device;
            struct list identical_devices;
            struct list files;
            struct list search_path;
            enum form form;
            bool verbatim;
            char *options;
            char *link_options;
            struct list implied_options;
            char *source;
            char *error;
            double seconds;
            struct text log;
            struct text output;
            struct diagnostics diagnostics;
            struct other_lines other_lines;
            struct hint *hints;
            size_t hint_count;
            struct kernels kernels;
        };
    };
    /* Headers beyond the program's own that the compiler read or missed; see observed.h. */
    js *observed;
    /* Empty unless they were wished for. */
    struct text binary;
    struct text assembly;
    struct launchable launchable;
};

/* BRIDGE */
_Static_assert(offsetof(struct result, kernels) == offsetof(struct result, build.kernels), "");
#define AS_BUILD(x) \
    _Generic((x), struct result *: &((struct result *)(x))->build, const struct result *: &((struct result *)(x))->build, default: (x))
enum problem_code bridge_code(const char *name);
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
bool has_error_in_text(const struct build *build);
#define has_error_in_text(a) has_error_in_text(AS_BUILD(a))
/* Each holder frees it. */
struct result *result_share(struct result *result);
void result_free(struct result *result);

#endif

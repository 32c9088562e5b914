/* AMD's code object manager, loaded at run time: versions 2.4 and later, and 3. */
#ifndef CLPROBE_WORKER_AMD_INTERNAL_H
#define CLPROBE_WORKER_AMD_INTERNAL_H

#include "base/js.h"

/* These two have the library's numbers. */
enum comgr_language { COMGR_NO_LANGUAGE, COMGR_OPENCL_1_2, COMGR_OPENCL_2_0 };
enum comgr_kind {
    COMGR_SOURCE = 1,
    COMGR_PRECOMPILED_HEADER = 3,
    COMGR_LOG = 5,
    COMGR_BITCODE = 6,
    COMGR_EXECUTABLE = 8,
};

enum comgr_action {
    COMGR_ADD_HEADERS,
    COMGR_COMPILE,
    /* Only in version 2. */
    COMGR_ADD_LIBRARIES,
    COMGR_LINK_BITCODE,
    COMGR_GENERATE_CODE,
    COMGR_GENERATE_ASSEMBLY,
    COMGR_LINK_EXECUTABLE,
};

/* The files that an action takes or gives. */
struct comgr_set {
    uint64_t handle;
};

struct comgr_step {
    enum comgr_action action;
    const char *chip;
    enum comgr_language language;
    /* May be NULL. */
    const struct list *options;
};

/* Loads the library once. All other functions need that. */
bool comgr_open(struct text *error);
/* Such as "2.8". */
js *comgr_version(void);
/* Why a version 3 that is installed does not load, if version 2 took its place; else NULL. */
const char *comgr_passed_over(void);
/* The digit that the runtime of its release asks for. The compiler's own default may be later. */
char comgr_code_object_version(void);
/* Whether its compiler adds the calls for printf only after it has linked the device libraries. */
bool comgr_lowers_printf_late(void);
/* From each chip's name to what the library says of it. Numbers are strings, here and below. */
js *comgr_chips(void) NEVER_NULL;
/* The metadata of the set's executable, or NULL. */
js *comgr_metadata(struct comgr_set set);

struct comgr_set comgr_set_new(void);
void comgr_set_add(struct comgr_set set, enum comgr_kind kind, const char *name, const char *bytes,
                   size_t length);
/* Adds the contents of the set's files of that kind. */
void comgr_set_read(struct comgr_set set, enum comgr_kind kind, struct text *bytes);
/* Replaces the contents of the first one. */
void comgr_set_write(struct comgr_set set, enum comgr_kind kind, const struct text *bytes);
void comgr_set_free(struct comgr_set set);
/* Adds the results to `output`, and what the tools said to `log`. */
bool comgr_run(const struct comgr_step *step, struct comgr_set input, struct comgr_set output,
               struct text *log);

#endif

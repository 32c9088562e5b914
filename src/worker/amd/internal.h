/* What the files of the build for AMD's GPUs share. */
#ifndef CLPROBE_WORKER_AMD_INTERNAL_H
#define CLPROBE_WORKER_AMD_INTERNAL_H

#include "model/offline.h"

/* comgr.c: AMD's code object manager, loaded at run time: versions 2.4 and later, and 3. */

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

/* One action, with its settings. */
struct comgr_step {
    enum comgr_action action;
    const char *chip;
    enum comgr_language language;
    /* May be NULL. */
    const struct list *options;
};

/* Loads the library once. All other functions need that. */
bool comgr_open(struct text *error);
/* Fills all but the missing header. */
void comgr_describe(struct comgr_facts *facts);
/* The digit that the runtime of its release asks for. The compiler's own default may be later. */
char comgr_code_object_version(void);
/* Whether its compiler adds the calls for printf only after it has linked the device libraries. */
bool comgr_lowers_printf_late(void);
/* The metadata of the set's executable, or NULL. Its numbers are strings. */
js *comgr_metadata(struct comgr_set set);

struct comgr_set comgr_set_new(void);
void comgr_set_add(struct comgr_set set, enum comgr_kind kind, const char *name, const char *bytes,
                   size_t length);
/* Adds the contents of the set's files of that kind. */
void comgr_set_read(struct comgr_set set, enum comgr_kind kind, struct text *bytes);
/* Replaces the contents of the first file of that kind. */
void comgr_set_write(struct comgr_set set, enum comgr_kind kind, const struct text *bytes);
void comgr_set_free(const struct comgr_set *set);
/* Adds the results to `output`, and what the tools said to `log`. */
bool comgr_run(const struct comgr_step *step, struct comgr_set input, struct comgr_set output,
               struct text *log);

/* header.c: comgr's precompiled header, which refers to clang's opencl-c-base.h by its path. */

/* Repairs the paths that conda has broken in the set's header. */
void amd_mend_header(struct comgr_set files);
/* The path of that file, which the caller frees, if comgr needs it and it is missing; else NULL. */
char *amd_missing_header(void);
/* From LLVM 21 the header has them only if it was made with a macro that comgr does not define. */
bool amd_lacks_image_functions(enum comgr_language language);

/* options.c */

/* What AMD's runtime, ROCclr, gives its compiler for an application's options. */
struct amd_options {
    enum comgr_language language;
    struct list compilation;
    struct list code_generation;
    /* An option whose effect the target cannot tell, or NULL. */
    char *uncertain;
};

/* Adds a line to the log for each option that the runtime refuses. */
struct amd_options amd_options_make(const struct amd_settings *settings, const char *string,
                                    struct text *log);
void amd_options_free(struct amd_options *options);

/* kernel.c */

/* Reads the metadata of a code object. */
struct kernels amd_kernels_decode(const js *metadata, bool all_resources);

#endif

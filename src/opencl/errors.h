/* OpenCL's error codes: their names, and what they mean. */
#ifndef CLPROBE_OPENCL_ERRORS_H
#define CLPROBE_OPENCL_ERRORS_H

#include "base/glossary.h"
#include "base/js.h"

struct error_code {
    int number;
    /* NULL unless an extension defines it. */
    const char *extension;
    /* It has no name if the registry does not have the code. */
    struct glossary_entry entry;
};

/* NULL beyond the last. Where extensions share a number, Khronos's comes first. */
const struct error_code *error_code_at(size_t index);
/* "CL_OUT_OF_RESOURCES", or "error -9999" for a vendor's own code. The caller frees it. */
char *error_name(int code) NEVER_NULL;

#endif

/* How a vendor's compiler departs from what its devices report, for clang to stand in for it. */
#ifndef CLPROBE_OPENCL_DIALECTS_H
#define CLPROBE_OPENCL_DIALECTS_H

#include "opencl/build_options.h"

/* What NVIDIA's assembler and linker refuse. */
struct ptx_rules {
    /* The instructions, and those that need ".sync" from compute capability 7. */
    const char *instructions;
    const char *warp_instructions;
    /* Patterns for the only functions that NVIDIA's library adds to the header's. */
    const char *library;
    uint64_t constant_bytes;
    uint64_t local_bytes;
    uint64_t argument_bytes;
};

/* One vendor's compiler. Blanks separate listed items. A member after `header` may be NULL. */
struct dialect {
    /* A pattern for the platform's name. */
    const char *platform;
    /* OpenCL C that declares the built-ins and sets the macros. */
    const char *header;
    /* clang's names for the architecture, where it is not SPIR, and more arguments for clang. */
    const char *triple_64;
    const char *triple_32;
    const char *arguments;
    /* A pattern for the names of devices that are also names of processors to clang. */
    const char *processors;
    /* Features that work although their macros are not defined. */
    const char *hidden_features;
    /* Extensions that a pragma can enable, although the device does not report them. */
    const char *hidden_pragmas;
    /* Patterns for the vendor's own options, and for those of OpenCL's that it refuses. */
    const char *own_options;
    const char *refused_options;
    const struct option_syntax *option_syntax;
    /* The starts of clang's warnings that are errors to the vendor, up to a NULL. */
    const char *const *refused_warnings;
    /* A kernel's parameter may not lead to a pointer, whatever the version of the language. */
    bool refuses_nested_pointers;
    /* A call of an undeclared function fails only where a kernel reaches it. */
    bool takes_undeclared_functions;
    const struct ptx_rules *ptx;
};

/* NULL for a platform that has no dialect, and for NULL. */
const struct dialect *dialect_of(const char *platform);

/* The text of data/nvidia.cl. */
extern const unsigned char nvidia_header[];
extern const size_t nvidia_header_length;

#endif

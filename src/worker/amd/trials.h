/* Finds the faults of the installed comgr's precompiled header, by compiling small programs. */
#ifndef CLPROBE_WORKER_AMD_TRIALS_H
#define CLPROBE_WORKER_AMD_TRIALS_H

#include "worker/amd/internal.h"

/* Packages leave out a file that some builds read as soon as one of its macros is used. Gives its
 * path, which the caller frees, or NULL. */
char *amd_missing_header(void);
/* From LLVM 21 the header has them only if it was made with a macro that comgr does not define. */
bool amd_lacks_image_functions(enum comgr_language language);

#endif

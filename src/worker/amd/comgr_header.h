/* The precompiled header that comgr carries, which refers to clang's opencl-c-base.h by its path.
 */
#ifndef CLPROBE_WORKER_AMD_COMGR_HEADER_H
#define CLPROBE_WORKER_AMD_COMGR_HEADER_H

#include "worker/amd/internal.h"

/*
 * conda shortens a placeholder in the library's paths to the real prefix, as if each were a C
 * string. In the header they are not, so whatever needs a place in opencl-c-base.h fails. This
 * gives them their length back, with slashes, in the set's header, and adds that to `header`.
 */
void comgr_header_mend(struct comgr_set files, struct text *header);
/* That path, or NULL. The caller frees it. */
char *comgr_header_base(const struct text *header);

#endif

/* Recognises a host program that was given in place of its kernels. */
#ifndef CLPROBE_SOURCE_FILES_HOST_PROGRAM_H
#define CLPROBE_SOURCE_FILES_HOST_PROGRAM_H

#include "base/text.h"

/* Such as "a Python program"; NULL unless it is certain that the text is not OpenCL C. */
const char *host_program_kind(const char *path, const struct text *content);

#endif

/* The names of OpenCL's error codes. */
#ifndef CLPROBE_OPENCL_ERRORS_H
#define CLPROBE_OPENCL_ERRORS_H

#include "util/js.h"

/* "CL_OUT_OF_RESOURCES", or "error -9999" for a vendor's own code. */
js *error_name(int code);

#endif

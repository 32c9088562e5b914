/* Which version of OpenCL brought a function. */
#ifndef CLPROBE_OPENCL_FUNCTIONS_H
#define CLPROBE_OPENCL_FUNCTIONS_H

/* Such as 102; 100 for any that is not known to be later. */
unsigned function_version(const char *name);

#endif

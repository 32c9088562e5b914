/* The loader's entry points, opened at run time, and the platforms and devices behind them. */
#ifndef CLPROBE_WORKER_DRIVER_API_H
#define CLPROBE_WORKER_DRIVER_API_H

#include "worker/channel.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

/* clang-format off */
#define OPENCL_FUNCTIONS(F) \
    F(clBuildProgram) F(clCompileProgram) F(clCreateBuffer) F(clCreateCommandQueue) \
    F(clCreateContext) F(clCreateImage) F(clCreateKernel) F(clCreateKernelsInProgram) \
    F(clCreateProgramWithBinary) F(clCreateProgramWithIL) F(clCreateProgramWithSource) \
    F(clCreateSampler) F(clCreateSubBuffer) F(clEnqueueNDRangeKernel) F(clEnqueueReadBuffer) \
    F(clEnqueueReadImage) F(clEnqueueWriteBuffer) F(clEnqueueWriteImage) F(clFinish) \
    F(clGetDeviceIDs) F(clGetDeviceInfo) F(clGetEventInfo) F(clGetEventProfilingInfo) \
    F(clGetExtensionFunctionAddress) F(clGetExtensionFunctionAddressForPlatform) \
    F(clGetKernelArgInfo) F(clGetKernelInfo) F(clGetKernelWorkGroupInfo) F(clGetPlatformIDs) \
    F(clGetPlatformInfo) F(clGetProgramBuildInfo) F(clGetProgramInfo) \
    F(clGetSupportedImageFormats) F(clLinkProgram) F(clReleaseCommandQueue) F(clReleaseEvent) \
    F(clReleaseKernel) F(clReleaseMemObject) F(clReleaseProgram) F(clReleaseSampler) \
    F(clSetKernelArg) F(clCreateImage2D) F(clCreateImage3D) F(clEnqueueSVMMap) \
    F(clEnqueueSVMUnmap) F(clSVMAlloc) F(clSVMFree) F(clSetKernelArgSVMPointer) \
    F(clCreateContextFromType) F(clGetContextInfo) F(clReleaseContext)
/* clang-format on */

#define DECLARE_POINTER(name) __typeof__(name) *(name);
extern struct api {
    OPENCL_FUNCTIONS(DECLARE_POINTER)
} api;

/* Every driver call goes through one of these, so the parent knows which one failed. */
#define CALL_ABOUT(subject, name, ...) \
    (before_call(#name, (subject), api.name != NULL), api.name(__VA_ARGS__))
#define CALL(name, ...) CALL_ABOUT(NULL, name, __VA_ARGS__)
void before_call(const char *name, const char *subject, bool exists);

/* Stores a symbol's address in a function pointer, which ISO C has no cast for. */
void set_function(void *pointer, void *address);
/* True for CL_SUCCESS. Otherwise records the error and the call that returned it. */
bool succeeded(cl_int status);

struct device_handles {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
};

struct platform {
    cl_platform_id id;
    struct device_handles *devices;
    size_t device_count;
    bool devices_known;
};

void api_configure(const char *loader, const char *library);
/* The loader's handle, or NULL after recording why it did not open. */
void *api_open(void);
/* The library that the loader is narrowed to, or NULL. */
const char *api_library(void);
/* These load what they need on first use, so a restarted worker can take any order. */
struct platform *api_platforms(size_t *count);
struct platform *platform_of(const js *order);
bool find_devices(struct platform *platform);
struct device_handles *handles_of(const js *order);
bool open_context(struct device_handles *handles);

#endif

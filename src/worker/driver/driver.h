/* A worker's use of OpenCL: the loader, which it opens at run time, and the drivers behind it. */
#ifndef CLPROBE_WORKER_DRIVER_DRIVER_H
#define CLPROBE_WORKER_DRIVER_DRIVER_H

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

/*
 * Every driver call goes through one of these, so the parent knows which one failed. The handle,
 * which is usually the first argument, decides the driver. It is NULL in a call for a loader alone.
 */
#define CALL_ON(handle, subject, name, ...) \
    (before_call(#name, (subject), (handle), offsetof(struct api, name)), api.name(__VA_ARGS__))
#define FIRST_OF(first, ...) first
#define CALL_ABOUT(subject, name, ...) CALL_ON(FIRST_OF(__VA_ARGS__, 0), subject, name, __VA_ARGS__)
#define CALL(name, ...) CALL_ABOUT(NULL, name, __VA_ARGS__)
void before_call(const char *name, const char *subject, const void *handle, size_t place);

/* Stores a symbol's address in a function pointer, which ISO C has no cast for. */
void set_function(void *pointer, void *address);
/* True for CL_SUCCESS. Otherwise records the error and the call that returned it. */
bool succeeded(cl_int status);

/* What a worker holds of one device. The context is made when it is first needed. */
struct device_handles {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
};

/* What a worker holds of one platform. */
struct platform {
    cl_platform_id id;
    struct device_handles *devices;
    size_t device_count;
    bool devices_known;
};

/* False, after recording it, for more handles than any hardware has. */
bool is_plausible(cl_uint count);

/* As worker_main takes them. */
void api_configure(const char *loader, char *const *libraries);
/* Whether this worker loads its drivers itself. */
bool api_is_direct(void);
/* The loader's handle, or NULL after recording why it did not open. */
void *api_open(void);
/* The library of the worker's only driver, or NULL. */
const char *api_library(void);
/* These load what they need on first use, so a restarted worker can take any order. */
struct platform *api_platforms(size_t *count);
struct platform *platform_at(struct device_address address);
bool find_devices(struct platform *platform);
struct device_handles *handles_at(struct device_address address);
bool open_context(struct device_handles *handles);

/* Without a loader. */

typedef cl_int(CL_API_CALL *platform_list_function)(cl_uint room, cl_platform_id *ids,
                                                    cl_uint *count);

/* The function through which a loader asks the driver for its platforms, or NULL. */
platform_list_function direct_platform_lister(void *library);
void direct_add_platforms(const char *name, struct platform **platforms, size_t *count);
/* The handle's own function for that place in struct api, or NULL. */
void *direct_function(const void *handle, size_t place);

/* Queries. A driver is not trusted for the size of an answer. */

enum info_source { OF_PLATFORM, OF_DEVICE, OF_KERNEL, OF_KERNEL_ARGUMENT, OF_BUILD };

/* One question for a clGet*Info function. */
struct info {
    enum info_source source;
    void *object;
    cl_uint code;
    /* For messages; may be NULL. */
    const char *name;
    cl_uint argument;
    cl_device_id device;
};

/* Our own status, for a size above the limit. The text then stays empty. */
enum { ABSURD_SIZE = 1 };
/* A log or a binary can only be fetched whole, so even one that is cut must first fit in memory. */
#define LARGEST_FETCH (1000 * MIB)

cl_int info_call(const struct info *info, size_t room, void *value, size_t *size);
cl_int info_fetch(const struct info *info, size_t limit, struct text *value);
/* NULL if the driver has no answer, or an empty one. The caller frees the string. */
char *info_text(const struct info *info);

/* Builds the order's program, or reuses it by its key, and sends the logs. NULL if that fails. */
cl_program program_build(const struct order *order, struct device_handles *handles);
/* Gives back what program_build has returned. */
void program_done(cl_program program);

/* The orders that need a driver. */
void serve_loader(const struct order *order);
void serve_loader_name(const struct order *order);
void serve_cxx_runtime(const struct order *order);
void serve_platforms(const struct order *order);
void serve_devices(const struct order *order);
void serve_query(const struct order *order);
void serve_formats(const struct order *order);
void serve_null_platform(const struct order *order);
void serve_build(const struct order *order);
void serve_launch(const struct order *order);

#endif

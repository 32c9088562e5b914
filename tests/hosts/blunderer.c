/*
 * An application that makes the mistakes that its arguments name, and prints each call's status.
 * Its kernels touch no memory, and the host's memory has room for whatever a driver lets through.
 *
 * A word is a name with up to four numbers, as in launch:1,64,0. The numbers are a, b, c and d.
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 4096 };

static const char *source =
    "__kernel void scale(__global float *data, float factor, __local int *scratch) {}\n"
    "__kernel __attribute__((reqd_work_group_size(4, 2, 1))) void tiled(int unused) {}\n";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static cl_program program;
static cl_kernel kernel;
static cl_event event;
static char host[4 * BUFFER_SIZE];
static size_t a, b, c, d;
static cl_int status;

static void nothing(cl_program built, void *data)
{
    (void)built;
    (void)data;
}

static void make_program(void)
{
    program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
}

static void make_kernel(const char *name)
{
    if (!program) {
        make_program();
        clBuildProgram(program, 0, NULL, "", NULL, NULL);
    }
    kernel = clCreateKernel(program, name, &status);
}

static void set_arguments(size_t local_bytes)
{
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clSetKernelArg(kernel, 1, sizeof(float), host);
    status = clSetKernelArg(kernel, 2, local_bytes, NULL);
}

static cl_mem make_image(cl_channel_order order, size_t width, size_t height)
{
    const cl_image_format format = {order, CL_FLOAT};
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height};
    return clCreateImage(context, CL_MEM_READ_ONLY, &format, &description, NULL, &status);
}

/* Sets a kernel's argument through Intel's extension. */
static cl_int set_unified_pointer(void)
{
    void *(*allocate)(cl_context, const void *, size_t, cl_uint, cl_int *) = NULL;
    cl_int (*set)(cl_kernel, cl_uint, const void *) = NULL;
    *(void **)&allocate = clGetExtensionFunctionAddressForPlatform(platform, "clHostMemAllocINTEL");
    *(void **)&set =
        clGetExtensionFunctionAddressForPlatform(platform, "clSetKernelArgMemPointerINTEL");
    return set(kernel, 0, allocate(context, NULL, BUFFER_SIZE, 0, NULL));
}

/* Builds with so many different functions as its callback, each of which checks its data. */
#define CALLBACK(n)                                        \
    static void callback_##n(cl_program built, void *data) \
    {                                                      \
        (void)built;                                       \
        status += (char *)data - host != (n);              \
    }
#define EIGHT(F, high) \
    F(high##0) F(high##1) F(high##2) F(high##3) F(high##4) F(high##5) F(high##6) F(high##7)
#define EACH_CALLBACK(F) EIGHT(F, 00) EIGHT(F, 01) EIGHT(F, 02)
#define NAME_CALLBACK(n) callback_##n,
EACH_CALLBACK(CALLBACK)

static void build_with_each_callback(void)
{
    static void (*const callbacks[])(cl_program, void *) = {EACH_CALLBACK(NAME_CALLBACK)};
    make_program();
    for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++)
        if (clBuildProgram(program, 0, NULL, "", callbacks[i], &host[i]) != CL_SUCCESS)
            status++;
}

static const char *step;

static bool is(const char *name)
{
    return strncmp(step, name, strlen(name)) == 0 && strchr(":", step[strlen(name)]);
}

static bool take_program_step(void)
{
    static size_t builds;
    if (is("program"))
        make_program();
    else if (is("kernel"))
        make_kernel(strchr(step, ':') + 1);
    else if (is("build"))
        status = clBuildProgram(program, 0, NULL, strchr(step, ':') + 1, NULL, NULL);
    else if (is("build_with_callback"))
        status = clBuildProgram(program, 0, NULL, "", nothing, &host[builds++ % sizeof host]);
    else if (is("build_with_each_callback"))
        build_with_each_callback();
    else if (is("build_without_devices"))
        status = clBuildProgram(program, 1, NULL, "", NULL, NULL);
    else if (is("binary") || is("binary_without_devices"))
        clCreateProgramWithBinary(context, 1, is("binary") ? &device : NULL, &(size_t){64},
                                  (const unsigned char **)&source, NULL, &status);
    else
        return false;
    return true;
}

static bool take_kernel_step(void)
{
    const size_t global[] = {b, d ? d : 1, 1, 1};
    const size_t local[] = {c, d ? d : 1, 1, 1};
    if (is("arguments"))
        set_arguments(a ? a : 4);
    else if (is("value"))
        status = clSetKernelArg(kernel, (cl_uint)a, b, host);
    else if (is("no_value"))
        status = clSetKernelArg(kernel, (cl_uint)a, b, NULL);
    else if (is("buffer_argument"))
        status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    else if (is("buffer_itself"))
        status = clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer);
    else if (is("unified_pointer"))
        status = set_unified_pointer();
    else if (is("launch"))
        status = clEnqueueNDRangeKernel(queue, kernel, (cl_uint)a, NULL, global, c ? local : NULL,
                                        0, NULL, &event);
    else if (is("launch_with_wild_sizes"))
        status =
            clEnqueueNDRangeKernel(queue, kernel, 0, NULL, (size_t *)8, (size_t *)8, 0, NULL, NULL);
    else
        return false;
    return true;
}

static bool take_creating_step(void)
{
    if (is("buffer"))
        buffer = clCreateBuffer(context, b, a, c ? host : NULL, &status);
    else if (is("sub_buffer"))
        buffer = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                   &(cl_buffer_region){a, b}, &status);
    else if (is("image"))
        buffer = make_image(c ? (cl_channel_order)c : CL_RGBA, a, b);
    else if (is("context"))
        context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    else if (is("context_of_type"))
        context = clCreateContextFromType(
            (cl_context_properties[]){CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0}, a,
            NULL, NULL, &status);
    else if (is("user_event"))
        event = clCreateUserEvent(context, &status);
    else
        return false;
    return true;
}

static bool take_transfer_step(void)
{
    const size_t origin[] = {0, 0, 0};
    const size_t region[] = {a, b, c};
    if (is("read"))
        status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, a, b, c ? NULL : host, 0, NULL, NULL);
    else if (is("write"))
        status = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, a, b, host, 0, NULL, &event);
    else if (is("copy"))
        status = clEnqueueCopyBuffer(queue, buffer, buffer, a, b, c, 0, NULL, NULL);
    else if (is("map"))
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, a, b, 0, NULL, NULL, &status);
    else if (is("fill"))
        status = clEnqueueFillBuffer(queue, buffer, host, c, a, b, 0, NULL, NULL);
    else if (is("read_rectangle"))
        status = clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, region, d, 0, 0, 0,
                                         host, 0, NULL, NULL);
    else if (is("read_image"))
        status =
            clEnqueueReadImage(queue, buffer, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL);
    else
        return false;
    return true;
}

static bool take_queue_step(void)
{
    if (is("finish"))
        status = clFinish(queue);
    else if (is("read_after"))
        status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, host, (cl_uint)a,
                                     b ? &event : NULL, NULL);
    else if (is("fail_event"))
        status = clSetUserEventStatus(event, -7);
    else if (is("wait"))
        status = clWaitForEvents(1, &event);
    else if (is("profile"))
        status =
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), host, NULL);
    else if (is("query"))
        status = clGetDeviceInfo(device, (cl_device_info)a, b, host, NULL);
    else
        return false;
    return true;
}

static bool take_handle_step(void)
{
    if (is("no_context"))
        context = NULL;
    else if (is("no_queue"))
        queue = NULL;
    else if (is("no_buffer"))
        buffer = NULL;
    else if (is("no_kernel"))
        kernel = NULL;
    else if (is("retain_kernel"))
        status = clRetainKernel(kernel);
    else if (is("release_kernel"))
        status = clReleaseKernel(kernel);
    else if (is("release_buffer"))
        status = clReleaseMemObject(buffer);
    else if (is("heap"))
        status = (cl_int)mallinfo2().uordblks;
    else
        return false;
    return true;
}

static void take(const char *word)
{
    size_t *const numbers[] = {&a, &b, &c, &d};
    char *rest = strchr(word, ':');
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        *numbers[i] = rest && *rest ? strtoull(rest + 1, &rest, 0) : 0;
    step = word;
    status = CL_SUCCESS;
    if (!take_program_step() && !take_kernel_step() && !take_creating_step() &&
        !take_transfer_step() && !take_queue_step() && !take_handle_step())
        exit(99);
}

/* A number on its own repeats the next word so many times. */
int main(int argc, char **argv)
{
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 3;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer = clCreateBuffer(context, 0, BUFFER_SIZE, NULL, NULL);
    for (int i = 1; i < argc; i++) {
        long times = strtol(argv[i], NULL, 10);
        i += times > 0 && i + 1 < argc;
        do
            take(argv[i]);
        while (--times > 0);
        printf("%d\n", status);
        fflush(stdout);
    }
    return 0;
}

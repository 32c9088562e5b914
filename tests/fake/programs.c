/* Programs, kernels and buffers. Kernels do nothing unless the script says "compute". */
#include "fake.h"

#include <stdatomic.h>

/* The signatures are OpenCL's, and a fake has no use for most of their parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static const char *pending_log = "";

static void *create(const char *call, const char *bytes, size_t size, cl_int *status)
{
    const cl_int error = enter(call, "");
    if (status)
        *status = error;
    return error ? NULL : new_object(bytes, size);
}

static cl_int release(void *handle)
{
    struct object *object = handle;
    free(object->bytes);
    free(object);
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status)
{
    return create("clCreateContext", NULL, 0, status);
}

static cl_command_queue create_queue(cl_context context, cl_device_id id,
                                     cl_command_queue_properties properties, cl_int *status)
{
    return create("clCreateCommandQueue", NULL, 0, status);
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *status)
{
    return create("clCreateProgramWithSource", texts[0],
                  lengths && lengths[0] ? lengths[0] : strlen(texts[0]), status);
}

enum { MOST_DEFERRED = 1024 };

/* Builds in the background, which end at the next clFinish. */
static struct deferred {
    cl_program program;
    void (*notify)(cl_program, void *);
    void *data;
    cl_build_status state;
} deferred[MOST_DEFERRED];
static size_t deferred_count;

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *ids,
                            const char *options, void (*notify)(cl_program, void *), void *data)
{
    static unsigned builds;
    const char *source = ((struct object *)program)->bytes;
    if (setting("leak_mib")) {
        static struct object *leaked;
        leaked = new_object(NULL, (size_t)number_setting("leak_mib", 0) << 20);
        memset(leaked->bytes, 1, leaked->size);
    }
    if (setting("echo_variable") && getenv(setting("echo_variable")))
        puts(getenv(setting("echo_variable")));
    pending_log = "";
    if (setting("defers") && notify && deferred_count < MOST_DEFERRED) {
        deferred[deferred_count++] = (struct deferred){program, notify, data, CL_BUILD_IN_PROGRESS};
        return CL_SUCCESS;
    }
    if (setting("no_cwd") && !strstr(options, "-I") && strstr(source, "#include \"h.h\"")) {
        pending_log = "<source>:1:10: fatal error: 'h.h' file not found\n";
        return CL_BUILD_PROGRAM_FAILURE;
    }
    const cl_int error =
        enter("options", options ? options : "") + enter("rebuild", builds++ ? "again" : "");
    return error ? error : enter("clBuildProgram", is_afraid() ? "afraid" : source);
}

static cl_int get_build_info(cl_program program, cl_device_id id, cl_program_build_info code,
                             size_t room, void *out, size_t *size_out)
{
    const cl_build_status state = (cl_build_status)number_setting("build_status", 0);
    for (size_t i = 0; code == CL_PROGRAM_BUILD_STATUS && i < deferred_count; i++)
        if (deferred[i].program == program)
            return answer(&deferred[i].state, sizeof state, room, out, size_out);
    if (code == CL_PROGRAM_BUILD_STATUS && setting("build_status"))
        return answer(&state, sizeof state, room, out, size_out);
    FILE *file = setting("log") && !*pending_log ? fopen(setting("log"), "rb") : NULL;
    if (!file)
        return answer_text(pending_log, room, out, size_out);
    fseek(file, 0, SEEK_END);
    if (size_out)
        *size_out = (size_t)ftell(file);
    fseek(file, 0, SEEK_SET);
    const bool complete = !out || fread(out, 1, room, file) == room;
    fclose(file);
    return complete ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *out, cl_uint *count_out)
{
    for (cl_uint i = 0; out && i < room; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%.0u", setting_or("kernel", "fake_kernel"), i);
        out[i] = new_object(name, strlen(name));
    }
    if (count_out)
        *count_out = (cl_uint)number_setting("kernels", 1);
    return enter("clCreateKernelsInProgram", "");
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    return create("clCreateKernel", name, strlen(name), status);
}

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info code, size_t room, void *out,
                              size_t *size_out)
{
    const cl_uint arity = 2;
    if (code == CL_KERNEL_FUNCTION_NAME)
        return answer_text(((struct object *)kernel)->bytes, room, out, size_out);
    return code == CL_KERNEL_NUM_ARGS ? answer(&arity, sizeof arity, room, out, size_out)
                                      : CL_INVALID_VALUE;
}

static cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info code,
                                size_t room, void *out, size_t *size_out)
{
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info code,
                             size_t room, void *out, size_t *size_out)
{
    return answer_bytes(code, room, out, size_out);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    return create("clCreateBuffer", NULL, size, status);
}

static cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *status)
{
    *status = CL_INVALID_OPERATION;
    return NULL;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *bytes, cl_uint waits, const cl_event *events,
                           cl_event *event)
{
    memcpy(((struct object *)buffer)->bytes + offset, bytes, size);
    return CL_SUCCESS;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *bytes, cl_uint waits, const cl_event *events,
                          cl_event *event)
{
    memcpy(bytes, ((struct object *)buffer)->bytes + offset, size);
    return enter("clEnqueueReadBuffer", "");
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (index < 3 && size == sizeof(void *) && value)
        memcpy(&((struct object *)kernel)->arguments[index], value, size);
    return CL_SUCCESS;
}

/* The smoke test's kernels, with so many of the last elements left out. */
static void compute(const struct object *kernel, size_t width, size_t left_out)
{
    struct object *const *arguments = kernel->arguments;
    if (strcmp(kernel->bytes, "vecadd") == 0)
        for (size_t i = 0; i < arguments[2]->size / sizeof(float) - left_out; i++)
            ((float *)arguments[2]->bytes)[i] =
                ((float *)arguments[0]->bytes)[i] + ((float *)arguments[1]->bytes)[i];
    if (strcmp(kernel->bytes, "bytes") == 0)
        for (size_t i = 0; i < width - left_out; i++)
            arguments[1]->bytes[i] = (char)(arguments[0]->bytes[i] + 1);
    if (strcmp(kernel->bytes, "grid") == 0)
        for (size_t i = 0; i < arguments[0]->size / sizeof(cl_uint) - left_out; i++)
            ((cl_uint *)arguments[0]->bytes)[i] = (cl_uint)(i / width * 1000 + i % width);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint waits,
                     const cl_event *events, cl_event *event)
{
    char subject[128];
    snprintf(subject, sizeof subject, "%s/%zu", ((struct object *)kernel)->bytes,
             local ? local[0] : 0);
    if (setting("compute"))
        compute((struct object *)kernel, global[0], (size_t)number_setting("compute", 0));
    const cl_int status = enter("clEnqueueNDRangeKernel", subject);
    if (!status && event)
        *event = new_object(NULL, 0);
    return status;
}

static cl_int finish(cl_command_queue queue)
{
    for (struct deferred *build = deferred; build < deferred + deferred_count; build++) {
        const char *source = ((struct object *)build->program)->bytes;
        build->state = enter("clBuildProgram", source) ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
        build->notify(build->program, build->data);
    }
    deferred_count = 0;
    return enter("clFinish", "");
}

static cl_int get_event_info(cl_event event, cl_uint code, size_t room, void *out, size_t *size_out)
{
    return CL_INVALID_VALUE;
}

/* A test may launch a released kernel, so it stays whole, in a chain that leak checks can follow.
 */
static cl_int release_kernel(cl_kernel handle)
{
    static struct object *_Atomic released;
    struct object *kernel = (struct object *)handle;
    kernel->arguments[0] = atomic_exchange(&released, kernel);
    return CL_SUCCESS;
}

#define RELEASER(name, type)        \
    static cl_int name(type handle) \
    {                               \
        return release(handle);     \
    }
RELEASER(release_context, cl_context)
RELEASER(release_queue, cl_command_queue)
RELEASER(release_program, cl_program)
RELEASER(release_memory, cl_mem)
RELEASER(release_event, cl_event)

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */

void add_program_functions(void)
{
    table.clCreateContext = create_context;
    table.clCreateCommandQueue = create_queue;
    table.clCreateProgramWithSource = create_program;
    table.clBuildProgram = build_program;
    table.clGetProgramBuildInfo = get_build_info;
    table.clCreateKernelsInProgram = create_kernels;
    table.clCreateKernel = create_kernel;
    table.clGetKernelInfo = get_kernel_info;
    table.clGetKernelArgInfo = get_argument_info;
    table.clGetKernelWorkGroupInfo = get_group_info;
    table.clCreateBuffer = create_buffer;
    table.clCreateSubBuffer = create_sub_buffer;
    table.clEnqueueWriteBuffer = write_buffer;
    table.clEnqueueReadBuffer = read_buffer;
    table.clSetKernelArg = set_argument;
    table.clEnqueueNDRangeKernel = launch;
    table.clFinish = finish;
    table.clGetEventInfo = get_event_info;
    table.clReleaseContext = release_context;
    table.clReleaseCommandQueue = release_queue;
    table.clReleaseProgram = release_program;
    table.clReleaseKernel = release_kernel;
    table.clReleaseMemObject = release_memory;
    table.clReleaseEvent = release_event;
    add_ability_functions();
}

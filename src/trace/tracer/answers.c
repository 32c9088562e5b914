/* Answers clprobe's questions from the application's memory and its driver. */
#include "trace/tracer/channel.h"

#include "trace/tracer/basics.h"
#include "trace/tracer/handles.h"
#include "trace/tracer/pending_launches.h"
#include "trace/tracer/queue_info.h"
#include "trace/tracer/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_ANSWER = 1 << 28, MOST_KERNELS = 1 << 20 };

static cl_int list_formats(const struct trace_question *question, size_t room, void *value,
                           size_t *size)
{
    cl_context context = pointer_from(question->object);
    cl_uint count = 0;
    const cl_int status = next_for(context)->clGetSupportedImageFormats(
        context, question->detail, question->code, (cl_uint)(room / sizeof(cl_image_format)), value,
        &count);
    if (size)
        *size = count * sizeof(cl_image_format);
    return status;
}

static cl_int query(const struct trace_question *question, size_t room, void *value, size_t *size)
{
    void *object = pointer_from(question->object);
    void *device = pointer_from(question->detail);
    const cl_uint code = question->code;
    const cl_icd_dispatch *next = next_for(object);
    /* A loader would call a function that the driver lacks, so check the driver's table. */
    const cl_icd_dispatch *own = !object                 ? next
                                 : loaders_table(object) ? loaders_table(object)
                                                         : own_table(object);
#define ASK(function, ...)                                                                  \
    (own->function && next->function ? next->function(__VA_ARGS__, code, room, value, size) \
                                     : CL_INVALID_OPERATION)
    switch (object ? question->kind : ASK_NOTHING) {
    case ASK_PLATFORM:
        return ASK(clGetPlatformInfo, object);
    case ASK_DEVICE:
        return ASK(clGetDeviceInfo, object);
    case ASK_CONTEXT:
        return ASK(clGetContextInfo, object);
    case ASK_QUEUE:
        return own->clGetCommandQueueInfo && next->clGetCommandQueueInfo
                   ? queue_info(object, code, room, value, size)
                   : CL_INVALID_OPERATION;
    case ASK_MEMORY:
        return ASK(clGetMemObjectInfo, object);
    case ASK_IMAGE:
        return ASK(clGetImageInfo, object);
    case ASK_PROGRAM:
        return ASK(clGetProgramInfo, object);
    case ASK_BUILD:
        return ASK(clGetProgramBuildInfo, object, device);
    case ASK_KERNEL:
        return ASK(clGetKernelInfo, object);
    case ASK_KERNEL_ARGUMENT:
        return ASK(clGetKernelArgInfo, object, (cl_uint)question->detail);
    case ASK_KERNEL_GROUP:
        return ASK(clGetKernelWorkGroupInfo, object, device);
    case ASK_EVENT:
        return ASK(clGetEventInfo, object);
    case ASK_IMAGE_FORMATS:
        return own->clGetSupportedImageFormats ? list_formats(question, room, value, size)
                                               : CL_INVALID_OPERATION;
    default:
        return CL_INVALID_VALUE;
    }
#undef ASK
}

static struct trace_answer answer_query(const struct trace_question *question, struct loans *loans)
{
    size_t size = 0;
    cl_int status = query(question, 0, NULL, &size);
    if (status == CL_SUCCESS && size) {
        loans->buffer = size <= LARGEST_ANSWER ? calloc(size, 1) : NULL;
        status = loans->buffer ? query(question, size, loans->buffer, NULL) : CL_OUT_OF_HOST_MEMORY;
    }
    return (struct trace_answer){status, status == CL_SUCCESS ? size : 0};
}

static struct trace_answer lend_kernels(cl_program program, struct loans *loans)
{
    const cl_icd_dispatch *next = next_for(program);
    cl_uint count = 0;
    cl_int status =
        loans->kernels ? CL_SUCCESS : next->clCreateKernelsInProgram(program, 0, NULL, &count);
    if (status == CL_SUCCESS && count) {
        loans->kernels = count <= MOST_KERNELS ? calloc(count, sizeof(cl_kernel)) : NULL;
        status = loans->kernels
                     ? next->clCreateKernelsInProgram(program, count, loans->kernels, NULL)
                     : CL_OUT_OF_HOST_MEMORY;
        loans->kernel_count = status == CL_SUCCESS ? count : 0;
    }
    return (struct trace_answer){status, loans->kernel_count * sizeof(cl_kernel)};
}

static cl_int try_program(const struct trace_question *question, const char *options)
{
    cl_context context = pointer_from(question->object);
    cl_device_id device = pointer_from(question->detail);
    const cl_icd_dispatch *next = next_for(context);
    const char *text = options + strlen(options) + 1;
    const bool links = question->code == TRIAL_LINK;
    cl_int status = CL_SUCCESS;
    cl_program program = next->clCreateProgramWithSource(context, 1, &text, NULL, &status);
    if (!program)
        return status;
    status = question->code == TRIAL_BUILD
                 ? next->clBuildProgram(program, 1, &device, options, NULL, NULL)
                 : next->clCompileProgram(program, 1, &device, links ? "" : options, 0, NULL, NULL,
                                          NULL, NULL);
    cl_program linked =
        links && status == CL_SUCCESS
            ? next->clLinkProgram(context, 1, &device, options, 1, &program, NULL, NULL, &status)
            : NULL;
    if (linked)
        next->clReleaseProgram(linked);
    next->clReleaseProgram(program);
    return status;
}

static struct trace_answer answer_with(const void *bytes, size_t length)
{
    return (struct trace_answer){bytes ? CL_SUCCESS : CL_INVALID_VALUE, bytes ? length : 0};
}

struct trace_answer answer_question(const struct trace_question *question, const char *input,
                                    struct loans *loans, const void **bytes)
{
    void *object = pointer_from(question->object);
    free(loans->buffer);
    loans->buffer = NULL;
    struct trace_answer answer = {0};
    switch (question->kind) {
    case ASK_BYTES:
        *bytes = object;
        return answer_with(object, (size_t)question->detail);
    case ASK_STRING:
        *bytes = object;
        return answer_with(object, object ? strlen(object) : 0);
    case ASK_KERNELS:
        answer = lend_kernels(object, loans);
        *bytes = loans->kernels;
        return answer;
    case ASK_DIRECTORY:
        loans->buffer = working_directory();
        answer = answer_with(loans->buffer, loans->buffer ? strlen(loans->buffer) : 0);
        break;
    case ASK_ARGUMENTS_SET:
        *bytes = arguments_set(object);
        return answer_with(*bytes, TRACKED_KERNEL_ARGUMENTS / 8);
    case ASK_STATE:
        loans->fact.state = handle_state(question->code % HANDLE_KIND_COUNT, object);
        return answer_with(*bytes = &loans->fact, sizeof loans->fact.state);
    case ASK_BUFFERS_HELD:
    case ASK_KERNELS_HELD:
        loans->fact.holdings = handle_holdings(
            question->kind == ASK_KERNELS_HELD ? HANDLE_KERNEL : HANDLE_MEMORY, question->object);
        return answer_with(*bytes = &loans->fact, sizeof loans->fact.holdings);
    case ASK_LAST_LAUNCH:
        *bytes = launches_last_kernel(object, loans->fact.kernel) ? loans->fact.kernel : NULL;
        return answer_with(*bytes, KERNEL_NAME_ROOM);
    case ASK_TO_SAVE:
        return (struct trace_answer){
            input ? write_at(input, question->detail, object, question->code) : EINVAL};
    case ASK_TRIAL:
        return (struct trace_answer){input ? try_program(question, input) : CL_INVALID_VALUE};
    default:
        answer = answer_query(question, loans);
    }
    *bytes = loans->buffer;
    return answer;
}

void loans_return(struct loans *loans)
{
    while (loans->kernel_count) {
        cl_kernel kernel = loans->kernels[--loans->kernel_count];
        if (kernel)
            next_for(kernel)->clReleaseKernel(kernel);
    }
    free(loans->kernels);
    free(loans->buffer);
}

/* Objects that are NULL, released, or of another context. */
#include "trace/explain/failed_call.h"

#define ON_QUEUE "clEnqueue* clFlush clFinish clRe*CommandQueue clGetCommandQueueInfo"
#define ON_CONTEXT                                                                            \
    "clCreateBuffer* clCreateImage* clCreateCommandQueue* clCreateProgram* clCreateSampler* " \
    "clCreateUserEvent clLinkProgram clRe*Context clGetContextInfo"
#define TRANSFERS "clEnqueue*Buffer* clEnqueue*Image* clEnqueueUnmapMemObject"
/* For an object that the tracer does not follow, of which only NULL is known to be wrong. */
#define UNFOLLOWED HANDLE_KIND_COUNT

/* Where calls take an object, and the error for a wrong one. */
static const struct handle_argument {
    const char *calls;
    const char *noun;
    size_t position;
    enum handle_kind kind;
    int error;
} handle_arguments[] = {
    {ON_CONTEXT, "context", 0, HANDLE_CONTEXT, CL_INVALID_CONTEXT},
    {ON_QUEUE, "queue", 0, HANDLE_QUEUE, CL_INVALID_COMMAND_QUEUE},
    {"clEnqueueCopy*", "source", 1, HANDLE_MEMORY, CL_INVALID_MEM_OBJECT},
    {"clEnqueueCopy*", "destination", 2, HANDLE_MEMORY, CL_INVALID_MEM_OBJECT},
    {TRANSFERS, "memory object", 1, HANDLE_MEMORY, CL_INVALID_MEM_OBJECT},
    {"clRe*MemObject clGetMemObjectInfo clGetImageInfo clCreateSubBuffer", "memory object", 0,
     HANDLE_MEMORY, CL_INVALID_MEM_OBJECT},
    {LAUNCHES, "kernel", 1, HANDLE_KERNEL, CL_INVALID_KERNEL},
    {"clSetKernel* clGetKernel* clRe*Kernel clCloneKernel", "kernel", 0, HANDLE_KERNEL,
     CL_INVALID_KERNEL},
    {"clCreateKernel* clBuildProgram clCompileProgram clGetProgram* clRe*Program", "program", 0,
     UNFOLLOWED, CL_INVALID_PROGRAM},
    {"clGetEvent* clRe*Event clSetEventCallback clSetUserEventStatus", "event", 0, UNFOLLOWED,
     CL_INVALID_EVENT},
    {"clGetDeviceInfo", "device", 0, UNFOLLOWED, CL_INVALID_DEVICE},
    {"clCreateCommandQueue*", "device", 1, UNFOLLOWED, CL_INVALID_DEVICE},
};

static bool is_missing(const struct failed_call *failed)
{
    for (const struct handle_argument *argument = handle_arguments;
         argument < handle_arguments + COUNT_OF(handle_arguments); argument++) {
        const uint64_t handle = failed->arguments[argument->position];
        if (argument->error != failed->status || !concerns(failed, argument->calls))
            continue;
        if (!handle)
            return SAY(failed, "the %s is NULL; the call that should have given it may have failed",
                       argument->noun);
        if (argument->kind != UNFOLLOWED &&
            state_of(failed->call, argument->kind, handle) == HANDLE_RELEASED)
            return SAY(failed, "the %s has already been released", argument->noun);
    }
    return false;
}

/* A driver that does not notice goes on with what is left of the kernel. */
static bool uses_released_kernel(const struct failed_call *failed)
{
    return state_of(failed->call, HANDLE_KERNEL, failed->arguments[concerns(failed, LAUNCHES)]) ==
               HANDLE_RELEASED &&
           SAY(failed, "the kernel has already been released");
}

static bool is_foreign(const struct failed_call *failed)
{
    const uint64_t own =
        held_number(failed, HANDLE_QUEUE, failed->arguments[0], CL_QUEUE_CONTEXT, 0);
    for (const struct handle_argument *argument = handle_arguments;
         own && argument < handle_arguments + COUNT_OF(handle_arguments); argument++) {
        const bool is_kernel = argument->kind == HANDLE_KERNEL;
        if ((is_kernel || argument->kind == HANDLE_MEMORY) && concerns(failed, argument->calls) &&
            held_number(failed, argument->kind, failed->arguments[argument->position],
                        is_kernel ? CL_KERNEL_CONTEXT : CL_MEM_CONTEXT, own) != own)
            return SAY(failed, "the %s and the queue belong to different contexts", argument->noun);
    }
    return false;
}

const struct call_rule handle_rules[] = {
    {"*",
     {CL_INVALID_CONTEXT, CL_INVALID_COMMAND_QUEUE, CL_INVALID_MEM_OBJECT, CL_INVALID_KERNEL},
     is_missing},
    {"*", {CL_INVALID_PROGRAM, CL_INVALID_EVENT, CL_INVALID_DEVICE}, is_missing},
    {"clSetKernelArg* " LAUNCHES,
     {CL_INVALID_ARG_INDEX, CL_INVALID_ARG_SIZE, CL_INVALID_ARG_VALUE, CL_INVALID_KERNEL_ARGS},
     uses_released_kernel},
    {"clEnqueue*", {CL_INVALID_CONTEXT}, is_foreign},
    {0},
};

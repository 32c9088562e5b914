/* The hooks that pass a call on, note what it made or waited for, and report it if it fails. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/handles.h"
#include "trace/tracer/pending_launches.h"

typedef void (*event_callback)(cl_event event, cl_int status, void *data);
typedef void (*context_callback)(const char *message, const void *details, size_t size, void *data);
typedef void (*context_end_callback)(cl_context context, void *data);
typedef void (*program_callback)(cl_program program, void *data);
typedef void (*memory_callback)(cl_mem memory, void *data);
typedef void (*free_callback)(cl_command_queue queue, cl_uint count, void **pointers, void *data);
typedef void (*native_kernel)(void *arguments);

void report_failure(struct trace_event event, cl_int status)
{
    event.kind = EVENT_FAILURE;
    event.status = status;
    tell(&event);
}

/* An application finds out by these errors what a driver offers, so they are no failures. */
static bool is_unoffered_query(cl_int status)
{
    return status == CL_INVALID_VALUE || status == CL_INVALID_OPERATION ||
           status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

/* By these errors it finds out which kinds of device there are. */
static bool is_absent_device(cl_int status)
{
    return status == CL_DEVICE_NOT_FOUND || status == CL_INVALID_DEVICE_TYPE;
}

/* A loader takes the driver from the platform among the properties, or else from the devices. */
static const void *owner_of_context(const cl_context_properties *properties, cl_uint count,
                                    const cl_device_id *devices)
{
    for (; properties && *properties; properties += 2)
        if (*properties == CL_CONTEXT_PLATFORM)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenCL's way */
            return (const void *)properties[1];
    return count && devices ? *devices : NULL;
}

static void follow_context(cl_context context)
{
    handle_created(HANDLE_CONTEXT, context, 0);
    tell(&(struct trace_event){.kind = EVENT_CONTEXT, .result = NUMBER(context)});
}

static void follow_queue(cl_command_queue queue, cl_command_queue_properties properties)
{
    handle_created(HANDLE_QUEUE, queue,
                   (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ? 0 : QUEUE_IS_IN_ORDER);
}

static cl_command_queue_properties properties_in(const cl_queue_properties *list)
{
    for (; list && *list; list += 2)
        if (*list == CL_QUEUE_PROPERTIES)
            return list[1];
    return 0;
}

static void note_command(cl_command_queue queue, cl_bool has_waited, const cl_event *event,
                         uint64_t mark)
{
    if (has_waited)
        launches_finished(queue, mark, false);
    launches_note_event(event, queue, mark, false);
}

static void note_event_status(cl_event event, cl_uint code, const void *value)
{
    if (code == CL_EVENT_COMMAND_EXECUTION_STATUS && value && *(const cl_int *)value == CL_COMPLETE)
        launches_events_finished(1, &event);
}

static void note_binaries(cl_program program, cl_uint code, const void *value)
{
    if (code == CL_PROGRAM_BINARIES && value)
        tell(&(struct trace_event){.kind = EVENT_BINARIES,
                                   .arguments = {NUMBER(program), NUMBER(value)}});
}

/* `object` decides which driver gets the call. `on_success` may use `mark`, the number of the
 * latest launch before the call, and in a creating hook also `result`. */
#define HOOK(name, object, on_success, is_normal, n, ...)                             \
    static cl_int hook_##name(EACH_##n(AS_PARAMETER, __VA_ARGS__))                    \
    {                                                                                 \
        const uint64_t mark = last_launch_number;                                     \
        cl_int status = CL_SUCCESS;                                                   \
        PASS_ON(status, name, object, EACH_##n(AS_ARGUMENT, __VA_ARGS__));            \
        if (status == CL_SUCCESS)                                                     \
            ((void)mark, on_success);                                                 \
        else if (!(is_normal))                                                        \
            report_failure(EVENT_OF(name, EACH_##n(AS_NUMBER, __VA_ARGS__)), status); \
        return status;                                                                \
    }
#define NOTHING (void)0

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is one */
#define CREATING_HOOK(type, name, object, on_success, n, ...)                      \
    static type hook_##name(EACH_##n(AS_PARAMETER, __VA_ARGS__))                   \
    {                                                                              \
        const uint64_t mark = last_launch_number;                                  \
        cl_int status = CL_SUCCESS;                                                \
        type result = NULL;                                                        \
        a1 = a1 ? a1 : &status;                                                    \
        PASS_ON(result, name, object, EACH_##n(AS_ARGUMENT, __VA_ARGS__));         \
        if (result)                                                                \
            ((void)mark, on_success);                                              \
        else if (*a1 != CL_SUCCESS && !is_absent_device(*a1))                      \
            report_failure(EVENT_OF(name, EACH_##n(AS_NUMBER, __VA_ARGS__)), *a1); \
        return result;                                                             \
    }

#define COUNTING_HOOKS(noun, type, kind)                                       \
    HOOK(clRetain##noun, a1, handle_retained(kind, a1), false, 1, type)        \
    static cl_int hook_clRelease##noun(type handle)                            \
    {                                                                          \
        const bool was_held = handle_releasing(kind, handle);                  \
        cl_int status = CL_SUCCESS;                                            \
        PASS_ON(status, clRelease##noun, handle, handle);                      \
        if (status != CL_SUCCESS && was_held)                                  \
            handle_forget(kind, handle);                                       \
        if (status != CL_SUCCESS)                                              \
            report_failure(EVENT_OF(clRelease##noun, NUMBER(handle)), status); \
        return status;                                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define CALL(name, n, ...) HOOK(name, a##n, NOTHING, false, n, __VA_ARGS__)
#define QUERY(name, n, ...) HOOK(name, a##n, NOTHING, is_unoffered_query(status), n, __VA_ARGS__)
#define READ(name, blocks, n, ...) \
    HOOK(name, a##n, note_command(a##n, blocks, a1, mark), false, n, __VA_ARGS__)
#define ENQUEUE(name, ...) READ(name, CL_FALSE, __VA_ARGS__)
#define CREATE(type, name, n, ...) CREATING_HOOK(type, name, a##n, NOTHING, n, __VA_ARGS__)
#define MEMORY(name, n, ...) \
    CREATING_HOOK(cl_mem, name, a##n, handle_created(HANDLE_MEMORY, result, 0), n, __VA_ARGS__)
#define MAP(name, blocks, n, ...) \
    CREATING_HOOK(void *, name, a##n, note_command(a##n, blocks, a2, mark), n, __VA_ARGS__)
#include "trace/tracer/plain_calls.h"

/* clang-format off */
CREATING_HOOK(cl_context, clCreateContextFromType, owner_of_context(a5, 0, NULL), follow_context(result),
              5, const cl_context_properties *, cl_device_type, context_callback, void *, cl_int *)
/* clang-format on */

static void *hook_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                             cl_uint alignment)
{
    void *memory = NULL;
    PASS_ON(memory, clSVMAlloc, context, context, flags, size, alignment);
    return memory;
}

static void hook_clSVMFree(cl_context context, void *memory)
{
    const size_t place = call_begins("clSVMFree", context);
    next_for(context)->clSVMFree(context, memory);
    call_returns(place);
}

void install_hooks(cl_icd_dispatch *table, size_t entries, bool is_layer)
{
#undef HOOK
#undef CREATING_HOOK
#undef COUNTING_HOOKS
#define COUNTING_HOOKS(noun, ...) \
    INSTALL(table, entries, clRetain##noun) INSTALL(table, entries, clRelease##noun)
#define HOOK(name, ...) INSTALL(table, entries, name)
#define CREATING_HOOK(type, name, ...) INSTALL(table, entries, name)
#include "trace/tracer/plain_calls.h"
    INSTALL(table, entries, clSVMAlloc)
    INSTALL(table, entries, clSVMFree)
    /* Its arguments need not say which driver is meant, so only a layer can take this call. */
    if (is_layer) {
        INSTALL(table, entries, clCreateContextFromType)
    }
    install_kernel_hooks(table, entries);
    install_program_hooks(table, entries);
}

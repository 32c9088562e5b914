/* The hooks that pass a call on, note what it made or waited for, and report it if it fails. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/handles.h"
#include "trace/tracer/kernel_values.h"
#include "trace/tracer/pending_launches.h"
#include "trace/tracer/profiler.h"
#include "trace/tracer/recorder.h"
#include "trace/tracer/waiting.h"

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

static void note_command(cl_command_queue queue, cl_bool has_waited, const cl_event *event,
                         uint64_t mark)
{
    if (has_waited)
        launches_finished(queue, mark, false);
    launches_note_event(event, queue, mark, false);
}

static void follow_kernel(cl_kernel kernel, uint64_t program, cl_kernel original)
{
    kernel_created(kernel, program, original);
    kernel_values_start(kernel, original);
}

static void note_argument(cl_kernel kernel, cl_uint index, enum value_state state, size_t size,
                          const void *value)
{
    arguments_note(kernel, index);
    kernel_values_set(kernel, index, state, size, value);
}

/* Turning fine-grained system SVM off is the one use that reaches no shared memory. */
static void note_execution_info(cl_kernel kernel, cl_kernel_exec_info code, size_t size,
                                const void *value)
{
    if (code == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM ? *(const cl_bool *)value : size > 0)
        kernel_values_note_svm(kernel);
}

static void note_specialisation(cl_program program)
{
    tell(&(struct trace_event){.kind = EVENT_SPECIALISED, .arguments = {NUMBER(program)}});
}

static uint64_t region_bytes(const size_t *region)
{
    return (uint64_t)region[0] * region[1] * region[2];
}

static uint64_t image_bytes(cl_mem image, const size_t *region)
{
    size_t pixel = 0;
    next_for(image)->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    return pixel * region_bytes(region);
}

static void end_wait(const struct timed_call *timed, const char *function)
{
    profile_wait(timed, function);
    recorder_catch_up();
}

/* `event` is the place that the driver got. */
static void end_transfer(struct timed_call *timed, cl_command_queue queue, const char *function,
                         uint64_t bytes, cl_bool has_waited, const cl_event *event)
{
    profile_transfer(timed, queue, function, bytes, event);
    if (timed->own_event)
        next_for(queue)->clReleaseEvent(timed->own_event);
    if (has_waited)
        end_wait(timed, function);
}

static void note_binaries(cl_program program, cl_uint code, const void *value)
{
    if (code == CL_PROGRAM_BINARIES && value)
        tell(&(struct trace_event){.kind = EVENT_BINARIES,
                                   .arguments = {NUMBER(program), NUMBER(value)}});
}

/* `object` decides which driver gets the call. `on_success` may use `mark`, the number of the
 * latest launch before the call, what `start` declares, and in a creating hook also `result`. */
#define HOOK_WITH(start, name, object, on_success, is_normal, n, ...)                 \
    static cl_int hook_##name(EACH_##n(AS_PARAMETER, __VA_ARGS__))                    \
    {                                                                                 \
        const uint64_t mark = last_launch_number;                                     \
        cl_int status = CL_SUCCESS;                                                   \
        start;                                                                        \
        PASS_ON(status, name, object, EACH_##n(AS_ARGUMENT, __VA_ARGS__));            \
        if (status == CL_SUCCESS)                                                     \
            ((void)mark, on_success);                                                 \
        else if (!(is_normal))                                                        \
            report_failure(EVENT_OF(name, EACH_##n(AS_NUMBER, __VA_ARGS__)), status); \
        return status;                                                                \
    }
#define NOTHING (void)0

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is one */
#define CREATING_HOOK_WITH(start, type, name, object, on_success, n, ...)          \
    static type hook_##name(EACH_##n(AS_PARAMETER, __VA_ARGS__))                   \
    {                                                                              \
        const uint64_t mark = last_launch_number;                                  \
        cl_int status = CL_SUCCESS;                                                \
        type result = NULL;                                                        \
        start;                                                                     \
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

#define HOOK(...) HOOK_WITH(NOTHING, __VA_ARGS__)
#define CREATING_HOOK(...) CREATING_HOOK_WITH(NOTHING, __VA_ARGS__)
#define TIMED(event)         \
    struct timed_call timed; \
    (event) = timed_call_begins(&timed, event)
/* The bytes are counted only for a profile. */
#define END_TRANSFER(name, queue, blocks, bytes, event) \
    end_transfer(&timed, queue, #name, timed.start ? (bytes) : 0, blocks, event)
#define CALL(name, n, ...) HOOK(name, a##n, NOTHING, false, n, __VA_ARGS__)
#define QUERY(name, n, ...) HOOK(name, a##n, NOTHING, is_unoffered_query(status), n, __VA_ARGS__)
#define ENQUEUE(name, n, ...) \
    HOOK(name, a##n, note_command(a##n, CL_FALSE, a1, mark), false, n, __VA_ARGS__)
#define WAIT(name, object, on_success, n, ...)                                          \
    HOOK_WITH(struct timed_call timed; timed_call_begins(&timed, NULL), name, object,   \
                                       (on_success, end_wait(&timed, #name)), false, n, \
                                       __VA_ARGS__)
/* Only a blocking read shows that the commands before it are over. */
#define TRANSFER(name, blocks, is_read, bytes, n, ...)              \
    HOOK_WITH(TIMED(a1), name, a##n,                                \
              (note_command(a##n, (blocks) && (is_read), a1, mark), \
               END_TRANSFER(name, a##n, blocks, bytes, a1)),        \
              false, n, __VA_ARGS__)
#define READ(name, blocks, ...) TRANSFER(name, blocks, true, __VA_ARGS__)
#define WRITE(name, blocks, ...) TRANSFER(name, blocks, false, __VA_ARGS__)
#define COPY(name, ...) TRANSFER(name, CL_FALSE, false, __VA_ARGS__)
#define SAMPLER(name, n, ...) \
    CREATING_HOOK(cl_sampler, name, a##n, handle_created(HANDLE_SAMPLER, result, 0), n, __VA_ARGS__)
#define MEMORY(name, n, ...) \
    CREATING_HOOK(cl_mem, name, a##n, handle_created(HANDLE_MEMORY, result, 0), n, __VA_ARGS__)
#define MAP(name, blocks, bytes, n, ...)                                                        \
    CREATING_HOOK_WITH(                                                                         \
        TIMED(a2), void *, name, a##n,                                                          \
        (note_command(a##n, blocks, a2, mark), END_TRANSFER(name, a##n, blocks, bytes, a2)), n, \
        __VA_ARGS__)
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
#undef HOOK_WITH
#undef CREATING_HOOK_WITH
#undef COUNTING_HOOKS
#define COUNTING_HOOKS(noun, ...) \
    INSTALL(table, entries, clRetain##noun) INSTALL(table, entries, clRelease##noun)
#define HOOK_WITH(start, name, ...) INSTALL(table, entries, name)
#define CREATING_HOOK_WITH(start, type, name, ...) INSTALL(table, entries, name)
#include "trace/tracer/plain_calls.h"
    INSTALL(table, entries, clSVMAlloc)
    INSTALL(table, entries, clSVMFree)
    /* Its arguments need not say which driver is meant, so only a layer can take this call. */
    if (is_layer) {
        INSTALL(table, entries, clCreateContextFromType)
    }
    install_kernel_hooks(table, entries);
    install_queue_hooks(table, entries);
    install_program_hooks(table, entries);
}

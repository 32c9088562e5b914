/* The hooks that tell clprobe before and after a program is created, built, compiled or linked. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/callbacks.h"
#include "trace/tracer/system.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A call that creates or builds a program, from its beginning until clprobe is told of its end. */
struct program_call {
    /* It comes first, so that a pointer to it is one to the whole. */
    struct awaited_build awaited;
    struct trace_event event;
    enum instruction instruction;
    uint64_t started;
    /* These are for a build with a callback. */
    cl_int returned;
    atomic_bool is_half_over;
};

/* NULL if there is no memory; the other functions take that. */
static struct program_call *begin(struct trace_event event, const void *object)
{
    static _Atomic uint64_t last_serial;
    struct program_call *begun = malloc(sizeof *begun);
    if (!begun)
        return NULL;
    *begun = (struct program_call){.event = event};
    begun->event.kind = EVENT_BEGIN;
    begun->event.serial = ++last_serial;
    begun->instruction = tell(&begun->event);
    if (begun->instruction == WATCH_OPENS)
        opens_watch(object);
    begun->started = nanoseconds_now();
    return begun;
}

static void tell_outcome(struct program_call *begun, enum event_kind kind, cl_int status,
                         cl_program program)
{
    begun->event.kind = kind;
    begun->event.status = status;
    begun->event.result = NUMBER(program);
    if (!begun->event.nanoseconds)
        begun->event.nanoseconds = nanoseconds_now() - begun->started;
    /* clprobe may now have the text built again, to see what a newly loaded compiler opens. */
    if (begun->instruction == WATCH_OPENS)
        opens_catch_up();
    tell(&begun->event);
    if (begun->instruction == WATCH_OPENS)
        opens_unwatch();
    begun->instruction = JUST_GO_ON;
}

static void end(struct program_call *begun, cl_int status, cl_program program)
{
    if (!begun)
        return;
    tell_outcome(begun, EVENT_END, status, program);
    free(begun);
}

/* The call's return and its callback come in either order, and the later one ends the build. */
static void end_half(struct program_call *begun)
{
    if (atomic_exchange(&begun->is_half_over, true))
        end(begun, begun->returned, NULL);
}

/* clprobe looks at the program now, since the application's callback may release it. */
static void on_built(struct awaited_build *build, cl_program program)
{
    struct program_call *begun = (struct program_call *)build;
    tell_outcome(begun, EVENT_CALLBACK, CL_SUCCESS, program);
    end_half(begun);
}

/* A call that builds. Its ticket is 0 unless a callback is awaited. */
struct build_call {
    struct program_call *begun;
    uint64_t ticket;
};

static struct build_call begin_build(struct trace_event event, cl_program program,
                                     build_callback *callback, void **data)
{
    /* A driver that never calls back would otherwise cost a record for each build. */
    struct program_call *earlier =
        program ? (struct program_call *)callback_withdraw_earlier(program) : NULL;
    if (earlier)
        tell_outcome(earlier, EVENT_SUPERSEDED, CL_SUCCESS, program);
    free(earlier);
    struct build_call call = {begin(event, program), 0};
    if (call.begun && *callback) {
        call.begun->awaited = (struct awaited_build){program, on_built};
        call.ticket = callback_await(&call.begun->awaited, callback, data);
    }
    return call;
}

static void end_build(const struct build_call *call, cl_int status, cl_program program)
{
    /* After an error no callback need come, though PoCL has called back already. */
    if (!call->ticket || (status != CL_SUCCESS && callback_withdraw(call->ticket))) {
        end(call->begun, status, program);
        return;
    }
    call->begun->returned = status;
    end_half(call->begun);
    callback_note_return(call->ticket, program);
}

#define CREATING_HOOK(name, n, ...)                                        \
    static cl_program hook_##name(EACH_##n(AS_PARAMETER, __VA_ARGS__))     \
    {                                                                      \
        cl_int status = CL_SUCCESS;                                        \
        cl_program program = NULL;                                         \
        a1 = a1 ? a1 : &status;                                            \
        struct program_call *begun =                                       \
            begin(EVENT_OF(name, EACH_##n(AS_NUMBER, __VA_ARGS__)), a##n); \
        PASS_ON(program, name, a##n, EACH_##n(AS_ARGUMENT, __VA_ARGS__));  \
        end(begun, program ? CL_SUCCESS : *a1, program);                   \
        return program;                                                    \
    }

CREATING_HOOK(clCreateProgramWithSource, 5, cl_context, cl_uint, const char **, const size_t *,
              cl_int *)
CREATING_HOOK(clCreateProgramWithIL, 4, cl_context, const void *, size_t, cl_int *)
CREATING_HOOK(clCreateProgramWithBuiltInKernels, 5, cl_context, cl_uint, const cl_device_id *,
              const char *, cl_int *)

static cl_program hook_clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *lengths,
                                                 const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *status)
{
    cl_int own_status = CL_SUCCESS;
    cl_program program = NULL;
    status = status ? status : &own_status;
    struct program_call *begun = begin(EVENT_OF(clCreateProgramWithBinary, NUMBER(context), count,
                                                NUMBER(devices), NUMBER(lengths), NUMBER(binaries)),
                                       context);
    if (begun && begun->instruction == REFUSE_BINARY) {
        for (cl_uint i = 0; statuses && i < count; i++)
            statuses[i] = CL_INVALID_BINARY;
        *status = CL_INVALID_BINARY;
        free(begun);
        return NULL;
    }
    PASS_ON(program, clCreateProgramWithBinary, context, context, count, devices, lengths, binaries,
            statuses, status);
    end(begun, program ? CL_SUCCESS : *status, program);
    return program;
}

/* The application's options and then those of --options, or NULL if there is nothing to add. */
static char *extend_options(const char *options)
{
    const char *addition = getenv(TRACE_OPTIONS_VARIABLE);
    const char *own = options ? options : "";
    const size_t size = addition && *addition ? strlen(own) + strlen(addition) + 2 : 0;
    char *extended = size ? malloc(size) : NULL;
    if (extended)
        snprintf(extended, size, "%s%s%s", own, *own ? " " : "", addition);
    return extended;
}

static cl_int hook_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, build_callback callback, void *data)
{
    char *extended = extend_options(options);
    cl_int status = CL_SUCCESS;
    options = extended ? extended : options;
    const struct build_call call = begin_build(
        EVENT_OF(clBuildProgram, NUMBER(program), count, NUMBER(devices), NUMBER(options)), program,
        &callback, &data);
    PASS_ON(status, clBuildProgram, program, program, count, devices, options, callback, data);
    end_build(&call, status, program);
    free(extended);
    return status;
}

static cl_int hook_clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                    const char *options, cl_uint header_count,
                                    const cl_program *headers, const char **names,
                                    build_callback callback, void *data)
{
    char *extended = extend_options(options);
    cl_int status = CL_SUCCESS;
    options = extended ? extended : options;
    const struct build_call call =
        begin_build(EVENT_OF(clCompileProgram, NUMBER(program), count, NUMBER(devices),
                             NUMBER(options), header_count, NUMBER(headers), NUMBER(names)),
                    program, &callback, &data);
    PASS_ON(status, clCompileProgram, program, program, count, devices, options, header_count,
            headers, names, callback, data);
    end_build(&call, status, program);
    free(extended);
    return status;
}

static cl_program hook_clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const char *options, cl_uint input_count,
                                     const cl_program *inputs, build_callback callback, void *data,
                                     cl_int *status)
{
    cl_int own_status = CL_SUCCESS;
    status = status ? status : &own_status;
    const struct build_call call =
        begin_build(EVENT_OF(clLinkProgram, NUMBER(context), count, NUMBER(devices),
                             NUMBER(options), input_count, NUMBER(inputs)),
                    NULL, &callback, &data);
    cl_program program = NULL;
    PASS_ON(program, clLinkProgram, context, context, count, devices, options, input_count, inputs,
            callback, data, status);
    end_build(&call, *status, program);
    return program;
}

void install_program_hooks(cl_icd_dispatch *table, size_t entries)
{
    INSTALL(table, entries, clCreateProgramWithSource)
    INSTALL(table, entries, clCreateProgramWithIL)
    INSTALL(table, entries, clCreateProgramWithBinary)
    INSTALL(table, entries, clCreateProgramWithBuiltInKernels)
    INSTALL(table, entries, clBuildProgram)
    INSTALL(table, entries, clCompileProgram)
    INSTALL(table, entries, clLinkProgram)
}

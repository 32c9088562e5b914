/* The hooks that tell clprobe before and after a program is created, built, compiled or linked. */
#include "tracer/hooking.h"

#include "tracer/callbacks.h"
#include "tracer/link.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

struct passage {
    /* It comes first, so that it leads back to the passage. */
    struct awaited_build awaited;
    struct trace_event event;
    int link;
    uint64_t started;
    /* These are for a build with a callback. */
    cl_int returned;
    atomic_bool is_half_over;
};

static uint64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* NULL if there is no clprobe or no memory; the other functions take that. */
static struct passage *begin(struct trace_event event)
{
    const int link = link_open();
    struct passage *passage = link >= 0 ? malloc(sizeof *passage) : NULL;
    if (!passage) {
        link_close(link);
        return NULL;
    }
    *passage = (struct passage){.event = event, .link = link};
    passage->event.kind = EVENT_BEGIN;
    link_tell(link, &passage->event);
    passage->started = nanoseconds_now();
    return passage;
}

static void tell(struct passage *passage, enum event_kind kind, cl_int status, cl_program program)
{
    passage->event.kind = kind;
    passage->event.status = status;
    passage->event.result = NUMBER(program);
    if (!passage->event.nanoseconds)
        passage->event.nanoseconds = nanoseconds_now() - passage->started;
    link_tell(passage->link, &passage->event);
}

static void end(struct passage *passage, cl_int status, cl_program program)
{
    if (!passage)
        return;
    tell(passage, EVENT_END, status, program);
    link_close(passage->link);
    free(passage);
}

/* The call's return and its callback come in either order, and the later one ends the build. */
static void end_half(struct passage *passage)
{
    if (atomic_exchange(&passage->is_half_over, true))
        end(passage, passage->returned, NULL);
}

/* clprobe looks at the program now, since the application's callback may release it. */
static void on_built(struct awaited_build *build, cl_program program)
{
    struct passage *passage = (struct passage *)build;
    tell(passage, EVENT_CALLBACK, CL_SUCCESS, program);
    end_half(passage);
}

struct build_call {
    struct passage *passage;
    uint64_t ticket;
};

static struct build_call begin_build(struct trace_event event, cl_program program,
                                     build_callback *callback, void **data)
{
    struct build_call call = {begin(event), 0};
    if (call.passage && *callback) {
        call.passage->awaited = (struct awaited_build){program, on_built};
        call.ticket = callback_await(&call.passage->awaited, callback, data);
    }
    return call;
}

static void end_build(const struct build_call *call, cl_int status, cl_program program)
{
    /* After an error no callback need come, but PoCL has made it already. */
    if (!call->ticket || (status != CL_SUCCESS && callback_withdraw(call->ticket))) {
        end(call->passage, status, program);
        return;
    }
    callback_set_program(call->ticket, program);
    call->passage->returned = status;
    end_half(call->passage);
}

#define CREATING_HOOK(name, n, ...)                                                        \
    static cl_program hook_##name(EACH_##n(AS_PARAMETER, __VA_ARGS__))                     \
    {                                                                                      \
        cl_int status = CL_SUCCESS;                                                        \
        a1 = a1 ? a1 : &status;                                                            \
        struct passage *passage = begin(EVENT_OF(name, EACH_##n(AS_NUMBER, __VA_ARGS__))); \
        cl_program program = next_for(a##n)->name(EACH_##n(AS_ARGUMENT, __VA_ARGS__));     \
        end(passage, program ? CL_SUCCESS : *a1, program);                                 \
        return program;                                                                    \
    }

CREATING_HOOK(clCreateProgramWithSource, 5, cl_context, cl_uint, const char **, const size_t *,
              cl_int *)
CREATING_HOOK(clCreateProgramWithIL, 4, cl_context, const void *, size_t, cl_int *)
CREATING_HOOK(clCreateProgramWithBinary, 7, cl_context, cl_uint, const cl_device_id *,
              const size_t *, const unsigned char **, cl_int *, cl_int *)
CREATING_HOOK(clCreateProgramWithBuiltInKernels, 5, cl_context, cl_uint, const cl_device_id *,
              const char *, cl_int *)

static cl_int hook_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, build_callback callback, void *data)
{
    const struct build_call call = begin_build(
        EVENT_OF(clBuildProgram, NUMBER(program), count, NUMBER(devices), NUMBER(options)), program,
        &callback, &data);
    const cl_int status =
        next_for(program)->clBuildProgram(program, count, devices, options, callback, data);
    end_build(&call, status, program);
    return status;
}

static cl_int hook_clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                    const char *options, cl_uint header_count,
                                    const cl_program *headers, const char **names,
                                    build_callback callback, void *data)
{
    const struct build_call call =
        begin_build(EVENT_OF(clCompileProgram, NUMBER(program), count, NUMBER(devices),
                             NUMBER(options), header_count, NUMBER(headers), NUMBER(names)),
                    program, &callback, &data);
    const cl_int status = next_for(program)->clCompileProgram(
        program, count, devices, options, header_count, headers, names, callback, data);
    end_build(&call, status, program);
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
    cl_program program = next_for(context)->clLinkProgram(
        context, count, devices, options, input_count, inputs, callback, data, status);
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

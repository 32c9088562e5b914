/* The hooks that stand in for OpenCL's functions, and the ways of putting them in place. */
#ifndef CLPROBE_TRACE_TRACER_HOOKING_H
#define CLPROBE_TRACE_TRACER_HOOKING_H

#include "trace/tracer/activity.h"
#include "trace/tracer/basics.h"
#include "trace/tracer/dispatch.h"

#include <stddef.h>

typedef const size_t *size_array;
/* The types of a command's last parameters: its wait list and its event. */
#define WAITS cl_uint, const cl_event *, cl_event *

/* The arguments are named from the last, so a1 is where a creating function puts its status. */
#define EACH_1(F, type) F(type, 1)
#define EACH_2(F, type, ...) F(type, 2), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, type, ...) F(type, 3), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, type, ...) F(type, 4), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, type, ...) F(type, 5), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, type, ...) F(type, 6), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, type, ...) F(type, 7), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, type, ...) F(type, 8), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, type, ...) F(type, 9), EACH_8(F, __VA_ARGS__)
#define EACH_10(F, type, ...) F(type, 10), EACH_9(F, __VA_ARGS__)
#define EACH_11(F, type, ...) F(type, 11), EACH_10(F, __VA_ARGS__)
#define EACH_12(F, type, ...) F(type, 12), EACH_11(F, __VA_ARGS__)
#define EACH_13(F, type, ...) F(type, 13), EACH_12(F, __VA_ARGS__)
#define EACH_14(F, type, ...) F(type, 14), EACH_13(F, __VA_ARGS__)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define AS_PARAMETER(type, n) type a##n
#define AS_ARGUMENT(type, n) a##n
#define AS_NUMBER(type, n) NUMBER(a##n)
#define NUMBER(value) ((uint64_t)(uintptr_t)(value))
#define EVENT_OF(name, ...) ((struct trace_event){.function = #name, .arguments = {__VA_ARGS__}})

/* Passes a call on to the object's driver, and lists it as pending meanwhile. */
#define PASS_ON(result, name, object, ...)                \
    do {                                                  \
        const size_t place_ = call_begins(#name, object); \
        (result) = next_for(object)->name(__VA_ARGS__);   \
        call_returns(place_);                             \
    } while (0)

/* Installs a hook, but only within the table's length and where there is something to call next. */
#define INSTALL(table, entries, name)                                                  \
    if (offsetof(cl_icd_dispatch, name) < (entries) * sizeof(void *) && (table)->name) \
        (table)->name = hook_##name;

/* An application finds out by these errors what a driver offers, so they are no failures. */
static inline bool is_unoffered_query(cl_int status)
{
    return status == CL_INVALID_VALUE || status == CL_INVALID_OPERATION ||
           status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

void report_failure(struct trace_event event, cl_int status);
/* A driver's table cannot take all the hooks that a layer's can. */
void install_hooks(cl_icd_dispatch *table, size_t entries, bool is_layer);
void install_kernel_hooks(cl_icd_dispatch *table, size_t entries);
void install_queue_hooks(cl_icd_dispatch *table, size_t entries);
void install_program_hooks(cl_icd_dispatch *table, size_t entries);
/* Hooks the table of a platform's driver, if the loader has made it. It may be repeated. */
void tables_hook(cl_platform_id platform, bool loader_makes_tables);

/* Every compiler has this text of LLVM's. Libraries without it are left alone. */
#define SIGN_OF_A_COMPILER "LLVM ERROR"

/* Between these, the files that the object's compiler opens are noted. Spans may overlap. */
void opens_watch(const void *object);
void opens_unwatch(void);
/* Between those, extends that to a compiler which has been loaded meanwhile. */
void opens_catch_up(void);

#endif

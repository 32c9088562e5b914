/* One OpenCL call inside the application, which waits while it is asked questions. */
#ifndef CLPROBE_TRACE_CALL_H
#define CLPROBE_TRACE_CALL_H

#include "base/list.h"
#include "trace/tracer/protocol.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

struct traced_call {
    int connection;
    struct trace_event event;
    /* The application is gone or silent, so every further question fails. */
    bool broken;
    /* What it is told as it is let go. */
    enum instruction instruction;
};

/* Handles or sizes from the application. Free `items`. */
struct numbers {
    uint64_t *items;
    size_t count;
};

/*
 * The application's driver answers, so ask only about objects and addresses that are known to be
 * valid: a wrong one crashes the application.
 */
bool ask(struct traced_call *call, struct trace_question question, struct text *bytes);
/* Whether the text builds, compiles, or links with these options, in a program of clprobe's own. */
bool ask_trial(struct traced_call *call, enum trial_kind kind, uint64_t context, uint64_t device,
               const char *text, const char *options);
/* Up to the first NUL. NULL on failure; the caller frees it. */
char *ask_text(struct traced_call *call, struct trace_question question);
/* For an answer of exactly that size. */
bool ask_exactly(struct traced_call *call, struct trace_question question, void *value,
                 size_t size);
/* For an answer of 4 or 8 bytes. */
uint64_t ask_number(struct traced_call *call, struct trace_question question, uint64_t fallback);
/* For an array of pointers or of size_t. Empty on failure. */
struct numbers ask_numbers(struct traced_call *call, struct trace_question question);
/* These read the application's memory, and fail on a null pointer. */
struct numbers read_numbers(struct traced_call *call, uint64_t address, uint64_t count);
char *read_string(struct traced_call *call, uint64_t address);

/* Safe with any value, since the driver is not asked. */
enum handle_state state_of(struct traced_call *call, enum handle_kind kind, uint64_t handle);

bool call_is(const struct traced_call *call, const char *function);
/* Tells the object from every other that is alive in any process. The caller frees it. */
char *handle_key(const struct traced_call *call, uint64_t handle) NEVER_NULL;
/* Lets the application go on, and ends the connection. */
void call_release(struct traced_call *call);

#endif

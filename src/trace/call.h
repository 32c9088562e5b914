/* Questions to the tracer about an OpenCL call inside the application. */
#ifndef CLPROBE_TRACE_CALL_H
#define CLPROBE_TRACE_CALL_H

#include "base/list.h"
#include "trace/tracer/protocol.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

/* One event of the application, which waits until it is released. */
struct traced_call {
    struct byte_stream *connection;
    struct trace_event event;
    /* The application is gone or silent, so every further question fails. */
    bool broken;
    /* What the tracer is told on its release. */
    enum instruction instruction;
};

/* Handles, addresses or sizes from the application. */
struct numbers {
    uint64_t *items;
    size_t count;
};

#define AUTO_NUMBERS AUTO(numbers_free) struct numbers
static inline void numbers_free(const struct numbers *numbers)
{
    free(numbers->items);
}

bool numbers_have(const struct numbers *numbers, uint64_t number);

/* It takes the kind, and as far as that needs them the code, the object and the detail. */
#define QUESTION(...) ((struct trace_question){__VA_ARGS__})

/*
 * The application's driver answers, so ask only about objects and addresses that are known to be
 * valid: a wrong one crashes the application.
 */
bool ask(struct traced_call *call, struct trace_question question, struct text *bytes);
/* Whether the text builds, compiles, or links with these options, in a program of clprobe's own. */
bool ask_trial(struct traced_call *call, enum trial_kind kind, uint64_t context, uint64_t device,
               const char *text, const char *options);
/* Has the application write some of its memory to a file. Sets errno, unless the call is broken. */
bool ask_to_save(struct traced_call *call, uint64_t address, uint32_t length, const char *path,
                 uint64_t offset);
/* The answer up to its first NUL, or NULL on failure. The caller frees it. */
char *ask_text(struct traced_call *call, struct trace_question question);
/* For an answer of exactly that size. */
bool ask_exactly(struct traced_call *call, struct trace_question question, void *value,
                 size_t size);
/* For an answer of 4 or 8 bytes. */
uint64_t ask_number(struct traced_call *call, struct trace_question question, uint64_t fallback);
/* For an array of pointers or of size_t. The result is empty on failure. */
struct numbers ask_numbers(struct traced_call *call, struct trace_question question);
struct numbers ask_context_devices(struct traced_call *call, uint64_t context);
struct numbers ask_program_devices(struct traced_call *call, uint64_t program);

/* These read the application's memory, and fail on a null pointer. read_number then gives 0. */
struct numbers read_numbers(struct traced_call *call, uint64_t address, uint64_t count);
uint64_t read_number(struct traced_call *call, uint64_t address);
char *read_string(struct traced_call *call, uint64_t address);

/* It is safe with any handle, since the driver is not asked. */
enum handle_state state_of(struct traced_call *call, enum handle_kind kind, uint64_t handle);

bool call_is(const struct traced_call *call, const char *function);
/* Lets the application go on, and ends the connection. */
void call_release(struct traced_call *call);

/* A map's key for two numbers. */
struct number_key {
    char text[sizeof "ffffffffffffffff ffffffffffffffff"];
};

struct number_key number_key(uint64_t first, uint64_t second);
/* The key lasts to the end of the expression that it stands in. */
#define NUMBER_KEY(first, second) (number_key(first, second).text)
/* Tells an object from every other that is alive in any process. */
#define HANDLE_KEY(call, handle) NUMBER_KEY((call)->event.process, handle)

#endif

/* What the library inside an application says to `clprobe trace`. A call that matters gets a
 * connection of its own. After each event, the library answers questions until it is let go, so
 * all that needs thought happens outside the application. */
#ifndef CLPROBE_TRACER_PROTOCOL_H
#define CLPROBE_TRACER_PROTOCOL_H

#include <stdint.h>

/* Holds the path of clprobe's socket. */
#define TRACE_SOCKET_VARIABLE "CLPROBE_TRACE_SOCKET"

/* Changes with these structures. */
enum { TRACE_MAGIC = 0x636C7403, MOST_CALL_ARGUMENTS = 14, TRACKED_KERNEL_ARGUMENTS = 256 };

enum event_kind {
    /* The library has been loaded. */
    EVENT_HELLO,
    /* Around a call that creates or builds a program. If the process dies, no end comes. */
    EVENT_BEGIN,
    EVENT_END,
    /* Between those two: a build is over, but its call may yet return an error. */
    EVENT_CALLBACK,
    /* Any other call has failed. */
    EVENT_FAILURE,
};

struct trace_event {
    uint32_t magic;
    uint32_t kind;
    /* Differs between processes, also where their ids repeat. */
    uint64_t process;
    char function[48];
    uint64_t arguments[MOST_CALL_ARGUMENTS];
    /* These are set once the call has returned. */
    uint64_t result;
    uint64_t nanoseconds;
    int64_t status;
};

/* The objects that the library follows from their creation to their last release. */
enum handle_kind { HANDLE_CONTEXT, HANDLE_QUEUE, HANDLE_MEMORY, HANDLE_KERNEL, HANDLE_KIND_COUNT };
/* An unknown one may be no object at all, or one that an extension has made. */
enum handle_state { HANDLE_UNKNOWN, HANDLE_HELD, HANDLE_RELEASED };

struct trace_holdings {
    uint64_t count;
    uint64_t sum;
};

struct trace_launch {
    /* A kernel has been launched since the queue last finished. */
    uint64_t happened;
    /* 0 if it has been released. */
    uint64_t kernel;
};

enum question_kind {
    /* No answer: the application may go on. */
    ASK_NOTHING,
    /* `object` is an address and `detail` a length. */
    ASK_BYTES,
    ASK_STRING,
    ASK_DIRECTORY,
    /* The handles of all kernels of the program `object`, which last until the library is let go.
     */
    ASK_KERNELS,
    /* One bit per argument of the kernel `object`, set if that has a value. */
    ASK_ARGUMENTS_SET,
    /* The handle_state of `object`, whose handle_kind is `code`. */
    ASK_STATE,
    /* The trace_holdings of all buffers, with their bytes; or of the kernels of the program
       `object`. */
    ASK_BUFFERS_HELD,
    ASK_KERNELS_HELD,
    /* The trace_launch of the queue `object`. */
    ASK_LAST_LAUNCH,
    /* Of the context `object`, for the image type `code` and the flags `detail`. */
    ASK_IMAGE_FORMATS,
    /* The clGet...Info functions. `detail` is the device or the index, where they take one. */
    ASK_PLATFORM,
    ASK_DEVICE,
    ASK_CONTEXT,
    ASK_QUEUE,
    ASK_MEMORY,
    ASK_IMAGE,
    ASK_PROGRAM,
    ASK_BUILD,
    ASK_KERNEL,
    ASK_KERNEL_ARGUMENT,
    ASK_KERNEL_GROUP,
    ASK_EVENT,
};

struct trace_question {
    uint32_t kind;
    uint32_t code;
    uint64_t object;
    uint64_t detail;
};

/* `length` bytes follow. */
struct trace_answer {
    int64_t status;
    uint64_t length;
};

#endif

/* What the library inside an application says to `clprobe trace`. Each event gets a connection of
 * its own. After it, the library answers questions until it is let go, so all that needs thought
 * happens outside the application. */
#ifndef CLPROBE_TRACE_TRACER_PROTOCOL_H
#define CLPROBE_TRACE_TRACER_PROTOCOL_H

#include <stdint.h>

/* These hold the paths of clprobe's socket and of the library. */
#define TRACE_SOCKET_VARIABLE "CLPROBE_TRACE_SOCKET"
#define TRACE_LIBRARY_VARIABLE "CLPROBE_TRACE_LIBRARY"
/* Holds what --options adds to each build. */
#define TRACE_OPTIONS_VARIABLE "CLPROBE_TRACE_OPTIONS"
/* These hold the patterns of --launches with a blank between two, and anything for --profile. */
#define TRACE_LAUNCHES_VARIABLE "CLPROBE_TRACE_LAUNCHES"
#define TRACE_PROFILE_VARIABLE "CLPROBE_TRACE_PROFILE"
#define TRACE_SANITIZER_OPTIONS "verify_asan_link_order=0"

/*
 * clprobe makes two files for each process, named after the socket and the process: its activity,
 * and the paths that its compilers try to open, each with a NUL at its end. On Windows the
 * activity is shared memory of that name.
 */
#define TRACE_FILE_FORMAT "%s.%llx%s"
#define TRACE_ACTIVITY_SUFFIX ""
#define TRACE_OPENS_SUFFIX ".opens"

/* TRACE_MAGIC changes with these structures. */
enum { TRACE_MAGIC = 0x636C7405, MOST_CALL_ARGUMENTS = 14, TRACKED_KERNEL_ARGUMENTS = 256 };
enum { FUNCTION_NAME_ROOM = 48 };

enum event_kind {
    /* The process wants its files. */
    EVENT_HELLO,
    /* A loader begins to look for drivers. The arguments are its path, and whether that is seen. */
    EVENT_LOADER,
    /* It has tried a driver. The arguments are its name, and why it failed or else NULL. */
    EVENT_DRIVER,
    /* The hooks are in place. */
    EVENT_HOOKED,
    /* The result is a new context. */
    EVENT_CONTEXT,
    /* Around a call that creates or builds a program. If the process dies, no end comes. */
    EVENT_BEGIN,
    EVENT_END,
    /* Between those two: a build is over, but its call may yet return an error. */
    EVENT_CALLBACK,
    /* In place of both: the program is built again, and the driver has never called back. */
    EVENT_SUPERSEDED,
    /* The arguments are a program, and the array in which the application has got its binaries. */
    EVENT_BINARIES,
    /* The argument is a program that has been given a specialisation constant. */
    EVENT_SPECIALISED,
    /* A launch is about to happen. The arguments are an id for it, and its captured_launch. */
    EVENT_LAUNCH,
    /* The arguments are that id, an obstacle, and the addresses of the memories' bytes and of their
       digests, each in a row. The outputs lack the read-only ones, and have the launch's status. */
    EVENT_INPUTS,
    EVENT_OUTPUTS,
    /* The arguments are the name of a timed_span, and the text that it stands for. */
    EVENT_NAME,
    /* The activity's spans are about to be overwritten. The arguments are their count and address.
     */
    EVENT_SPANS,
    /* Any other call has failed. */
    EVENT_FAILURE,
};

/* What the tracer tells first on each connection. */
struct trace_event {
    uint32_t magic;
    uint32_t kind;
    /* Differs between processes, also where their ids repeat. */
    uint64_t process;
    /* The events of one call share it. */
    uint64_t serial;
    char function[FUNCTION_NAME_ROOM];
    uint64_t arguments[MOST_CALL_ARGUMENTS];
    /* These are set once the call has returned. */
    uint64_t result;
    uint64_t nanoseconds;
    int64_t status;
};

/* What clprobe wants of a call that begins. */
enum instruction { JUST_GO_ON, WATCH_OPENS, REFUSE_BINARY, RECORD_MEMORY, STOP_RECORDING };

enum trial_kind { TRIAL_BUILD, TRIAL_COMPILE, TRIAL_LINK };

/* The objects that the library follows from their creation to their last release. */
enum handle_kind {
    HANDLE_CONTEXT,
    HANDLE_QUEUE,
    HANDLE_MEMORY,
    HANDLE_KERNEL,
    HANDLE_SAMPLER,
    HANDLE_KIND_COUNT
};
/* An unknown handle may be no object at all, or one that an extension has made. */
enum handle_state { HANDLE_UNKNOWN, HANDLE_HELD, HANDLE_RELEASED };

/* How many objects of a kind the application holds, and the sum of their handle_note. */
struct trace_holdings {
    uint64_t count;
    uint64_t sum;
};

enum question_kind {
    /* No answer: the application may go on. `code` is an instruction. */
    ASK_NOTHING,
    /* `object` is an address and `detail` a length. */
    ASK_BYTES,
    ASK_STRING,
    ASK_DIRECTORY,
    /* Writes `code` bytes from the address `object` at the offset `detail` of the file whose path
       follows, with its NUL. The status is an errno. That spares much memory two copies. */
    ASK_TO_SAVE,
    /* Handles for all kernels of the program `object`. They last until the release. */
    ASK_KERNELS,
    /* One bit per argument of the kernel `object`, set if that has a value. */
    ASK_ARGUMENTS_SET,
    /* The handle_state of `object`, whose handle_kind is `code`. */
    ASK_STATE,
    /* The trace_holdings of all buffers, and of the kernels of the program `object`. */
    ASK_BUFFERS_HELD,
    ASK_KERNELS_HELD,
    /* The name of the last kernel that may be unfinished on the queue `object`. */
    ASK_LAST_LAUNCH,
    /* Makes a program in the context `object` for the device `detail`, and answers with only the
       status. `code` is a trial_kind. The options and the text follow, each with its NUL. */
    ASK_TRIAL,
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

/* What clprobe asks. The kind says what the other members mean. */
struct trace_question {
    uint32_t kind;
    uint32_t code;
    uint64_t object;
    uint64_t detail;
    /* So many bytes follow. */
    uint64_t length;
};

/* The tracer's answer, which `length` bytes follow. */
struct trace_answer {
    int64_t status;
    uint64_t length;
};

#endif

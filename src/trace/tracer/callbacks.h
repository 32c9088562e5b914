/* Learns when a build that has a callback is over. Drivers call back never, once or per device, so
 * nothing that a callback needs can be freed. The driver therefore gets the application's own data,
 * and a function that stands for the application's for good. */
#ifndef CLPROBE_TRACE_TRACER_CALLBACKS_H
#define CLPROBE_TRACE_TRACER_CALLBACKS_H

#include "trace/tracer/dispatch.h"
#include "trace/tracer/locks.h"

#include <stdint.h>

typedef void (*build_callback)(cl_program program, void *data);

/* A build whose callback has yet to come. Its owner fills in the first two members. */
struct awaited_build {
    /* For a link, it is NULL until the call has returned. */
    cl_program program;
    /* Runs before the application's callback, at most once, and takes the record back. */
    void (*on_end)(struct awaited_build *build, cl_program program);
    build_callback callback;
    void *data;
    uint64_t ticket;
    bool has_returned;
    pthread_t thread;
    struct awaited_build *next;
};

/* Takes the record, and changes the callback and its data to what the driver must get. Returns a
 * ticket for the record, or 0 if there is no memory. */
uint64_t callback_await(struct awaited_build *build, build_callback *callback, void **data);
void callback_note_return(uint64_t ticket, cl_program program);
/* Gives the record back. NULL if the driver has called back. */
struct awaited_build *callback_withdraw(uint64_t ticket);
/* The same for a build of that program whose call has returned. */
struct awaited_build *callback_withdraw_earlier(cl_program program);

#endif

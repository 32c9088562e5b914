/* Remembers which objects the application holds, so that clprobe need not ask a driver about a
 * handle that may be none. Its memory is fixed, so with very many live objects it misses some. */
#ifndef CLPROBE_TRACE_TRACER_HANDLES_H
#define CLPROBE_TRACE_TRACER_HANDLES_H

#include "trace/tracer/protocol.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    HANDLE_SLOT_BITS = 14,
    HANDLE_NEIGHBOURS = 16,
    HANDLE_SLOTS = (1 << HANDLE_SLOT_BITS) + HANDLE_NEIGHBOURS
};

/* For a new object. The note is a buffer's size, a kernel's program or a queue's order. */
void handle_created(enum handle_kind kind, const void *handle, uint64_t note);
void handle_retained(enum handle_kind kind, const void *handle);
/* Before the driver's release, after which the address may be used again. False if not held. */
bool handle_releasing(enum handle_kind kind, const void *handle);
/* When it is no longer clear whether the application holds it. */
void handle_forget(enum handle_kind kind, const void *handle);

enum handle_state handle_state(enum handle_kind kind, const void *handle);
/* Below HANDLE_SLOTS, and its own while it is held; else -1. */
ptrdiff_t handle_slot(enum handle_kind kind, const void *handle);
/* 0 unless it is held. */
uint64_t handle_note(enum handle_kind kind, const void *handle);
/* Tells it from the objects that had its address before. 0 unless it is held. */
uint64_t handle_serial(enum handle_kind kind, const void *handle);
/* Of the held objects with this note, or with any if it is 0. */
struct trace_holdings handle_holdings(enum handle_kind kind, uint64_t note);

#endif

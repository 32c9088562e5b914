/* Remembers which objects the application holds, so that clprobe need not ask a driver about a
 * handle that may be none. Its memory is fixed, so with very many live objects it misses some. */
#ifndef CLPROBE_TRACE_TRACER_HANDLES_H
#define CLPROBE_TRACE_TRACER_HANDLES_H

#include "trace/tracer/protocol.h"

#include <stdbool.h>
#include <stddef.h>

/* An object's slot is among a few neighbours, which start at the hash of its handle. */
enum {
    HASH_BITS = 14,
    HANDLE_NEIGHBOURS = 16,
    HANDLE_SLOTS = (1 << HASH_BITS) + HANDLE_NEIGHBOURS
};

/* For a new object. The note is a buffer's size, a kernel's program or a queue's bits. */
void handle_created(enum handle_kind kind, const void *handle, uint64_t note);
void handle_retained(enum handle_kind kind, const void *handle);
/* Call it before the driver's release, which frees the address. False if the object is not held. */
bool handle_releasing(enum handle_kind kind, const void *handle);
/* For an object of which it is no longer clear whether the application holds it. */
void handle_forget(enum handle_kind kind, const void *handle);

enum handle_state handle_state(enum handle_kind kind, const void *handle);
/* These give 0 unless the object is held. The serial tells apart objects at one address. */
uint64_t handle_note(enum handle_kind kind, const void *handle);
uint64_t handle_serial(enum handle_kind kind, const void *handle);
/* The note of an object that is held, or that was until lately and may live on in others. */
uint64_t handle_last_note(enum handle_kind kind, const void *handle);
/* A number that no other held object of the kind has. HANDLE_SLOTS if the object is not held. */
size_t handle_slot(enum handle_kind kind, const void *handle);
/* Adds up the held objects with this note, or with any if it is 0. */
struct trace_holdings handle_holdings(enum handle_kind kind, uint64_t note);

/* Stands for handle_created. `original` is the kernel that the new one clones, or NULL. */
void kernel_created(const void *kernel, uint64_t program, const void *original);
/* OpenCL cannot be asked which arguments have been set, so the tracer remembers that. */
void arguments_note(const void *kernel, uint32_t index);
/* One bit per argument, from the low bit of the first byte. NULL if the kernel is not held. */
uint8_t *arguments_set(const void *kernel);

#endif

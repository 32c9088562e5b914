/* How this system reaches clprobe: by connections, and by what clprobe has made for the process. */
#ifndef CLPROBE_TRACE_TRACER_WIRE_H
#define CLPROBE_TRACE_TRACER_WIRE_H

#include "trace/tracer/activity_layout.h"
#include "trace/tracer/patience.h"

/* A connection: a socket's descriptor, or a pipe's handle. */
struct wire {
    intptr_t number;
};

/* False if this process is not being traced. */
bool wire_prepare(void);
bool wire_is_prepared(void);
/* Its lower half is the system's id for the process. */
uint64_t this_process(void);
/* clprobe touches its socket whenever it takes an event, so a long queue uses up no patience. */
bool has_patience(struct patience *patience);

/* These three wait as long as the patience lasts, and the last two move all the bytes. */
bool wire_open(struct wire *wire);
bool wire_send(struct wire wire, const void *bytes, size_t length);
bool wire_receive(struct wire wire, void *bytes, size_t length);
void wire_close(struct wire wire);

/* NULL if that fails. */
struct activity *wire_map_activity(void);
void wire_unmap_activity(struct activity *activity);
/* Adds the path to those that the compilers have tried to open, without waiting for clprobe. */
bool wire_note_open(const char *path);

#endif

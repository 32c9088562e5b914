/* Describes a queue as the application has created it, whatever a profile has added. */
#ifndef CLPROBE_TRACE_TRACER_QUEUE_INFO_H
#define CLPROBE_TRACE_TRACER_QUEUE_INFO_H

#include "trace/tracer/dispatch.h"

/* The bits of a queue's handle_note. The last two say what its list of properties lacked. */
enum {
    QUEUE_IS_IN_ORDER = 1,
    QUEUE_HIDES_PROFILING = 2,
    QUEUE_HAD_NO_KEY = 4,
    QUEUE_HAD_NO_LIST = 8,
};

/* A longer list of keys and values is not added to. */
enum { LONGEST_PROPERTY_LIST = 64 };

/* Stands for clGetCommandQueueInfo. */
cl_int queue_info(cl_command_queue queue, cl_uint code, size_t room, void *value, size_t *size);

#endif

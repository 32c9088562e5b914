/* The contents of a launch's memories at one moment, on their way from the device to clprobe. */
#ifndef CLPROBE_TRACE_TRACER_SNAPSHOT_H
#define CLPROBE_TRACE_TRACER_SNAPSHOT_H

#include "trace/tracer/launch_survey.h"
#include "trace/tracer/protocol.h"

/* Memory of the tracer's own. */
struct room {
    char *bytes;
    size_t size;
};

/* It starts as zeros. Only the recorder's lock keeps these functions apart. */
struct snapshot {
    /* The last of its reads, each of which waits for the one before; or NULL. */
    cl_event event;
    enum obstacle obstacle;
    /* The memories in a row, and then their digests. */
    struct room room;
};

/* The events that a command waits for. */
struct wait_list {
    cl_uint count;
    const cl_event *events;
};

/* The bytes that a snapshot takes. One of the outputs has only what a kernel may write. */
uint64_t snapshot_size(const struct launch_survey *survey, bool of_outputs);
/* Enqueues the reads, and does not wait for them. After an obstacle, some may still be under way.
 */
void snapshot_start(struct snapshot *snapshot, const struct launch_survey *survey, bool of_outputs,
                    cl_command_queue queue, struct wait_list waits);
/* Once its event is over: completes an EVENT_INPUTS or EVENT_OUTPUTS, tells it, and leaves zeros.
 */
enum instruction snapshot_tell(struct snapshot *snapshot, const struct launch_survey *survey,
                               struct trace_event event);

#endif

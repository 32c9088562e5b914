/* Writes the recording of --launches. Whatever goes wrong with it ends the recording and no more.
 */
#ifndef CLPROBE_TRACE_RECORD_RECORDER_H
#define CLPROBE_TRACE_RECORD_RECORDER_H

#include "trace/builds.h"
#include "trace/record/chunk_store.h"

/* A recording under way. It is all zeros if none was asked for. */
struct recorder {
    /* These two are borrowed. */
    struct traced_builds *builds;
    struct recording_summary *summary;
    uint64_t limit;
    /* Why the limit is what it is, for the summary. */
    const char *limit_reason;
    struct chunk_store store;
    char *index_path;
    uint64_t index_size;
    uint64_t check;
    /* The launches whose outputs have yet to come. */
    struct open_launch *open;
    size_t open_count;
};

/* A limit of 0 stands for the default. */
void recorder_start(struct recorder *recorder, struct traced_builds *builds,
                    struct recording_summary *summary, uint64_t limit);
/* Takes an EVENT_LAUNCH, an EVENT_INPUTS or an EVENT_OUTPUTS, and gives the call its instruction.
 */
void recorder_take(struct recorder *recorder, struct traced_call *call);
void recorder_finish(struct recorder *recorder);
void recorder_free(struct recorder *recorder);

#endif

/* The data file of a recording, which has each distinct chunk of memory once. */
#ifndef CLPROBE_TRACE_RECORD_CHUNK_STORE_H
#define CLPROBE_TRACE_RECORD_CHUNK_STORE_H

#include "model/recording.h"
#include "trace/call.h"
#include "trace/tracer/launch_layout.h"

/* It starts as zeros, but for its path. */
struct chunk_store {
    char *path;
    uint64_t size;
    /* From a chunk's digest to its place in the file. */
    struct map places;
};

/* A memory in the application, and the digests of its chunks. */
struct captured_contents {
    uint64_t address;
    uint64_t size;
    const char *digests;
};

enum store_result { STORE_DONE, STORE_IS_FULL, STORE_CANNOT_WRITE, STORE_CANNOT_ASK };

/*
 * Saves the chunks of a memory that are new, unless the file would outgrow the limit. Free the
 * contents also after a failure. STORE_CANNOT_WRITE sets errno, and ends the store's use.
 */
enum store_result chunk_store_add(struct chunk_store *store, struct traced_call *call,
                                  struct captured_contents captured, uint64_t limit,
                                  struct recorded_contents *contents);
void chunk_store_free(struct chunk_store *store);

#endif

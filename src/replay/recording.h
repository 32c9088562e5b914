/* Reads a recording, and trusts nothing in it. */
#ifndef CLPROBE_REPLAY_RECORDING_H
#define CLPROBE_REPLAY_RECORDING_H

#include "model/recording.h"

/* Where the lines of one launch stand in the index. A line that is missing has no length. */
struct recording_entry {
    struct slice launch;
    struct slice inputs;
    struct slice outputs;
    /* These two are keys of the recording's names. The program is NULL if it was not recorded. */
    const char *kernel;
    const char *program;
};

/* An open recording. Launch N is entry N - 1. */
struct recording {
    char *index_path;
    char *data_path;
    struct text index;
    struct recording_entry *entries;
    size_t count;
    struct map names;
    bool is_little_endian;
    /* It lacks its last line. */
    bool is_cut;
    uint64_t data_size;
    /* Why later launches are missing, or NULL. */
    char *stopped;
};

/* What one memory held. `after` is NULL without a result, and may lead to `before`. */
struct loaded_memory {
    char *before;
    char *after;
};

/* One launch with its memory. */
struct loaded_launch {
    struct recorded_launch launch;
    /* By memory; NULL if there is an obstacle. */
    struct loaded_memory *memories;
    /* Why it cannot be run, and why there is nothing to compare it with. Either may be NULL. */
    char *obstacle;
    char *without_result;
};

/* Close the recording also after a failure. */
bool recording_open(struct recording *recording, const char *directory, struct text *error);
/* The second half of that, for a recording that has only its paths and its index. */
bool recording_parse(struct recording *recording, struct text *error);
void recording_close(struct recording *recording);

/* A launch with more bytes than the limit gets an obstacle. Free it also after a failure. */
bool recording_load(const struct recording *recording, uint64_t number, uint64_t limit,
                    struct loaded_launch *loaded, struct text *error);
void loaded_launch_free(struct loaded_launch *loaded);

#endif

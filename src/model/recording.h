/* The format of a recording of launches, which doc/replay.md describes. Users keep recordings,
 * so a change to it needs a new version and a migration. */
#ifndef CLPROBE_MODEL_RECORDING_H
#define CLPROBE_MODEL_RECORDING_H

#include "model/launch.h"

/* The two files in a trace's directory. */
#define RECORDING_INDEX "launches.jsonl"
#define RECORDING_DATA "launches.data"
#define RECORDING_FORMAT "clprobe-launches"

enum { RECORDING_VERSION = 1, RECORDING_CHUNK_SIZE = 1 << 16 };

/* The first line. */
struct recording_header {
    char *format;
    uint64_t version;
    bool is_little_endian;
};

/* RECORDED_NOTHING is a size without a value: local memory, or a null buffer. */
enum recorded_kind {
    RECORDED_UNKNOWN,
    RECORDED_VALUE,
    RECORDED_NOTHING,
    RECORDED_MEMORY,
    RECORDED_SAMPLER
};

/* One argument of a recorded launch. */
struct recorded_argument {
    enum recorded_kind kind;
    size_t size;
    struct text value;
    /* The index of its memory, and where in that it starts. */
    size_t memory;
    size_t offset;
    struct launch_sampler sampler;
};

/* An image, or a stretch of a buffer that one or more arguments cover. */
struct recorded_memory {
    size_t size;
    /* Its type is 0 for a buffer, and its flags hold for a buffer too. */
    struct launch_image image;
};

/* A launch as the application made it. */
struct recorded_launch {
    uint64_t number;
    char *kernel;
    /* The name of its line in the manifest, or NULL. */
    char *program;
    /* The program has variables in global memory, whose values are not recorded. */
    bool has_variables;
    char *device_name;
    char *driver_version;
    struct range global;
    struct range local;
    struct range offset;
    struct recorded_argument *arguments;
    size_t argument_count;
    struct recorded_memory *memories;
    size_t memory_count;
    /* Why it could not be recorded, or NULL. */
    char *obstacle;
};

/* Bytes of the data file, which stand so many times in a row. */
struct recorded_piece {
    uint64_t at;
    uint64_t length;
    uint64_t times;
};

/* What one memory held. It has no pieces if it was not read. */
struct recorded_contents {
    struct recorded_piece *pieces;
    size_t piece_count;
    /* The digest of the digests of its chunks. */
    struct text digest;
};

/* All memories of a launch, before it or after it. */
struct recorded_snapshot {
    uint64_t number;
    struct recorded_contents *memories;
    size_t memory_count;
    /* Why there are none, or NULL. */
    char *obstacle;
    /* The driver's error for the launch, or NULL. */
    char *error;
};

/* The last line. */
struct recording_end {
    uint64_t launches;
    uint64_t data_size;
    /* Why later launches are missing, or NULL. */
    char *stopped;
};

/* One line of the index. One of its members is not NULL. */
struct recording_line {
    struct recording_header *header;
    struct recorded_launch *launch;
    struct recorded_snapshot *inputs;
    struct recorded_snapshot *outputs;
    struct recording_end *end;
};

extern const struct codec recorded_launch_codec, recorded_snapshot_codec, recording_line_codec;

bool launch_has_image(const struct recorded_launch *launch);

/*
 * Adds a JSON object as a line that starts with its check. Each check continues the one before, and
 * the first continues HASH_START. These two advance it.
 */
void recording_add_line(struct text *index, uint64_t *check, const char *object, size_t length);
/* The line has no ending. */
bool recording_check_line(const char *line, size_t length, uint64_t *check);
void recording_line_free(struct recording_line *line);

#endif

/* What a program gets when it names no platform, and so leaves the choice to the loader. */
#ifndef CLPROBE_MODEL_NULL_PLATFORM_H
#define CLPROBE_MODEL_NULL_PLATFORM_H

#include "base/codec.h"
#include "opencl/constants.h"

/* The calls that are tried, in their order. */
enum null_call {
    NULL_PLATFORM_NAME,
    NULL_DEVICE_IDS,
    /* clCreateContext, on the platform that the loader has chosen and on another. */
    NULL_CONTEXT_ON_DEFAULT,
    NULL_CONTEXT_ON_OTHER,
    /* clCreateContextFromType, for each of null_device_types. */
    NULL_CONTEXT_FROM_TYPE,
    NULL_CALL_COUNT = NULL_CONTEXT_FROM_TYPE + 6
};

/* The names are those after CL_DEVICE_TYPE_. */
extern const struct constant null_device_types[NULL_CALL_COUNT - NULL_CONTEXT_FROM_TYPE];

/* What one call has given. */
struct null_answer {
    /* There was no other platform with a device to try. */
    bool is_skipped;
    /* OpenCL's code. */
    int error;
    /* The name and the ICD suffix of the platform that answered. Either may be NULL. */
    char *platform;
    char *suffix;
    /* Those of a context. */
    struct list devices;
    /* For NULL_DEVICE_IDS: the names of the platforms without a device. */
    struct list empty_platforms;
};

/* A worker sends each answer at once, since the next call may take it down. */
struct null_record {
    /* NULL in a record of another kind. */
    struct null_answer *answer;
};

extern const struct codec null_answer_codec, null_record_codec;

/* The answers to the first so many calls. */
struct null_answers {
    struct null_answer *items;
    size_t count;
    /* Why the later ones are missing, if any are. */
    char *problem;
};

void null_answers_free(struct null_answers *answers);

#endif

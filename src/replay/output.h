/* Holds what a launch has written against the recording, and tells rounding from a difference. */
#ifndef CLPROBE_REPLAY_OUTPUT_H
#define CLPROBE_REPLAY_OUTPUT_H

#include "replay/reading.h"

/* An argument that a launch may write. All of it is borrowed. */
struct launch_output {
    const struct parameter *parameter;
    /* The parameter whose value is the argument's memory, and where in that the argument starts. */
    size_t owner;
    size_t offset;
    size_t size;
    const char *before;
    /* NULL if the recording has no result. */
    const char *recorded;
};

/* How an output is read, and how far its numbers may be from the recorded ones. */
struct yardstick {
    struct reading reading;
    double relative;
    /* By the place of a number's type in scalar_types. */
    double absolute[SCALAR_TYPE_COUNT];
};

/* How two contents of an output compare. */
struct likeness {
    /* The numbers beyond the tolerance. It has no names yet. */
    struct mismatch mismatch;
    /* If there are none: the largest difference, or 0 if all numbers are equal. */
    double rounding_error;
};

/* `relative` is --tolerance or DEFAULT_TOLERANCE. `replayed` may be NULL. */
struct yardstick yardstick_for(const struct launch_output *output, const char *replayed,
                               double relative);
struct likeness output_compare(const struct launch_output *output,
                               const struct yardstick *yardstick, const char *actual,
                               const char *expected);
/* Whether the replayed bytes differ from the recorded ones by no more than rounding. */
bool output_is_within(const struct launch_output *output, const struct yardstick *yardstick,
                      const char *replayed);

#endif

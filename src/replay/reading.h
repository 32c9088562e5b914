/* Which numbers the bytes of an argument are. */
#ifndef CLPROBE_REPLAY_READING_H
#define CLPROBE_REPLAY_READING_H

#include "run/plan/plan.h"

/* Kernels write FLT_MAX and its like for "none". */
#define STANDS_FOR_INFINITY 1e30

/* Numbers of one type, or elements of a layout. */
struct reading {
    const struct scalar_type *scalar;
    /* If it is not NULL, the scalar is uchar. Borrowed. */
    const struct layout *layout;
    /* The signature gives only bytes, as `char *` does, or no type at all. */
    bool is_bytes;
    bool is_unknown;
    /* The contents have shown the type. */
    bool is_guessed;
};

/* One number of a reading. */
struct read_number {
    const struct scalar_type *type;
    size_t offset;
};

/* By the image's format, if the parameter has one, and else by its type. */
struct reading reading_of(const struct parameter *parameter);
/*
 * Kernels often take bytes and cast them. If so many of the numbers that a launch has written are
 * plainly reals, and none is plainly not, the result reads them as those.
 */
struct reading reading_guess(struct reading reading, const char *before, const char *after,
                             size_t size, size_t least);
/* The bytes of one element, and how many numbers the whole elements among so many bytes have. */
size_t reading_stride(const struct reading *reading);
size_t reading_count(const struct reading *reading, size_t size);
struct read_number reading_at(const struct reading *reading, size_t index);
/* The index of the next NaN or infinity from that index on, or SIZE_MAX. */
size_t find_nonfinite(const struct reading *reading, const char *bytes, size_t size, size_t from);
/* Such as "out[3]" or "out[0].pairs[1].n". */
void describe_read_number(struct text *text, const struct reading *reading, const char *argument,
                          size_t index);

#endif

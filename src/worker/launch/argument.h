/* One kernel argument on the device: its memory, its contents and its guard zones. */
#ifndef CLPROBE_WORKER_LAUNCH_ARGUMENT_H
#define CLPROBE_WORKER_LAUNCH_ARGUMENT_H

#include "model/launch.h"
#include "worker/driver/driver.h"

/* What the guard zones hold. The usual fill reads as large positive numbers, and whatever a kernel
 * does to a number shows with one of the four. */
enum fill { FILL_USUAL, FILL_NEGATIVE, FILL_ZEROS, FILL_ONES, FILL_COUNT };

/* The objects that stand for one argument of a launch order. */
struct argument {
    const struct launch_argument *spec;
    cl_uint index;
    cl_context context;
    cl_command_queue queue;
    const char *pattern;
    size_t pattern_length;
    /* As the spec's, but 0 if the zones could not be made. */
    size_t guard;
    enum fill fill;
    bool is_overrun;
    /* The allocation, and the part of it that the kernel gets, where those differ. */
    cl_mem backing;
    cl_mem memory;
    /* The argument that has the memory, which may be this one, and the spec's view of that. */
    const struct argument *owner;
    cl_mem view;
    cl_sampler sampler;
    void *shared;
};

/* All that return bool give false after they have recorded the driver's failure. */

/* The members down to the pattern's must be set, and the owner. */
bool argument_create(struct argument *argument);
bool argument_bind(const struct argument *argument, cl_kernel kernel);
bool argument_write(const struct argument *argument);
typedef void piece_reader(void *context, size_t at, const char *bytes, size_t length);
/* Hands over the contents in order, in pieces that start at multiples of 8 MiB. */
bool argument_read(const struct argument *argument, piece_reader *reader, void *context);
/* Sends the contents, if the order asks for them. */
bool argument_send(struct argument *argument);
void argument_release(const struct argument *argument);

/* These two do nothing for an argument without zones. */
bool guards_write(struct argument *argument, enum fill fill);
/* Reports the first time that the kernel has changed what guards_write put there. */
bool guards_check(struct argument *argument);
/* Gives one zone the fill up to that distance from the buffer, and the usual one beyond. */
bool guard_write_part(const struct argument *argument, bool after, enum fill fill, size_t distance);
/* The distance is that of the stray byte from the buffer, counted from 0. */
void guard_report(struct argument *argument, bool after, size_t distance, bool is_read);

static inline void send_news(struct launch_record record, const void *bytes, size_t length)
{
    send_record(codec_encode(&launch_record_codec, &record), bytes, length);
}

#endif

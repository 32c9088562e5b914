/* The zones on both sides of a buffer, which show a kernel that reaches beyond it. */
#include "worker/launch/argument.h"

/* A zone repeats after so many bytes. */
enum { PERIOD = 4096 };

static bool is_top_byte(size_t offset, size_t word_size)
{
    return offset % word_size == (HOST_IS_LITTLE_ENDIAN ? word_size - 1 : 0);
}

/*
 * The byte varies with the place and the argument, so no plausible write or copy leaves it as it
 * was. Reals get a middling exponent: a huge one absorbs a sum, and a tiny one passes any clamp.
 */
static unsigned char usual_byte(const struct argument *argument, size_t offset)
{
    /* A float is then about 900. The other byte suits half, float and double alike. */
    enum { TOP_OF_FLOAT = 0x44, TOP_OF_ANY = 0x40 };
    if (argument->spec->guard_contents == GUARD_FLOATS && is_top_byte(offset, sizeof(cl_float)))
        return TOP_OF_FLOAT;
    if (argument->spec->guard_contents == GUARD_ANYTHING && is_top_byte(offset, sizeof(cl_half)))
        return (unsigned char)(TOP_OF_ANY + argument->index % 2);
    return (unsigned char)(0x41 + (offset * 7 + (size_t)argument->index * 13 + offset / 61) % 61);
}

static size_t zone_start(const struct argument *argument, bool after)
{
    return after ? argument->guard + argument->spec->size : 0;
}

static unsigned char *zone_bytes(const struct argument *argument, bool after, enum fill fill)
{
    unsigned char *zone = xcalloc(argument->guard, 1);
    for (size_t i = 0; fill != FILL_ZEROS && i < size_min(PERIOD, argument->guard); i++) {
        const unsigned char usual = usual_byte(argument, zone_start(argument, after) + i);
        zone[i] = fill == FILL_ONES ? 0xFF : fill == FILL_NEGATIVE ? usual | 0x80 : usual;
    }
    for (size_t at = PERIOD; at < argument->guard; at += PERIOD)
        memcpy(zone + at, zone, size_min(PERIOD, argument->guard - at));
    return zone;
}

bool guard_write_part(const struct argument *argument, bool after, enum fill fill, size_t distance)
{
    const bool is_whole = distance == argument->guard;
    AUTO_FREE unsigned char *zone = zone_bytes(argument, after, is_whole ? fill : FILL_USUAL);
    AUTO_FREE unsigned char *other = is_whole ? NULL : zone_bytes(argument, after, fill);
    const size_t start = after ? 0 : argument->guard - distance;
    if (other)
        memcpy(zone + start, other + start, distance);
    return succeeded(CALL(clEnqueueWriteBuffer, argument->queue, argument->backing, CL_TRUE,
                          zone_start(argument, after), argument->guard, zone, 0, NULL, NULL));
}

bool guards_write(struct argument *argument, enum fill fill)
{
    argument->fill = fill;
    return !argument->guard || (guard_write_part(argument, false, fill, argument->guard) &&
                                guard_write_part(argument, true, fill, argument->guard));
}

void guard_report(struct argument *argument, bool after, size_t distance, bool is_read)
{
    const int64_t byte =
        after ? (int64_t)(argument->spec->size + distance) : -1 - (int64_t)distance;
    send_news(
        (struct launch_record){NEWS_OVERRUN, argument->index, .byte = byte, .is_read = is_read},
        NULL, 0);
    argument->is_overrun = true;
}

/* The distance of the nearest byte that has changed, or else the zone's size. */
static bool find_change(const struct argument *argument, bool after, size_t *distance)
{
    const size_t size = argument->guard;
    AUTO_FREE unsigned char *wanted = zone_bytes(argument, after, argument->fill);
    AUTO_FREE unsigned char *found = xcalloc(size, 1);
    const bool fetched =
        succeeded(CALL(clEnqueueReadBuffer, argument->queue, argument->backing, CL_TRUE,
                       zone_start(argument, after), size, found, 0, NULL, NULL));
    for (*distance = memcmp(found, wanted, size) != 0 ? 0 : size; *distance < size; ++*distance) {
        const size_t at = after ? *distance : size - 1 - *distance;
        if (found[at] != wanted[at])
            break;
    }
    return fetched;
}

bool guards_check(struct argument *argument)
{
    size_t before = 0;
    size_t after = 0;
    if (!argument->guard || argument->is_overrun)
        return true;
    if (!find_change(argument, false, &before) || !find_change(argument, true, &after))
        return false;
    if (size_min(before, after) < argument->guard)
        guard_report(argument, after <= before, size_min(before, after), false);
    return true;
}

#include "replay/output.h"

#include "replay/pixels.h"

#include <float.h>
#include <math.h>

/* The largest finite magnitudes among an output's numbers of one type. */
struct magnitudes {
    double written;
    double untouched;
    /* The untouched ones look like memory that nobody has set. */
    bool has_litter;
};

static double magnitude_of(const struct scalar_type *type, const char *bytes)
{
    const struct number number = number_load(type, bytes);
    return type->number_class == FLOATING_POINT ? fabs(number.real) : (double)number.magnitude;
}

/* Such a number must not make all else count as rounding. */
static bool stands_for_infinity(const struct scalar_type *type, double magnitude)
{
    return !(magnitude < (type->size == 2 ? 65504 : STANDS_FOR_INFINITY));
}

static bool is_litter(const struct scalar_type *type, double magnitude)
{
    const double least = type->size == 2 ? 0 : type->size == 4 ? FLT_MIN : DBL_MIN;
    return !(magnitude < 1e18) || (magnitude > 0 && magnitude < least);
}

static void measure(struct magnitudes *all, const struct launch_output *output,
                    const struct reading *reading)
{
    const size_t count = reading_count(reading, output->size);
    for (size_t i = 0; i < count; i++) {
        const struct read_number number = reading_at(reading, i);
        const char *recorded = output->recorded + number.offset;
        const bool is_real = number.type->number_class == FLOATING_POINT;
        const bool is_written =
            memcmp(recorded, output->before + number.offset, number.type->size) != 0;
        const double magnitude = magnitude_of(number.type, recorded);
        struct magnitudes *own = &all[number.type - scalar_types];
        double *largest = is_written ? &own->written : &own->untouched;
        own->has_litter |= is_real && !is_written && is_litter(number.type, magnitude);
        if (magnitude > *largest && !(is_real && stands_for_infinity(number.type, magnitude)))
            *largest = magnitude;
    }
}

static double allowance(const struct scalar_type *type, struct magnitudes magnitudes,
                        double relative)
{
    const double largest =
        magnitudes.has_litter ? magnitudes.written : fmax(magnitudes.written, magnitudes.untouched);
    if (type->number_class == FLOATING_POINT)
        return largest * (relative >= 0 ? relative : type->size == 2 ? 1e-2 : 1e-3);
    /* Where all are 0 or 1, they are truth values. */
    if (type->size > 2 || relative == 0 || largest == 1)
        return 0;
    return fmax(1, relative * largest);
}

static struct yardstick yardstick_by(const struct launch_output *output, struct reading reading,
                                     double relative)
{
    struct yardstick yardstick = {reading, relative >= 0 ? relative : 1e-3};
    struct magnitudes magnitudes[SCALAR_TYPE_COUNT] = {0};
    measure(magnitudes, output, &reading);
    for (size_t i = 0; !reading.is_unknown && i < SCALAR_TYPE_COUNT; i++)
        yardstick.absolute[i] = allowance(&scalar_types[i], magnitudes[i], relative);
    return yardstick;
}

static struct mismatch compare_as(const struct reading *reading, struct tolerance tolerance,
                                  const char *actual, const char *expected, size_t size)
{
    struct value found = {.type = {reading->scalar, 1},
                          .count = size / reading->scalar->size,
                          .bytes = {(char *)actual, size}};
    struct value wanted = found;
    wanted.bytes.data = (char *)expected;
    return compare_values(&found, &wanted, reading->layout, tolerance);
}

static struct likeness compare_numbers(const struct yardstick *yardstick, const char *actual,
                                       const char *expected, size_t size)
{
    const struct reading *reading = &yardstick->reading;
    const struct tolerance tolerance = {yardstick->relative, .by_type = yardstick->absolute};
    const size_t whole = size - size % reading_stride(reading);
    struct likeness likeness = {compare_as(reading, tolerance, actual, expected, whole)};
    if (likeness.mismatch.count) {
        likeness.mismatch.read_as =
            reading->is_guessed || reading->is_unknown ? xstrdup(reading->scalar->name) : NULL;
        return likeness;
    }
    /* A buffer need not end with an element. */
    if (memcmp(actual + whole, expected + whole, size - whole) != 0) {
        const struct reading bytes = {scalar_type_of(UNSIGNED_INTEGER, 1)};
        likeness.mismatch = compare_as(&bytes, (struct tolerance){0}, actual, expected, size);
        likeness.mismatch.read_as = xstrdup(bytes.scalar->name);
        return likeness;
    }
    AUTO(mismatch_free)
    struct mismatch exact = compare_as(reading, (struct tolerance){0}, actual, expected, whole);
    likeness.rounding_error = exact.max_absolute_error;
    return likeness;
}

static struct likeness compare_packed(const struct pixel_format *format, bool is_exact,
                                      const char *actual, const char *expected, size_t size)
{
    AUTO(text_free) struct text found = {0};
    AUTO(text_free) struct text wanted = {0};
    struct yardstick yardstick = {{scalar_type_of(UNSIGNED_INTEGER, sizeof(uint16_t))}};
    yardstick.absolute[yardstick.reading.scalar - scalar_types] = !is_exact;
    pixels_unpack(format, actual, size, &found);
    pixels_unpack(format, expected, size, &wanted);
    return compare_numbers(&yardstick, found.data, wanted.data, found.length);
}

struct likeness output_compare(const struct launch_output *output,
                               const struct yardstick *yardstick, const char *actual,
                               const char *expected)
{
    const struct launch_image *image = output->parameter->recorded_image;
    const struct pixel_format format = image ? pixel_format_of(image) : (struct pixel_format){0};
    if (memcmp(actual, expected, output->size) == 0)
        return (struct likeness){0};
    struct likeness likeness =
        format.packed_bits[0]
            ? compare_packed(&format, yardstick->relative == 0, actual, expected, output->size)
            : compare_numbers(yardstick, actual, expected, output->size);
    if (image)
        likeness.mismatch.extent = image->extent;
    return likeness;
}

bool output_is_within(const struct launch_output *output, const struct yardstick *yardstick,
                      const char *replayed)
{
    struct likeness likeness = output_compare(output, yardstick, replayed, output->recorded);
    const bool is_alike = !likeness.mismatch.count;
    mismatch_free(&likeness.mismatch);
    return is_alike;
}

struct yardstick yardstick_for(const struct launch_output *output, const char *replayed,
                               double relative)
{
    const struct reading reading = reading_guess(reading_of(output->parameter), output->before,
                                                 output->recorded, output->size, 1);
    const struct yardstick yardstick = yardstick_by(output, reading, relative);
    if (!reading.is_bytes || reading.is_unknown || !replayed ||
        output_is_within(output, &yardstick, replayed))
        return yardstick;
    /* A 16-bit integer that is off by one may carry into its other byte. */
    const struct yardstick wider = yardstick_by(
        output, (struct reading){scalar_type_of(SIGNED_INTEGER, 2), .is_guessed = true},
        fmin(relative, 0));
    return output_is_within(output, &wider, replayed) ? wider : yardstick;
}

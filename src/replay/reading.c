#include "replay/reading.h"

#include "replay/pixels.h"
#include "run/types/types.h"

#include <math.h>

struct reading reading_of(const struct parameter *parameter)
{
    const struct scalar_type *bytes = scalar_type_of(UNSIGNED_INTEGER, 1);
    const struct scalar_type *scalar = parameter->recorded_image
                                           ? pixel_format_of(parameter->recorded_image).scalar
                                           : parameter->declared_type.scalar;
    const struct layout *layout = parameter->recorded_image ? NULL : parameter->layout;
    if (layout && layout->count && (is_structure(parameter) || layout_has_padding(layout)))
        return (struct reading){bytes, layout};
    if (!scalar)
        return (struct reading){bytes, .is_bytes = true, .is_unknown = true};
    return (struct reading){scalar, .is_bytes = scalar->size == 1 && !parameter->recorded_image};
}

static double real_at(const char *bytes, size_t size)
{
    float narrow = 0;
    double wide = 0;
    memcpy(size == sizeof narrow ? (void *)&narrow : &wide, bytes, size);
    return size == sizeof narrow ? narrow : wide;
}

/* Integers and pixels that are read as reals mostly lie far outside this range. */
static bool is_plausible(double real)
{
    return fabs(real) > 0x1p-60 && fabs(real) < 0x1p40;
}

/* Arithmetic gives the infinities, and a NaN that has few bits set or nearly all. */
static bool is_usual_nonfinite(const char *bytes, size_t size)
{
    const uint64_t bits = number_load(scalar_type_of(UNSIGNED_INTEGER, size), bytes).magnitude;
    const uint64_t payload = (UINT64_C(1) << (size == sizeof(float) ? 22 : 51)) - 1;
    const uint64_t largest_signed = UINT64_MAX >> (65 - 8 * size);
    return !isfinite(real_at(bytes, size)) && (!(bits & payload) || bits == largest_signed);
}

/* How the numbers that a launch has written look as reals of one size. Zeros do not count. */
struct census {
    size_t plausible;
    /* Reals do get tiny, or stand for infinity. */
    size_t extreme;
    size_t implausible;
    /* Those that are plausible with their bytes reversed too, as the pixels of a flat picture are.
     */
    size_t reversible;
};

static void count_real(struct census *census, const char *bytes, size_t width)
{
    const double real = real_at(bytes, width);
    char reversed[sizeof(double)];
    for (size_t i = 0; i < width; i++)
        reversed[i] = bytes[width - 1 - i];
    if (is_plausible(real)) {
        census->plausible++;
        census->reversible += is_plausible(real_at(reversed, width));
    } else if (isfinite(real) ? fabs(real) < 1 || fabs(real) >= STANDS_FOR_INFINITY
                              : is_usual_nonfinite(bytes, width)) {
        census->extreme += isfinite(real) && real != 0;
    } else {
        census->implausible++;
    }
}

static bool look_like_reals(const char *before, const char *after, size_t size, size_t width,
                            size_t least)
{
    enum { PLAUSIBLE_PER_EXTREME = 4, ENOUGH_FOR_SHARES = 16 };
    struct census census = {0};
    const bool takes_all = memcmp(before, after, size) == 0;
    for (size_t at = 0; at + width <= size && !census.implausible; at += width)
        if (takes_all || memcmp(before + at, after + at, width) != 0)
            count_real(&census, after + at, width);
    return !census.implausible && census.plausible >= least &&
           census.extreme <= census.plausible / PLAUSIBLE_PER_EXTREME &&
           (census.plausible < ENOUGH_FOR_SHARES || census.reversible < census.plausible / 8 * 7);
}

struct reading reading_guess(struct reading reading, const char *before, const char *after,
                             size_t size, size_t least)
{
    for (size_t width = sizeof(float); reading.is_bytes && width <= sizeof(double); width *= 2)
        if (look_like_reals(before, after, size, width, least))
            return (struct reading){scalar_type_of(FLOATING_POINT, width), .is_guessed = true};
    return reading;
}

size_t reading_stride(const struct reading *reading)
{
    return reading->layout ? reading->layout->whole.size : reading->scalar->size;
}

size_t reading_count(const struct reading *reading, size_t size)
{
    return size / reading_stride(reading) * (reading->layout ? reading->layout->count : 1);
}

struct read_number reading_at(const struct reading *reading, size_t index)
{
    const struct layout *layout = reading->layout;
    if (!layout)
        return (struct read_number){reading->scalar, index * reading->scalar->size};
    const struct component *component = &layout->components[index % layout->count];
    return (struct read_number){component->type,
                                index / layout->count * layout->whole.size + component->offset};
}

static bool is_nonfinite(const struct scalar_type *type, const char *bytes)
{
    float narrow = 0;
    if (type->number_class != FLOATING_POINT)
        return false;
    if (type->size != sizeof narrow)
        return !isfinite(number_load(type, bytes).real);
    memcpy(&narrow, bytes, sizeof narrow);
    return !isfinite(narrow);
}

size_t find_nonfinite(const struct reading *reading, const char *bytes, size_t size, size_t from)
{
    const bool may_have_reals = reading->layout || reading->scalar->number_class == FLOATING_POINT;
    const size_t count = may_have_reals ? reading_count(reading, size) : 0;
    for (size_t i = from; i < count; i++) {
        const struct read_number number = reading_at(reading, i);
        if (is_nonfinite(number.type, bytes + number.offset))
            return i;
    }
    return SIZE_MAX;
}

void describe_read_number(struct text *text, const struct reading *reading, const char *argument,
                          size_t index)
{
    const struct layout *layout = reading->layout;
    text_format(text, "%s[%zu]%s", argument, layout ? index / layout->count : index,
                layout ? layout->components[index % layout->count].path : "");
}

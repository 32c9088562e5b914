/* Compares values. */
#include "run/values/value.h"

#include <math.h>

/* How far one number is from the expected one. */
struct deviation {
    size_t index;
    /* Both are infinite where only one of the numbers is finite. */
    double absolute;
    double relative;
};

/* The numbers that are too far from the expected ones. */
struct deviations {
    size_t count;
    struct deviation first[DIFFERENCES_LISTED];
    /* By absolute error, the largest first. */
    struct deviation worst[DIFFERENCES_LISTED];
    double largest_relative;
};

static struct deviation between_integers(struct number a, struct number b)
{
    const uint64_t larger = a.magnitude > b.magnitude ? a.magnitude : b.magnitude;
    const uint64_t smaller = a.magnitude > b.magnitude ? b.magnitude : a.magnitude;
    const double distance =
        a.negative == b.negative ? (double)(larger - smaller) : (double)larger + (double)smaller;
    return (struct deviation){.absolute = distance,
                              .relative = larger ? distance / (double)larger : 0};
}

static struct deviation between_reals(double a, double b)
{
    if (isnan(a) && isnan(b))
        return (struct deviation){0};
    if (!isfinite(a) || !isfinite(b))
        return (struct deviation){.absolute = INFINITY, .relative = INFINITY};
    const double larger = fmax(fabs(a), fabs(b));
    return (struct deviation){.absolute = fabs(a - b),
                              .relative = larger > 0 ? fabs(a - b) / larger : 0};
}

/* What two values are compared as. */
struct comparison {
    const struct value *actual;
    const struct value *expected;
    const struct layout *layout;
};

/* One number of each value. */
struct pair {
    const struct scalar_type *type;
    const char *actual;
    char expected[sizeof(uint64_t)];
};

static struct pair pair_at(const struct comparison *comparison, size_t index)
{
    const struct layout *layout = comparison->layout;
    const struct text *expected = &comparison->expected->bytes;
    struct pair pair = {.type = layout ? layout->components[index % layout->count].type
                                       : comparison->expected->type.scalar};
    const size_t offset = layout ? index / layout->count * layout->whole.size +
                                       layout->components[index % layout->count].offset
                                 : index * pair.type->size;
    pair.actual = comparison->actual->bytes.data + offset;
    /* The bytes of a fill repeat, and may be fewer than a number's. */
    for (size_t i = 0, at = offset % expected->length; i < pair.type->size; i++) {
        pair.expected[i] = expected->data[at];
        at = at + 1 < expected->length ? at + 1 : 0;
    }
    return pair;
}

static bool agree(const struct scalar_type *type, const char *actual, const char *expected,
                  struct tolerance tolerance, struct deviation *deviation)
{
    if (memcmp(actual, expected, type->size) == 0)
        return true;
    if (tolerance.relative < 0)
        tolerance.relative = type->size == 2 ? 1e-3 : type->size == 4 ? 1e-6 : 1e-14;
    if (tolerance.by_type)
        tolerance.absolute = tolerance.by_type[type - scalar_types];
    const struct number found = number_load(type, actual);
    const struct number wanted = number_load(type, expected);
    const bool real = type->number_class == FLOATING_POINT;
    *deviation = real ? between_reals(found.real, wanted.real) : between_integers(found, wanted);
    return deviation->absolute <= tolerance.absolute ||
           (real && deviation->relative <= tolerance.relative);
}

static void take_note(struct deviations *all, struct deviation deviation)
{
    size_t rank = size_min(all->count, DIFFERENCES_LISTED);
    if (rank < DIFFERENCES_LISTED)
        all->first[rank] = deviation;
    for (; rank > 0 && deviation.absolute > all->worst[rank - 1].absolute; rank--)
        if (rank < DIFFERENCES_LISTED)
            all->worst[rank] = all->worst[rank - 1];
    if (rank < DIFFERENCES_LISTED)
        all->worst[rank] = deviation;
    all->largest_relative = fmax(all->largest_relative, deviation.relative);
    all->count++;
}

static struct wrong_number wrong_number(size_t index, const struct scalar_type *type,
                                        const void *actual, const void *expected)
{
    return (struct wrong_number){index, number_to_js(type, actual), number_to_js(type, expected)};
}

void compare_exactly(struct mismatch *mismatch, const struct scalar_type *type, const void *actual,
                     const void *expected)
{
    if (memcmp(actual, expected, type->size) != 0 && mismatch->count++ < DIFFERENCES_LISTED)
        *APPEND(mismatch->first, mismatch->first_count) =
            wrong_number(mismatch->total, type, actual, expected);
    mismatch->total++;
}

static struct wrong_number wrong_number_at(const struct comparison *comparison, size_t index)
{
    const struct layout *layout = comparison->layout;
    const struct pair pair = pair_at(comparison, index);
    struct wrong_number number =
        wrong_number(layout ? index / layout->count : index, pair.type, pair.actual, pair.expected);
    if (layout)
        number.member = xstrdup(layout->components[index % layout->count].path + 1);
    return number;
}

struct mismatch compare_values(const struct value *actual, const struct value *expected,
                               const struct layout *layout, struct tolerance tolerance)
{
    const struct comparison comparison = {actual, expected, layout};
    const size_t total =
        layout ? actual->bytes.length / layout->whole.size * layout->count : expected->count;
    struct deviations all = {0};
    for (size_t i = 0; i < total; i++) {
        const struct pair pair = pair_at(&comparison, i);
        struct deviation deviation;
        if (agree(pair.type, pair.actual, pair.expected, tolerance, &deviation))
            continue;
        deviation.index = i;
        take_note(&all, deviation);
    }
    struct mismatch mismatch = {.count = all.count,
                                .total = total,
                                .max_absolute_error = all.worst[0].absolute,
                                .max_relative_error = all.largest_relative};
    for (size_t i = 0; i < size_min(all.count, DIFFERENCES_LISTED); i++) {
        *APPEND(mismatch.first, mismatch.first_count) =
            wrong_number_at(&comparison, all.first[i].index);
        *APPEND(mismatch.worst, mismatch.worst_count) =
            wrong_number_at(&comparison, all.worst[i].index);
    }
    return mismatch;
}

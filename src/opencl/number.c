#include "opencl/number.h"

#include <errno.h>
#include <float.h>
#include <math.h>

const size_t vector_widths[VECTOR_WIDTH_COUNT] = {2, 3, 4, 8, 16};

const struct scalar_type scalar_types[SCALAR_TYPE_COUNT] = {
    {"char", 1, SIGNED_INTEGER},     {"uchar", 1, UNSIGNED_INTEGER}, {"short", 2, SIGNED_INTEGER},
    {"ushort", 2, UNSIGNED_INTEGER}, {"int", 4, SIGNED_INTEGER},     {"uint", 4, UNSIGNED_INTEGER},
    {"long", 8, SIGNED_INTEGER},     {"ulong", 8, UNSIGNED_INTEGER}, {"half", 2, FLOATING_POINT},
    {"float", 4, FLOATING_POINT},    {"double", 8, FLOATING_POINT},
};

struct data_type data_type_named(const char *name, size_t length)
{
    static const char *const prefixes[][2] = {
        {"unsigned ", "u"}, {"signed ", ""}, {"atomic_", ""}, {"", ""}};
    size_t p = 0;
    while (length < strlen(prefixes[p][0]) ||
           strncmp(name, prefixes[p][0], strlen(prefixes[p][0])) != 0)
        p++;
    AUTO_FREE char *spelling =
        xformat("%s%.*s", prefixes[p][1], (int)(length - strlen(prefixes[p][0])),
                name + strlen(prefixes[p][0]));
    struct data_type type = {0};
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++) {
        const char *suffix = starts_with(spelling, scalar_types[i].name)
                                 ? spelling + strlen(scalar_types[i].name)
                                 : "?";
        uint64_t width = 1;
        if (!*suffix || (has_word("2 3 4 8 16", suffix) && parse_unsigned(suffix, &width)))
            type = (struct data_type){&scalar_types[i], (size_t)width};
    }
    return type;
}

struct data_type data_type_of(const char *name)
{
    return data_type_named(name, strlen(name));
}

uint64_t largest_integer(const struct scalar_type *type)
{
    return UINT64_MAX >> (64 - 8 * type->size + (type->number_class == SIGNED_INTEGER));
}

const struct scalar_type *scalar_type_of(enum number_class number_class, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++)
        if (scalar_types[i].number_class == number_class && scalar_types[i].size == size)
            return &scalar_types[i];
    return NULL;
}

size_t data_type_size(struct data_type type)
{
    return type.scalar->size * (type.width == 3 ? 4 : type.width);
}

void describe_data_type(struct text *text, struct data_type type)
{
    text_put(text, type.scalar->name);
    if (type.width > 1)
        text_format(text, "%zu", type.width);
}

static struct number signed_integer(bool negative, uint64_t magnitude)
{
    return (struct number){true, negative && magnitude, magnitude,
                           negative ? -(double)magnitude : (double)magnitude};
}

struct number number_from_integer(uint64_t value)
{
    return signed_integer(false, value);
}

bool number_parse(const char *string, struct number *number)
{
    const char *digits = string + (*string == '-' || *string == '+');
    char *end = NULL;
    if (!is_identifier_char(*digits) && *digits != '.')
        return false;
    errno = 0;
    const uint64_t magnitude =
        strtoull(digits, &end, starts_with(digits, "0x") || starts_with(digits, "0X") ? 16 : 10);
    if (is_digit(*digits) && !*end && !errno) {
        *number = signed_integer(*string == '-', magnitude);
        return true;
    }
    errno = 0;
    *number = (struct number){.real = strtod(string, &end)};
    /* 1.5f is how the kernel's author writes it. */
    return end != string && (!*end || equal(end, "f")) && !(errno == ERANGE && isinf(number->real));
}

bool number_add(struct number *sum, struct number step)
{
    if (sum->negative == step.negative) {
        if (sum->magnitude > UINT64_MAX - step.magnitude)
            return false;
        *sum = signed_integer(step.negative, sum->magnitude + step.magnitude);
    } else if (sum->magnitude >= step.magnitude) {
        *sum = signed_integer(sum->negative, sum->magnitude - step.magnitude);
    } else {
        *sum = signed_integer(step.negative, step.magnitude - sum->magnitude);
    }
    return true;
}

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7C00,
    HALF_NAN = 0x7E00,
    HALF_FRACTION_BITS = 10,
    HALF_LOWEST_EXPONENT = -14
};

/* Rounds to nearest, ties to even; what is too large becomes infinity. */
static uint16_t half_from_double(double value)
{
    const unsigned sign = signbit(value) ? HALF_SIGN : 0;
    if (isnan(value))
        return HALF_NAN;
    if (fabs(value) >= 65520)
        return (uint16_t)(sign | HALF_INFINITY);
    const int exponent =
        fabs(value) < ldexp(1, HALF_LOWEST_EXPONENT) ? HALF_LOWEST_EXPONENT : ilogb(value);
    const unsigned steps = (unsigned)nearbyint(ldexp(fabs(value), HALF_FRACTION_BITS - exponent));
    /* The leading bit of a normal number carries into the exponent field. */
    return (uint16_t)(sign | (((unsigned)(exponent - HALF_LOWEST_EXPONENT) << HALF_FRACTION_BITS) +
                              steps));
}

static double half_to_double(uint64_t bits)
{
    const int field = (int)(bits >> HALF_FRACTION_BITS & 0x1F);
    const unsigned fraction = bits & 0x3FF;
    double value = fraction ? NAN : INFINITY;
    if (field < 0x1F)
        value = ldexp(fraction + (field ? 0x400 : 0),
                      (field ? field - 1 : 0) + HALF_LOWEST_EXPONENT - HALF_FRACTION_BITS);
    return bits & HALF_SIGN ? -value : value;
}

/* Each member starts at the first byte, whatever the byte order is. */
union storage {
    uint8_t bits8;
    uint16_t bits16;
    uint32_t bits32;
    uint64_t bits64;
    float single;
    double real;
};

static bool store_integer(const struct scalar_type *type, struct number number,
                          union storage *storage)
{
    /* Beyond 2^53 a double no longer says which integer was meant. */
    if (!number.is_integer && (!(fabs(number.real) <= 0x1p53) || floor(number.real) < number.real))
        return false;
    if (!number.is_integer)
        number = signed_integer(number.real < 0, (uint64_t)fabs(number.real));
    const uint64_t most = type->number_class == SIGNED_INTEGER
                              ? largest_integer(type) + number.negative
                          : number.negative ? 0
                                            : largest_integer(type);
    const uint64_t bits = number.negative ? ~number.magnitude + 1 : number.magnitude;
    if (type->size == 1)
        storage->bits8 = (uint8_t)bits;
    else if (type->size == 2)
        storage->bits16 = (uint16_t)bits;
    else if (type->size == 4)
        storage->bits32 = (uint32_t)bits;
    else
        storage->bits64 = bits;
    return number.magnitude <= most;
}

bool number_store(const struct scalar_type *type, struct number number, void *bytes)
{
    union storage storage = {.real = number.real};
    bool fits = true;
    if (type->number_class != FLOATING_POINT) {
        fits = store_integer(type, number, &storage);
    } else if (type->size == 2) {
        storage.bits16 = half_from_double(number.real);
        fits = !isfinite(number.real) || isfinite(half_to_double(storage.bits16));
    } else if (type->size == 4) {
        fits = !isfinite(number.real) || fabs(number.real) < 0x1.ffffffp127;
        storage.single = fits ? (float)number.real : 0;
    }
    memcpy(bytes, &storage, type->size);
    return fits;
}

struct number number_load(const struct scalar_type *type, const void *bytes)
{
    union storage storage = {.bits64 = 0};
    memcpy(&storage, bytes, type->size);
    const uint64_t bits = type->size == 1   ? storage.bits8
                          : type->size == 2 ? storage.bits16
                          : type->size == 4 ? storage.bits32
                                            : storage.bits64;
    if (type->number_class == FLOATING_POINT)
        return (struct number){.real = type->size == 2   ? half_to_double(bits)
                                       : type->size == 4 ? storage.single
                                                         : storage.real};
    const uint64_t all = UINT64_MAX >> (64 - 8 * type->size);
    const bool negative = type->number_class == SIGNED_INTEGER && bits > all / 2;
    return signed_integer(negative, negative ? (~bits + 1) & all : bits);
}

js *number_to_js(const struct scalar_type *type, const void *bytes)
{
    const struct number number = number_load(type, bytes);
    if (number.is_integer)
        return number.negative ? js_int(-(int64_t)(number.magnitude - 1) - 1)
                               : js_uint(number.magnitude);
    int digits = type->size == 2 ? 3 : type->size == 4 ? FLT_DIG : DBL_DIG;
    /* Whole numbers read better in full than with an exponent. */
    if (fabs(number.real) < 1e15 && floor(number.real) >= number.real)
        digits = DBL_DIG;
    for (; digits < DBL_DECIMAL_DIG && isfinite(number.real); digits++) {
        AUTO_FREE char *spelling = xformat("%.*g", digits, number.real);
        union storage again = {.bits64 = 0};
        const bool same =
            number_store(type, (struct number){.real = strtod(spelling, NULL)}, &again) &&
            memcmp(&again, bytes, type->size) == 0;
        if (same)
            break;
    }
    return js_real(number.real, digits);
}

/* OpenCL's numeric types, and exact conversion between their bytes, numbers and text. */
#ifndef CLPROBE_OPENCL_NUMBER_H
#define CLPROBE_OPENCL_NUMBER_H

#include "base/js.h"

enum number_class { SIGNED_INTEGER, UNSIGNED_INTEGER, FLOATING_POINT };

/* One of the eleven types of OpenCL C that hold a number. */
struct scalar_type {
    const char *name;
    size_t size;
    enum number_class number_class;
};

/* A scalar or vector type. `scalar` is NULL where the type is unknown. */
struct data_type {
    const struct scalar_type *scalar;
    size_t width;
};

/* A number of any type. An integer stays one, since a double cannot hold every 64-bit value. */
struct number {
    bool is_integer;
    bool negative;
    uint64_t magnitude;
    double real;
};

enum { SCALAR_TYPE_COUNT = 11, VECTOR_WIDTH_COUNT = 5 };
extern const struct scalar_type scalar_types[SCALAR_TYPE_COUNT];
extern const size_t vector_widths[VECTOR_WIDTH_COUNT];

/* By the first `length` bytes of a name such as "float4" or "unsigned int". */
struct data_type data_type_named(const char *name, size_t length);
struct data_type data_type_of(const char *name);
const struct scalar_type *scalar_type_of(enum number_class number_class, size_t size);
/* Bytes on the device, where three components take the room of four. */
size_t data_type_size(struct data_type type);
uint64_t largest_integer(const struct scalar_type *type);
void describe_data_type(struct text *text, struct data_type type);

bool number_parse(const char *string, struct number *number);
struct number number_from_integer(uint64_t value);
/* False on overflow. Both must be integers. */
bool number_add(struct number *sum, struct number step);
/* False if the type cannot hold the number. */
bool number_store(const struct scalar_type *type, struct number number, void *bytes);
struct number number_load(const struct scalar_type *type, const void *bytes);
/* With the fewest digits that read back as the same value of the type. */
js *number_to_js(const struct scalar_type *type, const void *bytes);

#endif

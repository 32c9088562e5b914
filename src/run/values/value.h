/* The value of a kernel argument, as -a and --expect write it. */
#ifndef CLPROBE_RUN_VALUES_VALUE_H
#define CLPROBE_RUN_VALUES_VALUE_H

#include "model/launch_range.h"
#include "run/values/number.h"

enum value_kind { VALUE_DATA, VALUE_IMAGE, VALUE_LOCAL, VALUE_SAMPLER, VALUE_NULL };

/* What a kernel takes an image's channels for. */
enum pixel_class { PIXELS_UNKNOWN, PIXELS_REAL, PIXELS_SIGNED, PIXELS_UNSIGNED };

enum { MOST_AXES = 32 };

struct value {
    enum value_kind kind;
    struct data_type type;
    /* Components, not vectors. For VALUE_LOCAL, bytes. */
    size_t count;
    /* The components without padding. A fill holds one element, which stands for all. */
    struct text bytes;
    /* Written out as numbers, so it may be meant as one scalar or vector. */
    bool is_list;
    bool is_text;
    /* The bytes of a file, as they were. */
    bool is_raw;
    /* The axes of an .npy file, slowest first. */
    size_t shape[MOST_AXES];
    size_t axes;
    /* Each element is a real and an imaginary part, which have no axis in the shape. */
    bool is_complex;

    /* An image's width, height and depth; 0 for those not given. */
    size_t extent[3];
    /* An image's integers, or a sampler's coordinates, stand for fractions. */
    bool normalized;
    /* A sampler's fields, as OpenCL's constants. */
    unsigned addressing;
    unsigned filter;
};

struct value_context {
    /* For a value that names no type; may be unknown. */
    struct data_type type;
    uint64_t seed;
    /* The most bytes that a value may stand for, and the most that may be held in memory. */
    size_t device_limit;
    size_t host_limit;
    /* What an image without contents gets: random numbers, or else zeros. */
    bool random_pixels;
    /* For a parameter that is known to be an image: how many numbers its size has. Else 0. */
    size_t image_axes;
    enum pixel_class pixels;
    /* For a parameter that is known to be a structure: its bytes. Else 0. */
    size_t structure_size;
};

/* Free the value also after a failure. */
bool value_parse(const char *spec, const struct value_context *context, struct value *value,
                 struct text *error);

/* Fails if the device cannot hold that many elements or, with `all_held`, this machine cannot. */
bool value_set_length(struct value *value, const struct value_context *context, uint64_t elements,
                      bool all_held, struct text *error);
size_t value_elements(const struct value *value);
/* Bytes that a buffer or image takes on the device. */
size_t device_bytes(const struct value *value);
const char *value_component(const struct value *value, size_t index);
/* Adds the stored elements as the device lays them out. */
void value_pad(const struct value *value, struct text *padded);
/* A value like the model, with the bytes that came back from a device. It takes them over. */
struct value value_from_device(const struct value *model, struct text *padded);
void value_free(struct value *value);

#endif

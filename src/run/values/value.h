/* The value of a kernel argument, as -a and --expect write it: reading, comparing and saving. */
#ifndef CLPROBE_RUN_VALUES_VALUE_H
#define CLPROBE_RUN_VALUES_VALUE_H

#include "model/launch.h"
#include "run/values/layout.h"

enum value_kind { VALUE_DATA, VALUE_IMAGE, VALUE_LOCAL, VALUE_SAMPLER, VALUE_NULL };

/* What a kernel takes an image's channels for. */
enum pixel_class { PIXELS_UNKNOWN, PIXELS_REAL, PIXELS_SIGNED, PIXELS_UNSIGNED };

enum { MOST_AXES = 32 };

/* Numbers with their type and shape, or one of the other kinds of argument. */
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

    /* An image's width, height and depth, as far as they are given. */
    struct range extent;
    /* An image's integers stand for fractions. */
    bool normalized;
    struct launch_sampler sampler;
};

/* What a value is read for. */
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

/* Asks for the relative tolerance that suits the type. */
#define DEFAULT_TOLERANCE (-1.0)

/* How far numbers may differ: within either limit. Only reals have a relative one. */
struct tolerance {
    double relative;
    double absolute;
    /* If it is not NULL, it has the absolute one for each of the scalar_types. */
    const double *by_type;
};

/* Free the value also after a failure. */
bool value_parse(const char *spec, const struct value_context *context, struct value *value,
                 struct text *error);

/* Fails, with `whose` limit it is, if so many elements of that size exceed the limit. */
bool check_room(uint64_t elements, size_t size, size_t limit, const char *whose,
                struct text *error);
size_t value_elements(const struct value *value);
/* Bytes that a buffer or image takes on the device. */
size_t device_bytes(const struct value *value);
const char *value_component(const struct value *value, size_t index);
/* Adds the stored elements as the device lays them out. */
void value_pad(const struct value *value, struct text *padded);
/* A value like the model, with the bytes that came back from a device. It takes them over. */
struct value value_from_device(const struct value *model, struct text *padded);
void value_free(struct value *value);

/* As a TYPE is written: "unorm8x4" or "float2". */
void describe_pixel_type(struct text *text, const struct value *image);
/* Fails if the other, an array or an image, has its rows elsewhere. Axes may be merged. */
bool image_check_shape(const struct value *image, const struct value *other, struct text *error);

/* The result has no names yet, and a count of 0 if the values agree. The actual bytes are read by
 * the layout or, without one, as the expected type. NaN matches only NaN. */
struct mismatch compare_values(const struct value *actual, const struct value *expected,
                               const struct layout *layout, struct tolerance tolerance);
/* Compares one more number bit by bit. Its index is the mismatch's total so far. */
void compare_exactly(struct mismatch *mismatch, const struct scalar_type *type, const void *actual,
                     const void *expected);

/* All components, as one flat js_sequence. It takes the value over, and leaves it empty. */
js *value_into_js(struct value *value);
/* Shares what value_into_js gave. With a layout, the buffer is shown as structures too. */
struct printed_buffer printed_buffer_of(const char *name, const js *numbers, struct layout *layout);

/* These two go by the name's ending, in any case. */
bool is_named_as_array(const char *path);
bool is_named_as_text(const char *path);
/* Fails if the file's name promises a format that --save does not write. */
bool check_save_name(const char *path, bool is_image, struct text *error);

/* Gives scalars, or pairs for complex numbers, in the host's byte order, and the shape. */
bool npy_read(const struct text *content, struct value *array, struct text *error);
/* The value must hold all its components. Vectors and pixels become the last axis. */
void npy_write(const struct value *value, struct text *content);
/* The length of the last axis that is not 1, or 0 if the array has no rows. */
size_t npy_row_length(const struct value *array);
/* Whether vectors of this width are whole rows or parts of one, or else the last few axes. */
bool npy_rows_suit(const struct value *array, size_t width);

#endif

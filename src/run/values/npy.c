/* NumPy's .npy files. */
#include "run/values/parse.h"

#define MAGIC "\x93NUMPY"
#define HOST_ORDER (HOST_IS_LITTLE_ENDIAN ? '<' : '>')
enum { MAGIC_LENGTH = 6, ALIGNMENT = 64 };

/* In the order of enum number_class. */
static const char class_letters[] = "iuf";

bool npy_is(const struct text *content)
{
    return starts_with(content->data, MAGIC);
}

/* What follows the key in the header's dictionary, or "". */
static const char *header_field(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool read_type(const char *header, struct value *array, bool *swapped, struct text *error)
{
    const char *description = header_field(header, "descr");
    const char *cursor = description + (*description && strchr("<>|=", *description));
    array->is_complex = *cursor == 'c';
    const int kind = array->is_complex ? 'f' : *cursor == 'b' ? 'u' : *cursor;
    const char *letter = kind ? strchr(class_letters, kind) : NULL;
    const size_t parts = array->is_complex ? 2 : 1;
    uint64_t size = 0;
    cursor += letter != NULL;
    if (letter && scan_unsigned(&cursor, &size) &&
        (array->is_complex ? size == 8 || size == 16 : size <= 8))
        array->type = (struct data_type){
            scalar_type_of((enum number_class)(letter - class_letters), (size_t)size / parts),
            parts};
    *swapped = (*description == '<' || *description == '>') && *description != HOST_ORDER;
    return array->type.scalar ||
           fail(error,
                "the .npy file's type '%.*s' is no integer or float of up to 64 bits, "
                "nor complex64 or complex128",
                (int)size_min(16, strcspn(description, "'\"")), description);
}

static bool read_shape(const char *header, struct value *array, struct text *error)
{
    const char *cursor = header_field(header, "shape");
    if (*cursor++ != '(')
        return fail(error, "the .npy header has no shape");
    size_t long_axes = 0;
    array->count = array->type.width;
    for (cursor += strspn(cursor, " "); *cursor != ')'; cursor += strspn(cursor, "L, ")) {
        uint64_t length = 0;
        if (array->axes == MOST_AXES || !scan_unsigned(&cursor, &length) ||
            (length && array->count > SIZE_MAX / 8 / length))
            return fail(error, "the .npy header's shape is malformed or too large");
        array->shape[array->axes++] = (size_t)length;
        array->count *= (size_t)length;
        long_axes += length > 1;
    }
    const char *fortran = header_field(header, "fortran_order");
    if (starts_with(fortran, "True") && long_axes > 1)
        return fail(error,
                    "the .npy file is in Fortran order; save numpy.ascontiguousarray(a) instead");
    return starts_with(fortran, "True") || starts_with(fortran, "False") ||
           fail(error, "the .npy header has no fortran_order");
}

static void swap_bytes(const struct value *array)
{
    const size_t size = array->type.scalar->size;
    for (size_t at = 0; at < array->bytes.length; at += size) {
        for (char *low = array->bytes.data + at, *high = low + size - 1; low < high;
             low++, high--) {
            const char byte = *low;
            *low = *high;
            *high = byte;
        }
    }
}

bool npy_read(const struct text *content, struct value *array, struct text *error)
{
    const unsigned char *bytes = (const unsigned char *)text_view(content);
    if (!npy_is(content) || content->length < MAGIC_LENGTH + 6)
        return fail(error, "it does not start as an .npy file does");
    const unsigned version = bytes[MAGIC_LENGTH];
    if (version < 1 || version > 3)
        return fail(error, "the .npy file has the unknown version %u", version);
    const size_t start = MAGIC_LENGTH + 2 + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; i-- > MAGIC_LENGTH + 2;)
        length = length << 8 | bytes[i];
    if (length > content->length - start)
        return fail(error, "the .npy file is cut short in its header");

    AUTO_FREE char *header = xstrndup(content->data + start, length);
    bool swapped = false;
    if (!read_type(header, array, &swapped, error) || !read_shape(header, array, error) ||
        !array->type.scalar)
        return false;
    const size_t present = content->length - start - length;
    const size_t expected = array->count * array->type.scalar->size;
    if (present != expected)
        return fail(error, "the .npy file has %zu bytes of data, and its header promises %zu",
                    present, expected);
    text_add(&array->bytes, bytes + start + length, present);
    if (swapped)
        swap_bytes(array);
    return true;
}

bool npy_check_fit(const struct value *array, struct data_type type, struct text *error)
{
    if (!array->is_complex || (type.width == 2 && type.scalar->number_class == FLOATING_POINT))
        return true;
    fail(error, "a complex array fits float2 or double2, not ");
    describe_data_type(error, type);
    return fail(error, "; to pass its parts in turn, write %s2:@FILE",
                type.scalar->number_class == FLOATING_POINT ? type.scalar->name : "float");
}

size_t npy_row_length(const struct value *array)
{
    size_t axes = array->axes;
    while (axes && array->shape[axes - 1] == 1)
        axes--;
    size_t rows = 1;
    for (size_t i = 0; i + 1 < axes; i++)
        rows *= array->shape[i];
    return rows > 1 && !array->is_complex ? array->shape[axes - 1] : 0;
}

bool npy_rows_suit(const struct value *array, size_t width)
{
    size_t numbers = 1;
    for (size_t i = array->axes; i && numbers < width;)
        numbers *= array->shape[--i];
    return npy_row_length(array) % width == 0 || numbers == width;
}

bool npy_check_rows(const struct value *array, struct data_type type, struct text *error)
{
    /* Longer rows or vectors may be an array that the kernel only takes in larger steps. */
    enum { MOST_COORDINATES = 4 };
    const size_t row = npy_row_length(array);
    if (!row || npy_rows_suit(array, type.width) || size_max(row, type.width) > MOST_COORDINATES ||
        type.width % row == 0)
        return true;
    fail(error, "the array's rows have %zu numbers, and each ", row);
    describe_data_type(error, type);
    return fail(error, " takes %zu; to pass its numbers in turn as they are, write %s:@FILE",
                type.width, type.scalar->name);
}

/* NumPy has no complex type of halves. */
static bool is_written_as_complex(const struct value *value)
{
    return value->is_complex && value->type.scalar->size >= 4;
}

static void write_shape(const struct value *value, struct text *header)
{
    for (size_t i = 0; i < value->axes; i++)
        text_format(header, "%zu,", value->shape[i]);
    for (size_t i = value->axes ? 0 : value->extent.axes; i--;)
        text_format(header, "%zu,", value->extent.sizes[i]);
    if (!value->axes && value->kind != VALUE_IMAGE)
        text_format(header, "%zu,", value_elements(value));
    if (value->is_complex ? !is_written_as_complex(value) : !value->axes && value->type.width > 1)
        text_format(header, "%zu,", value->type.width);
}

void npy_write(const struct value *value, struct text *content)
{
    const struct scalar_type *type = value->type.scalar;
    const bool is_complex = is_written_as_complex(value);
    AUTO(text_free) struct text header = {0};
    text_format(&header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                type->size == 1 ? '|' : HOST_ORDER,
                is_complex ? 'c' : class_letters[type->number_class],
                is_complex ? 2 * type->size : type->size);
    write_shape(value, &header);
    text_put(&header, "), }");
    while ((MAGIC_LENGTH + 4 + header.length + 1) % ALIGNMENT)
        text_char(&header, ' ');
    text_char(&header, '\n');

    const unsigned char lead[] = {1, 0, header.length & 0xFF, (unsigned char)(header.length >> 8)};
    text_put(content, MAGIC);
    text_add(content, lead, sizeof lead);
    text_put(content, header.data);
    text_add(content, value->bytes.data, value->bytes.length);
}

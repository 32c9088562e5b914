/* Values for --print. Their numbers are made one at a time, as they are shown. */
#include "base/js_sequence.h"
#include "base/unicode.h"
#include "run/values/value.h"

static js *component_to_js(const void *source, size_t index)
{
    const struct value *value = source;
    return number_to_js(value->type.scalar, value_component(value, index));
}

static void release_value(void *source)
{
    value_free(source);
    free(source);
}

js *value_into_js(struct value *value)
{
    struct value *kept = xcalloc(1, sizeof *kept);
    *kept = *value;
    *value = (struct value){0};
    return js_from_sequence(
        (struct js_sequence){kept->count, component_to_js, kept, release_value});
}

/* The source of a sequence of structures. */
struct structures {
    js *numbers;
    struct layout *layout;
};

static js *structure_to_js(const void *source, size_t index)
{
    const struct structures *structures = source;
    const struct value *value = js_as_sequence(structures->numbers)->source;
    return layout_to_js(structures->layout,
                        value->bytes.data + index * structures->layout->whole.size);
}

static void release_structures(void *source)
{
    struct structures *structures = source;
    js_free(structures->numbers);
    layout_free(structures->layout);
    free(structures);
}

/* NULL unless the value was given as text, or is printable characters. */
static js *text_of(const struct value *value)
{
    const char *bytes = text_view(&value->bytes);
    size_t length = value->bytes.length;
    while (length && !bytes[length - 1])
        length--;
    bool printable = length && equal(value->type.scalar->name, "char") && value->type.width == 1 &&
                     utf8_valid(bytes, length);
    for (size_t i = 0; printable && i < length; i++)
        printable = ((unsigned char)bytes[i] >= ' ' && bytes[i] != 0x7F) || bytes[i] == '\n' ||
                    bytes[i] == '\t';
    /* A string would end at a NUL, and hide what follows. */
    return printable || (value->is_text && strlen(bytes) == length) ? js_string(bytes) : NULL;
}

struct printed_buffer printed_buffer_of(const char *name, const js *numbers, struct layout *layout)
{
    const struct value *value = js_as_sequence(numbers)->source;
    struct printed_buffer buffer = {xstrdup(name), js_share(numbers), .text = text_of(value),
                                    .vector_width = value->type.width};
    if (layout) {
        struct structures *structures = xcalloc(1, sizeof *structures);
        *structures = (struct structures){js_share(numbers), layout_share(layout)};
        buffer.structures =
            js_from_sequence((struct js_sequence){value->bytes.length / layout->whole.size,
                                                  structure_to_js, structures, release_structures});
    }
    return buffer;
}

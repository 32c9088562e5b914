/* The buffers and images that --print asks for. */
#include "render/run/parts.h"

#include "base/js_sequence.h"

enum { SHOWN_AT_EACH_END = 24, PIECE_BYTES = 65536 };

/* A structure is spelled as the initialiser that would give it. */
static void add_value(struct text *text, const js *value)
{
    if (!js_is_object(value) && !js_is_array(value)) {
        js_join(text, value, "");
        return;
    }
    text_char(text, '{');
    const size_t start = text->length;
    JS_MEMBERS (member, value) {
        text_format(text, "%s.%s=", text->length > start ? "," : "", member.key);
        add_value(text, member.value);
    }
    JS_EACH (item, value) {
        text_put(text, item_index ? "," : "");
        add_value(text, item);
    }
    text_char(text, '}');
}

static void add_element(struct text *text, const struct js_sequence *numbers, size_t index,
                        size_t width)
{
    text_put(text, index ? " " : "");
    text_put(text, width > 1 ? "(" : "");
    for (size_t component = 0; component < width; component++) {
        js *number = numbers->item(numbers->source, index * width + component);
        text_put(text, component ? "," : "");
        add_value(text, number);
        js_free(number);
    }
    text_put(text, width > 1 ? ")" : "");
}

static void put_both_ends(const struct js_sequence *numbers, size_t width)
{
    const size_t elements = numbers->count / width;
    const size_t at_each_end = size_max(2, SHOWN_AT_EACH_END / width);
    AUTO(text_free) struct text text = {0};
    for (size_t i = 0; i < elements; i++) {
        if (i == at_each_end && elements > 3 * at_each_end) {
            text_format(&text, " ... (%zu elements in all) ...", elements);
            i = elements - at_each_end;
        }
        add_element(&text, numbers, i, width);
    }
    put_wrapped(OUT, 2, text_view(&text));
}

static void put_whole(const struct js_sequence *numbers, size_t width)
{
    AUTO(text_free) struct text piece = {0};
    for (size_t i = 0; i < numbers->count / width; i++) {
        add_element(&piece, numbers, i, width);
        if (piece.length >= PIECE_BYTES) {
            put(OUT, PLAIN, "%s", piece.data);
            text_truncate(&piece, 0);
        }
    }
    put_line(OUT, PLAIN, "%s", text_view(&piece));
}

void render_buffers(const struct run *run)
{
    EACH (buffer, run->buffers, run->buffer_count) {
        const struct js_sequence *items =
            js_as_sequence(buffer->structures ? buffer->structures : buffer->numbers);
        put(OUT, BOLD, "%s", buffer->name);
        put(OUT, PLAIN, " = ");
        const char *text = js_as_text(buffer->text);
        if (text)
            put_block(OUT, "", *text ? text : "\n");
        else
            (is_terminal(OUT) ? put_both_ends
                              : put_whole)(items, buffer->structures ? 1 : buffer->vector_width);
    }
}

#include "base/js_sequence.h"

#include <json_visit.h>
#include <printbuf.h>

enum { PIECE_BYTES = 65536 };
/* json-c escapes this character in strings, so it can only be the place of a sequence. */
#define PLACE_MARK "\001"

struct held {
    struct js_sequence sequence;
    bool only_mark_place;
    /* How deep it stands in a document that is printed for people, or else 0. */
    int depth;
};

static struct held *held_by(const js *value)
{
    return js_is_array(value) ? json_object_get_userdata((js *)value) : NULL;
}

typedef bool piece_taker(void *context, const char *bytes, size_t length);

static void add_line_break(struct text *text, int depth)
{
    text_format(text, "\n%*s", 2 * depth, "");
}

/* An object is laid out as json-c would do it. Anything else stays on the line. */
static bool add_item(struct text *piece, const js *item, int depth)
{
    if (js_is_real(item) || json_object_is_type(item, json_type_int)) {
        text_put(piece, js_serialise(item, NULL));
        return false;
    }
    const bool has_lines = depth && js_is_object(item);
    AUTO(text_free) struct text printed = {0};
    js_print(&printed, item, has_lines);
    for (const char *line = printed.data; *line; line += strcspn(line, "\n") + 1) {
        if (has_lines)
            add_line_break(piece, depth + 1);
        text_add(piece, line, strcspn(line, "\n"));
    }
    return has_lines;
}

/* Hands over the sequence's text a piece at a time, until one is refused. */
static bool write_pieces(const struct held *held, piece_taker *take, void *context)
{
    const struct js_sequence *sequence = &held->sequence;
    AUTO(text_free) struct text piece = {0};
    bool taken = true;
    bool has_lines = false;
    text_char(&piece, '[');
    for (size_t i = 0; i < sequence->count && taken; i++) {
        AUTO_JS js *item = sequence->item(sequence->source, i);
        text_put(&piece, i ? "," : "");
        has_lines = add_item(&piece, item, held->depth);
        if (piece.length >= PIECE_BYTES) {
            taken = take(context, piece.data, piece.length);
            text_truncate(&piece, 0);
        }
    }
    if (has_lines)
        add_line_break(&piece, held->depth);
    text_char(&piece, ']');
    return taken && take(context, piece.data, piece.length);
}

static bool append_piece(void *buffer, const char *bytes, size_t length)
{
    return printbuf_memappend(buffer, bytes, (int)length) >= 0;
}

static int serialise(js *value, struct printbuf *buffer, int level, int flags)
{
    struct held *held = held_by(value);
    held->depth = (flags & JSON_C_TO_STRING_PRETTY) ? level : 0;
    const bool written = held->only_mark_place ? append_piece(buffer, PLACE_MARK, 1)
                                               : write_pieces(held, append_piece, buffer);
    return written ? 0 : -1;
}

static void release(js *value, void *userdata)
{
    (void)value;
    struct held *held = userdata;
    held->sequence.release(held->sequence.source);
    free(held);
}

js *js_from_sequence(struct js_sequence sequence)
{
    struct held *held = xcalloc(1, sizeof *held);
    held->sequence = sequence;
    js *value = js_array();
    json_object_set_serializer(value, serialise, held, release);
    return value;
}

const struct js_sequence *js_as_sequence(const js *value)
{
    return held_by(value) ? &held_by(value)->sequence : NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is json-c's. */
static int collect(js *value, int flags, js *parent, const char *key, size_t *index, void *found)
{
    (void)parent;
    (void)key;
    (void)index;
    if (flags != JSON_C_VISIT_SECOND && held_by(value))
        js_push(found, js_share(value));
    return JSON_C_VISIT_RETURN_CONTINUE;
}

static void mark_places(const js *sequences, bool only_mark)
{
    JS_EACH (sequence, sequences)
        held_by(sequence)->only_mark_place = only_mark;
}

static bool stream_piece(void *writer, const char *bytes, size_t length)
{
    (*(js_writer **)writer)(bytes, length);
    return true;
}

void js_stream(const js *document, bool pretty, js_writer *write)
{
    AUTO_JS js *sequences = js_array();
    json_c_visit((js *)document, 0, collect, sequences);
    AUTO(text_free) struct text frame = {0};
    mark_places(sequences, true);
    js_print(&frame, document, pretty);
    mark_places(sequences, false);

    const char *rest = frame.data;
    JS_EACH (value, sequences) {
        const size_t length = strcspn(rest, PLACE_MARK);
        write(rest, length);
        rest += length + 1;
        write_pieces(held_by(value), stream_piece, &write);
    }
    write(rest, frame.length - (size_t)(rest - frame.data));
}

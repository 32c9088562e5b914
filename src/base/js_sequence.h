/* Arrays whose items are made on demand, since json-c takes some 200 bytes for each number. */
#ifndef CLPROBE_BASE_JS_SEQUENCE_H
#define CLPROBE_BASE_JS_SEQUENCE_H

#include "base/js.h"

struct js_sequence {
    size_t count;
    /* Gives a new value. */
    js *(*item)(const void *source, size_t index);
    void *source;
    void (*release)(void *source);
};

typedef void js_writer(const char *bytes, size_t length);

/* Takes over the source. It prints as an array, though js_count and js_at find it empty. */
js *js_from_sequence(struct js_sequence sequence) NEVER_NULL;
/* NULL for any other value. */
const struct js_sequence *js_as_sequence(const js *value);
/* As js_print, but in pieces, so that no sequence is ever spelled out whole. */
void js_stream(const js *document, bool pretty, js_writer *write);

#endif

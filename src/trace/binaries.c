#include "trace/binaries.h"

#include <inttypes.h>

/* An application may store PTX and the like with or without its terminator. */
static char *binary_key(const struct text *bytes)
{
    size_t length = bytes->length;
    while (length && !bytes->data[length - 1])
        length--;
    return xformat("%" PRIx64, hash_bytes(HASH_START, bytes->data, length));
}

void binaries_note(struct traced_programs *programs, struct traced_call *call)
{
    const uint64_t handle = call->event.arguments[0];
    const struct traced_program *program = programs_find(programs, call, handle);
    if (!program)
        return;
    const struct numbers sizes =
        ask_numbers(call, (struct trace_question){ASK_PROGRAM, CL_PROGRAM_BINARY_SIZES, handle});
    const struct numbers addresses = read_numbers(call, call->event.arguments[1], sizes.count);
    for (size_t i = 0; i < addresses.count; i++) {
        struct text bytes = {0};
        if (sizes.items[i] &&
            ask(call, (struct trace_question){ASK_BYTES, 0, addresses.items[i], sizes.items[i]},
                &bytes)) {
            char *key = binary_key(&bytes);
            js_set_uint(programs->by_binary, key, program->index);
            free(key);
        }
        text_free(&bytes);
    }
    free(sizes.items);
    free(addresses.items);
}

struct traced_program *binary_origin(const struct traced_programs *programs,
                                     const struct traced_text *text)
{
    if (!text || text->form != FORM_BINARY)
        return NULL;
    char *key = binary_key(&text->bytes);
    struct traced_program *program = LOOK_UP(programs, programs->by_binary, key);
    free(key);
    return program;
}

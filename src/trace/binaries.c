/* Recognises a binary that the application has fetched from one of its programs. */
#include "trace/programs.h"

#include "base/digest.h"

/* An application may store PTX and the like with or without its terminator. */
static struct number_key binary_key(const struct text *bytes)
{
    size_t length = bytes->length;
    while (length && !bytes->data[length - 1])
        length--;
    return number_key(length, short_digest_of(text_view(bytes), length));
}

void binaries_note(struct traced_programs *programs, struct traced_call *call)
{
    const uint64_t handle = call->event.arguments[0];
    struct traced_program *program = map_pointer(&programs->by_handle, HANDLE_KEY(call, handle));
    if (!program)
        return;
    AUTO_NUMBERS sizes = ask_numbers(call, QUESTION(ASK_PROGRAM, CL_PROGRAM_BINARY_SIZES, handle));
    AUTO_NUMBERS addresses = read_numbers(call, call->event.arguments[1], sizes.count);
    for (size_t i = 0; i < addresses.count; i++) {
        AUTO(text_free) struct text bytes = {0};
        if (sizes.items[i] &&
            ask(call, QUESTION(ASK_BYTES, 0, addresses.items[i], sizes.items[i]), &bytes))
            map_put(&programs->by_binary, binary_key(&bytes).text)->pointer = program;
    }
}

struct traced_program *program_of_binary(const struct traced_programs *programs,
                                         const struct traced_text *text)
{
    const bool is_binary = text && text->form == FORM_BINARY;
    return is_binary ? map_pointer(&programs->by_binary, binary_key(&text->bytes).text) : NULL;
}

#include "trace/texts.h"

#include "base/digest.h"

/* Takes the bytes if they are new. */
static struct traced_text *intern(struct traced_texts *texts, enum form form, struct text *bytes)
{
    const uint64_t hash = short_digest_of(text_view(bytes), bytes->length) + form;
    struct map_entry *entry = map_put(&texts->by_hash, NUMBER_KEY(form, hash));
    if (!entry->pointer) {
        struct traced_text *text = entry->pointer = xcalloc(1, sizeof *text);
        *text = (struct traced_text){form, *bytes, hash};
        *bytes = (struct text){0};
    }
    return entry->pointer;
}

static bool read_strings(struct traced_call *call, uint64_t count, uint64_t strings,
                         uint64_t lengths, struct text *bytes)
{
    AUTO_NUMBERS addresses = read_numbers(call, strings, count);
    AUTO_NUMBERS sizes = read_numbers(call, lengths, count);
    for (size_t i = 0; i < addresses.count; i++) {
        const uint64_t size = i < sizes.count ? sizes.items[i] : 0;
        if (!ask(call, QUESTION(size ? ASK_BYTES : ASK_STRING, 0, addresses.items[i], size), bytes))
            return false;
    }
    return addresses.count > 0;
}

struct traced_text *texts_capture(struct traced_texts *texts, struct traced_call *call)
{
    const uint64_t *arguments = call->event.arguments;
    AUTO(text_free) struct text bytes = {0};
    if (call_is(call, "clCreateProgramWithSource") &&
        read_strings(call, arguments[1], arguments[2], arguments[3], &bytes))
        return intern(texts, FORM_SOURCE, &bytes);
    if (call_is(call, "clCreateProgramWithIL") &&
        ask(call, QUESTION(ASK_BYTES, 0, arguments[1], arguments[2]), &bytes))
        return intern(texts, FORM_SPIRV, &bytes);
    /* Only the first device's binary is read. */
    if (call_is(call, "clCreateProgramWithBinary") && arguments[1] && arguments[3] &&
        ask(call,
            QUESTION(ASK_BYTES, 0, read_number(call, arguments[4]),
                     read_number(call, arguments[3])),
            &bytes))
        return intern(texts, FORM_BINARY, &bytes);
    return NULL;
}

struct traced_text *texts_of_program(struct traced_texts *texts, struct traced_call *call,
                                     uint64_t program)
{
    struct traced_text *known = map_pointer(&texts->by_handle, HANDLE_KEY(call, program));
    if (known && known->form == FORM_BINARY)
        return known;
    /* An extension's function makes a program unseen, perhaps where a released one used to be. */
    AUTO(text_free) struct text bytes = {0};
    if (ask(call, QUESTION(ASK_PROGRAM, CL_PROGRAM_SOURCE, program), &bytes) &&
        *text_view(&bytes) && content_form(&bytes) == FORM_SOURCE) {
        text_truncate(&bytes, strlen(bytes.data));
        return known ? known : intern(texts, FORM_SOURCE, &bytes);
    }
    text_truncate(&bytes, 0);
    if (ask(call, QUESTION(ASK_PROGRAM, CL_PROGRAM_IL, program), &bytes) &&
        content_form(&bytes) == FORM_SPIRV)
        return intern(texts, FORM_SPIRV, &bytes);
    return known;
}

void texts_save(struct traced_texts *texts, struct traced_text *text, struct archive *archive)
{
    static const char *const endings[] = {
        [FORM_SOURCE] = "cl", [FORM_SPIRV] = "spv", [FORM_BINARY] = "bin"};
    if (text->file)
        return;
    text->file = xformat("program-%zu.%s", ++texts->saved_count, endings[text->form]);
    archive_save(archive, text->file, &text->bytes);
}

void texts_free(struct traced_texts *texts)
{
    MAP_EACH (entry, &texts->by_hash) {
        struct traced_text *text = entry->pointer;
        text_free(&text->bytes);
        free(text->file);
        free(text);
    }
    map_free(&texts->by_hash);
    map_free(&texts->by_handle);
}

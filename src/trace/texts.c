#include "trace/texts.h"

#include <inttypes.h>

static char *key_of(uint64_t hash)
{
    return xformat("%" PRIx64, hash);
}

/* Takes over the bytes. */
static struct traced_text *intern(struct traced_texts *texts, enum form form, struct text *bytes)
{
    const uint64_t hash = hash_bytes(HASH_START + form, bytes->data, bytes->length);
    char *key = key_of(hash);
    struct traced_text *text = LOOK_UP(texts, texts->by_hash, key);
    if (text) {
        text_free(bytes);
    } else {
        js_set_uint(texts->by_hash, key, texts->count);
        text = *APPEND(texts->items, texts->count) = xcalloc(1, sizeof *text);
        *text = (struct traced_text){form, *bytes, hash};
    }
    free(key);
    return text;
}

static bool read_strings(struct traced_call *call, uint64_t count, uint64_t strings,
                         uint64_t lengths, struct text *bytes)
{
    const struct numbers addresses = read_numbers(call, strings, count);
    const struct numbers sizes = read_numbers(call, lengths, count);
    bool good = count && addresses.count == count;
    for (size_t i = 0; good && i < addresses.count; i++) {
        const uint64_t size = i < sizes.count ? sizes.items[i] : 0;
        good =
            ask(call,
                (struct trace_question){size ? ASK_BYTES : ASK_STRING, 0, addresses.items[i], size},
                bytes);
    }
    free(addresses.items);
    free(sizes.items);
    return good;
}

/* Only the first device's. */
static bool read_binary(struct traced_call *call, uint64_t count, uint64_t binaries,
                        uint64_t lengths, struct text *bytes)
{
    const struct numbers addresses = read_numbers(call, binaries, count > 0);
    const struct numbers sizes = read_numbers(call, lengths, count > 0);
    const bool good =
        addresses.count && sizes.count &&
        ask(call, (struct trace_question){ASK_BYTES, 0, addresses.items[0], sizes.items[0]}, bytes);
    free(addresses.items);
    free(sizes.items);
    return good;
}

struct traced_text *texts_capture(struct traced_texts *texts, struct traced_call *call)
{
    const uint64_t *arguments = call->event.arguments;
    struct text bytes = {0};
    if (call_is(call, "clCreateProgramWithSource") &&
        read_strings(call, arguments[1], arguments[2], arguments[3], &bytes))
        return intern(texts, FORM_SOURCE, &bytes);
    if (call_is(call, "clCreateProgramWithIL") &&
        ask(call, (struct trace_question){ASK_BYTES, 0, arguments[1], arguments[2]}, &bytes))
        return intern(texts, FORM_SPIRV, &bytes);
    if (call_is(call, "clCreateProgramWithBinary") &&
        read_binary(call, arguments[1], arguments[4], arguments[3], &bytes))
        return intern(texts, FORM_BINARY, &bytes);
    text_free(&bytes);
    return NULL;
}

void texts_bind(struct traced_texts *texts, const struct traced_call *call, uint64_t program,
                const struct traced_text *text)
{
    char *handle = handle_key(call, program);
    char *hash = key_of(text ? text->hash : 0);
    js_set(texts->by_handle, handle, js_share(text ? js_get(texts->by_hash, hash) : NULL));
    free(handle);
    free(hash);
}

/* An extension's function makes a program unseen, perhaps where a released one used to be. */
static struct traced_text *ask_driver(struct traced_texts *texts, struct traced_call *call,
                                      uint64_t program, struct traced_text *known)
{
    struct text bytes = {0};
    if (ask(call, (struct trace_question){ASK_PROGRAM, CL_PROGRAM_SOURCE, program}, &bytes) &&
        *text_view(&bytes) && content_form(&bytes) == FORM_SOURCE) {
        text_truncate(&bytes, strlen(bytes.data));
        if (!known)
            return intern(texts, FORM_SOURCE, &bytes);
    } else {
        text_truncate(&bytes, 0);
        if (ask(call, (struct trace_question){ASK_PROGRAM, CL_PROGRAM_IL, program}, &bytes) &&
            content_form(&bytes) == FORM_SPIRV)
            return intern(texts, FORM_SPIRV, &bytes);
    }
    text_free(&bytes);
    return known;
}

struct traced_text *texts_of_program(struct traced_texts *texts, struct traced_call *call,
                                     uint64_t program)
{
    char *key = handle_key(call, program);
    struct traced_text *known = LOOK_UP(texts, texts->by_handle, key);
    free(key);
    return known && known->form == FORM_BINARY ? known : ask_driver(texts, call, program, known);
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
    for (size_t i = 0; i < texts->count; i++) {
        text_free(&texts->items[i]->bytes);
        free(texts->items[i]->file);
        free(texts->items[i]);
    }
    free(texts->items);
    js_free(texts->by_hash);
    js_free(texts->by_handle);
}

#include "trace/save/embedded.h"

#include <inttypes.h>

const char *embedded_save(js *sets, struct traced_texts *known, struct archive *archive,
                          struct traced_call *call, js *paths)
{
    const uint64_t *arguments = call->event.arguments;
    const struct numbers handles = read_numbers(call, arguments[5], arguments[4]);
    const struct numbers addresses = read_numbers(call, arguments[6], arguments[4]);
    const struct traced_text **texts = xcalloc(handles.count, sizeof(const struct traced_text *));
    struct list names = {0};
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < size_min(handles.count, addresses.count); i++) {
        const struct traced_text *text = texts_of_program(known, call, handles.items[i]);
        char *name = text ? read_string(call, addresses.items[i]) : NULL;
        if (!name)
            continue;
        hash = hash_bytes(hash ^ text->hash, name, strlen(name));
        texts[names.count] = text;
        list_add_owned(&names, name);
    }
    char *key = xformat("%" PRIx64, hash);
    if (names.count && !js_has(sets, key))
        js_set(sets, key, js_format("embedded-%zu", js_count(sets) + 1));
    const char *directory = js_text(sets, key);
    for (size_t i = 0; i < names.count; i++) {
        char *name = archive_place(archive, directory, names.items[i]);
        if (!js_has(archive->inventory, name))
            archive_save(archive, name, &texts[i]->bytes);
        js_set(paths, names.items[i], js_format("%s%s", archive->location, name));
        free(name);
    }
    free(key);
    list_free(&names);
    free(texts);
    free(handles.items);
    free(addresses.items);
    return directory;
}

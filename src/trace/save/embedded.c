#include "trace/programs.h"

const char *embedded_save(struct traced_programs *programs, struct traced_call *call,
                          struct map *copies)
{
    const uint64_t *arguments = call->event.arguments;
    AUTO_NUMBERS handles = read_numbers(call, arguments[5], arguments[4]);
    AUTO_NUMBERS names = read_numbers(call, arguments[6], arguments[4]);
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < size_min(handles.count, names.count); i++) {
        struct traced_text *text = texts_of_program(&programs->texts, call, handles.items[i]);
        AUTO_FREE char *name = text ? read_string(call, names.items[i]) : NULL;
        if (!name)
            continue;
        hash = hash_string(hash ^ text->hash, name);
        /* Of headers with the same name, OpenCL takes the first. */
        if (!map_has(copies, name))
            map_put(copies, name)->pointer = &text->bytes;
    }
    if (!map_count(copies))
        return NULL;
    struct map_entry *set = map_put(&programs->embedded_sets, NUMBER_KEY(0, hash));
    if (!set->text)
        set->text = xformat("embedded-%zu", map_count(&programs->embedded_sets));
    MAP_EACH (copy, copies) {
        AUTO_FREE char *name = archive_place(programs->archive, set->text, copy->key);
        if (!map_has(&programs->archive->inventory, name))
            archive_save(programs->archive, name, copy->pointer);
        copy->text = path_join(programs->archive->location, name);
    }
    return set->text;
}

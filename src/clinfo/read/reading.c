#include "clinfo/read/reading.h"

#include "opencl/decode.h"

struct read_platform *reading_enter_platform(struct reading *reading, size_t index)
{
    while (reading->count <= index) {
        js *owner = owner_new(NULL, NULL);
        platform_set_devices(owner, js_array());
        APPEND(reading->platforms, reading->count)->owner = owner;
    }
    reading->platform = reading->platforms[index].owner;
    reading->device = NULL;
    return &reading->platforms[index];
}

void reading_add_device(struct reading *reading)
{
    if (!reading->platform)
        reading_enter_platform(reading, reading->count);
    reading->device = js_push(platform_devices(reading->platform), owner_new(NULL, NULL));
}

void reading_set(const struct reading *reading, const char *name, const struct constant *words,
                 const char *value)
{
    const struct query *query = query_lookup(name);
    js *owner = query && query->group == GROUP_PLATFORM ? reading->platform : reading->device;
    if (!query || !owner || property(owner, query->name))
        return;
    if (*value == '<' && contains(value, "error")) {
        AUTO_FREE char *reason = xstrndup(value + 1, strcspn(value + 1, ">\n"));
        set_query_error(owner, query->name, reason);
        return;
    }
    js *parsed = clinfo_parse_value(query, words, value);
    uint64_t packed = 0;
    if (parsed)
        set_property(owner, query->name, parsed);
    if (parsed && query->type == AS_IP_VERSION && clinfo_scan_number(&value, &packed))
        js_set_uint(owner, "packed_ip_version", (uint32_t)packed);
}

bool reading_set_loader(const struct reading *reading, const char *name, const char *value)
{
    struct loader *loader = &reading->report->host.loader;
    EACH (row, clinfo_loader_rows, CLINFO_LOADER_ROWS) {
        if (equal(name, row->name)) {
            set_string((char **)((char *)loader + row->member), value);
            loader->was_tried = loader->was_asked = true;
            return true;
        }
    }
    return false;
}

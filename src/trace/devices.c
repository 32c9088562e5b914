#include "trace/devices.h"

#include "opencl/decode.h"

static void ask_level(struct traced_call *call, js *owner, bool of_device, uint64_t handle,
                      enum query_level level)
{
    const unsigned version =
        version_in(property_text(owner, of_device ? "CL_DEVICE_VERSION" : "CL_PLATFORM_VERSION"));
    const char *extensions =
        property_text(owner, of_device ? "CL_DEVICE_EXTENSIONS" : "CL_PLATFORM_EXTENSIONS");
    for (const struct query *query = queries; query < queries + query_count; query++) {
        AUTO(text_free) struct text bytes = {0};
        AUTO(text_free) struct text error = {0};
        if ((query->group == GROUP_PLATFORM) == of_device || query->level < level ||
            query->type >= AS_STRING_POINTERS || query->drifts || property(owner, query->name) ||
            !query_is_offered(query, version, extensions) ||
            !ask(call, QUESTION(of_device ? ASK_DEVICE : ASK_PLATFORM, query->code, handle),
                 &bytes))
            continue;
        js *value = decode_value(query, text_view(&bytes), bytes.length, &error);
        if (value)
            set_property(owner, query->name, value);
    }
}

/* Enters a device of that platform, or without one a platform, unless an identical one is there. */
static js *enter(struct report *report, js *platform, struct traced_call *call, uint64_t handle)
{
    AUTO_JS js *asked = owner_new(NULL, NULL);
    ask_level(call, asked, platform, handle, LEVEL_BASIC);
    ask_level(call, asked, platform, handle, LEVEL_LIMITS);
    JS_EACH (known, platform ? platform_devices(platform) : report_platforms(report))
        if (js_equal(owner_properties(known), owner_properties(asked)))
            return known;
    js *owner =
        owner_new(NULL, property_text(asked, platform ? "CL_DEVICE_NAME" : "CL_PLATFORM_NAME"));
    js_merge(owner_properties(owner), owner_properties(asked));
    return platform ? platform_add_device(platform, owner) : report_add_platform(report, owner);
}

struct device traced_device(struct traced_devices *devices, struct traced_call *call,
                            uint64_t handle)
{
    struct report *report = devices->report;
    struct map_entry *id = map_put(&devices->ids, HANDLE_KEY(call, handle));
    if (!id->text) {
        const uint64_t platform =
            ask_number(call, QUESTION(ASK_DEVICE, CL_DEVICE_PLATFORM, handle), 0);
        id->text = xstrdup(id_of(enter(report, enter(report, NULL, call, platform), call, handle)));
    }
    return report_device(report, id->text);
}

void traced_context(struct traced_devices *devices, struct traced_call *call, uint64_t context)
{
    const uint64_t table = read_number(call, context);
    AUTO_NUMBERS handles = ask_context_devices(call, context);
    if (!table || !handles.count)
        return;
    const struct device device = traced_device(devices, call, *handles.items);
    set_string(&map_put(&devices->ids, HANDLE_KEY(call, table))->text, id_of(device.entry));
}

struct device device_of_table(const struct traced_devices *devices, uint64_t process,
                              uint64_t table)
{
    const char *id = map_text(&devices->ids, NUMBER_KEY(process, table));
    return report_device(devices->report, string_or(id, ""));
}

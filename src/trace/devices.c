#include "trace/devices.h"

#include "device/icd.h"
#include "opencl/decode.h"

static void ask_level(struct traced_call *call, js *properties, bool of_device, uint64_t handle,
                      enum query_level level)
{
    const unsigned version =
        version_in(js_text(properties, of_device ? "CL_DEVICE_VERSION" : "CL_PLATFORM_VERSION"));
    const char *extensions =
        js_text(properties, of_device ? "CL_DEVICE_EXTENSIONS" : "CL_PLATFORM_EXTENSIONS");
    for (size_t i = 0; i < query_count; i++) {
        const struct query *query = &queries[i];
        if ((query->group == GROUP_PLATFORM) == of_device || query->level < level ||
            query->type >= AS_STRING_POINTERS || query->drifts || js_has(properties, query->name) ||
            !query_is_offered(query, version, extensions))
            continue;
        struct text bytes = {0};
        struct text error = {0};
        js *value =
            ask(call,
                (struct trace_question){of_device ? ASK_DEVICE : ASK_PLATFORM, query->code, handle},
                &bytes)
                ? decode_value(query, text_view(&bytes), bytes.length, &error)
                : NULL;
        if (value)
            js_set(properties, query->name, value);
        text_free(&bytes);
        text_free(&error);
    }
}

/* The entry of the list with the same properties, which is added if there is none. */
static js *find_or_add(js *list, struct traced_call *call, bool of_device, uint64_t handle)
{
    js *properties = js_object();
    ask_level(call, properties, of_device, handle, LEVEL_BASIC);
    ask_level(call, properties, of_device, handle, LEVEL_LIMITS);
    JS_EACH (entry, list) {
        if (js_equal(js_get(entry, "properties"), properties)) {
            js_free(properties);
            return entry;
        }
    }
    js *entry = js_push(list, js_object());
    js_set_text(entry, "name",
                js_text(properties, of_device ? "CL_DEVICE_NAME" : "CL_PLATFORM_NAME"));
    js_set(entry, "properties", properties);
    js_set(entry, "errors", js_object());
    return entry;
}

static const char *enter_device(struct report *report, struct traced_call *call, uint64_t handle)
{
    js *platforms = js_get(report->json, "platforms");
    js *platform = find_or_add(
        platforms, call, false,
        ask_number(call, (struct trace_question){ASK_DEVICE, CL_DEVICE_PLATFORM, handle}, 0));
    if (!js_has(platform, "id")) {
        js_set(platform, "id", js_format("%zu", js_count(platforms) - 1));
        js_set_uint(platform, "driver", js_count(platforms) - 1);
        js_set(platform, "devices", js_array());
        report_add(report->json, "drivers", icd_entry(NULL, NULL, "loader"));
    }
    js *devices = js_get(platform, "devices");
    js *device = find_or_add(devices, call, true, handle);
    if (!js_has(device, "id"))
        js_set(device, "id", js_format("%s:%zu", id_of(platform), js_count(devices) - 1));
    return id_of(device);
}

struct device traced_device(const struct traced_devices *devices, struct traced_call *call,
                            uint64_t handle)
{
    char *key = handle_key(call, handle);
    if (!js_has(devices->ids, key))
        js_set_text(devices->ids, key, enter_device(devices->report, call, handle));
    const struct device device = report_device(devices->report, js_text(devices->ids, key));
    free(key);
    return device;
}

void traced_context(const struct traced_devices *devices, struct traced_call *call,
                    uint64_t context)
{
    const struct numbers table = read_numbers(call, context, 1);
    const struct numbers handles =
        ask_numbers(call, (struct trace_question){ASK_CONTEXT, CL_CONTEXT_DEVICES, context});
    if (table.count && handles.count) {
        char *key = handle_key(call, *table.items);
        js_set_text(devices->ids, key, id_of(traced_device(devices, call, *handles.items).entry));
        free(key);
    }
    free(table.items);
    free(handles.items);
}

struct device device_of_table(const struct traced_devices *devices, uint64_t process,
                              uint64_t table)
{
    char *key = handle_key(&(struct traced_call){.event.process = process}, table);
    const struct device device = report_device(devices->report, js_text_or(devices->ids, key, ""));
    free(key);
    return device;
}

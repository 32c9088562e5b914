/* Answers platform and device queries, one record each. */
#include "opencl/decode.h"
#include "opencl/errors.h"
#include "worker/driver/fetch.h"
#include "worker/driver/serve.h"

static js *position(size_t platform, js *device)
{
    js *place = js_object();
    js_set_uint(place, "platform", platform);
    js_set(place, "device", device);
    return place;
}

/* Counted within this driver, for the parent to turn into an id. NULL for any other handle. */
static js *handle_position(const void *handle, bool is_platform)
{
    size_t count = 0;
    const struct platform *platforms = api_platforms(&count);
    for (size_t p = 0; handle && p < count; p++) {
        if (is_platform && platforms[p].id == handle)
            return position(p, NULL);
        for (size_t d = 0; !is_platform && d < platforms[p].device_count; d++)
            if (platforms[p].devices[d].device == handle)
                return position(p, js_uint(d));
    }
    return NULL;
}

static js *decode_pointers(enum value_type type, const struct text *bytes, struct text *error)
{
    const bool single = type == AS_PLATFORM || type == AS_DEVICE;
    if (bytes->length % sizeof(void *) || (single && bytes->length > sizeof(void *))) {
        fail(error, "the driver returned %zu bytes, which are no pointers", bytes->length);
        return NULL;
    }
    js *list = js_array();
    for (size_t at = 0; at < bytes->length; at += sizeof(void *)) {
        const void *pointer = NULL;
        memcpy(&pointer, bytes->data + at, sizeof pointer);
        js_push(list, type == AS_STRING_POINTERS ? js_string(pointer)
                                                 : handle_position(pointer, type == AS_PLATFORM));
    }
    js *value = js_share(single ? js_at(list, 0) : list);
    js_free(list);
    return value;
}

/* Asks for a fixed size directly, as applications do: some drivers fail the size query. */
static cl_int fetch(const struct info *info, size_t expected, struct text *bytes)
{
    uint64_t room[32] = {0};
    size_t size = expected;
    if (!expected || info_call(info, expected, room, &size) != CL_SUCCESS || size > expected)
        return info_fetch(info, 4 * MIB, bytes);
    text_add(bytes, room, size);
    return CL_SUCCESS;
}

static void answer(const struct query *query, enum info_source source, void *object)
{
    const struct info info = {
        .source = source, .object = object, .code = query->code, .name = query->name};
    struct text bytes = {0};
    struct text error = {0};
    const cl_int status = fetch(&info, query->room ? query->room : fixed_size(query->type), &bytes);
    js *value = NULL;
    if (status == ABSURD_SIZE)
        fail(&error, "the driver reported an absurd size");
    else if (status == CL_SUCCESS && query->type >= AS_STRING_POINTERS)
        value = decode_pointers(query->type, &bytes, &error);
    else if (status == CL_SUCCESS)
        value = decode_value(query, text_view(&bytes), bytes.length, &error);

    js *record = js_object();
    js_set_text(record, "property", query->name);
    if (status == CL_SUCCESS && !error.length)
        js_set(record, "value", value);
    else
        js_set(record, "error", error.length ? js_string(error.data) : error_name(status));
    if (value && query->type == AS_IP_VERSION)
        js_set(record, "packed", decode_packed(bytes.data));
    send_record(record, NULL, 0);
    text_free(&bytes);
    text_free(&error);
}

void serve_query(const struct order *order)
{
    const bool of_device = js_has(order->fields, "device");
    const struct device_handles *handles = of_device ? handles_of(order->fields) : NULL;
    const struct platform *platform = of_device ? NULL : platform_of(order->fields);
    JS_EACH (name, js_get(order->fields, "names")) {
        const struct query *query = query_named(js_as_text(name));
        if (query && handles)
            answer(query, OF_DEVICE, handles->device);
        else if (query && platform)
            answer(query, OF_PLATFORM, platform->id);
    }
}

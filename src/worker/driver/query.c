/* Answers platform and device queries, one record each. */
#include "model/driver_order.h"
#include "opencl/decode.h"
#include "opencl/errors.h"
#include "worker/driver/driver.h"

/* The address that the main process turns into an id; NULL if the driver has no such handle. */
static js *handle_address(const void *handle, bool is_platform)
{
    size_t count = 0;
    const struct platform *platforms = api_platforms(&count);
    for (size_t p = 0; handle && p < count; p++) {
        if (is_platform && platforms[p].id == handle)
            return codec_encode(&device_address_codec, &(struct device_address){p, 0});
        for (size_t d = 0; !is_platform && d < platforms[p].device_count; d++)
            if (platforms[p].devices[d].device == handle)
                return codec_encode(&device_address_codec, &(struct device_address){p, d});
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
    AUTO_JS js *list = js_array();
    for (size_t at = 0; at < bytes->length; at += sizeof(void *)) {
        const void *pointer = NULL;
        memcpy(&pointer, bytes->data + at, sizeof pointer);
        js_push(list, type == AS_STRING_POINTERS ? js_string(pointer)
                                                 : handle_address(pointer, type == AS_PLATFORM));
    }
    return js_share(single ? js_at(list, 0) : list);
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
    AUTO(text_free) struct text bytes = {0};
    struct text error = {0};
    AUTO(query_record_free) struct query_record record = {xstrdup(query->name)};
    const cl_int status = fetch(&info, query->room ? query->room : fixed_size(query->type), &bytes);
    if (status == ABSURD_SIZE) {
        fail(&error, "the driver reported an absurd size");
    } else if (status != CL_SUCCESS) {
        AUTO_FREE char *name = error_name(status);
        text_put(&error, name);
    } else if (query->type >= AS_STRING_POINTERS) {
        record.value = decode_pointers(query->type, &bytes, &error);
    } else {
        record.value = decode_value(query, text_view(&bytes), bytes.length, &error);
    }
    record.error = error.data;
    if (record.value && query->type == AS_IP_VERSION)
        record.packed = decode_packed(bytes.data);
    send_encoded(&query_record_codec, &record);
}

void serve_query(const struct order *order)
{
    AUTO(query_order_free) struct query_order asked = {0};
    codec_decode(&query_order_codec, &asked, order->fields);
    const struct device_handles *handles = asked.of_device ? handles_at(order->address) : NULL;
    const struct platform *platform = asked.of_device ? NULL : platform_at(order->address);
    EACH (name, asked.names.items, asked.names.count) {
        const struct query *query = query_named(*name);
        if (query && handles)
            answer(query, OF_DEVICE, handles->device);
        else if (query && platform)
            answer(query, OF_PLATFORM, platform->id);
    }
}

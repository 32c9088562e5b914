/* Lists the image formats of a device. */
#include "model/driver_order.h"
#include "opencl/decode.h"
#include "worker/driver/driver.h"

enum { MOST_FORMATS = 4096 };

/* The format's entry in a device's `image_formats`, which is added if there is none. */
static js *entry_for(js *table, const cl_image_format *format)
{
    AUTO_JS js *entry = js_object();
    js *order = js_set(entry, "channel_order",
                       decode_enum(channel_order_names, format->image_channel_order));
    js *type = js_set(entry, "channel_type",
                      decode_enum(channel_type_names, format->image_channel_data_type));
    JS_EACH (known, table)
        if (js_equal(js_get(known, "channel_order"), order) &&
            js_equal(js_get(known, "channel_type"), type))
            return known;
    js_set(entry, "access", js_object());
    return js_push(table, js_share(entry));
}

static void add_formats(js *table, cl_context context, const struct constant *kind,
                        const struct constant *access)
{
    cl_uint count = 0;
    const cl_mem_object_type type = (cl_mem_object_type)kind->value;
    if (CALL(clGetSupportedImageFormats, context, access->value, type, 0, NULL, &count) !=
            CL_SUCCESS ||
        !count || count > MOST_FORMATS)
        return;
    AUTO_FREE cl_image_format *formats = xcalloc(count, sizeof *formats);
    if (CALL(clGetSupportedImageFormats, context, access->value, type, count, formats, NULL) !=
        CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++) {
        js *kinds = js_get(entry_for(table, &formats[i]), "access");
        js *uses = js_has(kinds, kind->name) ? js_get(kinds, kind->name)
                                             : js_set(kinds, kind->name, js_array());
        if (!js_has_string(uses, access->name))
            js_push(uses, js_string(access->name));
    }
}

void serve_formats(const struct order *order)
{
    /* OpenCL 1.2 added all kinds but the first two, and 2.0 the last access. */
    static const struct constant kinds[] = {
        {CL_MEM_OBJECT_IMAGE2D, "2d"},
        {CL_MEM_OBJECT_IMAGE3D, "3d"},
        {CL_MEM_OBJECT_IMAGE1D, "1d"},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, "1d_buffer"},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, "1d_array"},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, "2d_array"},
    };
    static const struct constant accesses[] = {
        {CL_MEM_READ_ONLY, "read"},
        {CL_MEM_WRITE_ONLY, "write"},
        {CL_MEM_KERNEL_READ_AND_WRITE, "read_write"},
    };
    struct formats_order asked = {0};
    codec_decode(&formats_order_codec, &asked, order->fields);
    struct device_handles *handles = handles_at(order->address);
    if (!handles || !open_context(handles))
        return;
    AUTO_JS js *table = js_array();
    for (size_t k = 0; k < (asked.version >= 102 ? COUNT_OF(kinds) : 2); k++)
        for (size_t a = 0; a < (asked.version >= 200 ? COUNT_OF(accesses) : 2); a++)
            add_formats(table, handles->context, &kinds[k], &accesses[a]);
    send_encoded(&driver_answer_codec, &(struct driver_answer){.formats = table});
}

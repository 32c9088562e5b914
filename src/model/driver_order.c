#include "model/driver_order.h"

static const struct field address_fields[] = {
    FIELD(struct device_address, platform, "platform", ALWAYS),
    FIELD(struct device_address, device, "device", ALWAYS),
    {0},
};
const struct codec device_address_codec = STRUCT_CODEC(struct device_address, address_fields);

js *order_encode(const char *operation, const struct codec *codec, const void *order)
{
    js *fields = codec ? codec_encode(codec, order) : js_object();
    js_set_text(fields, "op", operation);
    return fields;
}

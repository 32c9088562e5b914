#include "opencl/decode.h"

#include <inttypes.h>

enum {
    NAME_SIZE = 64,
    NAME_VERSION_SIZE = 4 + NAME_SIZE,
    QUEUE_FAMILY_SIZE = 88,
    AMD_TOPOLOGY_PCIE = 1
};

static uint64_t read_integer(const unsigned char *bytes, size_t size)
{
    uint32_t narrow = 0;
    uint64_t wide = 0;
    if (size == sizeof narrow) {
        memcpy(&narrow, bytes, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, bytes, sizeof wide);
    return wide;
}

js *decode_enum(const struct constant *names, uint64_t value)
{
    for (; names->name; names++)
        if (names->value == value)
            return js_string(names->name);
    return js_format("0x%" PRIx64, value);
}

uint64_t encode_names(const struct constant *names, const js *value)
{
    const char *name = js_as_text(value);
    uint64_t bits = starts_with(name, "0x") ? strtoull(name, NULL, 16) : 0;
    for (const struct constant *constant = names; constant->name; constant++)
        if (equal(name, constant->name))
            return constant->value;
    JS_EACH (item, value)
        bits |= encode_names(names, item);
    return bits;
}

static js *decode_bits(const struct constant *names, uint64_t bits)
{
    js *list = js_array();
    for (uint64_t bit = 1; bit; bit <<= 1)
        if (bits & bit)
            js_push(list, decode_enum(names, bit));
    return list;
}

js *decode_version(uint64_t version)
{
    return js_format("%u.%u.%u", (unsigned)(version >> 22), (unsigned)(version >> 12 & 0x3FF),
                     (unsigned)(version & 0xFFF));
}

js *decode_packed(const void *bytes)
{
    return js_uint(read_integer(bytes, sizeof(uint32_t)));
}

/*
 * Intel has two packings, and neither is cl_version's: 10 bits, 8 bits, a gap and 6 bits; and in
 * older drivers a byte each, which leaves the top 10 bits empty.
 */
js *decode_ip_version(uint64_t packed)
{
    const unsigned bits = (unsigned)packed;
    return bits >> 22 ? js_format("%u.%u.%u", bits >> 22, bits >> 14 & 0xFF, bits & 0x3F)
                      : js_format("%u.%u.%u", bits >> 16, bits >> 8 & 0xFF, bits & 0xFF);
}

uint32_t encode_version(const char *version)
{
    static const unsigned shifts[] = {22, 12, 0};
    uint64_t packed = 0;
    uint64_t part = 0;
    for (size_t i = 0; version && i < COUNT_OF(shifts) && scan_unsigned(&version, &part); i++) {
        packed |= part << shifts[i];
        version += *version == '.';
    }
    return (uint32_t)packed;
}

/* Stops at the size even without a terminator. */
static js *decode_string(const unsigned char *bytes, size_t size)
{
    return js_format("%.*s", (int)size, (const char *)bytes);
}

/* Hex digits, with a dash before each byte whose bit is set in `dashes`. */
static js *decode_identifier(const unsigned char *bytes, size_t size, unsigned dashes)
{
    AUTO(text_free) struct text text = {0};
    for (size_t i = 0; i < size; i++)
        text_format(&text, "%s%02x", dashes >> i & 1 ? "-" : "", bytes[i]);
    return js_string(text.data);
}

static js *decode_dot_product(const unsigned char *bytes)
{
    static const char *const fields[] = {
        "signed_accelerated",
        "unsigned_accelerated",
        "mixed_signedness_accelerated",
        "accumulating_saturating_signed_accelerated",
        "accumulating_saturating_unsigned_accelerated",
        "accumulating_saturating_mixed_signedness_accelerated",
    };
    js *object = js_object();
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        js_set(object, fields[i], js_bool(read_integer(bytes + 4 * i, 4) != 0));
    return object;
}

static js *decode_name_version(const unsigned char *bytes)
{
    js *object = js_object();
    js_set(object, "name", decode_string(bytes + 4, NAME_SIZE));
    js_set(object, "version", decode_version(read_integer(bytes, 4)));
    return object;
}

static js *decode_queue_family(const struct constant *capabilities, const unsigned char *bytes)
{
    js *object = js_object();
    js_set(object, "name", decode_string(bytes + 20, NAME_SIZE));
    js_set_uint(object, "count", read_integer(bytes + 16, 4));
    js_set(object, "properties", decode_bits(queue_properties_names, read_integer(bytes, 8)));
    js_set(object, "capabilities", decode_bits(capabilities, read_integer(bytes + 8, 8)));
    return object;
}

static js *decode_pci_address(const unsigned char *bytes)
{
    uint32_t parts[4];
    memcpy(parts, bytes, sizeof parts);
    return js_format("%04x:%02x:%02x.%x", parts[0], parts[1], parts[2], parts[3]);
}

static js *decode_amd_topology(const unsigned char *bytes)
{
    if (read_integer(bytes, 4) != AMD_TOPOLOGY_PCIE)
        return js_format("type %" PRIu64, read_integer(bytes, 4));
    return js_format("0000:%02x:%02x.%x", bytes[21], bytes[22], bytes[23]);
}

/* One value, or one item of a list. */
static js *decode_item(const struct query *query, const unsigned char *bytes, size_t size)
{
    switch (query->type) {
    case AS_BOOL:
        return js_bool(read_integer(bytes, size) != 0);
    case AS_ENUM:
    case AS_ENUMS:
    case AS_PROPERTIES:
    case AS_LONG_PROPERTIES:
        return decode_enum(query->names, read_integer(bytes, size));
    case AS_BITS:
    case AS_BITS_LIST:
        return decode_bits(query->names, read_integer(bytes, size));
    case AS_VERSION:
        return decode_version(read_integer(bytes, size));
    case AS_IP_VERSION:
        return decode_ip_version(read_integer(bytes, size));
    case AS_NAME_VERSIONS:
        return decode_name_version(bytes);
    case AS_UUID:
        return decode_identifier(bytes, size, 1U << 4 | 1U << 6 | 1U << 8 | 1U << 10);
    case AS_LUID:
        return decode_identifier(bytes, size, 1U << 2);
    case AS_PCI_ADDRESS:
        return decode_pci_address(bytes);
    case AS_AMD_TOPOLOGY:
        return decode_amd_topology(bytes);
    case AS_DOT_PRODUCT:
        return decode_dot_product(bytes);
    case AS_QUEUE_FAMILIES:
        return decode_queue_family(query->names, bytes);
    default:
        return js_uint(read_integer(bytes, size));
    }
}

static const struct layout {
    size_t size;
    bool is_list;
    /* Drivers disagree on the width of these: PoCL answers a 64-bit bitfield with 4 bytes. */
    bool either_width;
} layouts[AS_DEVICES + 1] = {
    [AS_BOOL] = {4, .either_width = true},
    [AS_UINT] = {4, .either_width = true},
    [AS_ULONG] = {8},
    [AS_SIZE] = {sizeof(size_t)},
    [AS_UINTS] = {4, true},
    [AS_SIZES] = {sizeof(size_t), true},
    [AS_ENUM] = {4, .either_width = true},
    [AS_ENUMS] = {4, true},
    [AS_BITS] = {8, .either_width = true},
    [AS_BITS_LIST] = {8, true},
    [AS_PROPERTIES] = {sizeof(intptr_t), true},
    [AS_LONG_PROPERTIES] = {8, true},
    [AS_VERSION] = {4},
    [AS_IP_VERSION] = {4},
    [AS_NAME_VERSIONS] = {NAME_VERSION_SIZE, true},
    [AS_UUID] = {16},
    [AS_LUID] = {8},
    [AS_PCI_ADDRESS] = {16},
    [AS_AMD_TOPOLOGY] = {24},
    [AS_DOT_PRODUCT] = {24},
    [AS_QUEUE_FAMILIES] = {QUEUE_FAMILY_SIZE, true},
};

size_t fixed_size(enum value_type type)
{
    return layouts[type].is_list ? 0 : layouts[type].size;
}

js *decode_value(const struct query *query, const void *bytes, size_t size, struct text *error)
{
    const struct layout *layout = &layouts[query->type];
    if (query->type == AS_STRING || query->type == AS_WORDS)
        return decode_string(bytes, size);
    const bool fits = layout->either_width ? size == 4 || size == 8
                      : layout->is_list    ? size % layout->size == 0
                                           : size && size == layout->size;
    if (!fits) {
        fail(error, "the driver returned %zu byte%s, not %s%zu", size, plural(size),
             layout->is_list ? "a multiple of " : "", layout->size);
        return NULL;
    }
    if (!layout->is_list)
        return decode_item(query, bytes, size);

    const bool ends_at_zero = query->type == AS_PROPERTIES || query->type == AS_LONG_PROPERTIES;
    js *list = js_array();
    for (size_t at = 0; at < size; at += layout->size) {
        const unsigned char *item = (const unsigned char *)bytes + at;
        if (ends_at_zero && !read_integer(item, layout->size))
            break;
        js_push(list, decode_item(query, item, layout->size));
    }
    return list;
}

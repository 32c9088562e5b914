#include "clinfo/clinfo.h"

#include "opencl/decode.h"

#include <inttypes.h>

static const struct query *query_for(const char *name)
{
    static const struct query plain_number = {.name = "", .type = AS_SIZE};
    const struct query *query = query_lookup(name);
    return query ? query : &plain_number;
}

/*
 * clinfo lists types from the highest bit down, has no name for the newest command buffer bit,
 * gives Arm's SVM bits their core names, and shows one rounding bit for single precision only.
 */
js *clinfo_names(const struct query *query, const js *names)
{
    js *ordered = js_array();
    const size_t count = js_count(names);
    for (size_t i = 0; i < count; i++) {
        const js *name = js_at(names, equal(query->name, "CL_DEVICE_TYPE") ? count - 1 - i : i);
        if (equal(js_as_text(name), "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR"))
            js_push(ordered, js_format("%#" PRIx64, encode_names(query->names, name)));
        else if (equal(query->name, "CL_DEVICE_SVM_CAPABILITIES_ARM") &&
                 ends_with(js_as_text(name), "_ARM"))
            js_push(ordered, js_format("%.*s", (int)(strlen(js_as_text(name)) - strlen("_ARM")),
                                       js_as_text(name)));
        else if (!equal(js_as_text(name), "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT") ||
                 contains(query->name, "SINGLE"))
            js_push(ordered, js_share(name));
    }
    if (!count && (query->type == AS_PROPERTIES || query->type == AS_LONG_PROPERTIES))
        js_push(ordered, js_string("CL_NONE"));
    return ordered;
}

uint64_t clinfo_family_bits(const js *family)
{
    return encode_names(queue_properties_names, js_get(family, "properties"));
}

static js *family_names(const js *family, const struct constant *names)
{
    js *list = js_array();
    for (; names->name; names++)
        if (clinfo_family_bits(family) & names->value)
            js_push(list, js_string(names->name));
    return list;
}

static void put_queue_family(struct text *text, const js *family)
{
    AUTO_JS js *capabilities = family_names(family, queue_caps_intel_names);
    text_format(text, "%s:%" PRIu64 ":", js_text_or(family, "name", ""),
                js_uint_or(family, "count", 0));
    js_join(text, js_get(family, "properties"), " | ");
    text_char(text, ':');
    js_join(text, capabilities, " | ");
}

void clinfo_raw_value(struct text *text, const char *name, const js *owner, const js *value)
{
    const struct query *query = query_for(name);
    uint64_t number = 0;
    if (js_is_bool(value)) {
        text_put(text, js_as_bool(value) ? "CL_TRUE" : "CL_FALSE");
    } else if (query->unit == UNIT_HEX && !ends_with(name, "_INTEL") && !ends_with(name, "_ARM") &&
               js_as_uint(value, &number)) {
        text_format(text, "%#" PRIx64, number);
    } else if (query->type == AS_VERSION) {
        text_format(text, "%#x", encode_version(js_as_text(value)));
    } else if (query->type == AS_IP_VERSION) {
        text_format(text, "%#" PRIx64, js_uint_or(owner, "packed_ip_version", 0));
    } else if (query->type == AS_NAME_VERSIONS) {
        JS_EACH (entry, value)
            text_format(text, "%s%s:%#x", entry_index ? " " : "", js_text_or(entry, "name", ""),
                        encode_version(js_text(entry, "version")));
    } else if (query->type == AS_QUEUE_FAMILIES) {
        JS_EACH (family, value) {
            text_put(text, family_index ? " " : "");
            put_queue_family(text, family);
        }
    } else if (equal(name, "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL")) {
        for (size_t i = 0; i < js_count(value); i++)
            text_format(text, "%s%#zx", i ? " " : "", js_size_at(value, i, 0));
    } else if (query->type == AS_DEVICES) {
        text_put(text, "[ ");
        js_join(text, value, " ");
        text_put(text, js_count(value) ? " ]" : "]");
    } else if (query->names && js_is_array(value)) {
        AUTO_JS js *names = clinfo_names(query, value);
        js_join(text, names, " | ");
    } else if (value) {
        text_put(text,
                 query->type == AS_PCI_ADDRESS || query->type == AS_AMD_TOPOLOGY ? "PCI-E, " : "");
        js_join(text, value, " ");
    }
}

static js *json_version(const char *version)
{
    js *object = js_object();
    js_set_uint(object, "raw", encode_version(version));
    js_set_text(object, "version", version);
    return object;
}

static const char *bits_key(const struct query *query)
{
    if (query->names == fp_config_names)
        return "config";
    if (query->names == queue_properties_names)
        return "queue_prop";
    if (query->names == affinity_domain_names)
        return "domain";
    return has_word("CL_DEVICE_TYPE CL_DEVICE_EXECUTION_CAPABILITIES", query->name)
               ? "type"
               : "capabilities";
}

static js *json_family_bits(const js *family, const char *key, const struct constant *names)
{
    js *object = js_object();
    js_set_uint(object, "raw", clinfo_family_bits(family));
    js_set(object, key, family_names(family, names));
    return object;
}

static js *json_queue_families(const js *families)
{
    js *object = js_object();
    JS_EACH (family, families) {
        js *entry = js_set(object, js_text_or(family, "name", ""), js_object());
        js_set_uint(entry, "count", js_uint_or(family, "count", 0));
        /* Spelled as clinfo spells it. */
        js_set(entry, "proprerties",
               json_family_bits(family, "properties", queue_properties_names));
        js_set(entry, "capabilities",
               json_family_bits(family, "capabilities", queue_caps_intel_names));
    }
    return object;
}

/* clinfo takes it for a cl_version. */
static js *json_ip_version(const js *device)
{
    AUTO_JS js *version = decode_version(js_uint_or(device, "packed_ip_version", 0));
    return json_version(js_as_text(version));
}

js *clinfo_json_value(const char *name, const js *owner, const js *value)
{
    const struct query *query = query_for(name);
    if (query->type == AS_IP_VERSION)
        return json_ip_version(owner);
    if (query->type == AS_QUEUE_FAMILIES)
        return json_queue_families(value);
    if (query->type == AS_VERSION)
        return json_version(js_as_text(value));
    if (query->type == AS_PCI_ADDRESS || query->type == AS_AMD_TOPOLOGY)
        return js_format("PCI-E, %s", js_as_text(value) ? js_as_text(value) : "");
    if (query->type == AS_PROPERTIES || query->type == AS_LONG_PROPERTIES)
        return clinfo_names(query, value);
    if (query->type != AS_BITS && query->type != AS_NAME_VERSIONS)
        return js_share(value);
    js *object = js_object();
    if (query->type == AS_BITS) {
        js_set_uint(object, "raw", encode_names(query->names, value));
        js_set(object, bits_key(query), clinfo_names(query, value));
    }
    /* Like clinfo, this repeats a key for each version of OpenCL C or of SPIR-V. */
    JS_EACH (entry, query->type == AS_NAME_VERSIONS ? value : NULL)
        js_set_again(object, js_text_or(entry, "name", ""),
                     json_version(js_text(entry, "version")));
    return object;
}

#include "worker/intel/kernels.h"

#include "worker/intel/yaml.h"

/* Holds the functions that kernels call, and is listed as if it were a kernel. */
#define FUNCTION_HOLDER "Intel_Symbol_Table_Void_Program"

static uint64_t number_in(const js *object, const char *key)
{
    uint64_t value = 0;
    return parse_unsigned(js_text_or(object, key, ""), &value) ? value : 0;
}

/* From "[ 4, 2, 1 ]"; NULL for NULL. */
static js *sizes_in(const char *list)
{
    js *sizes = list ? js_array() : NULL;
    uint64_t size = 0;
    while (list && (list += strspn(list, "[, "), scan_unsigned(&list, &size)))
        js_push(sizes, js_uint(size));
    return sizes;
}

/* From "__global" or "NONE". */
static js *qualifier_in(const js *argument, const char *key)
{
    const char *word = js_text(argument, key);
    return js_string(starts_with(word, "__") ? word + 2 : equal(word, "NONE") ? "none" : word);
}

static js *describe_argument(const js *info)
{
    static const char *const known[] = {"const", "volatile", "restrict", "pipe"};
    js *argument = js_object();
    /* The size follows, as in "int*;8". */
    const char *type = js_text(info, "type_name");
    js_set_text(argument, "name", js_text(info, "name"));
    js_set(argument, "type", type ? js_format("%.*s", (int)strcspn(type, ";"), type) : NULL);
    js_set(argument, "address_space", qualifier_in(info, "address_qualifier"));
    js_set(argument, "access", qualifier_in(info, "access_qualifier"));
    js *qualifiers = js_set(argument, "qualifiers", js_array());
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (has_word(js_text(info, "type_qualifiers"), known[i]))
            js_push(qualifiers, js_string(known[i]));
    return argument;
}

static uint64_t count_arguments(const js *kernel, const js *details)
{
    size_t count = js_count(details);
    JS_EACH (payload, js_get(kernel, "payload_arguments"))
        if (js_has(payload, "arg_index"))
            count = size_max(count, (size_t)number_in(payload, "arg_index") + 1);
    return count;
}

static js *describe_attributes(const js *kernel)
{
    struct text all = {0};
    JS_MEMBERS (attribute, js_get(kernel, "user_attributes")) {
        /* The compiler chooses this one, and ignores it in a source. */
        if (equal(attribute.key, "intel_reqd_workgroup_walk_order"))
            continue;
        text_separate(&all, " ");
        text_format(&all, "%s(", attribute.key);
        for (const char *at = js_as_text(attribute.value); at && *at; at++)
            if (!strchr("[ ]", *at))
                text_char(&all, *at);
        text_char(&all, ')');
    }
    js *attributes = js_string(all.data);
    text_free(&all);
    return attributes;
}

/* As older releases word it: warning: kernel k  compiled SIMD32 ... and spilled around 488 */
static uint64_t spilled_registers(const char *log, const char *kernel)
{
    static const char lead[] = "spilled around ";
    char *warning = xformat("warning: kernel %s  compiled SIMD", kernel);
    const char *line = strstr(log, warning);
    const char *at = line ? strstr(line, lead) : NULL;
    free(warning);
    return at ? strtoull(at + strlen(lead), NULL, 10) : 0;
}

/* The bytes for that use, for a whole thread: that is, for a sub-group. */
static uint64_t thread_memory(const js *kernel, const char *usage, uint64_t width)
{
    uint64_t size = 0;
    JS_EACH (buffer, js_get(kernel, "per_thread_memory_buffers"))
        if (js_is(buffer, "usage", usage))
            size +=
                number_in(buffer, "size") * (js_is(buffer, "is_simt_thread", "true") ? width : 1);
    return size;
}

/*
 * One space may serve spills, calls and private memory. Older releases give only its size, rounded
 * up, so the private memory of a kernel that spills there is unknown.
 */
static void add_thread_memory(js *resources, const js *kernel, const char *log,
                              uint64_t register_size)
{
    const js *environment = js_get(kernel, "execution_env");
    const uint64_t width = size_max((size_t)number_in(environment, "simd_size"), 1);
    const uint64_t mixed = thread_memory(kernel, "single_space", width);
    const uint64_t stated = number_in(environment, "spill_size");
    const uint64_t spilled =
        stated ? stated : spilled_registers(log, js_text(kernel, "name")) * register_size;
    uint64_t private_size = thread_memory(kernel, "private_space", width);
    if (mixed > spilled && (!spilled || js_has(environment, "private_size")))
        private_size += mixed - spilled;
    if (stated || !spilled || !mixed)
        js_set_uint(resources, "private_mem_size", private_size / width);
    js_set_uint(resources, "spill_size", spilled);
}

static js *describe_resources(const js *kernel, const char *log, const js *wants)
{
    const bool all = js_flag(wants, "resources");
    const js *environment = js_get(kernel, "execution_env");
    js *resources = js_object();
    js *required = sizes_in(js_text(environment, "required_work_group_size"));
    js_set_uint(resources, "local_mem_size", number_in(environment, "slm_size"));
    if (all || required)
        js_set(resources, "required_work_group_size", required);
    if (all) {
        add_thread_memory(resources, kernel, log, js_uint_or(wants, "register_size", 0));
        js_set_uint(resources, "registers", number_in(environment, "grf_count"));
        js_set_uint(resources, "sub_group_size", number_in(environment, "simd_size"));
    }
    return resources;
}

static js *describe_kernel(const js *kernel, const js *details, const char *log, const js *wants)
{
    const bool signatures = js_flag(wants, "signatures");
    const uint64_t arity = count_arguments(kernel, details);
    js *record = js_object();
    js_set_text(record, "name", js_text(kernel, "name"));
    js_set_uint(record, "arity", arity);
    if (js_find(js_get(kernel, "payload_arguments"), "addrspace", "image"))
        js_set(record, "takes_image", js_bool(true));
    if (!arity || (signatures && js_count(details) == arity)) {
        js *arguments = js_set(record, "args", js_array());
        JS_EACH (info, details)
            js_push(arguments, describe_argument(info));
    }
    js_set(record, "attributes", signatures ? describe_attributes(kernel) : NULL);
    js_set(record, "resources", describe_resources(kernel, log, wants));
    return record;
}

js *intel_kernels(const char *ze_info, const char *log, const js *wants)
{
    js *info = ze_info_parse(ze_info);
    js *details = js_object();
    js *records = js_array();
    JS_EACH (entry, js_get(info, "kernels_misc_info"))
        js_set(details, js_text_or(entry, "name", ""), js_share(js_get(entry, "args_info")));
    JS_EACH (kernel, js_get(info, "kernels")) {
        const char *name = js_text(kernel, "name");
        if (name && !equal(name, FUNCTION_HOLDER))
            js_push(records, describe_kernel(kernel, js_get(details, name), log, wants));
    }
    js_free(details);
    js_free(info);
    return records;
}

/* Reads kernels from a zebin's .ze_info, in which numbers are strings. */
#include "worker/intel/internal.h"

/* Holds the functions that kernels call, and is listed as if it were a kernel. */
#define FUNCTION_HOLDER "Intel_Symbol_Table_Void_Program"

static uint64_t number_in(const js *object, const char *key)
{
    uint64_t value = 0;
    return parse_unsigned(js_text_or(object, key, ""), &value) ? value : 0;
}

static struct kernel_argument decode_argument(const js *info)
{
    /* The size follows the type, as in "int*;8". */
    const char *type = js_text(info, "type_name");
    const char *access = js_text(info, "access_qualifier");
    return (struct kernel_argument){
        .name = copy_string(js_text(info, "name")),
        .type = type ? xstrndup(type, strcspn(type, ";")) : NULL,
        .space = address_space_named(js_text(info, "address_qualifier")),
        .access_qualifier = equal(access, "NONE") ? ACCESS_NONE : access_qualifier_named(access),
        .qualifiers_known = true,
        .type_qualifiers = type_qualifiers_named(js_text(info, "type_qualifiers")),
    };
}

static char *decode_attributes(const js *kernel)
{
    struct text all = {0};
    JS_MEMBERS (attribute, js_get(kernel, "user_attributes")) {
        /* The compiler chooses this attribute, and ignores it in a source. */
        if (equal(attribute.key, "intel_reqd_workgroup_walk_order"))
            continue;
        text_separate(&all, " ");
        text_format(&all, "%s(", attribute.key);
        for (const char *at = js_as_text(attribute.value); at && *at; at++)
            if (!strchr("[ ]", *at))
                text_char(&all, *at);
        text_char(&all, ')');
    }
    return all.data;
}

/* Older releases say: warning: kernel k  compiled SIMD32 ... and spilled around 488 */
static uint64_t spilled_registers(const char *log, const char *kernel)
{
    static const char lead[] = "spilled around ";
    AUTO_FREE char *warning = xformat("warning: kernel %s  compiled SIMD", kernel);
    const char *line = strstr(log, warning);
    const char *at = line ? strstr(line, lead) : NULL;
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
static void decode_thread_use(struct kernel *kernel, const js *entry, const char *log,
                              uint64_t register_size)
{
    const js *environment = js_get(entry, "execution_env");
    const uint64_t simd_size = number_in(environment, "simd_size");
    const uint64_t width = simd_size ? simd_size : 1;
    const uint64_t mixed = thread_memory(entry, "single_space", width);
    const uint64_t stated = number_in(environment, "spill_size");
    const uint64_t spilled = stated ? stated : spilled_registers(log, kernel->name) * register_size;
    uint64_t private_size = thread_memory(entry, "private_space", width);
    if (mixed > spilled && (!spilled || js_has(environment, "private_size")))
        private_size += mixed - spilled;
    if (stated || !spilled || !mixed)
        kernel->resources[RESOURCE_PRIVATE_MEMORY] = known_figure(private_size / width);
    kernel->resources[RESOURCE_SPILL_BYTES] = known_figure(spilled);
    kernel->resources[RESOURCE_REGISTERS] = known_figure(number_in(environment, "grf_count"));
    kernel->resources[RESOURCE_SUB_GROUP] = known_figure(simd_size);
}

/* `details` has the arguments as the source declares them, if the compiler has kept those. */
static void decode_kernel(struct kernel *kernel, const js *entry, const js *details,
                          const struct build_order *wants)
{
    size_t arity = js_count(details);
    JS_EACH (payload, js_get(entry, "payload_arguments")) {
        if (js_has(payload, "arg_index"))
            arity = size_max(arity, (size_t)number_in(payload, "arg_index") + 1);
        kernel->takes_image |= js_is(payload, "addrspace", "image");
    }
    kernel->arity = known_figure(arity);
    kernel->arguments_known = !arity || (wants->signatures && js_count(details) == arity);
    JS_EACH (info, kernel->arguments_known ? details : NULL)
        *APPEND(kernel->arguments, kernel->argument_count) = decode_argument(info);
    kernel->attributes = wants->signatures ? decode_attributes(entry) : NULL;

    const js *environment = js_get(entry, "execution_env");
    kernel->resources[RESOURCE_LOCAL_MEMORY] = known_figure(number_in(environment, "slm_size"));
    /* The sizes come as "[ 4, 2, 1 ]". */
    const char *at = js_text_or(environment, "required_work_group_size", "");
    kernel->required_group_asked = wants->resources || *at;
    EACH (size, kernel->required_group, COUNT_OF(kernel->required_group)) {
        uint64_t number = 0;
        at += strspn(at, "[, ");
        *size = scan_unsigned(&at, &number) ? (size_t)number : 0;
    }
}

struct kernels ze_info_kernels(const char *yaml, const struct build_order *wants, const char *log,
                               uint64_t register_size)
{
    AUTO_JS js *info = ze_info_parse(yaml);
    AUTO(map_free) struct map details = {0};
    struct kernels kernels = {0};
    JS_EACH (entry, js_get(info, "kernels_misc_info"))
        map_put(&details, js_text_or(entry, "name", ""))->pointer = js_get(entry, "args_info");
    JS_EACH (entry, js_get(info, "kernels")) {
        const char *name = js_text(entry, "name");
        if (!name || equal(name, FUNCTION_HOLDER))
            continue;
        struct kernel *kernel = kernels_add_named(&kernels, name);
        decode_kernel(kernel, entry, map_pointer(&details, name), wants);
        if (wants->resources)
            decode_thread_use(kernel, entry, log, register_size);
    }
    return kernels;
}

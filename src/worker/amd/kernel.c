/* Reads kernels from the metadata of an AMD code object, in which numbers are strings. */
#include "worker/amd/internal.h"

static struct figure decode_figure(const js *string)
{
    struct figure figure = {.asked = true};
    figure.known = parse_unsigned(string_or(js_as_text(string), ""), &figure.value);
    return figure;
}

static struct kernel_argument decode_argument(const js *metadata, const char *kind)
{
    /* The metadata also has the space that holds a handle, and the access that a buffer gets. */
    const bool is_object = has_word("image pipe", kind);
    const bool is_pointer = has_word("global_buffer dynamic_shared_pointer", kind);
    struct kernel_argument argument = {
        .name = copy_string(js_text(metadata, ".name")),
        .type = copy_string(js_text(metadata, ".type_name")),
        .space = is_pointer  ? address_space_named(js_text(metadata, ".address_space"))
                 : is_object ? SPACE_GLOBAL
                             : SPACE_PRIVATE,
        .access_qualifier =
            is_object ? access_qualifier_named(js_text(metadata, ".access")) : ACCESS_NONE,
        .qualifiers_known = true,
    };
    JS_MEMBERS (member, metadata)
        if (starts_with(member.key, ".is_") &&
            has_word("1 true", string_or(js_as_text(member.value), "0")))
            argument.type_qualifiers |= type_qualifier_named(member.key + strlen(".is_"));
    return argument;
}

static char *decode_attributes(const js *metadata)
{
    static const char *const names[][2] = {{".reqd_workgroup_size", "reqd_work_group_size"},
                                           {".workgroup_size_hint", "work_group_size_hint"},
                                           {".vec_type_hint", "vec_type_hint"}};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const js *value = js_get(metadata, names[i][0]);
        if (!value)
            continue;
        AUTO(text_free) struct text values = {0};
        js_join(&values, value, ",");
        text_separate(&text, " ");
        text_format(&text, "%s(%s)", names[i][1], text_view(&values));
    }
    return text.data;
}

static void decode_resources(struct kernel *kernel, const js *metadata, bool all)
{
    static const char *const keys[RESOURCE_COUNT] = {
        [RESOURCE_LOCAL_MEMORY] = ".group_segment_fixed_size",
        [RESOURCE_PRIVATE_MEMORY] = ".private_segment_fixed_size",
        [RESOURCE_GROUP_LIMIT] = ".max_flat_workgroup_size",
        [RESOURCE_GROUP_MULTIPLE] = ".wavefront_size",
        [RESOURCE_REGISTERS] = ".vgpr_count",
        [RESOURCE_SCALAR_REGISTERS] = ".sgpr_count",
        [RESOURCE_SPILLED_REGISTERS] = ".vgpr_spill_count",
        [RESOURCE_SUB_GROUP] = ".wavefront_size",
    };
    /* Every build checks local memory and the required size against the chip's limits. */
    for (size_t i = 0; i < RESOURCE_COUNT; i++)
        if (keys[i] && (all || i == RESOURCE_LOCAL_MEMORY))
            kernel->resources[i] = decode_figure(js_get(metadata, keys[i]));
    const js *sizes = js_get(metadata, ".reqd_workgroup_size");
    kernel->required_group_asked = all || sizes;
    for (size_t i = 0; i < COUNT_OF(kernel->required_group); i++)
        kernel->required_group[i] = (size_t)decode_figure(js_at(sizes, i)).value;
}

struct kernels amd_kernels_decode(const js *metadata, bool all_resources)
{
    struct kernels kernels = {0};
    JS_EACH (entry, js_get(metadata, "amdhsa.kernels")) {
        /* The compiler makes a kernel of each block that is enqueued. */
        if (js_has(entry, ".device_enqueue_symbol"))
            continue;
        struct kernel *kernel = kernels_add_named(&kernels, js_text(entry, ".name"));
        JS_EACH (argument, js_get(entry, ".args")) {
            const char *kind = js_text_or(argument, ".value_kind", "");
            if (!starts_with(kind, "hidden_"))
                *APPEND(kernel->arguments, kernel->argument_count) =
                    decode_argument(argument, kind);
        }
        kernel->arguments_known = true;
        kernel->arity = known_figure(kernel->argument_count);
        kernel->attributes = decode_attributes(entry);
        decode_resources(kernel, entry, all_resources);
    }
    return kernels;
}

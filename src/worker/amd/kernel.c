#include "worker/amd/kernel.h"

static js *number_in(const js *string)
{
    uint64_t value = 0;
    return js_as_text(string) && parse_unsigned(js_as_text(string), &value) ? js_uint(value) : NULL;
}

static js *describe_argument(const js *metadata)
{
    static const char *const qualifiers[][2] = {{".is_const", "const"},
                                                {".is_volatile", "volatile"},
                                                {".is_restrict", "restrict"},
                                                {".is_pipe", "pipe"}};
    const char *kind = js_text_or(metadata, ".value_kind", "");
    /* The metadata also has the space that holds a handle, and the access that a buffer gets. */
    const bool is_object = has_word("image pipe", kind);
    const bool is_pointer = has_word("global_buffer dynamic_shared_pointer", kind);
    js *argument = js_object();
    js_set_text(argument, "name", js_text(metadata, ".name"));
    js_set_text(argument, "type", js_text(metadata, ".type_name"));
    js_set_text(argument, "address_space",
                is_pointer  ? js_text(metadata, ".address_space")
                : is_object ? "global"
                            : "private");
    js_set_text(argument, "access", is_object ? js_text(metadata, ".access") : "none");
    js *present = js_set(argument, "qualifiers", js_array());
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        if (js_is(metadata, qualifiers[i][0], "1") || js_is(metadata, qualifiers[i][0], "true"))
            js_push(present, js_string(qualifiers[i][1]));
    return argument;
}

static js *describe_attributes(const js *metadata)
{
    static const char *const names[][2] = {{".reqd_workgroup_size", "reqd_work_group_size"},
                                           {".workgroup_size_hint", "work_group_size_hint"},
                                           {".vec_type_hint", "vec_type_hint"}};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!js_has(metadata, names[i][0]))
            continue;
        struct text values = {0};
        js_join(&values, js_get(metadata, names[i][0]), ",");
        text_separate(&text, " ");
        text_format(&text, "%s(%s)", names[i][1], text_view(&values));
        text_free(&values);
    }
    js *attributes = js_string(text.data);
    text_free(&text);
    return attributes;
}

static js *describe_resources(const js *metadata, bool all)
{
    static const char *const figures[][2] = {
        {"local_mem_size", ".group_segment_fixed_size"},
        {"private_mem_size", ".private_segment_fixed_size"},
        {"work_group_size", ".max_flat_workgroup_size"},
        {"preferred_multiple", ".wavefront_size"},
        {"registers", ".vgpr_count"},
        {"scalar_registers", ".sgpr_count"},
        {"spilled_registers", ".vgpr_spill_count"},
        {"sub_group_size", ".wavefront_size"},
    };
    js *resources = js_object();
    /* Every build checks the first, and the required size, against the chip's limits. */
    for (size_t i = 0; i < (all ? COUNT_OF(figures) : 1); i++)
        js_set(resources, figures[i][0], number_in(js_get(metadata, figures[i][1])));
    const js *sizes = js_get(metadata, ".reqd_workgroup_size");
    if (all || sizes) {
        js *required = js_set(resources, "required_work_group_size", sizes ? js_array() : NULL);
        JS_EACH (size, sizes)
            js_push(required, number_in(size));
    }
    return resources;
}

js *amd_kernel_describe(const js *metadata, bool all_resources)
{
    js *kernel = js_object();
    js_set_text(kernel, "name", js_text(metadata, ".name"));
    js *arguments = js_set(kernel, "args", js_array());
    JS_EACH (argument, js_get(metadata, ".args"))
        if (!starts_with(js_text(argument, ".value_kind"), "hidden_"))
            js_push(arguments, describe_argument(argument));
    js_set_uint(kernel, "arity", js_count(arguments));
    js_set(kernel, "attributes", describe_attributes(metadata));
    js_set(kernel, "resources", describe_resources(metadata, all_resources));
    return kernel;
}

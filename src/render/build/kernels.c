#include "render/build/kernels.h"

#include "model/report.h"
#include "render/terminal/terminal.h"

#include <inttypes.h>

/* For a pointer to an array, compilers give the qualifiers as part of the type. */
static bool describe_array_pointer(struct text *text, const js *argument)
{
    const char *type = js_text_or(argument, "type", "");
    const char *bounds = strchr(type, '[');
    if (!bounds || !ends_with(type, "]*") || !contains(type, "__"))
        return false;
    text_format(text, "%.*s (*%s)%.*s", (int)(bounds - type), type,
                js_text_or(argument, "name", ""), (int)strlen(bounds) - 1, bounds);
    return true;
}

static void describe_parameter(struct text *text, const js *argument)
{
    if (describe_array_pointer(text, argument))
        return;
    const js *qualifiers = js_get(argument, "qualifiers");
    const char *type = js_text_or(argument, "type", "?");
    const char *space = js_text(argument, "address_space");
    const bool pointer = ends_with(type, "*");
    /* Drivers report images and pipes as global, but no declaration says so. */
    if (pointer && space && !equal(space, "private"))
        text_format(text, "__%s ", space);
    if (!pointer && js_text(argument, "access") && !js_is(argument, "access", "none"))
        text_format(text, "__%s ", js_text(argument, "access"));
    JS_EACH (qualifier, qualifiers) {
        const char *word = js_as_text(qualifier);
        if (word && !equal(word, "restrict") && !(equal(word, "const") && equal(space, "constant")))
            text_format(text, "%s ", word);
    }
    int length = (int)strlen(type) - pointer;
    while (length && type[length - 1] == ' ')
        length--;
    text_format(text, "%.*s %s%s%s", length, type, pointer ? "*" : "",
                js_has_string(qualifiers, "restrict") ? "restrict " : "",
                js_text_or(argument, "name", ""));
    /* SPIR-V may have no names. */
    if (ends_with(text->data, " "))
        text_truncate(text, text->length - 1);
}

void put_arity(const js *kernel)
{
    const uint64_t arity = js_uint_or(kernel, "arity", 0);
    if (js_get(kernel, "arity"))
        put(OUT, PLAIN, "%" PRIu64 " argument%s", arity, plural(arity));
    else
        put(OUT, PLAIN, "arity unknown");
}

static void put_parameters(const js *arguments, size_t indent)
{
    const size_t width = terminal_width(OUT);
    const size_t hanging = current_column(OUT) < width / 2 ? current_column(OUT) : indent + 8;
    JS_EACH (argument, arguments) {
        struct text parameter = {0};
        describe_parameter(&parameter, argument);
        if (argument_index)
            put(OUT, PLAIN, ",");
        if (current_column(OUT) + parameter.length + 2 > width && current_column(OUT) > hanging) {
            end_line(OUT);
            pad_to(OUT, hanging, 0);
        } else if (argument_index) {
            put(OUT, PLAIN, " ");
        }
        put(OUT, PLAIN, "%s", parameter.data);
        text_free(&parameter);
    }
    if (!js_count(arguments))
        put(OUT, PLAIN, "void");
}

/* As a comment, on the signature's last line if it fits. */
static void put_origin(const js *kernel, size_t indent)
{
    if (!js_text(kernel, "file"))
        return;
    char *origin =
        xformat("// %s:%" PRIu64 "%s", js_text(kernel, "file"), js_uint_or(kernel, "line", 0),
                js_flag(kernel, "args_from_text") ? ", signature from the text" : "");
    if (current_column(OUT) + 2 + strlen(origin) > terminal_width(OUT))
        end_line(OUT);
    pad_to(OUT, indent + 4, 2);
    put(OUT, DIM, "%s", origin);
    free(origin);
}

/* Drivers part the attributes with blanks, and OpenCL C with commas. */
static void put_attributes(const char *attributes)
{
    struct text list = {0};
    size_t depth = 0;
    for (const char *at = attributes; *at; at++) {
        depth += *at == '(';
        depth -= *at == ')' && depth;
        if (*at == ' ' && !depth && is_identifier_char(at[1]) && !ends_with(list.data, ","))
            text_char(&list, ',');
        text_char(&list, *at);
    }
    if (contains(attributes, "__attribute__"))
        put_line(OUT, DIM, "%s", attributes);
    else
        put_line(OUT, DIM, "__attribute__((%s))", list.data);
    text_free(&list);
}

static void render_signature(const js *kernel, size_t indent)
{
    const char *attributes = js_text_or(kernel, "attributes", "");
    attributes += strspn(attributes, " ");
    if (*attributes) {
        put_attributes(attributes);
        pad_to(OUT, indent, 0);
    }
    put(OUT, PLAIN, "__kernel void ");
    put(OUT, BOLD, "%s", name_of(kernel));
    put(OUT, PLAIN, "(");
    if (js_get(kernel, "args")) {
        put_parameters(js_get(kernel, "args"), indent);
    } else {
        put(OUT, PLAIN, "/* ");
        put_arity(kernel);
        put(OUT, PLAIN, " */");
    }
    put(OUT, PLAIN, ")");
    put_origin(kernel, indent);
    end_line(OUT);
}

static void render_resources(const js *resources, size_t indent)
{
    static const struct {
        const char *key;
        const char *label;
        bool is_bytes;
    } figures[] = {
        {"work_group_size", "work-group limit", false},
        {"preferred_multiple", "multiple", false},
        {"required_work_group_size", "required", false},
        {"local_mem_size", "local", true},
        {"private_mem_size", "private", true},
        {"registers", "registers", false},
        {"spill_stores", "spill stores", true},
        {"spill_loads", "spill loads", true},
        {"scalar_registers", "scalar registers", false},
        {"spilled_registers", "spilled registers", false},
        {"spill_size", "spilled", true},
        {"sub_group_size", "sub-group", false},
    };
    struct text line = {0};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const bool is_known = js_get(resources, figures[i].key) != NULL;
        if (!is_known && !(figures[i].is_bytes && js_has(resources, figures[i].key)))
            continue;
        text_separate(&line, ", ");
        text_format(&line, "%s ", figures[i].label);
        if (!is_known)
            text_put(&line, "unknown");
        else if (figures[i].is_bytes)
            text_bytes(&line, js_uint_or(resources, figures[i].key, 0));
        else
            js_join(&line, js_get(resources, figures[i].key), "x");
    }
    pad_to(OUT, indent, 0);
    put_wrapped(OUT, indent, line.length ? line.data : "the driver reports no resources");
    text_free(&line);
}

void render_kernels(const js *kernels, enum kernel_view view, size_t indent)
{
    enum { WIDEST_NAME_COLUMN = 56 };
    size_t widest = 0;
    JS_EACH (kernel, kernels)
        widest = size_max(widest, size_min(WIDEST_NAME_COLUMN, strlen(name_of(kernel))));
    JS_EACH (kernel, kernels) {
        pad_to(OUT, indent, 0);
        if (view == KERNEL_ARITIES) {
            put(OUT, BOLD, "%s", name_of(kernel));
            pad_to(OUT, indent + widest + 2, 2);
            put_arity(kernel);
            end_line(OUT);
        } else {
            render_signature(kernel, indent);
        }
        if (view == KERNEL_RESOURCES)
            render_resources(js_get(kernel, "resources"), indent + 4);
    }
}

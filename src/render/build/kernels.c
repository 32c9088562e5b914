/* A build's kernels: their arities, signatures or resources. */
#include "render/build/summary.h"
#include "render/terminal/table.h"

#include <inttypes.h>

enum { WIDEST_NAME_COLUMN = 56 };

const char *kernel_name(const struct kernel *kernel)
{
    return string_or(kernel->name, "(unnamed)");
}

static void describe_qualifiers(struct text *text, const struct kernel_argument *argument,
                                bool is_pointer)
{
    const unsigned qualifiers = argument->type_qualifiers;
    const enum access_qualifier access = argument->access_qualifier;
    /* Drivers report images and pipes as global, but no declaration says so. */
    if (is_pointer && argument->space != SPACE_UNKNOWN && argument->space != SPACE_PRIVATE)
        text_format(text, "__%s ", address_space_name(argument->space));
    if (!is_pointer && access != ACCESS_UNKNOWN && access != ACCESS_NONE)
        text_format(text, "__%s ", access_qualifier_name(access));
    text_put(text,
             qualifiers & QUALIFIER_CONST && argument->space != SPACE_CONSTANT ? "const " : "");
    text_put(text, qualifiers & QUALIFIER_VOLATILE ? "volatile " : "");
    text_put(text, qualifiers & QUALIFIER_PIPE ? "pipe " : "");
}

static void describe_parameter(struct text *text, const struct kernel_argument *argument)
{
    const char *type = string_or(argument->type, "?");
    /* SPIR-V may have no names. */
    const char *name = string_or(argument->name, "");
    const char *bounds = strchr(type, '[');
    /* For a pointer to an array, compilers give the qualifiers as part of the type. */
    if (bounds && ends_with(type, "]*") && contains(type, "__")) {
        text_format(text, "%.*s (*%s)%.*s", (int)(bounds - type), type, name,
                    (int)strlen(bounds) - 1, bounds);
        return;
    }
    const bool is_pointer = ends_with(type, "*");
    describe_qualifiers(text, argument, is_pointer);
    int length = (int)strlen(type) - is_pointer;
    while (length && type[length - 1] == ' ')
        length--;
    text_format(text, "%.*s %s%s%s", length, type, is_pointer ? "*" : "",
                argument->type_qualifiers & QUALIFIER_RESTRICT ? "restrict " : "", name);
    if (ends_with(text->data, " "))
        text_truncate(text, text->length - 1);
}

char *arity_text(struct figure arity)
{
    return arity.known ? xformat("%" PRIu64 " argument%s", arity.value, plural(arity.value))
                       : xstrdup("arity unknown");
}

static void put_parameters(const struct kernel *kernel, size_t indent)
{
    const size_t width = terminal_width(OUT);
    const size_t hanging = current_column(OUT) < width / 2 ? current_column(OUT) : indent + 8;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        AUTO(text_free) struct text parameter = {0};
        describe_parameter(&parameter, &kernel->arguments[i]);
        if (i)
            put(OUT, PLAIN, ",");
        if (current_column(OUT) + parameter.length + 2 > width && current_column(OUT) > hanging)
            end_line(OUT);
        pad_to(OUT, hanging, i > 0);
        put(OUT, PLAIN, "%s", parameter.data);
    }
    if (!kernel->argument_count)
        put(OUT, PLAIN, "void");
}

/* As a comment, on the signature's last line if it fits. */
static void put_origin(const struct kernel *kernel, size_t indent)
{
    AUTO_FREE char *origin =
        xformat("// %s:%zu%s", kernel->file, kernel->line,
                kernel->arguments_from_text ? ", signature from the text" : "");
    if (current_column(OUT) + 2 + strlen(origin) > terminal_width(OUT))
        end_line(OUT);
    pad_to(OUT, indent + 4, 2);
    put(OUT, DIM, "%s", origin);
}

/* Drivers part the attributes with blanks, and OpenCL C with commas. */
static void put_attributes(const char *attributes)
{
    AUTO(text_free) struct text list = {0};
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
}

static void put_signature(const struct kernel *kernel, size_t indent)
{
    const char *attributes = string_or(kernel->attributes, "");
    attributes += strspn(attributes, " ");
    if (*attributes) {
        pad_to(OUT, indent, 0);
        put_attributes(attributes);
    }
    pad_to(OUT, indent, 0);
    put(OUT, PLAIN, "__kernel void ");
    put(OUT, BOLD, "%s", kernel_name(kernel));
    put(OUT, PLAIN, "(");
    AUTO_FREE char *arity = arity_text(kernel->arity);
    if (kernel->arguments_known)
        put_parameters(kernel, indent);
    else
        put(OUT, PLAIN, "/* %s */", arity);
    put(OUT, PLAIN, ")");
    if (kernel->file)
        put_origin(kernel, indent);
    end_line(OUT);
}

static void put_resources(const struct kernel *kernel, size_t indent)
{
    static const struct {
        const char *label;
        enum resource resource;
        bool is_bytes;
    } rows[] = {
        {"work-group limit", RESOURCE_GROUP_LIMIT, false},
        {"multiple", RESOURCE_GROUP_MULTIPLE, false},
        {"local", RESOURCE_LOCAL_MEMORY, true},
        {"private", RESOURCE_PRIVATE_MEMORY, true},
        {"registers", RESOURCE_REGISTERS, false},
        {"spill stores", RESOURCE_SPILL_STORES, true},
        {"spill loads", RESOURCE_SPILL_LOADS, true},
        {"scalar registers", RESOURCE_SCALAR_REGISTERS, false},
        {"spilled registers", RESOURCE_SPILLED_REGISTERS, false},
        {"spilled", RESOURCE_SPILL_BYTES, true},
        {"sub-group", RESOURCE_SUB_GROUP, false},
    };
    const size_t *required = kernel->required_group;
    AUTO(text_free) struct text line = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct figure figure = kernel->resources[rows[i].resource];
        if (figure.known || (figure.asked && rows[i].is_bytes)) {
            text_separate(&line, ", ");
            text_format(&line, "%s %s", rows[i].label, figure.known ? "" : "unknown");
        }
        if (figure.known && rows[i].is_bytes)
            text_bytes(&line, figure.value);
        else if (figure.known)
            text_format(&line, "%" PRIu64, figure.value);
        if (rows[i].resource == RESOURCE_GROUP_MULTIPLE && required[0]) {
            text_separate(&line, ", ");
            text_format(&line, "required %zux%zux%zu", required[0], required[1], required[2]);
        }
    }
    pad_to(OUT, indent, 0);
    put_wrapped(OUT, indent, line.length ? line.data : "the driver reports no resources");
}

void render_kernels(const struct kernels *kernels, enum kernel_view view, size_t indent)
{
    AUTO(table_free)
    struct table arities = {2, {{.most = WIDEST_NAME_COLUMN}}, OUT, indent, .gap = 2};
    EACH (kernel, kernels->items, kernels->count) {
        if (view == KERNEL_ARITIES) {
            AUTO_FREE char *arity = arity_text(kernel->arity);
            table_add_row(&arities);
            table_set(&arities, 0, BOLD, "%s", kernel_name(kernel));
            table_set(&arities, 1, PLAIN, "%s", arity);
        } else {
            put_signature(kernel, indent);
        }
        if (view == KERNEL_RESOURCES)
            put_resources(kernel, indent + 4);
    }
    table_put(&arities);
}

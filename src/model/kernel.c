#include "model/kernel.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

/* Spellings. */

/* What OpenCL C and the report call one of our values, and OpenCL's constant for it. */
struct spelling {
    unsigned value;
    const char *name;
    uint64_t constant;
};

/* Each table ends with a row of zeros, which stands for the unknown. */
static const struct spelling spaces[] = {
    {SPACE_GLOBAL, "global", CL_KERNEL_ARG_ADDRESS_GLOBAL},
    {SPACE_LOCAL, "local", CL_KERNEL_ARG_ADDRESS_LOCAL},
    {SPACE_CONSTANT, "constant", CL_KERNEL_ARG_ADDRESS_CONSTANT},
    {SPACE_PRIVATE, "private", CL_KERNEL_ARG_ADDRESS_PRIVATE},
    {0},
};
static const struct spelling accesses[] = {
    {ACCESS_READ_ONLY, "read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {ACCESS_WRITE_ONLY, "write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {ACCESS_READ_WRITE, "read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {ACCESS_NONE, "none", CL_KERNEL_ARG_ACCESS_NONE},
    {0},
};
static const struct spelling qualifiers[] = {
    {QUALIFIER_CONST, "const", CL_KERNEL_ARG_TYPE_CONST},
    {QUALIFIER_VOLATILE, "volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
    {QUALIFIER_RESTRICT, "restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
    {QUALIFIER_PIPE, "pipe", CL_KERNEL_ARG_TYPE_PIPE},
    {0},
};

static const char *name_for(const struct spelling *row, unsigned value)
{
    while (row->name && row->value != value)
        row++;
    return row->name;
}

static unsigned value_named(const struct spelling *row, const char *word)
{
    while (row->name && !equal(starts_with(word, "__") ? word + 2 : word, row->name))
        row++;
    return row->value;
}

static unsigned value_of_constant(const struct spelling *row, uint64_t constant)
{
    while (row->name && row->constant != constant)
        row++;
    return row->value;
}

const char *address_space_name(enum address_space space)
{
    return name_for(spaces, space);
}

const char *access_qualifier_name(enum access_qualifier access)
{
    return name_for(accesses, access);
}

enum address_space address_space_named(const char *word)
{
    return value_named(spaces, word);
}

enum access_qualifier access_qualifier_named(const char *word)
{
    return value_named(accesses, word);
}

unsigned type_qualifier_named(const char *word)
{
    return equal(word, "__restrict__") ? QUALIFIER_RESTRICT : value_named(qualifiers, word);
}

unsigned type_qualifiers_named(const char *words)
{
    unsigned set = 0;
    for (const struct spelling *row = qualifiers; row->name; row++)
        set |= has_word(words, row->name) ? row->value : 0;
    return set;
}

enum address_space address_space_from_opencl(uint64_t constant)
{
    return value_of_constant(spaces, constant);
}

enum access_qualifier access_qualifier_from_opencl(uint64_t constant)
{
    return value_of_constant(accesses, constant);
}

unsigned type_qualifiers_from_opencl(uint64_t bits)
{
    unsigned set = 0;
    for (const struct spelling *row = qualifiers; row->name; row++)
        set |= (bits & row->constant) ? row->value : 0;
    return set;
}

/* The codec. It is no table, since a list that is empty differs from one that is unknown. */

static const char *const resource_keys[RESOURCE_COUNT] = {
    "local_mem_size",    "private_mem_size", "work_group_size", "preferred_multiple",
    "registers",         "spill_stores",     "spill_loads",     "scalar_registers",
    "spilled_registers", "spill_size",       "sub_group_size",
};

static js *encode_figure(struct figure figure)
{
    return figure.known ? js_uint(figure.value) : NULL;
}

static struct figure decode_figure(const js *object, const char *key)
{
    struct figure figure = {.asked = js_has(object, key)};
    figure.known = js_as_uint(js_get(object, key), &figure.value);
    return figure;
}

static js *encode_argument(const struct kernel_argument *argument)
{
    js *json = js_object();
    js_set_text(json, "name", argument->name);
    js_set_text(json, "type", argument->type);
    js_set_text(json, "address_space", address_space_name(argument->space));
    js_set_text(json, "access", access_qualifier_name(argument->access_qualifier));
    js *names = js_set(json, "qualifiers", argument->qualifiers_known ? js_array() : NULL);
    for (const struct spelling *row = qualifiers; names && row->name; row++)
        if (argument->type_qualifiers & row->value)
            js_push(names, js_string(row->name));
    return json;
}

static struct kernel_argument decode_argument(const js *json)
{
    struct kernel_argument argument = {
        .name = copy_string(js_text(json, "name")),
        .type = copy_string(js_text(json, "type")),
        .space = address_space_named(js_text(json, "address_space")),
        .access_qualifier = access_qualifier_named(js_text(json, "access")),
        .qualifiers_known = js_is_array(js_get(json, "qualifiers")),
    };
    JS_EACH (name, js_get(json, "qualifiers"))
        argument.type_qualifiers |= type_qualifier_named(js_as_text(name));
    return argument;
}

static js *encode_resources(const struct kernel *kernel)
{
    js *json = js_object();
    for (size_t i = 0; i < RESOURCE_COUNT; i++)
        if (kernel->resources[i].asked)
            js_set(json, resource_keys[i], encode_figure(kernel->resources[i]));
    if (!kernel->required_group_asked)
        return json;
    js *sizes =
        js_set(json, "required_work_group_size", kernel->required_group[0] ? js_array() : NULL);
    for (size_t i = 0; sizes && i < COUNT_OF(kernel->required_group); i++)
        js_push(sizes, js_uint(kernel->required_group[i]));
    return json;
}

static js *encode_kernel(const void *value)
{
    const struct kernel *kernel = value;
    js *json = js_object();
    js_set_text(json, "name", kernel->name);
    if (kernel->driver_name)
        js_set_text(json, "driver_name", kernel->driver_name);
    js_set(json, "arity", encode_figure(kernel->arity));
    js *arguments = js_set(json, "args", kernel->arguments_known ? js_array() : NULL);
    for (size_t i = 0; arguments && i < kernel->argument_count; i++)
        js_push(arguments, encode_argument(&kernel->arguments[i]));
    js_set(json, "args_from_text", js_bool(kernel->arguments_from_text));
    js_set_text(json, "file", kernel->file);
    js_set(json, "line", kernel->line ? js_uint(kernel->line) : NULL);
    js_set_text(json, "attributes", kernel->attributes);
    js_set(json, "resources", encode_resources(kernel));
    return json;
}

static void decode_kernel(void *value, const js *json)
{
    struct kernel *kernel = value;
    const js *resources = js_get(json, "resources");
    *kernel = (struct kernel){
        .name = copy_string(js_text(json, "name")),
        .driver_name = copy_string(js_text(json, "driver_name")),
        .file = copy_string(js_text(json, "file")),
        .line = (size_t)js_uint_or(json, "line", 0),
        .arity = decode_figure(json, "arity"),
        .arguments_known = js_is_array(js_get(json, "args")),
        .arguments_from_text = js_flag(json, "args_from_text"),
        /* Only a worker's record has this key. */
        .takes_image = js_flag(json, "takes_image"),
        .attributes = copy_string(js_text(json, "attributes")),
        .required_group_asked = js_has(resources, "required_work_group_size"),
    };
    JS_EACH (argument, js_get(json, "args"))
        *APPEND(kernel->arguments, kernel->argument_count) = decode_argument(argument);
    for (size_t i = 0; i < RESOURCE_COUNT; i++)
        kernel->resources[i] = decode_figure(resources, resource_keys[i]);
    for (size_t i = 0; i < COUNT_OF(kernel->required_group); i++)
        kernel->required_group[i] = js_size_at(js_get(resources, "required_work_group_size"), i, 0);
}

static void release_kernel(void *value)
{
    struct kernel *kernel = value;
    kernel_drop_arguments(kernel);
    free(kernel->file);
    free(kernel->name);
    free(kernel->driver_name);
    free(kernel->attributes);
}

const struct codec kernel_codec = {sizeof(struct kernel), .encode = encode_kernel, decode_kernel,
                                   release_kernel};

/* Lists of kernels. */

struct kernel *kernels_add_named(struct kernels *kernels, const char *name)
{
    struct kernel *kernel = APPEND(kernels->items, kernels->count);
    kernel->name = copy_string(name);
    /* Every kernel in a report has this figure, if only as null. */
    kernel->resources[RESOURCE_LOCAL_MEMORY].asked = true;
    return kernel;
}

static int compare_with_name(const void *name, const void *kernel)
{
    return strcmp(string_or(name, ""), string_or(((const struct kernel *)kernel)->name, ""));
}

static int compare_kernels(const void *a, const void *b)
{
    return compare_with_name(((const struct kernel *)a)->name, b);
}

void kernels_sort(struct kernels *kernels)
{
    if (kernels->count)
        qsort(kernels->items, kernels->count, sizeof *kernels->items, compare_kernels);
}

struct kernel *kernels_find(const struct kernels *kernels, const char *name)
{
    if (!kernels->count)
        return NULL;
    return bsearch(string_or(name, ""), kernels->items, kernels->count, sizeof *kernels->items,
                   compare_with_name);
}

/* A typedef hides the type's name, but only images and pipes have an access qualifier. */
bool kernel_has_image_argument(const struct kernel *kernel)
{
    EACH (argument, kernel->arguments, kernel->argument_count)
        if (argument->access_qualifier != ACCESS_UNKNOWN &&
            argument->access_qualifier != ACCESS_NONE && argument->qualifiers_known &&
            !(argument->type_qualifiers & QUALIFIER_PIPE) && !ends_with(argument->type, "*"))
            return true;
    return false;
}

char *required_group_attribute(const struct kernel *kernel)
{
    const size_t *sizes = kernel->required_group;
    return sizes[0] ? xformat("reqd_work_group_size(%zu,%zu,%zu)", sizes[0], sizes[1], sizes[2])
                    : NULL;
}

void kernel_drop_arguments(struct kernel *kernel)
{
    EACH (argument, kernel->arguments, kernel->argument_count) {
        free(argument->name);
        free(argument->type);
    }
    free(kernel->arguments);
    kernel->arguments = NULL;
    kernel->argument_count = 0;
}

void kernels_free(struct kernels *kernels)
{
    EACH (kernel, kernels->items, kernels->count)
        release_kernel(kernel);
    free(kernels->items);
    *kernels = (struct kernels){0};
}

#include "model/kernel.h"

const char *resource_key(enum resource resource)
{
    static const char *const keys[RESOURCE_COUNT] = {
        "local_mem_size",    "private_mem_size", "work_group_size", "preferred_multiple",
        "registers",         "spill_stores",     "spill_loads",     "scalar_registers",
        "spilled_registers", "spill_size",       "sub_group_size",
    };
    return keys[resource];
}

static char *string_in(const js *record, const char *key)
{
    const char *string = js_text(record, key);
    return string ? xstrdup(string) : NULL;
}

static struct figure figure_in(const js *record, const char *key)
{
    struct figure figure = {.asked = js_has(record, key)};
    figure.known = js_as_uint(js_get(record, key), &figure.value);
    return figure;
}

static struct kernel_argument argument_in(const js *record)
{
    struct kernel_argument argument = {
        .name = string_in(record, "name"),
        .type = string_in(record, "type"),
        .address_space = string_in(record, "address_space"),
        .access = string_in(record, "access"),
        .qualifiers_known = js_is_array(js_get(record, "qualifiers")),
    };
    JS_EACH (qualifier, js_get(record, "qualifiers"))
        if (js_as_text(qualifier))
            list_add(&argument.qualifiers, js_as_text(qualifier));
    return argument;
}

void kernels_add(struct kernels *kernels, const js *record)
{
    const js *resources = js_get(record, "resources");
    struct kernel *kernel = APPEND(kernels->items, kernels->count);
    *kernel = (struct kernel){
        .name = string_in(record, "name"),
        .arity = figure_in(record, "arity"),
        .arguments_known = js_is_array(js_get(record, "args")),
        .takes_image = js_flag(record, "takes_image"),
        .attributes = string_in(record, "attributes"),
        .required_group_asked = js_has(resources, "required_work_group_size"),
    };
    JS_EACH (argument, js_get(record, "args"))
        *APPEND(kernel->arguments, kernel->argument_count) = argument_in(argument);
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        kernel->resources[resource] = figure_in(resources, resource_key(resource));
    for (size_t i = 0; i < COUNT_OF(kernel->required_group); i++)
        kernel->required_group[i] = js_size_at(js_get(resources, "required_work_group_size"), i, 0);
}

static int compare_with_name(const void *name, const void *kernel)
{
    const char *other = ((const struct kernel *)kernel)->name;
    return strcmp(name ? name : "", other ? other : "");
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
    return bsearch(name, kernels->items, kernels->count, sizeof *kernels->items, compare_with_name);
}

/* A typedef hides the type's name, but only images and pipes have an access qualifier. */
bool kernel_has_image_argument(const struct kernel *kernel)
{
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct kernel_argument *argument = &kernel->arguments[i];
        if (argument->access && !equal(argument->access, "none") && argument->qualifiers_known &&
            !list_has(&argument->qualifiers, "pipe") && !ends_with(argument->type, "*"))
            return true;
    }
    return false;
}

void kernel_drop_arguments(struct kernel *kernel)
{
    for (size_t i = 0; i < kernel->argument_count; i++) {
        free(kernel->arguments[i].name);
        free(kernel->arguments[i].type);
        free(kernel->arguments[i].address_space);
        free(kernel->arguments[i].access);
        list_free(&kernel->arguments[i].qualifiers);
    }
    free(kernel->arguments);
    kernel->arguments = NULL;
    kernel->argument_count = 0;
}

void kernels_free(struct kernels *kernels)
{
    for (size_t i = 0; i < kernels->count; i++) {
        struct kernel *kernel = &kernels->items[i];
        kernel_drop_arguments(kernel);
        free(kernel->file);
        free(kernel->name);
        free(kernel->driver_name);
        free(kernel->attributes);
    }
    free(kernels->items);
    *kernels = (struct kernels){0};
}

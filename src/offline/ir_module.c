#include "offline/ir_module.h"

#include "offline/ir_kernel.h"
#include "offline/ir_type.h"

#define LOCAL_VARIABLE " addrspace(3) global "

/* What counts within one compilation only. */
struct listing {
    js *metadata;
    js *types;
    /* From a variable in local memory to its type and what follows that. */
    js *locals;
    /* From a kernel to the line that defines it. */
    js *kernels;
    uint64_t pointer_size;
    /* The symbols of the function whose body is being read, or NULL. */
    js *current_uses;
};

struct ir_module ir_module_new(void)
{
    return (struct ir_module){js_array(), js_object(), js_object(), js_object()};
}

static char *symbol_at(const char *at)
{
    struct text name = {0};
    ir_unescape(&name, at + 1, ir_name_length(at) - 1);
    return text_take(&name);
}

static void take_uses(js *uses, const char *line)
{
    for (const char *at = strchr(line, '@'); at; at = strchr(at + 1, '@')) {
        char *name = symbol_at(at);
        js_set(uses, name, NULL);
        free(name);
    }
}

static void take_function(struct ir_module *module, struct listing *listing, const char *line)
{
    char *name = symbol_at(strchr(line, '@'));
    if (starts_with(line, "declare")) {
        js_set(module->declared, name, NULL);
    } else {
        const bool is_external =
            starts_with(line, "define dso_local ") || starts_with(line, "define spir_");
        if (is_external && js_has(module->exported, name))
            list_add_once(&module->duplicates, name);
        if (is_external)
            js_set(module->exported, name, NULL);
        listing->current_uses = js_has(module->uses, name)
                                    ? js_get(module->uses, name)
                                    : js_set(module->uses, name, js_object());
        /* clang wraps an enqueued block in a kernel without metadata, which no host can ask for. */
        if (contains(line, " spir_kernel ") && contains(line, " !kernel_arg_addr_space "))
            js_set_text(listing->kernels, name, line);
    }
    free(name);
}

static void take_line(struct ir_module *module, struct listing *listing, char *line)
{
    char *equals = strstr(line, " = ");
    if (listing->current_uses) {
        take_uses(listing->current_uses, line);
        listing->current_uses = *line == '}' ? NULL : listing->current_uses;
    } else if ((starts_with(line, "define ") || starts_with(line, "declare ")) &&
               strchr(line, '@')) {
        take_function(module, listing, line);
    } else if (*line == '@' && contains(line, LOCAL_VARIABLE)) {
        char *name = symbol_at(line);
        js_set_text(listing->locals, name, strstr(line, LOCAL_VARIABLE) + strlen(LOCAL_VARIABLE));
        free(name);
    } else if (*line == '%' && starts_with(equals, " = type ")) {
        *equals = '\0';
        js_set_text(listing->types, line, equals + strlen(" = type "));
    } else if (*line == '!' && starts_with(equals, " = !{") && ends_with(line, "}")) {
        line[strlen(line) - 1] = '\0';
        *equals = '\0';
        js_set_text(listing->metadata, line, equals + strlen(" = !{"));
    } else if (starts_with(line, "target triple = \"spir-") ||
               equal(line, "target triple = \"spir\"")) {
        listing->pointer_size = 4;
    }
}

/* As keys: the function, and every symbol that it leads to. */
static void reach(const struct ir_module *module, const char *function, js *reached)
{
    struct list queue = {0};
    list_add(&queue, function);
    js_set(reached, function, NULL);
    for (size_t i = 0; i < queue.count; i++) {
        JS_MEMBERS (symbol, js_get(module->uses, queue.items[i])) {
            if (!js_has(reached, symbol.key))
                list_add(&queue, symbol.key);
            js_set(reached, symbol.key, NULL);
        }
    }
    list_free(&queue);
}

/* NULL if one of the variables is not understood. */
static js *local_memory_of(const struct ir_module *module, const struct listing *listing,
                           const char *kernel)
{
    js *reached = js_object();
    uint64_t total = 0;
    bool known = true;
    if (js_count(listing->locals))
        reach(module, kernel, reached);
    JS_MEMBERS (symbol, reached) {
        const char *type = js_text(listing->locals, symbol.key);
        const uint64_t size =
            type ? ir_type_layout(&type, listing->types, listing->pointer_size).size : 0;
        known = known && (size || !type);
        total += size;
    }
    js_free(reached);
    return known ? js_uint(total) : NULL;
}

void ir_module_add(struct ir_module *module, const char *ir)
{
    struct listing listing = {js_object(), js_object(), js_object(), js_object(), 8};
    struct text line = {0};
    for (const char *at = ir; *at; at += strspn(at, "\n")) {
        text_truncate(&line, 0);
        text_add(&line, at, strcspn(at, "\n"));
        at += line.length;
        if (line.length)
            take_line(module, &listing, line.data);
    }
    JS_MEMBERS (definition, listing.kernels) {
        js *kernel = js_push(module->kernels,
                             ir_kernel_describe(js_as_text(definition.value), listing.metadata));
        js_set_text(kernel, "name", definition.key);
        js_set(js_get(kernel, "resources"), "local_mem_size",
               local_memory_of(module, &listing, definition.key));
    }
    text_free(&line);
    js *const tables[] = {listing.metadata, listing.types, listing.locals, listing.kernels};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        js_free(tables[i]);
}

/* The built-in functions have mangled or reserved names. */
static bool is_provided(const char *name)
{
    return starts_with(name, "_Z") || starts_with(name, "__") || starts_with(name, "llvm.") ||
           equal(name, "printf");
}

void ir_module_find_undefined(const struct ir_module *module, struct list *names)
{
    js *reached = js_object();
    JS_EACH (kernel, module->kernels)
        reach(module, js_text(kernel, "name"), reached);
    JS_MEMBERS (symbol, module->declared)
        if (js_has(reached, symbol.key) && !js_has(module->uses, symbol.key) &&
            !is_provided(symbol.key))
            list_add(names, symbol.key);
    js_free(reached);
}

void ir_module_free(struct ir_module *module)
{
    js *const tables[] = {module->kernels, module->uses, module->declared, module->exported};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        js_free(tables[i]);
    list_free(&module->duplicates);
}

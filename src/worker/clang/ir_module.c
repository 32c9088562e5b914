#include "worker/clang/ir.h"

#include "worker/clang/ir_kernel.h"
#include "worker/clang/ir_type.h"

#define LOCAL_VARIABLE " addrspace(3) global "
#define CONSTANT_VARIABLE " addrspace(4) constant "
/* From clang 21, a kernel's body is a function of this name, which kernels call. */
#define KERNEL_BODY "__clang_ocl_kern_imp_"
/* Inline assembly counts as a use of a symbol whose name is this and its text. */
#define ASSEMBLY " asm "
/* So does a conversion between half and double, or from half to an integer. */
#define HALF_CONVERSION " half"
/* The last is that of a plain inline function. */
#define INTERNAL_LINKAGES "internal private available_externally"
#define WEAK_LINKAGES "weak weak_odr linkonce linkonce_odr common appending"

/* What counts within one compilation only. */
struct listing {
    js *metadata;
    js *types;
    /* From a variable in local or constant memory to its type and what follows that. */
    js *locals;
    js *constants;
    /* From a kernel to the line that defines it. */
    js *kernels;
    /* From each symbol that is defined here to the set of those that it uses. */
    js *uses;
    /* As keys: those of them that no other compilation can use. */
    js *internal;
    uint64_t pointer_size;
    /* The symbols of the function whose body is being read, or NULL. */
    js *current_uses;
};

struct ir_module ir_module_new(void)
{
    return (struct ir_module){js_array(), js_object(), js_object(), js_object(), js_object()};
}

static char *symbol_at(const char *at)
{
    struct text name = {0};
    const size_t skipped = 1 + (starts_with(at + 1, KERNEL_BODY) ? strlen(KERNEL_BODY) : 0);
    ir_unescape(&name, at + skipped, ir_name_length(at) - skipped);
    return text_take(&name);
}

static void take_assembly(js *uses, const char *line)
{
    const char *quote = strchr(line, '"');
    const char *mark = strstr(line, ASSEMBLY);
    if (!quote || !mark || mark > quote)
        return;
    struct text name = {0};
    text_put(&name, ASSEMBLY);
    ir_unescape(&name, quote + 1, strcspn(quote + 1, "\""));
    js_set(uses, name.data, NULL);
    text_free(&name);
}

static bool converts_half(const char *line)
{
    static const char *const forms[] = {"* = fpext *half* to *double*",
                                        "* = fptrunc *double* to *half*",
                                        "* = fpto[su]i *half* to *"};
    for (size_t i = 0; contains(line, "half") && i < COUNT_OF(forms); i++)
        if (wildcard_matches(forms[i], line))
            return true;
    return false;
}

static void take_uses(js *uses, const char *line)
{
    for (const char *at = line; *(at += strcspn(at, "@\""));) {
        if (*at == '"') {
            at += 1 + strcspn(at + 1, "\"");
            at += *at != '\0';
            continue;
        }
        char *name = symbol_at(at);
        js_set(uses, name, NULL);
        free(name);
        at += ir_name_length(at);
    }
}

/* `words` start with the linkage, if it is not the usual. Returns the symbol's set of uses. */
static js *take_symbol(struct ir_module *module, struct listing *listing, const char *name,
                       const char *words, bool is_defined)
{
    char *linkage = xstrndup(words, strcspn(words, " "));
    js *uses = NULL;
    if (!is_defined || has_word("external extern_weak", linkage)) {
        if (!equal(linkage, "extern_weak"))
            js_set(module->declared, name, NULL);
    } else if (js_has(listing->uses, name)) {
        uses = js_get(listing->uses, name);
    } else {
        uses = js_set(listing->uses, name, js_object());
        const bool is_strong = !has_word(WEAK_LINKAGES, linkage);
        if (has_word(INTERNAL_LINKAGES, linkage))
            js_set(listing->internal, name, NULL);
        else if (is_strong && js_has(module->exported, name))
            list_add_once(&module->duplicates, name);
        else if (is_strong)
            js_set(module->exported, name, NULL);
    }
    free(linkage);
    return uses;
}

static void take_function(struct ir_module *module, struct listing *listing, const char *line)
{
    char *name = symbol_at(strchr(line, '@'));
    /* clang wraps an enqueued block in a kernel, which no host can ask for. */
    const bool is_block = wildcard_matches("__*_block_invoke*_kernel", name);
    const bool is_entry =
        !is_block && contains(line, " !kernel_arg_addr_space ") && !contains(line, "@" KERNEL_BODY);
    listing->current_uses =
        take_symbol(module, listing, name, is_block ? "internal" : strchr(line, ' ') + 1,
                    starts_with(line, "define"));
    if (listing->current_uses && is_entry)
        js_set_text(listing->kernels, name, line);
    free(name);
}

static void take_variable(struct ir_module *module, struct listing *listing, const char *line)
{
    char *name = symbol_at(line);
    const char *rest = line + ir_name_length(line);
    js *uses = take_symbol(module, listing, name, rest + strspn(rest, " ="), true);
    if (uses)
        take_uses(uses, rest);
    if (contains(rest, LOCAL_VARIABLE))
        js_set_text(listing->locals, name, strstr(rest, LOCAL_VARIABLE) + strlen(LOCAL_VARIABLE));
    if (uses && contains(rest, CONSTANT_VARIABLE))
        js_set_text(listing->constants, name,
                    strstr(rest, CONSTANT_VARIABLE) + strlen(CONSTANT_VARIABLE));
    free(name);
}

static void take_line(struct ir_module *module, struct listing *listing, char *line)
{
    char *equals = strstr(line, " = ");
    if (listing->current_uses) {
        take_uses(listing->current_uses, line);
        take_assembly(listing->current_uses, line);
        if (converts_half(line))
            js_set(listing->current_uses, HALF_CONVERSION, NULL);
        listing->current_uses = *line == '}' ? NULL : listing->current_uses;
    } else if ((starts_with(line, "define ") || starts_with(line, "declare ")) &&
               strchr(line, '@')) {
        take_function(module, listing, line);
    } else if (*line == '@') {
        take_variable(module, listing, line);
    } else if (*line == '%' && starts_with(equals, " = type ")) {
        *equals = '\0';
        js_set_text(listing->types, line, equals + strlen(" = type "));
    } else if (*line == '!' && starts_with(equals, " = !{") && ends_with(line, "}")) {
        line[strlen(line) - 1] = '\0';
        *equals = '\0';
        js_set_text(listing->metadata, line, equals + strlen(" = !{"));
    } else if (starts_with(line, "target triple = ") &&
               has_pattern_for("*\"spir\" *\"spir-* *\"nvptx-*", line)) {
        listing->pointer_size = 4;
    }
}

/* As keys: the function, and every symbol that it leads to. */
static void reach(const js *uses, const char *function, js *reached)
{
    struct list queue = {0};
    list_add(&queue, function);
    js_set(reached, function, NULL);
    for (size_t i = 0; i < queue.count; i++) {
        JS_MEMBERS (symbol, js_get(uses, queue.items[i])) {
            if (!js_has(reached, symbol.key))
                list_add(&queue, symbol.key);
            js_set(reached, symbol.key, NULL);
        }
    }
    list_free(&queue);
}

/* NULL if one of the variables is not understood. */
static js *local_memory_of(const struct listing *listing, const char *kernel)
{
    js *reached = js_object();
    uint64_t total = 0;
    bool known = true;
    if (js_count(listing->locals))
        reach(listing->uses, kernel, reached);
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

/* An internal symbol is told from its namesakes by the number of its compilation. */
static char *linked_name(const struct ir_module *module, const struct listing *listing,
                         const char *name)
{
    return js_has(listing->internal, name) ? xformat("%zu %s", module->compilations, name)
                                           : xstrdup(name);
}

static void link_listing(struct ir_module *module, const struct listing *listing)
{
    JS_MEMBERS (symbol, listing->uses) {
        char *name = linked_name(module, listing, symbol.key);
        js *uses = js_has(module->uses, name) ? js_get(module->uses, name)
                                              : js_set(module->uses, name, js_object());
        JS_MEMBERS (use, symbol.value) {
            char *used = linked_name(module, listing, use.key);
            js_set(uses, used, NULL);
            free(used);
        }
        free(name);
    }
    JS_MEMBERS (constant, listing->constants) {
        char *name = linked_name(module, listing, constant.key);
        const char *type = js_as_text(constant.value);
        js_set_uint(module->constants, name,
                    ir_type_layout(&type, listing->types, listing->pointer_size).size);
        free(name);
    }
    JS_MEMBERS (kernel, listing->kernels)
        list_add_owned(&module->entries, linked_name(module, listing, kernel.key));
    module->compilations++;
}

static void weigh_arguments(struct ir_module *module, const struct listing *listing,
                            const js *kernel, const char *definition)
{
    uint64_t size = 0;
    bool is_indirect = false;
    for (const char *at = definition; (at = strstr(at, " byval("));) {
        at += strlen(" byval(");
        const struct ir_layout layout = ir_type_layout(&at, listing->types, listing->pointer_size);
        size += layout.size;
        is_indirect |= layout.has_pointer;
    }
    JS_EACH (argument, js_get(kernel, "args"))
        is_indirect |= wildcard_matches("*\\**\\*", js_text_or(argument, "type", ""));
    if (is_indirect)
        list_add(&module->indirect, js_text(kernel, "name"));
    if (size > module->largest_arguments)
        module->largest_arguments = size;
}

void ir_module_add(struct ir_module *module, const char *ir)
{
    struct listing listing = {js_object(), js_object(), js_object(), js_object(),
                              js_object(), js_object(), js_object(), 8};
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
               local_memory_of(&listing, definition.key));
        weigh_arguments(module, &listing, kernel, js_as_text(definition.value));
    }
    link_listing(module, &listing);
    text_free(&line);
    js *const tables[] = {listing.metadata, listing.types, listing.locals,  listing.constants,
                          listing.kernels,  listing.uses,  listing.internal};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        js_free(tables[i]);
}

static js *reached_by_kernels(const struct ir_module *module)
{
    js *reached = js_object();
    for (size_t i = 0; i < module->entries.count; i++)
        reach(module->uses, module->entries.items[i], reached);
    return reached;
}

void ir_module_find_undefined(const struct ir_module *module, struct list *names)
{
    js *reached = reached_by_kernels(module);
    JS_MEMBERS (symbol, module->declared)
        if (js_has(reached, symbol.key) && !js_has(module->uses, symbol.key))
            list_add(names, symbol.key);
    js_free(reached);
}

void ir_module_find_assembly(const struct ir_module *module, struct list *texts)
{
    js *reached = reached_by_kernels(module);
    JS_MEMBERS (symbol, reached)
        if (starts_with(symbol.key, ASSEMBLY))
            list_add(texts, symbol.key + strlen(ASSEMBLY));
    js_free(reached);
}

bool ir_module_converts_half(const struct ir_module *module)
{
    js *reached = reached_by_kernels(module);
    const bool found = js_has(reached, HALF_CONVERSION);
    js_free(reached);
    return found;
}

uint64_t ir_module_constant_size(const struct ir_module *module)
{
    js *reached = reached_by_kernels(module);
    uint64_t size = 0;
    JS_MEMBERS (constant, module->constants)
        if (js_has(reached, constant.key) || js_has(module->exported, constant.key))
            size += js_uint_or(module->constants, constant.key, 0);
    js_free(reached);
    return size;
}

void ir_module_free(struct ir_module *module)
{
    js *const tables[] = {module->kernels, module->uses, module->declared, module->exported,
                          module->constants};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        js_free(tables[i]);
    list_free(&module->entries);
    list_free(&module->duplicates);
    list_free(&module->indirect);
}

/* Follows the symbols of compilations, as a linker would. */
#include "worker/clang/ir.h"

#define LOCAL_VARIABLE " addrspace(3) global "
#define CONSTANT_VARIABLE " addrspace(4) constant "
/* From clang 21, a kernel's body is a function of this name, which kernels call. */
#define KERNEL_BODY "__clang_ocl_kern_imp_"
/* Inline assembly counts as a use of a symbol whose name is this and its text. */
#define ASSEMBLY " asm "
/* So does a conversion between half and double, or from half to an integer. */
#define HALF_CONVERSION " half"
/* The last of these linkages is that of a plain inline function. */
#define INTERNAL_LINKAGES "internal private available_externally"
#define WEAK_LINKAGES "weak weak_odr linkonce linkonce_odr common appending"

/* What counts within one compilation only. */
struct listing {
    /* From the name of a node of metadata, and of a structure, to its text. */
    struct map metadata;
    struct map types;
    /* From a variable in local or constant memory to its type and what follows that. */
    struct map locals;
    struct map constants;
    /* From a kernel to the line that defines it. */
    struct map kernels;
    /* From each symbol that is defined here to the set of the symbols that it uses. */
    struct map uses;
    /* The symbols that no other compilation can use. */
    struct map internal;
    uint64_t pointer_size;
    /* The uses of the function whose body is being read, or NULL. */
    struct map *current_uses;
};

/* The symbol's set in a map of uses. A new symbol gets an empty set. */
static struct map *uses_of(struct map *uses, const char *symbol)
{
    struct map_entry *entry = map_put(uses, symbol);
    if (!entry->pointer)
        entry->pointer = xcalloc(1, sizeof(struct map));
    return entry->pointer;
}

static void free_uses(struct map *uses)
{
    MAP_EACH (entry, uses) {
        map_free(entry->pointer);
        free(entry->pointer);
    }
    map_free(uses);
}

static void note(struct map *map, const char *key, const char *text)
{
    set_string(&map_put(map, key)->text, text);
}

static char *symbol_at(const char *at)
{
    struct text name = {0};
    const size_t skipped = 1 + (starts_with(at + 1, KERNEL_BODY) ? strlen(KERNEL_BODY) : 0);
    ir_unescape(&name, at + skipped, ir_name_length(at) - skipped);
    return text_take(&name);
}

static void take_assembly(struct map *uses, const char *line)
{
    const char *quote = strchr(line, '"');
    const char *mark = strstr(line, ASSEMBLY);
    if (!quote || !mark || mark > quote)
        return;
    AUTO(text_free) struct text name = {0};
    text_put(&name, ASSEMBLY);
    ir_unescape(&name, quote + 1, strcspn(quote + 1, "\""));
    map_add(uses, name.data);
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

static void take_uses(struct map *uses, const char *line)
{
    for (const char *at = line; *(at += strcspn(at, "@\""));) {
        if (*at == '"') {
            at += 1 + strcspn(at + 1, "\"");
            at += *at != '\0';
            continue;
        }
        AUTO_FREE char *name = symbol_at(at);
        map_add(uses, name);
        at += ir_name_length(at);
    }
}

/* `words` start with the linkage, if it is not the usual. Returns the symbol's set of uses. */
static struct map *take_symbol(struct ir_module *module, struct listing *listing, const char *name,
                               const char *words, bool is_defined)
{
    AUTO_FREE char *linkage = xstrndup(words, strcspn(words, " "));
    if (!is_defined || has_word("external extern_weak", linkage)) {
        if (!equal(linkage, "extern_weak"))
            map_add(&module->declared, name);
        return NULL;
    }
    /* A kernel and its body have one name here, so the name may come twice. */
    if (map_has(&listing->uses, name))
        return uses_of(&listing->uses, name);
    if (has_word(INTERNAL_LINKAGES, linkage))
        map_add(&listing->internal, name);
    else if (!has_word(WEAK_LINKAGES, linkage) && !map_add(&module->exported, name))
        map_add(&module->duplicates, name);
    return uses_of(&listing->uses, name);
}

static void take_function(struct ir_module *module, struct listing *listing, const char *line)
{
    AUTO_FREE char *name = symbol_at(strchr(line, '@'));
    /* clang wraps an enqueued block in a kernel, which no host can ask for. */
    const bool is_block = wildcard_matches("__*_block_invoke*_kernel", name);
    const bool is_entry =
        !is_block && contains(line, " !kernel_arg_addr_space ") && !contains(line, "@" KERNEL_BODY);
    listing->current_uses =
        take_symbol(module, listing, name, is_block ? "internal" : strchr(line, ' ') + 1,
                    starts_with(line, "define"));
    if (listing->current_uses && is_entry)
        note(&listing->kernels, name, line);
}

static void take_variable(struct ir_module *module, struct listing *listing, const char *line)
{
    AUTO_FREE char *name = symbol_at(line);
    const char *rest = line + ir_name_length(line);
    struct map *uses = take_symbol(module, listing, name, rest + strspn(rest, " ="), true);
    if (uses)
        take_uses(uses, rest);
    if (contains(rest, LOCAL_VARIABLE))
        note(&listing->locals, name, strstr(rest, LOCAL_VARIABLE) + strlen(LOCAL_VARIABLE));
    if (uses && contains(rest, CONSTANT_VARIABLE))
        note(&listing->constants, name,
             strstr(rest, CONSTANT_VARIABLE) + strlen(CONSTANT_VARIABLE));
}

static void take_line(struct ir_module *module, struct listing *listing, char *line)
{
    char *equals = strstr(line, " = ");
    if (listing->current_uses) {
        take_uses(listing->current_uses, line);
        take_assembly(listing->current_uses, line);
        if (converts_half(line))
            map_add(listing->current_uses, HALF_CONVERSION);
        listing->current_uses = *line == '}' ? NULL : listing->current_uses;
    } else if ((starts_with(line, "define ") || starts_with(line, "declare ")) &&
               strchr(line, '@')) {
        take_function(module, listing, line);
    } else if (*line == '@') {
        take_variable(module, listing, line);
    } else if (*line == '%' && starts_with(equals, " = type ")) {
        *equals = '\0';
        note(&listing->types, line, equals + strlen(" = type "));
    } else if (*line == '!' && starts_with(equals, " = !{") && ends_with(line, "}")) {
        line[strlen(line) - 1] = '\0';
        *equals = '\0';
        note(&listing->metadata, line, equals + strlen(" = !{"));
    } else if (starts_with(line, "target triple = ") &&
               has_pattern_for("*\"spir\" *\"spir-* *\"nvptx-*", line)) {
        listing->pointer_size = 4;
    }
}

/* Adds the function to the set, and every symbol that it leads to. */
static void follow(const struct map *uses, const char *function, struct map *reached)
{
    if (map_has(reached, function))
        return;
    /* The set keeps its order, so its new entries serve as the queue. */
    for (const struct map_entry *user = map_put(reached, function); user; user = user->next)
        MAP_EACH (symbol, map_pointer(uses, user->key))
            map_add(reached, symbol->key);
}

static struct ir_layout layout_in(const struct listing *listing, const char *type)
{
    return ir_type_layout(type, &listing->types, listing->pointer_size);
}

/* It is unknown if the type of one of the variables is not understood. */
static struct figure local_memory_of(const struct listing *listing, const char *kernel)
{
    AUTO(map_free) struct map reached = {0};
    uint64_t total = 0;
    if (map_count(&listing->locals))
        follow(&listing->uses, kernel, &reached);
    MAP_EACH (symbol, &reached) {
        const char *type = map_text(&listing->locals, symbol->key);
        const uint64_t size = type ? layout_in(listing, type).size : 0;
        if (type && !size)
            return (struct figure){.asked = true};
        total += size;
    }
    return known_figure(total);
}

/* An internal symbol is told from its namesakes by the number of its compilation. */
static char *linked_name(const struct ir_module *module, const struct listing *listing,
                         const char *name)
{
    return map_has(&listing->internal, name) ? xformat("%zu %s", module->compilations, name)
                                             : xstrdup(name);
}

static void link_listing(struct ir_module *module, const struct listing *listing)
{
    MAP_EACH (symbol, &listing->uses) {
        AUTO_FREE char *name = linked_name(module, listing, symbol->key);
        struct map *uses = uses_of(&module->uses, name);
        MAP_EACH (use, symbol->pointer) {
            AUTO_FREE char *used = linked_name(module, listing, use->key);
            map_add(uses, used);
        }
    }
    MAP_EACH (constant, &listing->constants) {
        AUTO_FREE char *name = linked_name(module, listing, constant->key);
        map_put(&module->constants, name)->number = layout_in(listing, constant->text).size;
    }
    MAP_EACH (kernel, &listing->kernels)
        list_add_owned(&module->entries, linked_name(module, listing, kernel->key));
    module->compilations++;
}

static void weigh_arguments(struct ir_module *module, const struct listing *listing,
                            const struct kernel *kernel, const char *definition)
{
    uint64_t size = 0;
    bool is_indirect = false;
    for (const char *at = definition; (at = strstr(at, " byval("));) {
        at += strlen(" byval(");
        const struct ir_layout layout = layout_in(listing, at);
        size += layout.size;
        is_indirect |= layout.has_pointer;
    }
    EACH (argument, kernel->arguments, kernel->argument_count)
        is_indirect |= wildcard_matches("*\\**\\*", string_or(argument->type, ""));
    if (is_indirect)
        map_add(&module->indirect, kernel->name);
    if (size > module->largest_arguments)
        module->largest_arguments = size;
}

void ir_module_add(struct ir_module *module, const char *ir)
{
    struct listing listing = {.pointer_size = 8};
    for (const char *at = ir; *(at += strspn(at, "\n")); at += strcspn(at, "\n")) {
        AUTO_FREE char *line = xstrndup(at, strcspn(at, "\n"));
        take_line(module, &listing, line);
    }
    MAP_EACH (definition, &listing.kernels) {
        struct kernel *kernel = kernels_add_named(&module->kernels, definition->key);
        ir_kernel_describe(kernel, definition->text, &listing.metadata);
        kernel->resources[RESOURCE_LOCAL_MEMORY] = local_memory_of(&listing, definition->key);
        weigh_arguments(module, &listing, kernel, definition->text);
    }
    link_listing(module, &listing);
    free_uses(&listing.uses);
    struct map *const maps[] = {&listing.metadata,  &listing.types,   &listing.locals,
                                &listing.constants, &listing.kernels, &listing.internal};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
}

void ir_module_free(struct ir_module *module)
{
    kernels_free(&module->kernels);
    free_uses(&module->uses);
    list_free(&module->entries);
    struct map *const maps[] = {&module->declared, &module->exported, &module->duplicates,
                                &module->constants, &module->indirect};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
}

struct ir_reach ir_module_reach(const struct ir_module *module)
{
    AUTO(map_free) struct map reached = {0};
    EACH (kernel, module->entries.items, module->entries.count)
        follow(&module->uses, *kernel, &reached);
    struct ir_reach reach = {.converts_half = map_has(&reached, HALF_CONVERSION)};
    MAP_EACH (symbol, &module->declared)
        if (map_has(&reached, symbol->key) && !map_has(&module->uses, symbol->key))
            list_add(&reach.undefined, symbol->key);
    MAP_EACH (symbol, &reached)
        if (starts_with(symbol->key, ASSEMBLY))
            list_add(&reach.assembly, symbol->key + strlen(ASSEMBLY));
    MAP_EACH (constant, &module->constants)
        if (map_has(&reached, constant->key) || map_has(&module->exported, constant->key))
            reach.constant_bytes += constant->number;
    return reach;
}

void ir_reach_free(struct ir_reach *reach)
{
    list_free(&reach->undefined);
    list_free(&reach->assembly);
}

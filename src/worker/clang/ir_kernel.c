/* Describes a kernel from the metadata that clang gives it. */
#include "worker/clang/ir.h"

void ir_unescape(struct text *text, const char *start, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (start[i] == '\\' && i + 2 < length && start[i + 1] != '\\') {
            const char digits[] = {start[i + 1], start[i + 2], '\0'};
            text_char(text, (char)strtoul(digits, NULL, 16));
            i += 2;
        } else if (start[i] != '"') {
            text_char(text, start[i]);
            i += start[i] == '\\';
        }
    }
}

/* The items of the definition's node with that label: strings, or numbers without their types. */
static struct list items_of(const char *definition, const char *label, const struct map *metadata)
{
    struct list items = {0};
    const char *reference = strstr(definition, label);
    if (!reference)
        return items;
    reference += strlen(label);
    AUTO_FREE char *id = xstrndup(reference, strcspn(reference, " "));
    for (const char *at = string_or(map_text(metadata, id), ""); *at; at += strspn(at, ", ")) {
        struct text piece = {0};
        const bool is_string = starts_with(at, "!\"");
        at += is_string ? 2 : strcspn(at, " ") + (strchr(at, ' ') != NULL);
        const size_t length = strcspn(at, is_string ? "\"" : ",");
        ir_unescape(&piece, at, length);
        list_add_owned(&items, text_take(&piece));
        at += length + (at[length] == '"');
    }
    return items;
}

static const char *item(const struct list *items, size_t index)
{
    return index < items->count ? items->items[index] : NULL;
}

void ir_kernel_describe(struct kernel *kernel, const char *definition, const struct map *metadata)
{
    /* The metadata has SPIR's numbers for every target. */
    static const enum address_space spaces[] = {SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT,
                                                SPACE_LOCAL};
    enum { NAMES, TYPES, SPACES, ACCESSES, QUALIFIERS, REQUIRED, LABEL_COUNT };
    static const char *const labels[LABEL_COUNT] = {
        " !kernel_arg_name ",        " !kernel_arg_type ",      " !kernel_arg_addr_space ",
        " !kernel_arg_access_qual ", " !kernel_arg_type_qual ", " !reqd_work_group_size "};
    struct list lists[LABEL_COUNT];
    for (size_t i = 0; i < LABEL_COUNT; i++)
        lists[i] = items_of(definition, labels[i], metadata);
    for (size_t i = 0; i < lists[SPACES].count; i++) {
        const size_t space = strtoul(lists[SPACES].items[i], NULL, 10);
        *APPEND(kernel->arguments, kernel->argument_count) = (struct kernel_argument){
            .name = copy_string(item(&lists[NAMES], i)),
            .type = copy_string(item(&lists[TYPES], i)),
            .space = space < COUNT_OF(spaces) ? spaces[space] : SPACE_UNKNOWN,
            .access_qualifier = access_qualifier_named(item(&lists[ACCESSES], i)),
            .qualifiers_known = true,
            .type_qualifiers = type_qualifiers_named(item(&lists[QUALIFIERS], i)),
        };
    }
    kernel->arity = known_figure(kernel->argument_count);
    kernel->arguments_known = kernel->required_group_asked = true;
    for (size_t i = 0; i < COUNT_OF(kernel->required_group); i++)
        kernel->required_group[i] = strtoul(string_or(item(&lists[REQUIRED], i), "0"), NULL, 10);
    kernel->attributes = required_group_attribute(kernel);
    for (size_t i = 0; i < LABEL_COUNT; i++)
        list_free(&lists[i]);
}

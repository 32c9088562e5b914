#include "worker/clang/ir_kernel.h"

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

/* The strings, or the numbers without their types, of the node that the definition gives that
 * label. */
static struct list items_of(const char *definition, const char *label, const js *metadata)
{
    struct list items = {0};
    const char *reference = strstr(definition, label);
    char *id = reference
                   ? xstrndup(reference + strlen(label), strcspn(reference + strlen(label), " "))
                   : xstrdup("");
    for (const char *at = js_text_or(metadata, id, ""); *at; at += strspn(at, ", ")) {
        struct text piece = {0};
        const bool is_string = starts_with(at, "!\"");
        at += is_string ? 2 : strcspn(at, " ") + (strchr(at, ' ') != NULL);
        const size_t length = strcspn(at, is_string ? "\"" : ",");
        ir_unescape(&piece, at, length);
        list_add_owned(&items, text_take(&piece));
        at += length + (at[length] == '"');
    }
    free(id);
    return items;
}

static const char *item(const struct list *items, size_t index)
{
    return index < items->count ? items->items[index] : NULL;
}

static js *describe_argument(const char *name, const char *type, const char *space,
                             const char *access, const char *qualifiers)
{
    static const char *const spaces[] = {"private", "global", "constant", "local"};
    const size_t number = (size_t)strtoul(space, NULL, 10);
    struct list words = {0};
    list_split(&words, qualifiers, " ");
    js *argument = js_object();
    js_set_text(argument, "name", name);
    js_set_text(argument, "type", type);
    js_set_text(argument, "address_space", number < COUNT_OF(spaces) ? spaces[number] : NULL);
    js_set_text(argument, "access", access);
    js *known = js_set(argument, "qualifiers", js_array());
    static const char *const order[] = {"const", "volatile", "restrict", "pipe"};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (list_has(&words, order[i]))
            js_push(known, js_string(order[i]));
    list_free(&words);
    return argument;
}

static void add_required_size(js *kernel, const struct list *sizes)
{
    js *required = js_set(js_set(kernel, "resources", js_object()), "required_work_group_size",
                          sizes->count ? js_array() : NULL);
    for (size_t i = 0; i < sizes->count; i++)
        js_push(required, js_uint(strtoul(sizes->items[i], NULL, 10)));
    char *joined = list_join(sizes, ",");
    js_set(kernel, "attributes", required ? js_format("reqd_work_group_size(%s)", joined) : NULL);
    free(joined);
}

js *ir_kernel_describe(const char *definition, const js *metadata)
{
    enum { NAMES, TYPES, SPACES, ACCESSES, QUALIFIERS, REQUIRED, LABEL_COUNT };
    static const char *const labels[LABEL_COUNT] = {
        " !kernel_arg_name ",        " !kernel_arg_type ",      " !kernel_arg_addr_space ",
        " !kernel_arg_access_qual ", " !kernel_arg_type_qual ", " !reqd_work_group_size "};
    struct list lists[LABEL_COUNT];
    for (size_t i = 0; i < LABEL_COUNT; i++)
        lists[i] = items_of(definition, labels[i], metadata);
    js *kernel = js_object();
    js_set_uint(kernel, "arity", lists[SPACES].count);
    js *arguments = js_set(kernel, "args", js_array());
    for (size_t i = 0; i < lists[SPACES].count; i++)
        js_push(arguments, describe_argument(item(&lists[NAMES], i), item(&lists[TYPES], i),
                                             lists[SPACES].items[i], item(&lists[ACCESSES], i),
                                             item(&lists[QUALIFIERS], i)));
    add_required_size(kernel, &lists[REQUIRED]);
    for (size_t i = 0; i < LABEL_COUNT; i++)
        list_free(&lists[i]);
    return kernel;
}

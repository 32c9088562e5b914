#include "run/values/layout.h"

size_t member_elements(const struct member *member)
{
    size_t elements = 1;
    for (size_t i = 0; i < member->dimensions; i++)
        elements *= member->lengths[i];
    return elements;
}

/* The member's bytes without the padding. */
static size_t data_bytes(const struct member *member)
{
    size_t bytes = member->type.scalar ? member->type.scalar->size * member->type.width : 0;
    for (size_t i = 0; i < member->member_count; i++) {
        const size_t inner = data_bytes(&member->members[i]);
        bytes = member->is_union ? size_max(bytes, inner) : bytes + inner;
    }
    return bytes * member_elements(member);
}

static bool is_shown(const struct member *record, size_t index)
{
    size_t fullest = 0;
    for (size_t i = 1; record->is_union && i < record->member_count; i++)
        if (data_bytes(&record->members[i]) > data_bytes(&record->members[fullest]))
            fullest = i;
    return !record->is_union || index == fullest;
}

static void add_indices(struct text *path, const struct member *member, size_t element)
{
    size_t below = member_elements(member);
    for (size_t i = 0; i < member->dimensions; i++) {
        below /= member->lengths[i];
        text_format(path, "[%zu]", element / below % member->lengths[i]);
    }
}

/* The shift is what the indices of the enclosing arrays add to an offset. */
static void add_components(struct layout *layout, const struct member *member, size_t shift,
                           size_t optional_from, struct text *path)
{
    const size_t length = path->length;
    for (size_t element = 0; element < member_elements(member); element++, shift += member->size) {
        if (member->name)
            text_format(path, ".%s", member->name);
        add_indices(path, member, element);
        for (size_t i = 0; member->type.scalar && i < member->type.width; i++) {
            const size_t offset = shift + member->offset + i * member->type.scalar->size;
            *APPEND(layout->components, layout->count) = (struct component){
                member->type.width > 1 ? xformat("%s.s%zx", text_view(path), i)
                                       : xstrdup(text_view(path)),
                offset, member->type.scalar, offset + member->type.scalar->size > optional_from};
        }
        size_t inner_from = optional_from;
        for (size_t i = 0; member->is_union && i < member->member_count; i++)
            inner_from =
                size_min(inner_from, shift + member->offset + data_bytes(&member->members[i]));
        for (size_t i = 0; i < member->member_count; i++)
            if (is_shown(member, i))
                add_components(layout, &member->members[i], shift, inner_from, path);
        text_truncate(path, length);
    }
}

struct layout *layout_new(struct member whole)
{
    struct layout *layout = xcalloc(1, sizeof *layout);
    AUTO(text_free) struct text path = {0};
    layout->whole = whole;
    add_components(layout, &whole, 0, SIZE_MAX, &path);
    return layout;
}

struct layout *layout_of_type(struct data_type type)
{
    return layout_new((struct member){.size = data_type_size(type), .type = type});
}

bool layout_has_padding(const struct layout *layout)
{
    return data_bytes(&layout->whole) < layout->whole.size;
}

static js *array_to_js(const struct member *member, size_t dimension, const char **bytes);

static js *element_to_js(const struct member *member, const char *bytes)
{
    const struct data_type type = member->type;
    if (type.scalar && type.width == 1)
        return number_to_js(type.scalar, bytes + member->offset);
    js *element = type.scalar ? js_array() : js_object();
    for (size_t i = 0; type.scalar && i < type.width; i++)
        js_push(element, number_to_js(type.scalar, bytes + member->offset + i * type.scalar->size));
    for (size_t i = 0; i < member->member_count; i++) {
        if (!is_shown(member, i))
            continue;
        const char *cursor = bytes;
        AUTO_JS js *inner = array_to_js(&member->members[i], 0, &cursor);
        if (member->members[i].name)
            js_set(element, member->members[i].name, js_share(inner));
        else
            js_merge(element, inner);
    }
    return element;
}

static js *array_to_js(const struct member *member, size_t dimension, const char **bytes)
{
    if (dimension == member->dimensions) {
        *bytes += member->size;
        return element_to_js(member, *bytes - member->size);
    }
    js *array = js_array();
    for (size_t i = 0; i < member->lengths[dimension]; i++)
        js_push(array, array_to_js(member, dimension + 1, bytes));
    return array;
}

js *layout_to_js(const struct layout *layout, const char *bytes)
{
    return element_to_js(&layout->whole, bytes);
}

void member_free(struct member *member)
{
    for (size_t i = 0; i < member->member_count; i++)
        member_free(&member->members[i]);
    free(member->members);
    free(member->name);
    free(member->alias);
}

struct layout *layout_share(struct layout *layout)
{
    if (layout)
        layout->shares++;
    return layout;
}

void layout_free(struct layout *layout)
{
    if (!layout || layout->shares--)
        return;
    for (size_t i = 0; i < layout->count; i++)
        free(layout->components[i].path);
    free(layout->components);
    member_free(&layout->whole);
    free(layout);
}

/* Reads --json member by member: clinfo repeats keys, and some of its documents are not valid. */
#include "clinfo/read/reading.h"

#define BLANKS " \t\n"

/* Reads `"KEY" : VALUE` and advances the cursor. */
static js *scan_member(const char **cursor, char **key)
{
    AUTO_JS js *name = js_parse_next(cursor);
    *cursor += strspn(*cursor, BLANKS ":");
    *key = copy_string(js_as_text(name));
    return *key ? js_parse_next(cursor) : NULL;
}

/* Some versions write the key as " raw ". */
static void add_packed(struct text *raw, const js *object)
{
    const js *packed = js_has(object, "raw") ? js_get(object, "raw") : js_get(object, " raw ");
    js_join(raw, packed, "");
}

/* Each version of OpenCL C has the same key, so a parser of the whole object would keep one. */
static bool spell_named_versions(struct text *raw, const struct query *query, const char **cursor)
{
    size_t count = 0;
    for (++*cursor; *(*cursor += strspn(*cursor, BLANKS ",")) == '"'; count++) {
        AUTO_FREE char *name = NULL;
        AUTO_JS js *version = scan_member(cursor, &name);
        if (!version)
            return false;
        text_format(raw, " %s:", name);
        add_packed(raw, version);
    }
    /* A device has three versions at least, unless a tool such as jq has dropped the others. */
    return **cursor == '}' && (count > 1 || !ends_with(query->name, "_ALL_VERSIONS"));
}

/* Gives the value at the cursor as --raw would spell it. False if it is damaged. */
static bool spell_value(struct text *raw, const struct query *query, const char **cursor)
{
    if (query && query->type == AS_NAME_VERSIONS && **cursor == '{')
        return spell_named_versions(raw, query, cursor);
    AUTO_JS js *value = js_parse_next(cursor);
    if (js_is_object(value))
        add_packed(raw, value);
    else if (value)
        js_join(raw, value, query && query->names ? "|" : " ");
    return value != NULL;
}

struct position {
    size_t described;
    size_t opened;
    bool is_online;
    /* Whether an object has begun since the last property, and so a new owner. */
    bool is_new;
};

static void read_property(struct reading *reading, struct position *position, const char *name,
                          const char **cursor)
{
    AUTO(text_free) struct text raw = {0};
    const bool is_sound = spell_value(&raw, query_named(name), cursor);
    if (position->is_new && starts_with(name, "CL_PLATFORM_"))
        reading_enter_platform(reading, position->described++);
    else if (position->is_new && position->is_online && !starts_with(name, "CL_ICDL_"))
        reading_add_device(reading);
    position->is_new = false;
    if (is_sound && !reading_set_loader(reading, name, text_view(&raw)))
        reading_set(reading, name, NULL, text_view(&raw));
}

static void read_member(struct reading *reading, struct position *position, const char *key,
                        const char **cursor)
{
    if (starts_with(key, "CL_")) {
        read_property(reading, position, key, cursor);
    } else if (has_word("platforms online offline icd_loader", key)) {
        reading->outputs += equal(key, "platforms");
        reading->device = NULL;
        position->is_online = equal(key, "online");
        if (position->is_online)
            reading_enter_platform(reading, position->opened++);
    }
}

/* Only a valid document is known to be whole. */
static void count_parts(struct reading *reading, const char *text)
{
    const char *start = strchr(text, '{');
    AUTO_JS js *document = start ? js_parse_next(&start) : NULL;
    if (!js_is_object(document))
        return;
    reading->platform_count = (struct known_number){true, js_count(js_get(document, "platforms"))};
    for (size_t i = 0; i < reading->count; i++) {
        const js *online = js_get(js_at(js_get(document, "devices"), i), "online");
        reading->platforms[i].device_count = (struct known_number){online, js_count(online)};
    }
}

void clinfo_read_json(struct reading *reading, const char *text)
{
    struct position position = {0};
    for (const char *at = text; *(at += strcspn(at, "\"{"));) {
        const size_t length = *at == '"' ? strcspn(at + 1, "\"\n") : 0;
        if (*at == '{' || at[1 + length] != '"') {
            position.is_new |= *at++ == '{';
            continue;
        }
        AUTO_FREE char *key = xstrndup(at + 1, length);
        at += length + 2;
        if (at[strspn(at, BLANKS)] == ':') {
            at += strspn(at, BLANKS ":");
            read_member(reading, &position, key, &at);
        }
    }
    count_parts(reading, text);
}

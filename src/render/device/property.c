#include "render/device/devices.h"

#include <ctype.h>
#include <inttypes.h>

void describe_bare(struct text *text, const js *value)
{
    if (js_is_array(value)) {
        JS_EACH (item, value) {
            text_put(text, item_index ? " " : "");
            describe_bare(text, item);
        }
    } else if (js_text(value, "version")) {
        text_format(text, "%s:%s", js_text_or(value, "name", ""), js_text(value, "version"));
    } else {
        js_join(text, value, " ");
    }
}

/* The length of the leading words that all of the table's names share. */
static size_t shared_prefix(const struct constant *names)
{
    size_t length = strlen(names->name);
    for (const struct constant *other = names; other->name; other++)
        while (length &&
               (strncmp(other->name, names->name, length) != 0 || names->name[length - 1] != '_'))
            length--;
    return length;
}

/* CL_FP_ROUND_TO_ZERO reads as round-to-zero. */
static void describe_constant(struct text *text, const struct constant *names, const char *name)
{
    static const char *const suffixes[] = {"_KHR", "_EXT", "_INTEL", "_ARM", "_IMG"};
    size_t start = shared_prefix(names);
    size_t end = strlen(name);
    if (strncmp(name, names->name, start) != 0)
        start = 0;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (ends_with(name, suffixes[i]))
            end -= strlen(suffixes[i]);
    for (size_t i = start; i < end; i++)
        text_char(text, (char)(name[i] == '_' ? '-' : tolower((unsigned char)name[i])));
}

static void describe_number(struct text *text, enum measure unit, uint64_t number)
{
    static const char *const suffixes[] = {
        [UNIT_NONE] = "",          [UNIT_BITS] = " bits",      [UNIT_PIXELS] = " pixels",
        [UNIT_MEGAHERTZ] = " MHz", [UNIT_NANOSECONDS] = " ns",
    };
    if (unit == UNIT_BYTES)
        text_bytes(text, number);
    else if (unit == UNIT_HEX)
        text_format(text, "0x%" PRIx64, number);
    else
        text_format(text, "%" PRIu64 "%s", number, suffixes[unit]);
}

static void describe_structure(struct text *text, const struct query *query, const js *value)
{
    const size_t before = text->length;
    if (js_text(value, "version")) {
        text_format(text, "%s %s", js_text_or(value, "name", ""), js_text(value, "version"));
    } else if (js_has(value, "capabilities")) {
        text_format(text, "%s x%" PRIu64 " (", js_text_or(value, "name", ""),
                    js_uint_or(value, "count", 0));
        describe_readable(text, query, js_get(value, "capabilities"));
        text_char(text, ')');
    }
    JS_MEMBERS (member, text->length == before ? value : NULL)
        if (js_as_bool(member.value))
            text_format(text, "%s%s", text->length > before ? ", " : "", member.key);
    if (text->length == before)
        text_put(text, "none");
}

static void describe_words(struct text *text, const char *string)
{
    AUTO(list_free) struct list words = {0};
    list_split(&words, string, " ;");
    AUTO_FREE char *joined = list_join(&words, " ");
    text_put(text, *joined ? joined : "none");
}

void describe_readable(struct text *text, const struct query *query, const js *value)
{
    static const struct query unknown = {.type = AS_STRING};
    const char *string = js_as_text(value);
    uint64_t number = 0;
    query = query ? query : &unknown;
    if (js_is_bool(value))
        text_put(text, js_as_bool(value) ? "yes" : "no");
    else if (js_as_uint(value, &number))
        describe_number(text, query->unit, number);
    else if (string && query->type == AS_WORDS)
        describe_words(text, string);
    else if (string && query->names)
        describe_constant(text, query->names, string);
    else if (string && *string)
        text_put(text, string);
    else if (js_is_real(value))
        js_join(text, value, "");
    else if (js_is_object(value))
        describe_structure(text, query, value);
    else if (!js_count(value))
        text_put(text, "none");
    JS_EACH (item, value) {
        if (item_index)
            text_put(text, js_is_array(item)                                     ? "; "
                           : equal(query->name, "CL_DEVICE_MAX_WORK_ITEM_SIZES") ? " x "
                                                                                 : ", ");
        describe_readable(text, query, item);
    }
}

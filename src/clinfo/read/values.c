/* Turns a value as clinfo spells it into a report's. */
#include "clinfo/read/reading.h"
#include "opencl/decode.h"

#include <errno.h>

bool clinfo_scan_number(const char **cursor, uint64_t *number)
{
    const char *at = *cursor + strspn(*cursor, " \t");
    char *end = NULL;
    if (!is_digit(*at))
        return false;
    errno = 0;
    *number = strtoull(at, &end, starts_with(at, "0x") ? 16 : 10);
    *cursor = end;
    return !errno;
}

static bool is_number(const char *word, uint64_t *number)
{
    return clinfo_scan_number(&word, number) && !*word;
}

/* The first line, without blanks at its ends. clinfo writes "(n/a)" for an empty one. */
static char *first_line(const char *text)
{
    text += strspn(text, " \t");
    size_t length = starts_with(text, "(n/a)") ? 0 : strcspn(text, "\n");
    while (length && strchr(" \t", text[length - 1]))
        length--;
    return xstrndup(text, length);
}

static bool find_constant(const struct constant *constants, const char *name, uint64_t *value)
{
    for (; constants && constants->name; constants++) {
        if (equal(name, constants->name)) {
            *value = constants->value;
            return true;
        }
    }
    return false;
}

static js *parse_constants(const struct query *query, const struct constant *words,
                           const char *line)
{
    AUTO(list_free) struct list items = {0};
    AUTO_JS js *names = js_array();
    uint64_t bits = 0;
    list_split(&items, line, ",|");
    EACH (item, items.items, items.count) {
        AUTO_FREE char *word = first_line(*item);
        uint64_t value = 0;
        if (!find_constant(words, word, &value) && !find_constant(query->names, word, &value) &&
            !is_number(word, &value) && !equal(word, "CL_NONE"))
            return NULL;
        bits |= value;
        if (value || query->type == AS_ENUM)
            js_push(names, decode_enum(query->names, value));
    }
    if (query->type == AS_BITS)
        return decode_value(query, &bits, sizeof bits, NULL);
    return js_share(query->type == AS_ENUM ? js_at(names, 0) : names);
}

/* Such as "4x4x4", "8, 16" or "2048 (2MiB) 1024 (1MiB)". */
static js *parse_numbers(const char *line)
{
    js *numbers = js_array();
    for (uint64_t number = 0; clinfo_scan_number(&line, &number); line += strspn(line, "x,")) {
        js_push(numbers, js_uint(number));
        if (starts_with(line, " (") && strchr(line, ')'))
            line = strchr(line, ')') + 1;
    }
    if (!*line)
        return numbers;
    js_free(numbers);
    return NULL;
}

/* Each name is followed by its packed version. Anything else between them makes the list unknown.
 */
static js *parse_named_versions(const char *text)
{
    AUTO(list_free) struct list words = {0};
    AUTO_JS js *entries = js_array();
    size_t first = 0;
    list_split(&words, text, " \t\n:");
    for (size_t i = 0; i < words.count; i++) {
        uint64_t packed = 0;
        if (*words.items[i] == '(' && i == first)
            first++;
        if (!is_number(words.items[i], &packed))
            continue;
        AUTO_FREE char *name = list_join(&(struct list){words.items + first, i - first}, " ");
        if (i - first != 1 && !equal(name, "OpenCL C"))
            return NULL;
        js *entry = js_push(entries, js_object());
        js_set_text(entry, "name", name);
        js_set(entry, "version", decode_version((uint32_t)packed));
        first = i + 1;
    }
    return js_share(entries);
}

static bool starts_with_extension(const char *text)
{
    return starts_with(text, "cl_") || starts_with(text, "cles_");
}

bool clinfo_continues_extensions(const char *line)
{
    const char *second = strchr(line, ' ');
    for (const char *at = line; *at; at++)
        if (!is_identifier_char(*at) && *at != ' ')
            return false;
    return *line && (starts_with_extension(line) || !second ||
                     starts_with_extension(second + strspn(second, " ")));
}

/* A list that is cut would make the rest seem absent. */
static js *parse_extensions(const char *text)
{
    static const char *const signs_of_a_cut[] = {"...", "\xE2\x80\xA6", ">", "$"};
    AUTO(text_free) struct text list = {0};
    for (const char *at = text; at; at = strchr(at, '\n') ? strchr(at, '\n') + 1 : NULL) {
        AUTO_FREE char *line = first_line(at);
        if (at != text && !clinfo_continues_extensions(line))
            break;
        if (starts_with_extension(line))
            text_separate(&list, " ");
        text_put(&list, line);
    }
    EACH (sign, signs_of_a_cut, COUNT_OF(signs_of_a_cut))
        if (contains(list.data, *sign))
            return NULL;
    return js_string(text_view(&list));
}

static js *parse_truth(const char *line)
{
    AUTO_FREE char *word = xstrndup(line, strcspn(line, " "));
    if (!has_word("Yes No CL_TRUE CL_FALSE true false", word))
        return NULL;
    return js_bool(has_word("Yes CL_TRUE true", word));
}

/* Older versions leave out the domain. */
static js *parse_pci_address(const char *line)
{
    if (!starts_with(line, "PCI-E, "))
        return NULL;
    line += strlen("PCI-E, ");
    return js_format("%s%s", strlen(line) == strlen("00:00.0") ? "0000:" : "", line);
}

static js *parse_number(const struct query *query, const char *line)
{
    uint64_t number = 0;
    if (!clinfo_scan_number(&line, &number))
        return NULL;
    if (query->type == AS_VERSION)
        return decode_version((uint32_t)number);
    return query->type == AS_IP_VERSION ? decode_ip_version(number) : js_uint(number);
}

js *clinfo_parse_value(const struct query *query, const struct constant *words, const char *text)
{
    AUTO_FREE char *line = first_line(text);
    switch (query->type) {
    case AS_WORDS:
        return ends_with(query->name, "_EXTENSIONS") ? parse_extensions(text) : js_string(line);
    case AS_STRING:
    case AS_UUID:
    case AS_LUID:
        return js_string(line);
    case AS_BOOL:
        return parse_truth(line);
    case AS_UINT:
    case AS_ULONG:
    case AS_SIZE:
    case AS_VERSION:
    case AS_IP_VERSION:
        return parse_number(query, line);
    case AS_UINTS:
    case AS_SIZES:
        return parse_numbers(line);
    case AS_ENUM:
    case AS_ENUMS:
    case AS_BITS:
    case AS_PROPERTIES:
    case AS_LONG_PROPERTIES:
        return parse_constants(query, words, line);
    case AS_NAME_VERSIONS:
        return parse_named_versions(text);
    case AS_PCI_ADDRESS:
    case AS_AMD_TOPOLOGY:
        return parse_pci_address(line);
    default:
        return NULL;
    }
}

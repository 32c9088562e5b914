#include "base/text.h"

char *text_extend(struct text *text, size_t count)
{
    if (count >= SIZE_MAX / 2 - text->length)
        die("out of memory");
    const size_t needed = text->length + count + 1;
    if (!text->data || needed > text->capacity) {
        text->capacity = size_max(needed, size_max(32, 2 * text->capacity));
        text->data = must_exist(realloc(text->data, text->capacity));
    }
    text->length += count;
    text->data[text->length] = '\0';
    return text->data + text->length - count;
}

void text_add(struct text *text, const void *bytes, size_t count)
{
    if (count)
        memcpy(text_extend(text, count), bytes, count);
}

void text_put(struct text *text, const char *string)
{
    text_add(text, string, strlen(string));
}

void text_char(struct text *text, char character)
{
    *text_extend(text, 1) = character;
}

PRINTF_LIKE(2, 0) static void text_vformat(struct text *text, const char *format, va_list arguments)
{
    char *piece = xvformat(format, arguments);
    text_put(text, piece);
    free(piece);
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

bool fail(struct text *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        text_vformat(error, format, arguments);
    va_end(arguments);
    return false;
}

void text_separate(struct text *text, const char *separator)
{
    if (text->length)
        text_put(text, separator);
}

void text_truncate(struct text *text, size_t length)
{
    if (length < text->length) {
        text->length = length;
        text->data[length] = '\0';
    }
}

const char *text_view(const struct text *text)
{
    return text->data ? text->data : "";
}

char *text_take(struct text *text)
{
    char *data = text->data ? text->data : xstrdup("");
    *text = (struct text){0};
    return data;
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

const char *variable_value(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool equal(const char *string, const char *other)
{
    return string && other && strcmp(string, other) == 0;
}

static int lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool same_letter(char a, char b)
{
    return lower_case(a) == lower_case(b);
}

bool starts_with_nocase(const char *string, const char *prefix)
{
    if (!string)
        return false;
    for (; *prefix; string++, prefix++)
        if (!same_letter(*string, *prefix))
            return false;
    return true;
}

bool equal_nocase(const char *string, const char *other)
{
    return other && starts_with_nocase(string, other) && !string[strlen(other)];
}

bool starts_with(const char *string, const char *prefix)
{
    return string && strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    return string && strlen(string) >= strlen(suffix) &&
           equal(string + strlen(string) - strlen(suffix), suffix);
}

bool contains(const char *string, const char *part)
{
    return string && strstr(string, part);
}

bool contains_nocase(const char *string, const char *part)
{
    if (!string)
        return false;
    while (!starts_with_nocase(string, part))
        if (!*string++)
            return false;
    return true;
}

bool has_word(const char *list, const char *word)
{
    static const char blanks[] = " \t\r\n";
    const size_t wanted = strlen(word);
    while (list && *list) {
        list += strspn(list, blanks);
        const size_t length = strcspn(list, blanks);
        if (length && length == wanted && memcmp(list, word, length) == 0)
            return true;
        list += length;
    }
    return false;
}

bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

bool is_identifier_char(char character)
{
    return is_digit(character) || character == '_' || (character >= 'a' && character <= 'z') ||
           (character >= 'A' && character <= 'Z');
}

const char *find_bytes(const char *bytes, size_t length, const char *part, size_t part_length)
{
    if (!part_length)
        return bytes;
    for (size_t at = 0; part_length <= length - at; at++) {
        const char *start = memchr(bytes + at, *part, length - at - part_length + 1);
        if (!start || memcmp(start, part, part_length) == 0)
            return start;
        at = (size_t)(start - bytes);
    }
    return NULL;
}

bool is_alphanumeric(char character)
{
    return is_identifier_char(character) && character != '_';
}

bool text_has_name(const struct text *text, const char *name)
{
    const char *start = text_view(text);
    const char *end = start + text->length;
    const size_t length = strlen(name);
    for (const char *at = start; length && (at = find_bytes(at, (size_t)(end - at), name, length));
         at++)
        if ((at == start || !is_alphanumeric(at[-1])) &&
            (at + length == end || !is_alphanumeric(at[length])))
            return true;
    return false;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

uint64_t hash_string(uint64_t hash, const char *string)
{
    return string ? hash_bytes(hash, string, strlen(string) + 1) : hash_bytes(hash, "\1", 1);
}

bool scan_unsigned(const char **cursor, uint64_t *value)
{
    const char *at = *cursor;
    uint64_t total = 0;
    for (; is_digit(*at); at++) {
        const uint64_t digit = (uint64_t)(*at - '0');
        if (total > (UINT64_MAX - digit) / 10)
            return false;
        total = total * 10 + digit;
    }
    if (at == *cursor)
        return false;
    *cursor = at;
    *value = total;
    return true;
}

bool parse_unsigned(const char *string, uint64_t *value)
{
    return scan_unsigned(&string, value) && !*string;
}

/* What a unit multiplies by, or 0 if it is none. */
static uint64_t unit_factor(const char *unit)
{
    static const char letters[] = "kKmMgGtT";
    if (!*unit || equal_nocase(unit, "B"))
        return 1;
    const char *letter = strchr(letters, *unit);
    const bool decimal = equal_nocase(unit + 1, "B");
    if (!letter || (unit[1] && !decimal && !equal_nocase(unit + 1, "iB")))
        return 0;
    uint64_t factor = 1;
    for (ptrdiff_t power = 0; power <= (letter - letters) / 2; power++)
        factor *= decimal ? 1000 : 1024;
    return factor;
}

bool parse_quantity(const char *string, uint64_t *value)
{
    uint64_t whole = 0;
    double fraction = 0;
    if (!scan_unsigned(&string, &whole))
        return false;
    if (*string == '.' && is_digit(string[1])) {
        char *end = NULL;
        fraction = strtod(string, &end);
        string = end;
    }
    const uint64_t factor = unit_factor(string + (*string == ' '));
    if (!factor || fraction >= 1 || (factor == 1 && fraction > 0) ||
        (factor > 1 && whole >= UINT64_MAX / factor))
        return false;
    *value = whole * factor + (uint64_t)(fraction * (double)factor);
    return true;
}

void text_bytes(struct text *text, uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    text_format(text, "%.4g %s", amount, bytes == 1 ? "byte" : units[unit]);
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

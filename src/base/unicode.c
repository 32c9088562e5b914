#include "base/unicode.h"

static const struct encoding {
    const char *name;
    const char *bom;
    size_t unit;
    bool big_endian;
} encodings[] = {
    {"UTF-32LE", "\xFF\xFE\0\0", 4, false},
    {"UTF-32BE", "\0\0\xFE\xFF", 4, true},
    {"UTF-16LE", "\xFF\xFE", 2, false},
    {"UTF-16BE", "\xFE\xFF", 2, true},
};

/* Surrogates only stand for characters, in pairs, in UTF-16. */
static bool is_character(uint32_t code)
{
    return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

size_t utf8_decode(const char *bytes, size_t available, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)bytes[0];
    *code = lead;
    if (lead < 0x80)
        return 1;
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > available)
        return 0;
    uint32_t value = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((unsigned char)bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | ((unsigned char)bytes[i] & 0x3F);
    }
    if (value < smallest[length] || !is_character(value))
        return 0;
    *code = value;
    return length;
}

bool utf8_valid(const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        const size_t step = utf8_decode(bytes + at, length - at, &code);
        if (!step)
            return false;
        at += step;
    }
    return true;
}

bool unicode_is_control(uint32_t code)
{
    const bool reorders_text =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders_text;
}

void text_printable(struct text *text, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        const size_t step = utf8_decode(bytes + at, length - at, &code);
        if (step && !unicode_is_control(code))
            text_add(text, bytes + at, step);
        else if (step > 1)
            text_format(text, "\\u%04x", (unsigned)code);
        else
            text_format(text, "\\x%02x", (unsigned)code);
        at += size_max(step, 1);
    }
}

const char *utf16_encoding(const struct text *text)
{
    /* The mark of UTF-32LE begins like that of UTF-16LE. */
    if (text->length >= 4 && memcmp(text->data, "\xFF\xFE\0\0", 4) == 0)
        return NULL;
    if (starts_with(text->data, "\xFF\xFE"))
        return "UTF-16LE";
    return starts_with(text->data, "\xFE\xFF") ? "UTF-16BE" : NULL;
}

size_t line_ending(const char *at)
{
    if (*at == '\r')
        return at[1] == '\n' ? 2 : 1;
    return *at == '\n';
}

size_t line_at(const struct text *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += line_ending(text->data + i) == 1;
    return line;
}

/* Whether the text opens with ASCII characters of unit bytes each, held in byte `offset`. */
static bool opens_with_wide_ascii(const struct text *text, size_t unit, size_t offset)
{
    const size_t sample = 2 * unit;
    if (text->length < sample || text->length % unit)
        return false;
    for (size_t i = 0; i < sample; i++) {
        const unsigned char byte = (unsigned char)text->data[i];
        if (i % unit == offset ? byte < '\t' || byte > '~' : byte != 0)
            return false;
    }
    return true;
}

const char *wide_encoding(const struct text *text)
{
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        const size_t unit = encodings[i].unit;
        if ((text->length >= unit && memcmp(text->data, encodings[i].bom, unit) == 0) ||
            opens_with_wide_ascii(text, unit, encodings[i].big_endian ? unit - 1 : 0))
            return encodings[i].name;
    }
    return NULL;
}

bool strip_bom(struct text *text)
{
    const size_t length = strlen(UTF8_BOM);
    if (!starts_with(text->data, UTF8_BOM))
        return false;
    memmove(text->data, text->data + length, text->length - length);
    text_truncate(text, text->length - length);
    return true;
}

static uint32_t unit_at(const struct encoding *encoding, const char *bytes)
{
    uint32_t value = 0;
    for (size_t i = 0; i < encoding->unit; i++)
        value =
            value << 8 | (unsigned char)bytes[encoding->big_endian ? i : encoding->unit - 1 - i];
    return value;
}

/* The length of the valid sequence that starts at bytes, or 0. */
static size_t wide_decode(const struct encoding *encoding, const char *bytes, size_t available,
                          uint32_t *code)
{
    if (available < encoding->unit)
        return 0;
    *code = unit_at(encoding, bytes);
    if (is_character(*code))
        return encoding->unit;
    if (encoding->unit != 2 || available < 4 || *code >= 0xDC00)
        return 0;
    const uint32_t second = unit_at(encoding, bytes + 2);
    if (second < 0xDC00 || second > 0xDFFF)
        return 0;
    *code = 0x10000 + ((*code - 0xD800) << 10) + (second - 0xDC00);
    return 4;
}

static void utf8_encode(struct text *text, uint32_t code)
{
    static const uint32_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    char *bytes = text_extend(text, length);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(leads[length] | code);
}

static const struct encoding *encoding_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (equal(name, encodings[i].name))
            return &encodings[i];
    return NULL;
}

bool convert_to_utf8(struct text *text, const char *encoding)
{
    const struct encoding *wide = encoding_named(encoding);
    if (!wide)
        return false;
    struct text converted = {0};
    text_extend(&converted, 0);
    for (size_t at = 0; at < text->length;) {
        uint32_t code = 0;
        const size_t step = wide_decode(wide, text->data + at, text->length - at, &code);
        if (!step) {
            text_free(&converted);
            return false;
        }
        utf8_encode(&converted, code);
        at += step;
    }
    strip_bom(&converted);
    text_free(text);
    *text = converted;
    return true;
}

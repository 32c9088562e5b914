#include "base/unicode.h"

#include <utf8proc.h>

size_t utf8_decode(const char *bytes, size_t available, uint32_t *code)
{
    *code = (unsigned char)*bytes;
    if (*code < 0x80)
        return 1;
    utf8proc_int32_t value = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(
        (const utf8proc_uint8_t *)bytes, (utf8proc_ssize_t)size_min(available, 4), &value);
    if (length <= 0)
        return 0;
    *code = (uint32_t)value;
    return (size_t)length;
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
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders_text || code == 0xFEFF;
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

size_t display_width(const char *bytes, size_t length)
{
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        const size_t step = utf8_decode(bytes + at, length - at, &code);
        if (step && !unicode_is_control(code))
            width += (size_t)utf8proc_charwidth((utf8proc_int32_t)code);
        else
            width += strlen(step > 1 ? "\\u0000" : "\\x00");
        at += size_max(step, 1);
    }
    return width;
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

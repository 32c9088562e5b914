/* The characters and lines of a text, which is taken to be UTF-8 whatever the locale is. */
#ifndef CLPROBE_BASE_UNICODE_H
#define CLPROBE_BASE_UNICODE_H

#include "base/text.h"

#define UTF8_BOM "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

/* The length of the valid sequence that starts at bytes. Else 0, and the code is the first byte. */
size_t utf8_decode(const char *bytes, size_t available, uint32_t *code);
bool utf8_valid(const char *bytes, size_t length);
/* Whether a terminal would act on the character, or hide it as it does a byte order mark. */
bool unicode_is_control(uint32_t code);
/* Adds the bytes with control characters and invalid sequences written as escapes. */
void text_printable(struct text *text, const char *bytes, size_t length);
/* The terminal columns that the bytes take once they are made printable. */
size_t display_width(const char *bytes, size_t length);
/* "UTF-16LE" or "UTF-16BE" if the text starts with that byte order mark, else NULL. */
const char *utf16_encoding(const struct text *text);
/* Bytes in the line ending at this place: LF, CRLF or a lone CR. 0 if there is none. */
size_t line_ending(const char *at);
/* The line that holds the byte at this offset, counted from 1. */
size_t line_at(const struct text *text, size_t offset);

#endif

/* UTF-8 checks, escapes, and conversion from the wide encodings. */
#ifndef CLPROBE_BASE_UNICODE_H
#define CLPROBE_BASE_UNICODE_H

#include "base/text.h"

#define UTF8_BOM "\xEF\xBB\xBF"

/* The length of the valid sequence that starts at bytes, or 0. */
size_t utf8_decode(const char *bytes, size_t available, uint32_t *code);
bool utf8_valid(const char *bytes, size_t length);
/* Whether a terminal would act on the character rather than show it. */
bool unicode_is_control(uint32_t code);
/* Adds the bytes with control characters and invalid sequences written as escapes. */
void text_printable(struct text *text, const char *bytes, size_t length);
/* "UTF-16LE" or "UTF-16BE" if the text starts with that byte order mark, else NULL. */
const char *utf16_encoding(const struct text *text);
/* Bytes in the line ending at this place: LF, CRLF or a lone CR. 0 if there is none. */
size_t line_ending(const char *at);
/* The line that holds the byte at this offset, counted from 1. */
size_t line_at(const struct text *text, size_t offset);

/* BRIDGE: use saved_text_to_utf8 in place of the next three. */
/* "UTF-16LE" or the like if a BOM or the pattern of zero bytes says so, else NULL. */
const char *wide_encoding(const struct text *text);
/*
 * Rewrites text in one of those encodings as UTF-8 without a BOM; false, leaving it alone, if it
 * is not valid.
 */
bool convert_to_utf8(struct text *text, const char *encoding);
/* Removes a leading UTF-8 BOM and says whether there was one. */
bool strip_bom(struct text *text);

#endif

/* A growing byte buffer, always NUL-terminated, and small string predicates. */
#ifndef CLPROBE_BASE_TEXT_H
#define CLPROBE_BASE_TEXT_H

#include "base/alloc.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct text {
    char *data;
    size_t length;
    size_t capacity;
};

/* Lengthens the text by count bytes, which the caller fills. */
char *text_extend(struct text *text, size_t count) NEVER_NULL;
void text_add(struct text *text, const void *bytes, size_t count);
void text_put(struct text *text, const char *string);
void text_char(struct text *text, char character);
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds the separator unless the text is empty. */
void text_separate(struct text *text, const char *separator);
void text_truncate(struct text *text, size_t length);
const char *text_view(const struct text *text) NEVER_NULL;
char *text_take(struct text *text) NEVER_NULL;
void text_free(struct text *text);

/* Adds a message to error, which may be NULL, and returns false, for `return fail(error, ...)`. */
bool fail(struct text *error, const char *format, ...) PRINTF_LIKE(2, 3);

static inline const char *string_or(const char *string, const char *fallback)
{
    return string ? string : fallback;
}

/* The value of an environment variable; NULL if it is not set, or is empty. */
const char *variable_value(const char *name);

/* The predicates take NULL for their first argument, and answer false. */
bool equal(const char *string, const char *other);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
bool contains(const char *string, const char *part);
/* These four ignore the case of ASCII letters only. */
bool same_letter(char a, char b);
bool equal_nocase(const char *string, const char *other);
bool starts_with_nocase(const char *string, const char *prefix);
bool contains_nocase(const char *string, const char *part);
/* Whether a list separated by white space has the word. */
bool has_word(const char *list, const char *word);
bool is_identifier_char(char character);
bool is_digit(char character);
/* An ASCII letter or a digit. */
bool is_alphanumeric(char character);
/* As in a shell, byte by byte: * ? [a-z] [!a-z], and \ to quote. Slashes and dots are ordinary. */
bool wildcard_matches(const char *pattern, const char *string);
/* The same for patterns that blanks separate. NULL has none. */
bool has_pattern_for(const char *patterns, const char *string);

/* Where the part first occurs, or NULL. Both may hold NUL. */
const char *find_bytes(const char *bytes, size_t length, const char *part, size_t part_length);
/* Whether the name stands in the text with no letter or digit on either side. */
bool text_has_name(const struct text *text, const char *name);
/* Continues a 64-bit FNV-1a hash, which begins as HASH_START. */
#define HASH_START UINT64_C(0xCBF29CE484222325)
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);
/* With its end, so that strings in a row stay apart. It may be NULL. */
uint64_t hash_string(uint64_t hash, const char *string);

/* Reads decimal digits and advances the cursor; false if there are none or they overflow. */
bool scan_unsigned(const char **cursor, uint64_t *value);
bool parse_unsigned(const char *string, uint64_t *value);
/* The same with an optional unit: 4GiB, 1.5G, 64k (binary) or 2MB (decimal). */
bool parse_quantity(const char *string, uint64_t *value);
/* Adds a size such as "1.5 GiB". */
void text_bytes(struct text *text, uint64_t bytes);
const char *plural(uint64_t count);

#endif

/*
 * The one wrapper around json-c. Getters take NULL and values of the wrong type, so a damaged
 * report cannot crash a reader, and never turn a string into a number. Strings keep their
 * bytes in memory; js_print makes them valid UTF-8.
 */
#ifndef CLPROBE_BASE_JS_H
#define CLPROBE_BASE_JS_H

#include "base/list.h"

#include <json_object.h>
#include <linkhash.h>

typedef struct json_object js;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared, not evaluated. */
#define JS_EACH(item, array)                                                     \
    for (size_t item##_index = 0, item##_more = 1; item##_more; item##_more = 0) \
        for (js *item = NULL; js_step((array), item##_index, &item); item##_index++)

#define JS_MEMBERS(member, object) \
    for (struct js_member member = js_members(object); js_next_member(&member);)
/* NOLINTEND(bugprone-macro-parentheses) */

struct js_member {
    const char *key;
    js *value;
    const struct lh_entry *next;
};

bool js_step(const js *array, size_t index, js **item);
struct js_member js_members(const js *object);
bool js_next_member(struct js_member *member);

js *js_object(void) NEVER_NULL;
js *js_array(void) NEVER_NULL;
/* NULL gives JSON's null. */
js *js_string(const char *string);
js *js_format(const char *format, ...) PRINTF_LIKE(1, 2);
js *js_uint(uint64_t value);
js *js_int(int64_t value);
js *js_bool(bool value);
/* Rounded to so many significant digits; NaN and the infinities become strings. */
js *js_real(double value, int digits);
js *js_from_list(const struct list *list);
js *js_share(const js *value);
void js_free(js *value);

#define AUTO_JS AUTO(js_free_pointee)
static inline void js_free_pointee(js **value)
{
    js_free(*value);
}

/* These take over the value, and return it. */
js *js_set(js *object, const char *key, js *value);
js *js_push(js *array, js *value);
/* Adds a member even if the object has that key. Such an object is only for printing. */
void js_set_again(js *object, const char *key, js *value);
/* Replaces an item that the array has. */
void js_put(js *array, size_t index, js *value);
void js_set_text(js *object, const char *key, const char *string);
void js_set_uint(js *object, const char *key, uint64_t value);
void js_merge(js *object, const js *members);
void js_extend(js *array, const js *items);
void js_remove(js *object, const char *key);
/* Gives a new string in the place of one that stands under that key, or in a list under it. */
typedef char *js_rewriter(const void *context, const char *key, const char *string);
/* A copy with each string rewritten. */
js *js_rewrite(const js *value, const char *key, js_rewriter *rewrite, const void *context);
/* Orders an array of objects by a string member. */
void js_sort_by_name(js *array);

bool js_is_array(const js *value);
bool js_is_object(const js *value);
bool js_is_bool(const js *value);
bool js_is_real(const js *value);
bool js_has(const js *object, const char *key);
js *js_get(const js *object, const char *key);
js *js_at(const js *array, size_t index);
/* The items of an array, or the members of an object. */
size_t js_count(const js *value);
/* Where the array holds this very value, or its count if it does not. */
size_t js_index_of(const js *array, const js *value);
bool js_equal(const js *a, const js *b);

/* NULL unless the value is a string. */
const char *js_as_text(const js *value);
bool js_as_uint(const js *value, uint64_t *result);
/* These three give 0 or false for a value of another type. */
int64_t js_as_int(const js *value);
double js_as_real(const js *value);
bool js_as_bool(const js *value);
const char *js_text(const js *object, const char *key);
const char *js_text_or(const js *object, const char *key, const char *fallback);
uint64_t js_uint_or(const js *object, const char *key, uint64_t fallback);
size_t js_size_at(const js *array, size_t index, size_t fallback);
bool js_flag(const js *object, const char *key);
bool js_is(const js *object, const char *key, const char *string);
bool js_has_string(const js *array, const char *string);
/* The first object of the array whose member is that string. */
js *js_find(const js *array, const char *key, const char *string);
/* Adds a string as it is, a number's digits, or an array's items between separators. */
void js_join(struct text *text, const js *value, const char *separator);

/* Compact and byte-exact; the result lives as long as the value. */
const char *js_serialise(const js *value, size_t *length);
/* Valid UTF-8 without raw control characters, ending in a newline. */
void js_print(struct text *text, const js *value, bool pretty);
js *js_parse(const char *bytes, size_t length, struct text *error);
/* Reads one value, or gives NULL, and advances the cursor past what it has looked at. */
js *js_parse_next(const char **cursor);

#endif

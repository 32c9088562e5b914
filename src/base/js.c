#include "base/js.h"

#include "base/unicode.h"

#include <json_tokener.h>
#include <limits.h>
#include <math.h>

enum { DEEPEST_NESTING = 32 };

bool js_step(const js *array, size_t index, js **item)
{
    *item = js_at(array, index);
    return js_is_array(array) && index < js_count(array);
}

struct js_member js_members(const js *object)
{
    return (struct js_member){.next = js_is_object(object) ? json_object_get_object(object)->head
                                                           : NULL};
}

bool js_next_member(struct js_member *member)
{
    const struct lh_entry *entry = member->next;
    if (entry)
        *member = (struct js_member){entry->k, (js *)entry->v, entry->next};
    return entry != NULL;
}

js *js_object(void)
{
    return must_exist(json_object_new_object());
}

js *js_array(void)
{
    return must_exist(json_object_new_array_ext(2));
}

js *js_string(const char *string)
{
    return string ? must_exist(json_object_new_string(string)) : NULL;
}

js *js_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = xvformat(format, arguments);
    va_end(arguments);
    js *value = js_string(string);
    free(string);
    return value;
}

js *js_uint(uint64_t value)
{
    return must_exist(json_object_new_uint64(value));
}

js *js_int(int64_t value)
{
    return must_exist(json_object_new_int64(value));
}

js *js_bool(bool value)
{
    return must_exist(json_object_new_boolean(value));
}

js *js_real(double value, int digits)
{
    if (!isfinite(value))
        return js_string(isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
    char *spelling = xformat("%.*g", digits, value);
    js *number = must_exist(json_object_new_double_s(value, spelling));
    free(spelling);
    return number;
}

js *js_from_list(const struct list *list)
{
    js *array = js_array();
    for (size_t i = 0; i < list->count; i++)
        js_push(array, js_string(list->items[i]));
    return array;
}

js *js_share(const js *value)
{
    return json_object_get((js *)value);
}

void js_free(js *value)
{
    json_object_put(value);
}

js *js_set(js *object, const char *key, js *value)
{
    if (json_object_object_add(object, key, value) != 0)
        die("out of memory");
    return value;
}

void js_put(js *array, size_t index, js *value)
{
    json_object_array_put_idx(array, index, value);
}

void js_set_again(js *object, const char *key, js *value)
{
    if (json_object_object_add_ex(object, key, value, JSON_C_OBJECT_ADD_KEY_IS_NEW) != 0)
        die("out of memory");
}

js *js_push(js *array, js *value)
{
    if (json_object_array_add(array, value) != 0)
        die("out of memory");
    return value;
}

void js_set_text(js *object, const char *key, const char *string)
{
    js_set(object, key, js_string(string));
}

void js_set_uint(js *object, const char *key, uint64_t value)
{
    js_set(object, key, js_uint(value));
}

void js_merge(js *object, const js *members)
{
    JS_MEMBERS (member, members)
        js_set(object, member.key, js_share(member.value));
}

void js_extend(js *array, const js *items)
{
    JS_EACH (item, items)
        js_push(array, js_share(item));
}

void js_remove(js *object, const char *key)
{
    if (js_is_object(object))
        json_object_object_del(object, key);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(js_text_or(*(js *const *)a, "name", ""), js_text_or(*(js *const *)b, "name", ""));
}

void js_sort_by_name(js *array)
{
    json_object_array_sort(array, compare_names);
}

bool js_is_array(const js *value)
{
    return json_object_is_type(value, json_type_array);
}

bool js_is_object(const js *value)
{
    return json_object_is_type(value, json_type_object);
}

bool js_is_bool(const js *value)
{
    return json_object_is_type(value, json_type_boolean);
}

bool js_is_real(const js *value)
{
    return json_object_is_type(value, json_type_double);
}

bool js_has(const js *object, const char *key)
{
    return js_is_object(object) && json_object_object_get_ex(object, key, NULL);
}

js *js_get(const js *object, const char *key)
{
    js *value = NULL;
    if (key && js_is_object(object))
        json_object_object_get_ex(object, key, &value);
    return value;
}

js *js_at(const js *array, size_t index)
{
    return js_is_array(array) ? json_object_array_get_idx(array, index) : NULL;
}

size_t js_index_of(const js *array, const js *value)
{
    JS_EACH (item, array)
        if (item == value)
            return item_index;
    return js_count(array);
}

size_t js_count(const js *value)
{
    if (js_is_object(value))
        return (size_t)json_object_object_length(value);
    return js_is_array(value) ? json_object_array_length(value) : 0;
}

bool js_equal(const js *a, const js *b)
{
    return json_object_equal((js *)a, (js *)b);
}

const char *js_as_text(const js *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string((js *)value)
                                                        : NULL;
}

bool js_as_uint(const js *value, uint64_t *result)
{
    if (!json_object_is_type(value, json_type_int) || json_object_get_int64(value) < 0)
        return false;
    *result = json_object_get_uint64(value);
    return true;
}

int64_t js_as_int(const js *value)
{
    return json_object_is_type(value, json_type_int) ? json_object_get_int64(value) : 0;
}

double js_as_real(const js *value)
{
    return js_is_real(value) || json_object_is_type(value, json_type_int)
               ? json_object_get_double(value)
               : 0;
}

bool js_as_bool(const js *value)
{
    return js_is_bool(value) && json_object_get_boolean(value);
}

const char *js_text(const js *object, const char *key)
{
    return js_as_text(js_get(object, key));
}

const char *js_text_or(const js *object, const char *key, const char *fallback)
{
    const char *string = js_text(object, key);
    return string ? string : fallback;
}

uint64_t js_uint_or(const js *object, const char *key, uint64_t fallback)
{
    js_as_uint(js_get(object, key), &fallback);
    return fallback;
}

size_t js_size_at(const js *array, size_t index, size_t fallback)
{
    uint64_t value = 0;
    return js_as_uint(js_at(array, index), &value) ? (size_t)value : fallback;
}

bool js_flag(const js *object, const char *key)
{
    return js_as_bool(js_get(object, key));
}

bool js_is(const js *object, const char *key, const char *string)
{
    return equal(js_text(object, key), string);
}

bool js_has_string(const js *array, const char *string)
{
    JS_EACH (item, array)
        if (equal(js_as_text(item), string))
            return true;
    return false;
}

js *js_find(const js *array, const char *key, const char *string)
{
    JS_EACH (item, array)
        if (js_is(item, key, string))
            return item;
    return NULL;
}

js *js_rewrite(const js *value, const char *key, js_rewriter *rewrite, const void *context)
{
    if (js_as_text(value)) {
        AUTO_FREE char *string = rewrite(context, key, js_as_text(value));
        return js_string(string);
    }
    if (!js_is_array(value) && !js_is_object(value))
        return js_share(value);
    js *copy = js_is_array(value) ? js_array() : js_object();
    JS_EACH (item, value)
        js_push(copy, js_rewrite(item, key, rewrite, context));
    JS_MEMBERS (member, value)
        js_set(copy, member.key, js_rewrite(member.value, member.key, rewrite, context));
    return copy;
}

void js_join(struct text *text, const js *value, const char *separator)
{
    if (!js_is_array(value))
        text_put(text, js_as_text(value) ? js_as_text(value) : js_serialise(value, NULL));
    JS_EACH (item, value) {
        if (item_index)
            text_put(text, separator);
        js_join(text, item, separator);
    }
}

static const char *serialise(const js *value, int flags, size_t *length)
{
    const char *bytes = json_object_to_json_string_length(
        (js *)value, flags | JSON_C_TO_STRING_NOSLASHESCAPE, length);
    if (!bytes)
        die("out of memory");
    return bytes;
}

const char *js_serialise(const js *value, size_t *length)
{
    return serialise(value, JSON_C_TO_STRING_PLAIN, length);
}

void js_print(struct text *text, const js *value, bool pretty)
{
    size_t length = 0;
    const char *bytes =
        serialise(value, pretty ? JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED : 0, &length);
    size_t copied = 0;
    /* json-c escapes what lies below a space; the rest can only occur inside strings. */
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        const size_t step = utf8_decode(bytes + at, length - at, &code);
        const size_t next = at + size_max(step, 1);
        if (!step || (code > ' ' && unicode_is_control(code))) {
            text_add(text, bytes + copied, at - copied);
            text_format(text, "\\u%04x", step ? (unsigned)code : 0xFFFDU);
            copied = next;
        }
        at = next;
    }
    text_add(text, bytes + copied, length - copied);
    text_char(text, '\n');
}

js *js_parse(const char *bytes, size_t length, struct text *error)
{
    if (length > INT_MAX) {
        fail(error, "it is too large");
        return NULL;
    }
    struct json_tokener *tokener = must_exist(json_tokener_new_ex(DEEPEST_NESTING));
    js *value = json_tokener_parse_ex(tokener, bytes, (int)length);
    const enum json_tokener_error problem = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);

    if (problem == json_tokener_success && value && end == length)
        return value;
    if (problem == json_tokener_continue)
        fail(error, "it is cut short after %zu bytes", length);
    else if (problem == json_tokener_error_depth)
        fail(error, "it is nested too deep, over %d levels", DEEPEST_NESTING);
    else if (problem != json_tokener_success)
        fail(error, "it is not JSON: %s at byte %zu", json_tokener_error_desc(problem), end);
    else
        fail(error, "it is not one JSON document: see byte %zu", end);
    js_free(value);
    return NULL;
}

js *js_parse_next(const char **cursor)
{
    struct json_tokener *tokener = must_exist(json_tokener_new_ex(DEEPEST_NESTING));
    /* Measuring all the rest for each value would take quadratic time. */
    enum { STEP = 4096 };
    js *value = NULL;
    do {
        const char *end = memchr(*cursor, 0, STEP);
        value = json_tokener_parse_ex(tokener, *cursor, end ? (int)(end - *cursor) : STEP);
        *cursor += json_tokener_get_parse_end(tokener);
    } while (**cursor && json_tokener_get_error(tokener) == json_tokener_continue);
    json_tokener_free(tokener);
    return value;
}

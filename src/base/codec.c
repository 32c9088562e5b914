#include "base/codec.h"

/* Structures and enums. */

static char *pointer_at(const char *place)
{
    char *pointer = NULL;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

static size_t count_of(const struct field *field, const char *owner)
{
    size_t count = 0;
    memcpy(&count, owner + field->count_offset, sizeof count);
    return count;
}

static const struct codec *codec_of(const struct field *field)
{
    if (field->size != field->codec->size)
        die("the field %s has the codec of another type", field->key ? field->key : "without key");
    return field->codec;
}

static js *encode_field(const struct field *field, const char *owner)
{
    const struct codec *codec = codec_of(field);
    if (field->shape == SHAPE_GROUP)
        return *(const bool *)(owner + field->offset) ? codec_encode(codec, owner) : NULL;
    if (field->shape == SHAPE_VALUE || field->shape == SHAPE_INLINE)
        return codec_encode(codec, owner + field->offset);
    const char *items = pointer_at(owner + field->offset);
    if (field->shape == SHAPE_POINTER)
        return items ? codec_encode(codec, items) : NULL;
    js *array = js_array();
    for (size_t i = 0; i < count_of(field, owner); i++)
        js_push(array, codec_encode(codec, items + i * codec->size));
    return array;
}

static bool is_empty(const struct field *field, const js *value)
{
    const bool only_null_is = field->shape == SHAPE_POINTER || field->codec == &answer_codec ||
                              field->codec == &known_number_codec || field->codec == &js_codec;
    if (!value || only_null_is)
        return !value;
    if (js_as_text(value))
        return field->codec == &text_codec && !*js_as_text(value);
    return !js_count(value) && !js_as_bool(value) && js_as_real(value) == 0;
}

static js *encode_fields(const struct field *fields, const char *owner)
{
    js *object = js_object();
    for (const struct field *field = fields; field->codec; field++) {
        AUTO_JS js *value = encode_field(field, owner);
        if (!field->key)
            js_merge(object, value);
        else if (field->presence == ALWAYS || !is_empty(field, value))
            js_set(object, field->key, js_share(value));
        else if (field->presence == NULL_IF_EMPTY)
            js_set(object, field->key, NULL);
    }
    return object;
}

js *codec_encode(const struct codec *codec, const void *value)
{
    if (codec->fields)
        return encode_fields(codec->fields, value);
    if (!codec->names)
        return codec->encode(value);
    const unsigned number = *(const unsigned *)value;
    return js_string(number < codec->name_count ? codec->names[number] : NULL);
}

void codec_encode_into(js *object, const struct codec *codec, const void *value)
{
    AUTO_JS js *members = codec_encode(codec, value);
    js_merge(object, members);
}

static void decode_field(const struct field *field, char *owner, const js *object)
{
    const struct codec *codec = codec_of(field);
    const js *json = field->shape == SHAPE_INLINE ? object : js_get(object, field->key);
    char *items = NULL;
    if (field->shape == SHAPE_GROUP) {
        *(bool *)(owner + field->offset) = js_has(object, codec->fields->key);
        codec_decode(codec, owner, object);
        return;
    }
    if (field->shape == SHAPE_VALUE || field->shape == SHAPE_INLINE) {
        codec_decode(codec, owner + field->offset, json);
        return;
    }
    if (field->shape == SHAPE_POINTER && json) {
        items = xcalloc(1, codec->size);
        codec_decode(codec, items, json);
    } else if (field->shape == SHAPE_ARRAY) {
        size_t count = 0;
        JS_EACH (item, json) {
            items = grow_array(items, count, codec->size);
            codec_decode(codec, items + count++ * codec->size, item);
        }
        memcpy(owner + field->count_offset, &count, sizeof count);
    }
    memcpy(owner + field->offset, &items, sizeof items);
}

static unsigned decode_name(const struct codec *codec, const char *name)
{
    for (unsigned i = 0; i < codec->name_count; i++)
        if (name ? equal(codec->names[i], name) : !codec->names[i])
            return i;
    return codec->unknown;
}

void codec_decode(const struct codec *codec, void *value, const js *json)
{
    for (const struct field *field = codec->fields; field && field->codec; field++)
        decode_field(field, value, json);
    if (codec->names)
        *(unsigned *)value = decode_name(codec, js_as_text(json));
    if (codec->decode)
        codec->decode(value, json);
}

void codec_copy(const struct codec *codec, void *copy, const void *value)
{
    AUTO_JS js *json = codec_encode(codec, value);
    codec_decode(codec, copy, json);
}

static void release_value(const struct codec *codec, void *value);

static void release_field(const struct field *field, char *owner)
{
    if (field->shape == SHAPE_GROUP) {
        release_value(field->codec, owner);
        return;
    }
    if (field->shape == SHAPE_VALUE || field->shape == SHAPE_INLINE) {
        release_value(field->codec, owner + field->offset);
        return;
    }
    char *items = pointer_at(owner + field->offset);
    const size_t count = field->shape == SHAPE_ARRAY ? count_of(field, owner) : items != NULL;
    for (size_t i = 0; i < count; i++)
        release_value(field->codec, items + i * field->codec->size);
    free(items);
}

static void release_value(const struct codec *codec, void *value)
{
    for (const struct field *field = codec->fields; field && field->codec; field++)
        release_field(field, value);
    if (codec->release)
        codec->release(value);
}

void codec_release(const struct codec *codec, void *value)
{
    /* Rows may overlap, so nothing is cleared until all of them have freed their members. */
    release_value(codec, value);
    memset(value, 0, codec->size);
}

/* Plain types. */

static js *encode_string(const void *value)
{
    return js_string(*(char *const *)value);
}

static void decode_string(void *value, const js *json)
{
    *(char **)value = copy_string(js_as_text(json));
}

static js *encode_bool(const void *value)
{
    return js_bool(*(const bool *)value);
}

static void decode_bool(void *value, const js *json)
{
    *(bool *)value = js_as_bool(json);
}

/* Integers are copied, since two types of one size may not stand for each other. */
#define INTEGER_CODEC(name, type, make, read)                                 \
    static js *encode_##name(const void *value)                               \
    {                                                                         \
        type number = 0;                                                      \
        memcpy(&number, value, sizeof number);                                \
        return make(number);                                                  \
    }                                                                         \
    static void decode_##name(void *value, const js *json)                    \
    {                                                                         \
        const type number = (type)read(json);                                 \
        memcpy(value, &number, sizeof number);                                \
    }                                                                         \
    const struct codec name##_codec = {sizeof(type), .encode = encode_##name, \
                                       .decode = decode_##name}

static uint64_t unsigned_in(const js *json)
{
    uint64_t number = 0;
    js_as_uint(json, &number);
    return number;
}

INTEGER_CODEC(uint32, uint32_t, js_uint, unsigned_in);
INTEGER_CODEC(uint64, uint64_t, js_uint, unsigned_in);
INTEGER_CODEC(int32, int32_t, js_int, js_as_int);
INTEGER_CODEC(int64, int64_t, js_int, js_as_int);

static js *encode_real(const void *value)
{
    return js_real(*(const double *)value, 6);
}

static void decode_real(void *value, const js *json)
{
    *(double *)value = js_as_real(json);
}

static js *encode_list(const void *value)
{
    return js_from_list(value);
}

static void decode_list(void *value, const js *json)
{
    JS_EACH (item, json)
        if (js_as_text(item))
            list_add(value, js_as_text(item));
}

static void release_list(void *value)
{
    list_free(value);
}

static js *encode_text(const void *value)
{
    return js_string(text_view(value));
}

static void decode_text(void *value, const js *json)
{
    if (js_as_text(json))
        text_put(value, js_as_text(json));
}

static void release_text(void *value)
{
    text_free(value);
}

static js *encode_js(const void *value)
{
    return js_share(*(js *const *)value);
}

static void decode_js(void *value, const js *json)
{
    *(js **)value = js_share(json);
}

static void release_js(void *value)
{
    js_free_pointee(value);
}

static js *encode_answer(const void *value)
{
    const enum answer answer = *(const enum answer *)value;
    return answer == ANSWER_UNKNOWN ? NULL : js_bool(answer == ANSWER_YES);
}

static void decode_answer(void *value, const js *json)
{
    if (js_is_bool(json))
        *(enum answer *)value = answer_of(js_as_bool(json));
}

static js *encode_known_number(const void *value)
{
    const struct known_number *number = value;
    return number->known ? js_uint(number->value) : NULL;
}

static void decode_known_number(void *value, const js *json)
{
    struct known_number *number = value;
    number->known = js_as_uint(json, &number->value);
}

static js *encode_text_map(const void *map)
{
    js *object = js_object();
    MAP_EACH (entry, map)
        js_set_text(object, entry->key, entry->text);
    return object;
}

static void decode_text_map(void *map, const js *json)
{
    JS_MEMBERS (member, json)
        map_put(map, member.key)->text = copy_string(js_as_text(member.value));
}

static js *encode_number_map(const void *map)
{
    js *object = js_object();
    MAP_EACH (entry, map)
        js_set_uint(object, entry->key, entry->number);
    return object;
}

static void decode_number_map(void *map, const js *json)
{
    JS_MEMBERS (member, json)
        map_put(map, member.key)->number = unsigned_in(member.value);
}

static void release_map(void *map)
{
    map_free(map);
}

const struct codec text_map_codec = {sizeof(struct map), .encode = encode_text_map, decode_text_map,
                                     release_map};
const struct codec number_map_codec = {sizeof(struct map), .encode = encode_number_map,
                                       decode_number_map, release_map};
const struct codec string_codec = {sizeof(char *), .encode = encode_string, decode_string,
                                   free_pointee};
const struct codec borrowed_string_codec = {sizeof(char *), .encode = encode_string};
const struct codec bool_codec = {sizeof(bool), .encode = encode_bool, decode_bool};
const struct codec real_codec = {sizeof(double), .encode = encode_real, decode_real};
const struct codec list_codec = {sizeof(struct list), .encode = encode_list, decode_list,
                                 release_list};
const struct codec text_codec = {sizeof(struct text), .encode = encode_text, decode_text,
                                 release_text};
const struct codec js_codec = {sizeof(js *), .encode = encode_js, decode_js, release_js};
const struct codec answer_codec = {sizeof(enum answer), .encode = encode_answer, decode_answer};
const struct codec known_number_codec = {sizeof(struct known_number), .encode = encode_known_number,
                                         decode_known_number};

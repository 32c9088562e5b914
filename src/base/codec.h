/*
 * Turns structures into JSON and back. One table of a structure's fields gives its encoder, its
 * decoder and its release, so that each key is spelled once.
 */
#ifndef CLPROBE_BASE_CODEC_H
#define CLPROBE_BASE_CODEC_H

#include "base/js.h"
#include "base/map.h"

#include <limits.h>

/* It has fields, or names, or functions. */
struct codec {
    size_t size;
    /* For a structure. They end with a row of zeros. */
    const struct field *fields;
    /* For an enum. A NULL stands for JSON's null, and an unknown name is decoded as `unknown`. */
    const char *const *names;
    size_t name_count;
    unsigned unknown;
    /* For any other type. Only `encode` is required. `decode` starts from zeros. */
    js *(*encode)(const void *value);
    void (*decode)(void *value, const js *json);
    void (*release)(void *value);
};

#define STRUCT_CODEC(type, table)               \
    {                                           \
        .size = sizeof(type), .fields = (table) \
    }
#define ENUM_CODEC(table, fallback)                                                \
    {                                                                              \
        .size = sizeof(unsigned), .names = (table), .name_count = COUNT_OF(table), \
        .unknown = (fallback)                                                      \
    }

/* What becomes of a member that is empty: NULL, false, 0, unknown, or a list or a text without
 * content. */
enum presence { ALWAYS, NULL_IF_EMPTY, OMIT_IF_EMPTY };

enum field_shape { SHAPE_VALUE, SHAPE_POINTER, SHAPE_ARRAY, SHAPE_INLINE, SHAPE_GROUP };

/* The macros below make these. */
struct field {
    const char *key;
    const struct codec *codec;
    enum field_shape shape;
    enum presence presence;
    size_t offset;
    /* Of one value, to hold against the codec's. */
    size_t size;
    size_t count_offset;
};

/* A yes or no that may be unknown, which is null in JSON. */
enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

static inline enum answer answer_of(bool yes)
{
    return yes ? ANSWER_YES : ANSWER_NO;
}

/* A number that may be unknown, which is null in JSON. */
struct known_number {
    bool known;
    uint64_t value;
};

/* A `const char *` is borrowed, so it is neither decoded nor freed. A double gets six digits. */
extern const struct codec string_codec, borrowed_string_codec, bool_codec, uint32_codec,
    uint64_codec, int32_codec, int64_codec, real_codec, list_codec, text_codec, js_codec,
    answer_codec, known_number_codec;

/* For a struct map: an object from its keys to their texts, or to their numbers. */
extern const struct codec text_map_codec, number_map_codec;

#if LONG_MAX > INT32_MAX
#define LONG_CODEC int64_codec
#define UNSIGNED_LONG_CODEC uint64_codec
#else
#define LONG_CODEC int32_codec
#define UNSIGNED_LONG_CODEC uint32_codec
#endif

#define MEMBER(type, member) (((type *)0)->member)
/* clang-format off */
#define PLAIN_CODEC(value) _Generic((value), \
    char *: &string_codec, \
    const char *: &borrowed_string_codec, \
    bool: &bool_codec, \
    unsigned: &uint32_codec, \
    unsigned long: &UNSIGNED_LONG_CODEC, \
    unsigned long long: &uint64_codec, \
    int: &int32_codec, \
    long: &LONG_CODEC, \
    long long: &int64_codec, \
    double: &real_codec, \
    struct list: &list_codec, \
    struct text: &text_codec, \
    struct known_number: &known_number_codec, \
    js *: &js_codec)

/* A member of one of the types above. An enum needs FIELD_AS. */
#define FIELD(type, member, key, presence) \
    FIELD_AS(type, member, key, PLAIN_CODEC(MEMBER(type, member)), presence)
/* A member with a codec of its own. */
#define FIELD_AS(type, member, key, codec, presence) \
    {key, codec, SHAPE_VALUE, presence, offsetof(type, member), sizeof(__typeof__(MEMBER(type, member)))}
/* A pointer to one value, which the structure owns. Only NULL is empty. */
#define FIELD_POINTER(type, member, key, codec, presence) \
    {key, codec, SHAPE_POINTER, presence, offsetof(type, member), sizeof(__typeof__(*MEMBER(type, member)))}
/* An array that APPEND has sized, and its size_t count. */
#define FIELD_ARRAY(type, items, count, key, codec, presence) \
    {key, codec, SHAPE_ARRAY, presence, offsetof(type, items), sizeof(__typeof__(*MEMBER(type, items))), \
     offsetof(type, count)}
/* A member whose own keys stand among those of the structure. */
#define FIELD_INLINE(type, member, codec) \
    {NULL, codec, SHAPE_INLINE, ALWAYS, offsetof(type, member), sizeof(MEMBER(type, member))}
/* More fields of the same structure, which are there only if its bool is set. The first needs a key
 * that is ALWAYS there, since the decoder sets the bool by it. */
#define FIELD_GROUP(type, flag, table) \
    {NULL, &(const struct codec)STRUCT_CODEC(type, table), SHAPE_GROUP, ALWAYS, offsetof(type, flag), \
     sizeof(type)}
/* clang-format on */

js *codec_encode(const struct codec *codec, const void *value);
/* For a structure: sets its keys in an object that has others. */
void codec_encode_into(js *object, const struct codec *codec, const void *value);
/* The value must be zeros. Whatever is absent or has the wrong type in the JSON stays so. */
void codec_decode(const struct codec *codec, void *value, const js *json);
/* Copies what the codec encodes into a value that is zeros. */
void codec_copy(const struct codec *codec, void *copy, const void *value);
/* Frees what the fields hold, but no other member and not the value itself. It leaves zeros. */
void codec_release(const struct codec *codec, void *value);

#endif

/* Maps, codecs and the syntax of paths. */
#include "base/codec.h"
#include "base/js_sequence.h"
#include "base/map.h"
#include "base/path.h"
#include "model/verdict.h"
#include "unit/suites.h"

START_TEST(a_map_keeps_its_order_and_its_entries_as_it_grows)
{
    AUTO(map_free) struct map map = {0};
    const struct map_entry *first = map_put(&map, "first");
    for (unsigned i = 1; i < 1000; i++) {
        AUTO_FREE char *key = xformat("%u", i);
        map_put(&map, key)->number = i;
    }
    ck_assert_ptr_eq(map_put(&map, "first"), first);
    ck_assert(!map_add(&map, "7") && map_add(&map, "last") && !map_has(&map, NULL));
    map_put(&map, "last")->number = 1000;
    uint64_t expected = 0;
    MAP_EACH (entry, &map)
        ck_assert_uint_eq(entry->number, expected++);
    ck_assert_uint_eq(expected, 1001);
    ck_assert_uint_eq(map_count(&map), 1001);
    ck_assert_uint_eq(map_number(&map, "absent", 3), 3);
}
END_TEST

struct sample {
    struct verdict verdict;
    size_t line;
    int shift;
    struct known_number arity;
    struct list words;
    struct verdict *other;
    uint64_t *sizes;
    size_t size_count;
    bool was_tried;
    char *result;
};

static const struct field trial_fields[] = {
    FIELD(struct sample, result, "result", ALWAYS),
    {0},
};

static const struct field sample_fields[] = {
    FIELD_INLINE(struct sample, verdict, &work_verdict_codec),
    FIELD(struct sample, line, "line", NULL_IF_EMPTY),
    FIELD(struct sample, shift, "shift", OMIT_IF_EMPTY),
    FIELD(struct sample, arity, "arity", OMIT_IF_EMPTY),
    FIELD(struct sample, words, "words", OMIT_IF_EMPTY),
    FIELD_POINTER(struct sample, other, "other", &verdict_codec, OMIT_IF_EMPTY),
    FIELD_ARRAY(struct sample, sizes, size_count, "sizes", &uint64_codec, ALWAYS),
    FIELD_GROUP(struct sample, was_tried, trial_fields),
    {0},
};
static const struct codec sample_codec = STRUCT_CODEC(struct sample, sample_fields);

static js *decoded_and_encoded(const char *text)
{
    AUTO_FREE char *quoted = xstrdup(text);
    for (char *quote = quoted; (quote = strchr(quote, '\''));)
        *quote = '"';
    AUTO_JS js *json = js_parse(quoted, strlen(quoted), NULL);
    struct sample sample = {0};
    codec_decode(&sample_codec, &sample, json);
    js *encoded = codec_encode(&sample_codec, &sample);
    codec_release(&sample_codec, &sample);
    return encoded;
}

START_TEST(a_codec_gives_back_what_it_has_decoded)
{
    const char *whole =
        "{'status':'timed_out','call':'f','detail':'','line':3,'shift':-2,'arity':0,"
        "'words':['a'],'other':{'status':'exited','call':null,'detail':null},"
        "'sizes':[0,18446744073709551615],'result':null}";
    assert_json(decoded_and_encoded(whole), whole);
}
END_TEST

START_TEST(a_codec_takes_wrong_types_for_empty_and_no_status_for_ok)
{
    assert_json(decoded_and_encoded(
                    "{'status':'new','call':1,'line':'3','arity':-1,'words':[1],'sizes':{'a':1}}"),
                "{'status':'failed','call':null,'detail':null,'line':null,'sizes':[]}");
}
END_TEST

struct holder {
    unsigned *releases;
};

static void count_release(void *value)
{
    unsigned *releases = *(unsigned **)value;
    if (releases)
        ++*releases;
}

START_TEST(a_row_that_only_encodes_leaves_its_member_to_the_row_that_owns_it)
{
    static const struct codec view = {.size = sizeof(unsigned *)};
    static const struct codec owner = {sizeof(unsigned *), .release = count_release};
    static const struct field fields[] = {
        FIELD_AS(struct holder, releases, "view", &view, ALWAYS),
        FIELD_AS(struct holder, releases, "owner", &owner, ALWAYS),
        {0},
    };
    static const struct codec codec = STRUCT_CODEC(struct holder, fields);
    unsigned releases = 0;
    struct holder holder = {&releases};
    codec_release(&codec, &holder);
    ck_assert_uint_eq(releases, 1);
    ck_assert_ptr_null(holder.releases);
}
END_TEST

START_TEST(a_row_for_the_whole_structure_may_stand_before_the_others)
{
    static const struct codec owner = {sizeof(unsigned *), .release = count_release};
    static const struct field no_fields[] = {{0}};
    static const struct codec whole = STRUCT_CODEC(struct holder, no_fields);
    static const struct field fields[] = {
        {"whole", &whole, SHAPE_VALUE, ALWAYS, .size = sizeof(struct holder)},
        FIELD_AS(struct holder, releases, "owner", &owner, ALWAYS),
        {0},
    };
    static const struct codec codec = STRUCT_CODEC(struct holder, fields);
    unsigned releases = 0;
    struct holder holder = {&releases};
    codec_release(&codec, &holder);
    ck_assert_uint_eq(releases, 1);
}
END_TEST

START_TEST(paths_are_compared_by_whole_components)
{
    ck_assert(path_ends_with("a/bc/d.h", "bc/d.h") && path_ends_with("d.h", "d.h"));
    ck_assert(!path_ends_with("a/bc/d.h", "c/d.h") && !path_is_below("/ab/c", "/a"));
    ck_assert_uint_eq(path_trimmed_length("a//"), 1);
    ck_assert(path_is_hidden("a/.b/c") && path_is_hidden("..a") && !path_is_hidden("./../a.b"));
    AUTO_FREE char *root = path_parent("/a");
    AUTO_FREE char *parent = path_parent("a/b//c");
    ck_assert(equal(root, "/") && equal(parent, "a/b"));
    ck_assert_str_eq(path_base("a/b/"), "");
    ck_assert_str_eq(path_next_tail("/a/b"), "a/b");
}
END_TEST

static js *shared_item(const void *array, size_t index)
{
    return js_share(js_at(array, index));
}

static void release_array(void *array)
{
    js_free(array);
}

START_TEST(a_sequence_of_objects_prints_as_an_array_does)
{
    AUTO_JS js *document = js_object();
    js *array = js_set(document, "items", js_array());
    js_set_text(js_push(array, js_object()), "name", "a\xFF\xC2\x9B\n");
    js_push(js_set(js_push(array, js_object()), "list", js_array()), js_uint(1));
    AUTO(text_free) struct text expected = {0};
    AUTO(text_free) struct text printed = {0};
    js_print(&expected, document, _i);
    js_set(document, "items",
           js_from_sequence((struct js_sequence){2, shared_item, js_share(array), release_array}));
    js_print(&printed, document, _i);
    ck_assert_str_eq(printed.data, expected.data);
}
END_TEST

void add_container_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_sequence_of_objects_prints_as_an_array_does, 0, 2);
    tcase_add_test(tests, a_map_keeps_its_order_and_its_entries_as_it_grows);
    tcase_add_test(tests, a_codec_gives_back_what_it_has_decoded);
    tcase_add_test(tests, a_codec_takes_wrong_types_for_empty_and_no_status_for_ok);
    tcase_add_test(tests, a_row_that_only_encodes_leaves_its_member_to_the_row_that_owns_it);
    tcase_add_test(tests, a_row_for_the_whole_structure_may_stand_before_the_others);
    tcase_add_test(tests, paths_are_compared_by_whole_components);
}

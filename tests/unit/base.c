#include "base/shell.h"
#include "base/status.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "os/file.h"
#include "os/scratch.h"
#include "os/system.h"
#include "unit/suites.h"

#include <errno.h>

START_TEST(statuses_rank_2_1_4_3)
{
    static const enum exit_status order[] = {STATUS_OK, STATUS_NO_DEVICE, STATUS_DRIVER_FAULT,
                                             STATUS_FAILED, STATUS_USAGE};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        for (size_t j = 0; j < COUNT_OF(order); j++)
            ck_assert_int_eq(status_worst(order[i], order[j]), order[size_max(i, j)]);
}
END_TEST

START_TEST(quantities)
{
    static const struct {
        const char *text;
        uint64_t value;
    } good[] = {{"7", 7},
                {"64k", 65536},
                {"4GiB", 1ULL << 32},
                {"1.5 MiB", 1572864},
                {"2MB", 2000000},
                {"18446744073709551615", UINT64_MAX}};
    static const char *const bad[] = {"",         "-1", "1.5", "4X", "4Gi", "18446744073709551616",
                                      "99999999T"};
    uint64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(good); i++)
        ck_assert_msg(parse_quantity(good[i].text, &value) && value == good[i].value, "%s",
                      good[i].text);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!parse_quantity(bad[i], &value), "%s", bad[i]);
}
END_TEST

START_TEST(words_split_as_in_a_shell)
{
    struct list words = {0};
    struct text error = {0};
    ck_assert(shell_split("a\\ b \"c $d\"e '' # no\n x#y \\\n z", NULL, &words, &error));
    assert_json(js_from_list(&words), "['a b','c $de','','x#y','z']");
    list_free(&words);
}
END_TEST

START_TEST(malformed_utf8)
{
    static const char *const bad[] = {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82",
                                      "\x80"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert(!utf8_valid(bad[i], strlen(bad[i])));
    ck_assert(utf8_valid("\xF4\x8F\xBF\xBF", 4));
}
END_TEST

#define BYTES(string)                                          \
    {                                                          \
        .data = (char *)(string), .length = sizeof(string) - 1 \
    }

START_TEST(utf16_with_a_bom_becomes_utf8)
{
    /* A BOM, then U+007F, U+07FF, U+FFFD and U+10FFFF. */
    static const struct text samples[] = {
        BYTES("\xFF\xFE\x7F\0\xFF\x07\xFD\xFF\xFF\xDB\xFF\xDF"),
        BYTES("\xFE\xFF\0\x7F\x07\xFF\xFF\xFD\xDB\xFF\xDF\xFF"),
    };
    EACH (sample, samples + 0, COUNT_OF(samples)) {
        AUTO(text_free) struct text text = {0};
        text_add(&text, sample->data, sample->length);
        ck_assert(saved_text_to_utf8(&text, NULL));
        ck_assert_str_eq(text.data, "\x7F\xDF\xBF\xEF\xBF\xBD\xF4\x8F\xBF\xBF");
    }
}
END_TEST

START_TEST(other_wide_text_is_refused_with_the_cause)
{
    static const struct {
        struct text bytes;
        const char *cause;
    } samples[] = {
        {BYTES("\xFE\xFF\0\n\0"),
         "UTF-16BE, but is cut short or not valid" BY_SYSTEM(" in line 2", "")},
        {BYTES("\xFE\xFF\xD8\0"), "not valid"},
        {BYTES("\xFE\xFF\xD8\0\0z"), "not valid"},
        {BYTES("\xFF\xFE\0\xDC\0\xDC"), "not valid"},
        {BYTES("\xFF\xFEz\0\0\0"), "line 1 has a NUL byte"},
        {BYTES("z\0z\0"), "UTF-16 without a BOM"},
        {BYTES("\0\0\xFE\xFF\0\0\0z"), "UTF-32"},
        /* U+1D800, which would be a lone surrogate in UTF-16LE. */
        {BYTES("\xFF\xFE\0\0\0\xD8\1\0"), "UTF-32"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        AUTO(text_free) struct text text = {0};
        AUTO(text_free) struct text error = {0};
        text_add(&text, samples[i].bytes.data, samples[i].bytes.length);
        ck_assert_msg(!saved_text_to_utf8(&text, &error) && contains(error.data, samples[i].cause),
                      "sample %d", (int)i);
    }
}
END_TEST

START_TEST(widths)
{
    ck_assert_uint_eq(display_width("\xE6\x97\xA5", 3), 2);
    ck_assert_uint_eq(display_width("e\xCC\x81", 3), 1);
    ck_assert_uint_eq(display_width("\033", 1), strlen("\\x1b"));
}
END_TEST

START_TEST(a_string_is_never_a_number)
{
    static const char text[] = "{\"s\":\"12\",\"n\":-1,\"big\":18446744073709551615}";
    struct text error = {0};
    js *object = js_parse(text, strlen(text), &error);
    ck_assert_uint_eq(js_uint_or(object, "s", 99), 99);
    ck_assert_uint_eq(js_uint_or(object, "n", 99), 99);
    ck_assert_uint_eq(js_uint_or(object, "big", 0), UINT64_MAX);
    ck_assert_ptr_null(js_text(object, "n"));
    js_free(object);
}
END_TEST

START_TEST(suggestions_are_near)
{
    struct suggestion suggestion = {.typed = "lsit"};
    suggestion_consider(&suggestion, "info");
    ck_assert_ptr_null(suggestion.best);
    suggestion_consider(&suggestion, "list");
    ck_assert_str_eq(suggestion.best, "list");
}
END_TEST

START_TEST(strings_of_any_length_are_formatted_and_cut)
{
    for (int length = 1; length < 600; length++) {
        char *string = xformat("%*d", length, 7);
        char *whole = xstrndup(string, 1000);
        char *start = xstrndup(string, (size_t)length - 1);
        ck_assert(strlen(string) == (size_t)length && ends_with(string, "7"));
        ck_assert(equal(whole, string) && strlen(start) == (size_t)length - 1);
        free(start);
        free(whole);
        free(string);
    }
}
END_TEST

START_TEST(case_is_ignored_in_ascii_letters_only)
{
    ck_assert(equal_nocase("GiB", "gIb") && equal_nocase("", ""));
    ck_assert(!equal_nocase("gpu", "gp") && !equal_nocase("gp", "gpu"));
    ck_assert(!equal_nocase("[", "{") && !equal_nocase("\xC9", "\xE9") && !equal_nocase(NULL, ""));
    ck_assert(contains_nocase("NNVIDIA", "nvidia") && contains_nocase("", ""));
    ck_assert(!contains_nocase("NVIDI", "nvidia") && !contains_nocase(NULL, ""));
}
END_TEST

START_TEST(bytes_are_found_past_nul)
{
    static const char bytes[] = "aa\0aab";
    ck_assert_ptr_eq(find_bytes(bytes, 6, "ab", 2), bytes + 4);
    ck_assert_ptr_eq(find_bytes(bytes, 6, "a\0a", 3), bytes + 1);
    ck_assert_ptr_eq(find_bytes(bytes, 6, "", 0), bytes);
    ck_assert_ptr_null(find_bytes(bytes, 5, "ab", 2));
    ck_assert_ptr_null(find_bytes(bytes, 1, "aa", 2));
    ck_assert_ptr_null(find_bytes(NULL, 0, "a", 1));
}
END_TEST

START_TEST(the_hash_is_fnv_1a)
{
    ck_assert_uint_eq(hash_bytes(HASH_START, "a", 1), 0xAF63DC4C8601EC8C);
    ck_assert_uint_eq(hash_bytes(hash_bytes(HASH_START, "foo", 3), "bar", 3), 0x85944171F73967E8);
}
END_TEST

START_TEST(many_stars_end)
{
    struct text pattern = {0};
    struct text string = {0};
    for (int i = 0; i < 100; i++) {
        text_put(&pattern, "*a");
        text_put(&string, "aaaa");
    }
    ck_assert(wildcard_matches(pattern.data, string.data));
    text_char(&pattern, 'b');
    ck_assert(!wildcard_matches(pattern.data, string.data));
    text_free(&pattern);
    text_free(&string);
}
END_TEST

START_TEST(the_time_of_day_has_six_digits)
{
    struct text text = {0};
    describe_time_of_day(&text);
    ck_assert(wildcard_matches("[0-2][0-9]:[0-5][0-9]:[0-6][0-9]", text_view(&text)));
    text_free(&text);
}
END_TEST

static const char *const for_powershell[][2] = {
    {"C:\\dir\\a.dll", "C:\\dir\\a.dll"},
    {"C:\\Program Files\\$a`;.dll", "'C:\\Program Files\\$a`;.dll'"},
    {"it's", "'it''s'"},
    {"it\xE2\x80\x99s", "'it\xE2\x80\x99\xE2\x80\x99s'"},
    {"-DX=1.5", "'-DX=1.5'"},
    {"a,b", "'a,b'"},
    {"@a", "'@a'"},
    {"", "''"},
    {"a\033", "([Text.Encoding]::UTF8.GetString([byte[]]@(97,27)))"},
};

START_TEST(a_word_for_powershell_stays_one_word)
{
    AUTO_FREE char *word = powershell_pasteable(for_powershell[_i][0]);
    ck_assert_str_eq(word, for_powershell[_i][1]);
}
END_TEST

static bool exists(const char *path)
{
    return equal(path, "top/inc/") || equal(path, "top/inc*.cl");
}

static const char *const backslashed[][2] = {
    {"inc\\*.cl inc\\*.h", "inc*.cl|inc/*.h"},
    {"inc\\sub\\a.h -Iinc\\b --embed=inc\\c @inc\\d", "inc/sub/a.h|-Iinc/b|--embed=inc/c|@inc/d"},
    {"\"inc\\a b\" inc\\a\\ b 'inc\\a'", "inc/a b|inc/a b|inc\\a"},
    {"other\\a -DX=inc\\n inc\\ a inc\\\\a inc\\#a inc/\\*",
     "othera|-DX=incn|inc a|inc\\a|inc#a|inc/*"},
};

START_TEST(a_backslash_after_a_directory_is_a_separator)
{
    AUTO(list_free) struct list words = {0};
    ck_assert(shell_split(backslashed[_i][0], &(struct path_origin){"top", exists}, &words, NULL));
    AUTO_FREE char *joined = list_join(&words, "|");
    ck_assert_str_eq(joined, backslashed[_i][1]);
}
END_TEST

void add_base_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_word_for_powershell_stays_one_word, 0,
                        (int)COUNT_OF(for_powershell));
    tcase_add_loop_test(tests, a_backslash_after_a_directory_is_a_separator, 0,
                        (int)COUNT_OF(backslashed));
    tcase_add_test(tests, statuses_rank_2_1_4_3);
    tcase_add_test(tests, quantities);
    tcase_add_test(tests, words_split_as_in_a_shell);
    tcase_add_test(tests, malformed_utf8);
    tcase_add_test(tests, utf16_with_a_bom_becomes_utf8);
    tcase_add_test(tests, other_wide_text_is_refused_with_the_cause);
    tcase_add_test(tests, widths);
    tcase_add_test(tests, a_string_is_never_a_number);
    tcase_add_test(tests, suggestions_are_near);
    tcase_add_test(tests, strings_of_any_length_are_formatted_and_cut);
    tcase_add_test(tests, case_is_ignored_in_ascii_letters_only);
    tcase_add_test(tests, bytes_are_found_past_nul);
    tcase_add_test(tests, the_hash_is_fnv_1a);
    tcase_add_test(tests, many_stars_end);
    tcase_add_test(tests, the_time_of_day_has_six_digits);
}

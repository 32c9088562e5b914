#include "unit/suites.h"
#include "util/shell.h"
#include "util/status.h"
#include "util/suggest.h"
#include "util/unicode.h"

START_TEST(statuses_rank_2_1_4_3)
{
    static const enum status order[] = {STATUS_OK, STATUS_NO_DEVICE, STATUS_DRIVER_FAULT,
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
    ck_assert(shell_split("a\\ b \"c $d\"e '' # no\n x#y \\\n z", &words, &error));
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

void add_util_tests(TCase *tests)
{
    tcase_add_test(tests, statuses_rank_2_1_4_3);
    tcase_add_test(tests, quantities);
    tcase_add_test(tests, words_split_as_in_a_shell);
    tcase_add_test(tests, malformed_utf8);
    tcase_add_test(tests, widths);
    tcase_add_test(tests, a_string_is_never_a_number);
    tcase_add_test(tests, suggestions_are_near);
}

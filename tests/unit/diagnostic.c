#include "model/build.h"
#include "unit/suites.h"

static struct diagnostic *add(struct diagnostics *list, enum severity severity, size_t line)
{
    char message[] = "the same words";
    const struct diagnostic model = {
        .place.line = line, .severity = severity, .message = message, .order = line};
    return diagnostics_add(list, &model);
}

START_TEST(late_errors_displace_the_last_warnings)
{
    struct diagnostics list = {0};
    for (size_t line = 1; line <= MOST_DIAGNOSTICS + 10; line++)
        add(&list, SEVERITY_WARNING, line);
    add(&list, SEVERITY_ERROR, 999999);
    diagnostics_trim(&list);
    ck_assert_uint_eq(list.count, MOST_DIAGNOSTICS);
    ck_assert_uint_eq(list.omitted[SEVERITY_WARNING], 11);
    ck_assert_uint_eq(list.items[list.count - 2].place.line, MOST_DIAGNOSTICS - 1);
    ck_assert_uint_eq(list.items[list.count - 1].place.line, 999999);
    diagnostics_free(&list);
}
END_TEST

START_TEST(a_repeat_is_neither_kept_nor_counted)
{
    struct diagnostics list = {0};
    for (int round = 0; round < 2; round++)
        for (size_t line = 1; line <= MOST_DIAGNOSTICS + 3; line++)
            add(&list, SEVERITY_ERROR, line);
    diagnostics_recount(&list);
    ck_assert_uint_eq(list.count, MOST_DIAGNOSTICS);
    ck_assert_uint_eq(list.omitted[SEVERITY_ERROR], 3);
    diagnostics_free(&list);
}
END_TEST

START_TEST(those_without_a_place_come_last)
{
    struct diagnostics list = {0};
    add(&list, SEVERITY_ERROR, 0)->order = NO_ORDER;
    add(&list, SEVERITY_ERROR, 7);
    add(&list, SEVERITY_WARNING, 2);
    diagnostics_sort(&list);
    ck_assert(list.items[0].order == 2 && list.items[1].order == 7 &&
              list.items[2].order == NO_ORDER);
    diagnostics_free(&list);
}
END_TEST

START_TEST(an_own_error_stays_with_its_build)
{
    struct build original = {0};
    add(&original.diagnostics, SEVERITY_WARNING, 1);
    struct build first = build_share(&original);
    struct build second = build_share(&original);
    build_free(&original);
    build_add_own_error(&first, "manifest", 3, "one");
    build_add_own_error(&first, NULL, 0, "two");
    ck_assert_uint_eq(first.diagnostics.kept[SEVERITY_ERROR], 2);
    ck_assert_uint_eq(second.diagnostics.count, 1);
    ck_assert_ptr_eq(first.diagnostics.items->message, second.diagnostics.items->message);
    build_free(&second);
    ck_assert_str_eq(first.diagnostics.items->message, "the same words");
    build_free(&first);
}
END_TEST

void add_diagnostic_tests(TCase *tests)
{
    tcase_add_test(tests, late_errors_displace_the_last_warnings);
    tcase_add_test(tests, a_repeat_is_neither_kept_nor_counted);
    tcase_add_test(tests, an_own_error_stays_with_its_build);
    tcase_add_test(tests, those_without_a_place_come_last);
}

#include "model/diagnostic.h"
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

void add_diagnostic_tests(TCase *tests)
{
    tcase_add_test(tests, late_errors_displace_the_last_warnings);
    tcase_add_test(tests, a_repeat_is_neither_kept_nor_counted);
    tcase_add_test(tests, those_without_a_place_come_last);
}

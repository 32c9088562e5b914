/* Reports that no driver gives: those with targets, and very large ones. */
#include "model/targets.h"
#include "render/build/remarks.h"
#include "render/terminal/table.h"
#include "unit/suites.h"

#include <stdio.h>
#include <unistd.h>

/* Both standard streams, diverted into one file. */
struct capture {
    FILE *file;
    int saved[2];
};

static struct capture start_capture(void)
{
    const struct capture capture = {tmpfile(), {dup(STDOUT_FILENO), dup(STDERR_FILENO)}};
    fflush(NULL);
    dup2(fileno(capture.file), STDOUT_FILENO);
    dup2(fileno(capture.file), STDERR_FILENO);
    return capture;
}

static char *end_capture(struct capture capture)
{
    FILE *file = capture.file;
    terminal_flush();
    for (int i = 0; i < 2; i++) {
        dup2(capture.saved[i], STDOUT_FILENO + i);
        close(capture.saved[i]);
    }
    struct text text = {0};
    const size_t length = (size_t)lseek(fileno(file), 0, SEEK_END);
    rewind(file);
    ck_assert(fread(text_extend(&text, length), 1, length, file) == length);
    fclose(file);
    return text_take(&text);
}

static void add_target(struct report *report, const char *id, bool exact)
{
    *APPEND(report->targets->items, report->targets->count) =
        (struct offline_target){.id = xstrdup(id),
                                .compiler = xstrdup(exact ? "comgr" : "clang"),
                                .version = xstrdup("2.4"),
                                .exact = exact};
}

/* One build per target, of which that one fails. */
static void add_program(struct report *report, size_t number, size_t failing)
{
    for (size_t i = 0; i < report->targets->count; i++) {
        struct build *build = APPEND(report->builds->items, report->builds->count);
        *build = (struct build){.program = number,
                                .name = xformat("k.cl -DN=%zu", number),
                                .device = xstrdup(report->targets->items[i].id),
                                .verdict = {i == failing ? OUTCOME_FAILED : OUTCOME_OK}};
        list_add(&build->files, "k.cl");
    }
}

static struct report *report_of_chips(size_t chips)
{
    struct report *report = report_new("build");
    for (size_t i = 0; i < chips; i++) {
        char *id = xformat("amd:gfx%zu", 1030 + i);
        add_target(report, id, true);
        free(id);
    }
    return report;
}

/* Frees the report. The parts end with NULL. */
static void assert_shows(struct report *report, bool each, const char *const *parts)
{
    const struct capture capture = start_capture();
    render_builds(report, &(struct build_view){.each = each});
    char *text = end_capture(capture);
    struct list lines = {0};
    list_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        ck_assert_msg(text_width(lines.items[i]) <= 80, "too long: %s", lines.items[i]);
    for (; *parts; parts++)
        ck_assert_msg(contains(text, *parts), "no '%s' in %.2000s", *parts, text);
    list_free(&lines);
    free(text);
    report_free(report);
}

START_TEST(columns_are_as_wide_as_their_ids)
{
    struct report *report = report_of_chips(1);
    add_target(report, "some/report.json:0:1", false);
    add_program(report, 0, 1);
    assert_shows(
        report, true,
        (const char *[]){"program     amd:gfx1030  some/report.json:0:1\n"
                         "k.cl -DN=0  ok           failed\n",
                         "target amd:gfx1030           comgr 2.4, exact\n"
                         "target some/report.json:0:1  clang 2.4, only the language was checked\n",
                         NULL});
}
END_TEST

START_TEST(verdicts_name_the_compiler_of_a_target)
{
    struct report *report = report_of_chips(1);
    add_target(report, "cl1.2", false);
    add_program(report, 0, 2);
    assert_shows(
        report, false,
        (const char *[]){
            "target amd:gfx1030  ok        comgr 2.4                               no kernels\n"
            "target cl1.2        ok        clang 2.4, only the language was checked\n",
            NULL});
}
END_TEST

START_TEST(a_dozen_targets_are_numbered)
{
    struct report *report = report_of_chips(12);
    add_program(report, 0, 10);
    assert_shows(report, true,
                 (const char *[]){"program    #1 #2 #3 #4 #5 #6 #7 #8 #9 #10 #11 #12\n"
                                  "k.cl -DN=0 ok ok ok ok ok ok ok ok ok ok  F   ok\n",
                                  "F = failed\n", "#11 target amd:gfx1040  comgr", NULL});
}
END_TEST

START_TEST(more_targets_take_several_tables)
{
    struct report *report = report_of_chips(40);
    add_program(report, 0, 39);
    assert_shows(report, true, (const char *[]){" #19\n", "program    #20 ", " F\n", NULL});
}
END_TEST

START_TEST(a_hundred_thousand_variants_share_one_error)
{
    struct report *report = report_of_chips(1);
    for (size_t i = 0; i < 100000; i++)
        add_program(report, i, 0);
    assert_shows(report, true,
                 (const char *[]){"  in 100000 programs: k.cl -DN=0,", "99996 more\n\n",
                                  "100000 of 100000 builds failed\n", NULL});
}
END_TEST

START_TEST(text_is_shortened_between_characters)
{
    char *text = shortened("日本語日本語日本語", 12, 5);
    ck_assert_str_eq(text, "日本...本語");
    free(text);
}
END_TEST

/* The names that the line declares if its first word is a type. */
static void assert_declares(const char *line, bool is_type, const char *expected)
{
    AUTO_FREE char *source = xstrdup(line);
    AUTO(map_free) struct map names = {0};
    AUTO(text_free) struct text found = {0};
    add_declared_names(&names, &(struct place){.column = 1, .source = source}, is_type);
    MAP_EACH (name, &names)
        text_format(&found, "%s;", name->key);
    ck_assert_str_eq(text_view(&found), expected);
}

START_TEST(declared_names_are_read_as_tokens)
{
    assert_declares("T const *a = f(1, x), b[2], c; int d, e;", true, "a;b;c;");
    assert_declares("T * a == b", false, "");
    assert_declares("T * a = b", false, "a;");
    assert_declares("T a, int b)", true, "a;");
    assert_declares("T /* first */ a /* , x, */, b;", true, "a;b;");
    assert_declares("T a = ')', größe;", true, "a;größe;");
}
END_TEST

/* Bars part the cells, and a dash is an empty one. */
static void add_row(struct table *table, const char *row)
{
    AUTO(list_free) struct list cells = {0};
    list_split(&cells, row, "|");
    table_add_row(table);
    for (size_t i = 0; i < cells.count; i++)
        if (!equal(cells.items[i], "-"))
            table_set(table, i, PLAIN, "%s", cells.items[i]);
}

/* Frees the table. */
static void assert_table(struct table *table, const char *expected)
{
    const struct capture capture = start_capture();
    table_put(table);
    AUTO_FREE char *text = end_capture(capture);
    ck_assert_str_eq(text, expected);
    table_free(table);
}

START_TEST(a_column_is_as_wide_as_its_widest_cell_that_is_not_loose)
{
    struct table table = {.column_count = 3, .indent = 1, .gap = 2};
    add_row(&table, "日本|b|c");
    add_row(&table, "a|-|ccc");
    add_row(&table, "a|bb");
    add_row(&table, "a|-|c");
    table_set(&table, 1, PLAIN, "loose")->loose = true;
    ck_assert_uint_eq(table_width(&table), 14);
    assert_table(&table, " 日本  b   c\n"
                         " a         ccc\n"
                         " a     bb\n"
                         " a     loose  c\n");
}
END_TEST

START_TEST(a_cell_that_is_too_wide_pushes_folds_or_wraps)
{
    static const char *const expected[] = {[OVERFLOW_PUSH] = "a    b\nfive! b\n",
                                           [OVERFLOW_FOLD] = "a    b\nfive!\n     b\n",
                                           [OVERFLOW_WRAP] = "a    b\nfive!\n     b\n"};
    struct table table = {.column_count = 2, .limits = {{4, 4, (enum overflow)_i}}, .gap = 1};
    add_row(&table, "a|b");
    add_row(&table, "five!|b");
    assert_table(&table, expected[_i]);
}
END_TEST

START_TEST(the_last_column_wraps_under_its_start)
{
    struct table table = {.column_count = 2, .limits = {{70}, {.overflow = OVERFLOW_WRAP}}};
    add_row(&table, "a|one two three");
    AUTO_FREE char *expected = xformat("%-70sone two\n%70sthree\n", "a", "");
    assert_table(&table, expected);
}
END_TEST

START_TEST(each_band_repeats_the_first_column)
{
    struct table table = {.column_count = 4, .limits = {{0}, {75}}, .gap = 1, .banded = true};
    add_row(&table, "a|b|cc|d");
    AUTO_FREE char *expected = xformat("a %-75s cc\n\na d\n\n", "b");
    assert_table(&table, expected);
}
END_TEST

void add_render_tests(TCase *tests)
{
    tcase_add_test(tests, declared_names_are_read_as_tokens);
    tcase_add_test(tests, a_column_is_as_wide_as_its_widest_cell_that_is_not_loose);
    tcase_add_loop_test(tests, a_cell_that_is_too_wide_pushes_folds_or_wraps, 0, OVERFLOW_WRAP + 1);
    tcase_add_test(tests, the_last_column_wraps_under_its_start);
    tcase_add_test(tests, each_band_repeats_the_first_column);
    tcase_add_test(tests, columns_are_as_wide_as_their_ids);
    tcase_add_test(tests, verdicts_name_the_compiler_of_a_target);
    tcase_add_test(tests, a_dozen_targets_are_numbered);
    tcase_add_test(tests, more_targets_take_several_tables);
    tcase_add_test(tests, a_hundred_thousand_variants_share_one_error);
    tcase_add_test(tests, text_is_shortened_between_characters);
}

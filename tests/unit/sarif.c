#include "model/build.h"
#include "render/formats/formats.h"
#include "render/formats/sarif_parts.h"
#include "unit/suites.h"

static struct build *add_build(struct report *report)
{
    struct build *build = APPEND(report->builds->items, report->builds->count);
    build->device = xstrdup("0:0");
    list_split(&build->files, "first.cl second.cl", " ");
    return build;
}

/* Frees the report. */
static js *results_of(struct report *report)
{
    AUTO(text_free) struct text text = {0};
    sarif_write(&text, report);
    report_free(report);
    AUTO_JS js *document = js_parse(text.data, text.length, NULL);
    return js_share(js_get(js_at(js_get(document, "runs"), 0), "results"));
}

static const js *physical_location(const js *result)
{
    return js_get(js_at(js_get(result, "locations"), 0), "physicalLocation");
}

static void assert_result(const js *result, const char *rule, const char *uri, uint64_t line)
{
    const js *physical = physical_location(result);
    ck_assert_str_eq(js_text(result, "ruleId"), rule);
    ck_assert_str_eq(js_text(js_get(physical, "artifactLocation"), "uri"), uri);
    ck_assert_uint_eq(js_uint_or(js_get(physical, "region"), "startLine", 0), line);
}

START_TEST(an_unlaunchable_kernel_is_at_its_place_if_that_is_known)
{
    struct report *report = report_new("build");
    struct build *build = add_build(report);
    struct kernel *wide = kernels_add_named(&build->kernels, "wide");
    wide->file = xstrdup("second.cl");
    wide->line = 7;
    kernels_add_named(&build->kernels, "wide_too");
    build_add_hint(build, CODE_WORK_GROUP_SIZE, "kernel wide requires too much");
    build_add_hint(build, CODE_WARNINGS_HIDDEN, "kernel wide is not the subject");
    build_add_hint(build, CODE_LOCAL_MEMORY, "kernel wide_too needs too much");
    AUTO_JS js *results = results_of(report);
    ck_assert_uint_eq(js_count(results), 2);
    assert_result(js_at(results, 0), "opencl-work-group-size", "second.cl", 7);
    assert_result(js_at(results, 1), "opencl-local-memory", "first.cl", 1);
}
END_TEST

START_TEST(a_region_is_a_whole_word_in_characters)
{
    struct report *report = report_new("build");
    struct diagnostic error = {{"first.cl", 1, 6, "ä = größe$;"}, .message = "undeclared"};
    diagnostics_add(&add_build(report)->diagnostics, &error);
    AUTO_JS js *results = results_of(report);
    const js *region = js_get(physical_location(js_at(results, 0)), "region");
    ck_assert_uint_eq(js_uint_or(region, "startColumn", 0), 5);
    ck_assert_uint_eq(js_uint_or(region, "endColumn", 0), 11);
}
END_TEST

/* A #line may name a file in directories that do not exist. */
START_TEST(a_uri_has_no_dots_even_below_missing_directories)
{
    AUTO_FREE char *uri = uri_of_path("no/such/.././../a b.cl");
    ck_assert_str_eq(uri, "a%20b.cl");
}
END_TEST

void add_sarif_tests(TCase *tests)
{
    tcase_add_test(tests, a_region_is_a_whole_word_in_characters);
    tcase_add_test(tests, a_uri_has_no_dots_even_below_missing_directories);
    tcase_add_test(tests, an_unlaunchable_kernel_is_at_its_place_if_that_is_known);
}

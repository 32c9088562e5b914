#include "render/formats/formats.h"
#include "render/formats/uri.h"
#include "unit/suites.h"

static const char report_text[] =
    "{\"builds\":[{\"device\":\"0:0\",\"files\":[\"first.cl\",\"second.cl\"],\"status\":\"ok\","
    "\"kernels\":[{\"name\":\"wide_too\"},{\"name\":\"wide\",\"file\":\"second.cl\",\"line\":7}],"
    "\"hints\":[{\"code\":\"work-group-size\",\"message\":\"kernel wide requires too much\"},"
    "{\"code\":\"warnings-hidden\",\"message\":\"kernel wide is not the subject\"},"
    "{\"code\":\"local-memory\",\"message\":\"kernel wide_too needs too much\"}]}]}";

static void assert_result(const js *result, const char *rule, const char *uri, uint64_t line)
{
    const js *physical = js_get(js_at(js_get(result, "locations"), 0), "physicalLocation");
    ck_assert_str_eq(js_text(result, "ruleId"), rule);
    ck_assert_str_eq(js_text(js_get(physical, "artifactLocation"), "uri"), uri);
    ck_assert_uint_eq(js_uint_or(js_get(physical, "region"), "startLine", 0), line);
}

START_TEST(an_unlaunchable_kernel_is_at_its_place_if_that_is_known)
{
    struct text text = {0};
    struct text error = {0};
    struct report *report = report_decode(js_parse(report_text, strlen(report_text), &error));
    sarif_write(&text, report);
    js *document = js_parse(text.data, text.length, &error);
    const js *results = js_get(js_at(js_get(document, "runs"), 0), "results");
    ck_assert_uint_eq(js_count(results), 2);
    assert_result(js_at(results, 0), "opencl-work-group-size", "second.cl", 7);
    assert_result(js_at(results, 1), "opencl-local-memory", "first.cl", 1);
    js_free(document);
    report_free(report);
    text_free(&text);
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
    tcase_add_test(tests, a_uri_has_no_dots_even_below_missing_directories);
    tcase_add_test(tests, an_unlaunchable_kernel_is_at_its_place_if_that_is_known);
}

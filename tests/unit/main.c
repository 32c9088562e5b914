#include "unit/suites.h"

void assert_json(js *value, const char *expected)
{
    char *wanted = xstrdup(expected);
    for (char *quote = strchr(wanted, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    ck_assert_str_eq(js_serialise(value, NULL), wanted);
    free(wanted);
    js_free(value);
}

int main(void)
{
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } parts[] = {
        {"base", add_base_tests},
        {"tables", add_table_tests},
        {"library", add_library_tests},
        {"system", add_system_tests},
        {"log", add_log_tests},
        {"source", add_source_tests},
        {"diagnostic", add_diagnostic_tests},
        {"scaling", add_scaling_tests},
        {"sarif", add_sarif_tests},
        {"render", add_render_tests},
        {"value", add_value_tests},
        {"properties", add_property_tests},
        {"options", add_option_tests},
        {"containers", add_container_tests},
    };
    Suite *suite = suite_create("clprobe");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        TCase *tests = tcase_create(parts[i].name);
        tcase_set_timeout(tests, 300);
        parts[i].add(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

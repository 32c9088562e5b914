/* Each adds its tests to the case. */
#ifndef CLPROBE_TESTS_UNIT_SUITES_H
#define CLPROBE_TESTS_UNIT_SUITES_H

#include "base/js.h"
#include "os/library.h"

#include <check.h>

void add_base_tests(TCase *tests);
void add_container_tests(TCase *tests);
void add_table_tests(TCase *tests);
void add_diagnostic_tests(TCase *tests);
void add_scaling_tests(TCase *tests);
void add_sarif_tests(TCase *tests);
void add_render_tests(TCase *tests);
void add_library_tests(TCase *tests);
void add_log_tests(TCase *tests);
void add_option_tests(TCase *tests);
void add_source_tests(TCase *tests);
void add_system_tests(TCase *tests);
void add_value_tests(TCase *tests);
void add_property_tests(TCase *tests);

/* Compares a value with compact JSON in which ' stands for ", and frees it. */
void assert_json(js *value, const char *expected);
/* Checks what the system's message about the library is taken to mean. */
void assert_means(const char *name, const char *message, enum load_failure failure,
                  const char *not_found);

#endif

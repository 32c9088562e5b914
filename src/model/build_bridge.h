/* BRIDGE: the same queries on the JSON of builds. The type of the argument chooses. */
#ifndef CLPROBE_MODEL_BUILD_BRIDGE_H
#define CLPROBE_MODEL_BUILD_BRIDGE_H

#include "model/report.h"

size_t json_builds_of_one_program(const js *builds, size_t first);
js *json_devices_of_builds(const js *builds, size_t first, size_t count);
const char *build_device(const js *build);
const char *json_build_file(const js *build);
const char *json_build_name(const js *build);
bool json_is_named_by_files(const js *build);
bool json_has_failed(const js *entry);
bool json_stands_for_builds(const js *finding);
void json_describe_implied_options(struct text *text, const js *build);
void json_describe_omissions(struct text *text, const js *build);
void json_describe_driver_fault(struct text *text, const driver_entry *driver, const js *entry);
void json_describe_build_fault(struct text *text, const struct report *report, const js *build);
size_t count_severity(const js *build, const char *severity);

#ifndef WITHOUT_BUILD_BRIDGE
#define FOURTH(a, b, c, d, ...) d
#define has_failed(...) FOURTH(__VA_ARGS__, has_failed, , json_has_failed, )(__VA_ARGS__)
#define BY_TYPE(x, name) _Generic((x), js * : json_##name, const js * : json_##name, default : name)
#define builds_of_one_program(a, b) BY_TYPE(a, builds_of_one_program)(a, b)
#define devices_of_builds(a, b, c) BY_TYPE(a, devices_of_builds)(a, b, c)
#define build_file(a) BY_TYPE(a, build_file)(a)
#define build_name(a) BY_TYPE(a, build_name)(a)
#define is_named_by_files(a) BY_TYPE(a, is_named_by_files)(a)
#define stands_for_builds(a) BY_TYPE(a, stands_for_builds)(a)
#define describe_implied_options(a, b) BY_TYPE(b, describe_implied_options)(a, b)
#define describe_omissions(a, b) BY_TYPE(b, describe_omissions)(a, b)
#define describe_driver_fault(a, b, c) \
    _Generic((c), js *: json_describe_driver_fault, const js *: json_describe_driver_fault, default: driver_describe_fault)(a, b, c)
#define describe_build_fault(a, b, c) BY_TYPE(c, describe_build_fault)(a, b, c)
#endif

#endif

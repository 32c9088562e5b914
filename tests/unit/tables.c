#include "opencl/decode.h"
#include "opencl/errors.h"
#include "unit/header_macros.h"
#include "unit/suites.h"

START_TEST(one_complete_row_per_value)
{
    for (size_t i = 0; i < query_count; i++) {
        const struct query *query = &queries[i];
        const bool has_names = (query->type >= AS_ENUM && query->type <= AS_LONG_PROPERTIES) ||
                               query->type == AS_QUEUE_FAMILIES;
        ck_assert_msg(*query->label && *query->gate && has_names == (query->names != NULL), "%s",
                      query->name);
        ck_assert_ptr_eq(query_lookup(query->name), query);
        ck_assert(!i || queries[i - 1].group <= query->group);
        for (size_t j = 0; j < i; j++)
            ck_assert_uint_ne(queries[j].code, query->code);
    }
}
END_TEST

/* The blocks that cl.h gives to cl_platform_info and cl_device_info. */
static bool is_core_query(uint64_t code)
{
    return (code >= 0x0900 && code < 0x0A00) || (code >= 0x1000 && code < 0x1080);
}

START_TEST(every_core_query_has_a_row)
{
    size_t checked = 0;
    for (const struct header_macro *macro = cl_macros; macro->name; macro++) {
        if (!is_core_query(macro->value))
            continue;
        const struct query *query = query_lookup(macro->name);
        ck_assert_msg(query && query->code == macro->value, "%s", macro->name);
        checked++;
    }
    ck_assert_msg(checked, "no query was found in cl.h");
}
END_TEST

/* A row may be newer than the headers, but if they know its name or its code, both must match. */
START_TEST(rows_agree_with_the_headers)
{
    size_t checked = 0;
    for (size_t i = 0; i < query_count; i++) {
        bool known = false;
        bool agrees = false;
        for (const struct header_macro *macro = cl_ext_macros; macro->name; macro++) {
            const bool same_name = equal(macro->name, queries[i].name);
            const bool same_code = macro->value == queries[i].code;
            known |= same_name || same_code;
            agrees |= same_name && same_code;
        }
        ck_assert_msg(agrees || !known, "%s", queries[i].name);
        checked += known;
    }
    ck_assert_msg(checked, "no query was found in cl_ext.h");
}
END_TEST

START_TEST(names_as_people_type_them)
{
    ck_assert_uint_eq(query_lookup("global-mem-size")->code, 0x101F);
    ck_assert_uint_eq(query_lookup("driver_version")->code, 0x102D);
    ck_assert_uint_eq(query_lookup("CL_DEVICE_UUID")->code, 0x106A);
    ck_assert_uint_eq(query_lookup("numeric_version_khr")->code, 0x105E);
    ck_assert_uint_eq(query_lookup("queue_properties")->code, 0x102A);
    ck_assert_ptr_null(query_lookup("global_mem"));
}
END_TEST

START_TEST(a_version_or_an_extension_opens_a_gate)
{
    const struct query *uuid = query_lookup("uuid");
    ck_assert(query_is_offered(uuid, 301, NULL));
    ck_assert(query_is_offered(uuid, 102, "a cl_khr_device_uuid"));
    ck_assert(!query_is_offered(uuid, 300, "cl_khr_device_uuid2"));
    ck_assert(query_is_offered(query_lookup("name"), 0, NULL));
}
END_TEST

START_TEST(bits_encode_as_they_decode)
{
    const uint64_t bits = 0x8000000000000021;
    struct text error = {0};
    js *names = decode_value(query_lookup("single_fp_config"), &bits, sizeof bits, &error);
    ck_assert_uint_eq(encode_names(fp_config_names, names), bits);
    assert_json(names, "['CL_FP_DENORM','CL_FP_FMA','0x8000000000000000']");
    AUTO_FREE char *known = error_name(-54);
    AUTO_FREE char *unknown = error_name(-9999);
    ck_assert_str_eq(known, "CL_INVALID_WORK_GROUP_SIZE");
    ck_assert_str_eq(unknown, "error -9999");
}
END_TEST

void add_table_tests(TCase *tests)
{
    tcase_add_test(tests, one_complete_row_per_value);
    tcase_add_test(tests, every_core_query_has_a_row);
    tcase_add_test(tests, rows_agree_with_the_headers);
    tcase_add_test(tests, names_as_people_type_them);
    tcase_add_test(tests, a_version_or_an_extension_opens_a_gate);
    tcase_add_test(tests, bits_encode_as_they_decode);
}

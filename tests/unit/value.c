#include "run/values/value.h"
#include "unit/suites.h"

#include <math.h>

/* Each value, and its components or part of the reason for refusing it. */
static const char *const values[][2] = {
    {"char:-128,127,0x10", "[-128,127,16]"},
    {"ulong:iota:2:18446744073709551614", "[18446744073709551614,18446744073709551615]"},
    {"long:iota:3:1:-1", "[1,0,-1]"},
    {"float:0.1,16777216,1e-45,1.5f", "[0.1,16777216,1.4013e-45,1.5]"},
    {"float:-0", "[-0]"},
    {"double:iota:2:0.1:0.2", "[0.1,0.30000000000000004]"},
    {"half:65504,0.1,2049,6e-8", "[65504,0.1,2048,5.96e-08]"},
    {"int2:fill:2:7,8", "[7,8,7,8]"},
    {"int:1e3", "[1000]"},
    {"text:a:b", "[97,58,98]"},
    {"ulong:iota:3:18446744073709551614", "out of range"},
    {"long:9223372036854775808", "out of range"},
    {"half:65520", "out of range"},
    {"float:1e39", "out of range"},
    {"int:nan", "out of range"},
    {"int:1,,2", "is not a number"},
    {"float:text:abcd", "needs char"},
    {"1", "type is not known"},
    {"float:image:2x2:1,2,3", "wrong count"},
};

START_TEST(value_reads_as)
{
    const struct value_context context = {.device_limit = MIB, .host_limit = MIB};
    struct text error = {0};
    struct value value;
    const bool parsed = value_parse(values[_i][0], &context, &value, &error);
    ck_assert_msg(parsed == (*values[_i][1] == '['), "%s: %s", values[_i][0], text_view(&error));
    if (parsed)
        assert_json(value_into_js(&value), values[_i][1]);
    else
        ck_assert_msg(contains(error.data, values[_i][1]), "%s", error.data);
    value_free(&value);
    text_free(&error);
}
END_TEST

START_TEST(every_half_survives_a_round_trip)
{
    const struct scalar_type *half = scalar_type_of(FLOATING_POINT, 2);
    unsigned numbers = 0;
    for (uint32_t wide = 0; wide <= UINT16_MAX; wide++) {
        const uint16_t bits = (uint16_t)wide;
        const struct number number = number_load(half, &bits);
        uint16_t again = 0;
        numbers += !isnan(number.real) && number_store(half, number, &again) && again == bits;
    }
    ck_assert_uint_eq(numbers, 65536 - 2 * 1023);
}
END_TEST

START_TEST(integers_are_compared_exactly)
{
    const struct value_context context = {data_type_named("ulong", 5), 0, MIB, MIB};
    struct text error = {0};
    struct value actual;
    struct value expected;
    ck_assert(value_parse("9007199254740993", &context, &actual, &error));
    ck_assert(value_parse("9007199254740992", &context, &expected, &error));
    AUTO(mismatch_free)
    struct mismatch mismatch =
        compare_values(&actual, &expected, NULL, (struct tolerance){.relative = 0.5});
    assert_json(codec_encode(&mismatch_codec, &mismatch),
                "{'count':1,'total':1,'first':[{'index':0,'actual':9007199254740993,'expected':"
                "9007199254740992}],'worst':[{'index':0,'actual':9007199254740993,'expected':"
                "9007199254740992}],'max_abs_error':1,'max_rel_error':1.11e-16,'argument':null,'"
                "against':null}");
    value_free(&actual);
    value_free(&expected);
}
END_TEST

void add_value_tests(TCase *tests)
{
    tcase_add_loop_test(tests, value_reads_as, 0, (int)COUNT_OF(values));
    tcase_add_test(tests, every_half_survives_a_round_trip);
    tcase_add_test(tests, integers_are_compared_exactly);
}

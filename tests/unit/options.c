#include "opencl/build_options.h"
#include "unit/suites.h"

static const struct {
    const char *string;
    /* For each option: a letter for its kind, its name, and its value in brackets. */
    const char *expected;
} strings[] = {
    {"", ""},
    {" -DA=1\t-D B\n-UC ", "D-D[A=1] D-D[B] U-U[C]"},
    {"-I \"a b\" -I\"c d\" -IC:\\dir", "I-I[a b] I-I[c d] I-I[C:\\dir]"},
    {"-DWHO='a' -D S=\\\"x\\\"", "D-D[WHO='a'] D-D[S=\"x\"]"},
    {"-DT='unsigned int'", "D-D[T='unsigned] ?int'"},
    {"#x -no-such-option", "?#x V-no-such-option"},
    {"-D M(x)=#x -w", "D-D[M(x)=#x] F-w"},
    {"-D -w", "D-D[-w]"},
    {"-w -I", "F-w ?-I"},
    {"-D \"A=1 -w", "?-D"},
    {"-cl-std=CL2.0 -create-library", "S-cl-std=[CL2.0] L-create-library"},
    {"-include a.h -isystem b -x spir", "H-include[a.h] Y-isystem[b] V-x[spir]"},
    {"-iquote a -imacrosb.h -includec.h", "V-iquote[a] V-imacros[b.h] V-include[c.h]"},
};

START_TEST(strings_are_read_as_a_driver_reads_them)
{
    struct build_options options = build_options_parse(strings[_i].string);
    static const char letters[] = "DUIYHSFLV?";
    struct text found = {0};
    for (size_t i = 0; i < options.count; i++) {
        const struct build_option *option = &options.items[i];
        text_separate(&found, " ");
        text_format(&found, "%c%s", letters[option->kind], option->name);
        if (option->value)
            text_format(&found, "[%s]", option->value);
        ck_assert(contains(strings[_i].string, option->spelling));
    }
    ck_assert_str_eq(text_view(&found), strings[_i].expected);
    text_free(&found);
    build_options_free(&options);
}
END_TEST

START_TEST(a_value_is_not_taken_for_an_option)
{
    ck_assert(options_have("-DA -Werror", "-Werror"));
    ck_assert(!options_have("-D \"A=1 -Werror \"", "-Werror"));
    ck_assert(!options_have(NULL, "-Werror"));
    ck_assert_uint_eq(options_standard("-DHELP=-cl-std=CL2.0"), 0);
    ck_assert_uint_eq(options_standard("-cl-std=CL2.0 -cl-std=cl1.2"), 102);
    ck_assert_uint_eq(options_standard("-cl-std=CLC++"), OTHER_LANGUAGE);
    ck_assert(options_allow_uneven_groups("-cl-std=CL3.0"));
    ck_assert(!options_allow_uneven_groups("-cl-std=CL3.0 -cl-std=CL1.2"));
    ck_assert(!options_allow_uneven_groups("-cl-std=CL2.0 -cl-uniform-work-group-size"));
}
END_TEST

START_TEST(an_option_says_where_its_path_starts)
{
    AUTO(build_options_free)
    struct build_options options =
        build_options_parse("-Ia -I  \"b c\" \"-isystemd\" -include e -Df");
    static const char *const values[] = {"a", "\"b c\"", "d\"", "e", "f"};
    static const enum path_use uses[] = {PATH_TO_DIRECTORY, PATH_TO_DIRECTORY, PATH_TO_DIRECTORY,
                                         PATH_TO_HEADER, NO_PATH};
    ck_assert_uint_eq(options.count, COUNT_OF(values));
    for (size_t i = 0; i < options.count; i++) {
        ck_assert_str_eq(options.items[i].spelling + options.items[i].value_start, values[i]);
        ck_assert_int_eq(options.items[i].path_use, uses[i]);
    }
}
END_TEST

void add_option_tests(TCase *tests)
{
    tcase_add_test(tests, an_option_says_where_its_path_starts);
    tcase_add_loop_test(tests, strings_are_read_as_a_driver_reads_them, 0, COUNT_OF(strings));
    tcase_add_test(tests, a_value_is_not_taken_for_an_option);
}

#include "source/scan/scan.h"
#include "unit/suites.h"

START_TEST(only_real_includes_are_found)
{
    static const char text[] = "// #include \"no.h\" \\\n#include \"no.h\"\n"
                               "/*\n#include \"no.h\" */ # /**/ include \"a//b.h\"\r"
                               "char *s = \"/*\";\r\n#include<c.h> // kernel\n";
    struct include_scan scan;
    scan_includes(text, &scan);
    ck_assert_uint_eq(scan.include_count, 2);
    ck_assert(starts_with(text + scan.includes[0].start, "a//b.h") && scan.includes[0].line == 4);
    ck_assert(scan.includes[1].angled && scan.includes[1].line == 6);
    ck_assert(!scan.computes_includes && !scan.ends_open);
    include_scan_free(&scan);
}
END_TEST

static const char *const odd_includes[] = {
    "%:include \"a.h\"\n",
    "?\?=include \"a.h\"\n",
    "#inc\\\nlude \"a.h\"\n",
    "#import \"a.h\"\n",
    "#warning see dir/*.in\n#include \"a.h\"\n",
    "#error it's bad /*\n#include \"a.h\"\n",
    "/\\\n* c *\\ \n/ #include \"a.h\"\n",
};

START_TEST(every_spelling_of_an_include_is_found)
{
    struct include_scan scan;
    scan_includes(odd_includes[_i], &scan);
    ck_assert_uint_eq(scan.include_count, 1);
    ck_assert(starts_with(odd_includes[_i] + scan.includes[0].start, "a.h\""));
    include_scan_free(&scan);
}
END_TEST

START_TEST(names_that_a_macro_may_give_are_gathered)
{
    struct include_scan scan;
    scan_includes("#define A \"3d ops\"\n#define HALF 0.5f\n#define ROOT /a/b\n"
                  "#include S(ROOT/c.h)\n#if __has_include(<d.h>)\n#include_next <e\\\n.h>\n",
                  &scan);
    char *names = list_join(&scan.possible_names, ",");
    ck_assert_str_eq(names, "3d ops,/a/b,ROOT/c.h,d.h,e.h");
    ck_assert(scan.computes_includes && list_has(&scan.path_macros, "ROOT=/a/b"));
    free(names);
    include_scan_free(&scan);
}
END_TEST

START_TEST(line_marks_are_found)
{
    struct include_scan scan;
    scan_includes("\n#line 7\n# 20 \"a\\\\b.cl\" 2\n#line N\n", &scan);
    const struct line_mark *marks = scan.line_marks;
    ck_assert_uint_eq(scan.line_mark_count, 3);
    ck_assert(marks[0].next_line == 3 && marks[0].number == 7 && !marks[0].file);
    ck_assert(marks[1].number == 20 && equal(marks[1].file, "a\\b.cl") && !marks[2].number);
    include_scan_free(&scan);
}
END_TEST

START_TEST(only_a_false_backslash_swallows_a_line)
{
    static char bytes[] = "// \xE9\n// \xC3\xA9\\\nstill comment\n/* // \x95\\\n*/\n"
                          "// \x95\\\r\nlost // \x95\\\nlost\ncode\n";
    const struct source_text text = {.bytes = {bytes, sizeof bytes - 1}};
    AUTO(pitfalls_free) struct pitfalls pitfalls = {0};
    find_swallowed_lines(&pitfalls, &(struct source_file){.text = &text});
    ck_assert_uint_eq(pitfalls.count, 2);
    ck_assert(pitfalls.items[0].line == 8 && pitfalls.items[1].line == 7);
}
END_TEST

START_TEST(raw_strings_give_the_text_of_cpp)
{
    static const char *const samples[][2] = {
        {"R\"(a +)\"\nR\"(+ b)\"", "   a +\\\n+ b  "},
        {"R\"(a\n)\" R\"(b)\"", "   a\n      b  "},
        {"R\"(\"a\\\n)\" R\"(b\")\"", "   \"a\\\nb\"  "},
        {"R\"(#define A \\)\"\nR\"(\n1)\"", "   #define A \\\n\\\n1  "},
        {"R\"(/)\" R\"()\" R\"(/ x)\"", "   // x  "},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        AUTO(text_free) struct text text = {0};
        struct repairs repairs = {0};
        text_put(&text, samples[i][0]);
        ck_assert(unwrap_raw_strings(&text, &repairs, NULL));
        ck_assert_str_eq(text.data, samples[i][1]);
    }
}
END_TEST

START_TEST(functions_are_found)
{
    static const char text[] =
        "USE(x) struct ALIGN(8) s { int a; }; constant int t[] = {F(1)}; int p(void);\n"
        "struct s f(void) __attribute__((pure)) { if (1) { } }\n"
        "#if A\nkernel void a() {\n#else\nkernel void b() {\n#endif\n}\n"
        "void open(void) {\nkernel void NAME(c)(int x) { {";
    static const char *const names[] = {"f", "a", "b", "open", "NAME"};
    const struct defined_functions functions = outline_functions(text);
    const struct defined_function *found = functions.items;
    ck_assert_uint_eq(functions.count, COUNT_OF(names));
    for (size_t i = 0; i < functions.count; i++)
        ck_assert_msg(token_is(&found[i].name, names[i]), "%s", names[i]);
    ck_assert(starts_with(found[0].first.start, "struct s f") && !found[0].is_kernel);
    ck_assert(starts_with(found[1].end, "\nvoid open") && found[2].end == found[1].end);
    ck_assert(found[3].end == found[4].first.start && found[4].is_kernel && !*found[4].end);
    ck_assert_uint_eq(function_mention(&found[4], "c").line, 10);
    ck_assert(function_mention(&found[4], "x").kind == TOKEN_END);
    free(functions.items);
}
END_TEST

/* It leaves the snapshot and the program to the caller. */
static struct snapshot *load_text(struct program *program, const char *source)
{
    static const struct compile_options options;
    struct snapshot *snapshot = snapshot_new();
    char path[] = "-";
    snapshot_provide(snapshot, path, &(struct text){(char *)source, strlen(source)}, false);
    ck_assert(program_load(program, snapshot, &(struct list){(char *[]){path}, 1}, &options, NULL));
    return snapshot;
}

START_TEST(a_body_may_start_with_a_parenthesis)
{
    AUTO(program_free) struct program program = {0};
    AUTO(list_free) struct list calls = {0};
    struct snapshot *snapshot = load_text(
        &program, "kernel void k(image2d_t image, int n) { (void)n; read_imagef(image, 0); }");
    image_calls_of(&program, "k", "image", &calls);
    ck_assert(calls.count == 1 && equal(calls.items[0], "read_imagef"));
    snapshot_free(snapshot);
}
END_TEST

START_TEST(axes_are_those_of_the_named_kernel)
{
    AUTO(program_free) struct program program = {0};
    struct snapshot *snapshot =
        load_text(&program, "#if A\nkernel void k(int a) {\n#else\nkernel void k(long a) "
                            "{\n#endif\nget_global_id(0); }\n"
                            "kernel void other(int k) { get_global_id(1); }");
    ck_assert(find_axis_use(&program, "k").only_first && !find_axis_use(&program, "k").second);
    ck_assert(find_axis_use(&program, "other").second);
    snapshot_free(snapshot);
}
END_TEST

START_TEST(a_call_may_open_on_the_next_line)
{
    ck_assert_uint_eq(count_call_arguments("f\n(1, 2); f(1);", 1, "f"), 2);
}
END_TEST

START_TEST(broken_utf16_is_refused)
{
    struct text text = {0};
    struct text error = {0};
    struct repairs repairs;
    text_add(&text, "\xFF\xFEx\0y", 5);
    ck_assert(!content_clean(&text, &repairs, &error) && contains(error.data, "UTF-16LE"));
    text_free(&text);
    text_free(&error);
}
END_TEST

START_TEST(binary_of_rusticl_25_is_known)
{
    struct text text = {0};
    text_put(&text, "rusticl");
    ck_assert_int_eq(content_form(&text), FORM_SOURCE);
    text_add(&text, "\0\1\0\0\0", 5);
    ck_assert_int_eq(content_form(&text), FORM_BINARY);
    text_free(&text);
}
END_TEST

START_TEST(only_awkward_macros_become_a_prelude)
{
    struct compile_options options = {0};
    struct text error = {0};
    struct text prelude = {0};
    ck_assert(compile_options_add_macro(&options, 'D', "A", &error));
    ck_assert(compile_options_add_macro(&options, 'D', "B=\"/* x=\"\nlost", &error));
    ck_assert(compile_options_add_macro(&options, 'U', "A", &error));
    ck_assert(compile_options_add_macro(&options, 'D', "A=2", &error));
    ck_assert(compile_options_add_macro(&options, 'D', "F(x)=-x", &error));
    struct text string = {0};
    compile_options_place_macros(&options, &string, &prelude);
    ck_assert_str_eq(string.data, "-DA -DF(x)=-x");
    text_free(&string);
    ck_assert_str_eq(prelude.data, "#define B \"/* x=\"\n\n#undef A\n#define A 2\n\n");
    text_free(&prelude);
    compile_options_free(&options);
}
END_TEST

void add_source_tests(TCase *tests)
{
    tcase_add_test(tests, only_real_includes_are_found);
    tcase_add_loop_test(tests, every_spelling_of_an_include_is_found, 0,
                        (int)COUNT_OF(odd_includes));
    tcase_add_test(tests, names_that_a_macro_may_give_are_gathered);
    tcase_add_test(tests, line_marks_are_found);
    tcase_add_test(tests, only_a_false_backslash_swallows_a_line);
    tcase_add_test(tests, raw_strings_give_the_text_of_cpp);
    tcase_add_test(tests, functions_are_found);
    tcase_add_test(tests, a_body_may_start_with_a_parenthesis);
    tcase_add_test(tests, axes_are_those_of_the_named_kernel);
    tcase_add_test(tests, a_call_may_open_on_the_next_line);
    tcase_add_test(tests, broken_utf16_is_refused);
    tcase_add_test(tests, binary_of_rusticl_25_is_known);
    tcase_add_test(tests, only_awkward_macros_become_a_prelude);
}

#include "compile/log/log.h"
#include "os/file.h"
#include "unit/suites.h"

#define TWO_ERRORS(note)                                        \
    ":8:12 error use of undeclared identifier 'no_such_name'\n" \
    ":9:12 error use of undeclared identifier 'no_such_divisor'\n" note "\n"
#define CLANG_NOTE "macros.h:1:24 note expanded from macro 'HALF'"
#define DESCRIBED ":7:12 error no such thing\n"

/* Each log, and what it says: a line per diagnostic and note, then the lines not understood. */
static const char *const fixtures[][2] = {
    {"nvidia-errors", TWO_ERRORS(CLANG_NOTE)},
    {"nvidia-arg-info", "-:0:0 error Parsing error near '}': syntax error\n"},
    {"nvidia-link", "-:0:0 error Unresolved extern function 'helper'\n"},
    {"nvidia-option", "-:0:0 error Error in processing command line: Don't understand command line "
                      "argument \"-bogus\"!\n"},
    {"nvidia-verbose",
     ":3:14 warning implicit conversion from 'int' to 'char' changes value from 300 to 44\n"},
    {"pocl-errors", TWO_ERRORS("macros.h:1:24 note expanded from a macro here")},
    {"pocl-link", "-:0:0 error Cannot find symbol helper in kernel library\n"},
    {"intel-errors", TWO_ERRORS(CLANG_NOTE)},
    {"intel-link", "-:0:0 error Symbols not found: [ helper ]\nCompilerException Failed to lookup "
                   "symbol caller\nFailed to materialize symbols: { (main, { caller }) }"},
    {"rusticl-errors", TWO_ERRORS(CLANG_NOTE)},
    {"rusticl-link", "-:0:0 error Unresolved external reference to \"helper\".\n"},
    {"clover-errors", TWO_ERRORS(CLANG_NOTE)},
    {"clover-link", "-:0:0 error Unresolved external reference to \"helper\".\n"},
    {"oclgrind-errors", TWO_ERRORS(CLANG_NOTE)},
    {"rocm-errors", "err.cl:2:36 error use of undeclared identifier 'nope'\n:2:0 note in the file "
                    "included from here\n"
                    "h.h:1:22 note expanded from macro 'HALF'\n"},
    {"rocm-link", "-:0:0 warning argument unused during compilation: '-I /src/inc'\n-:0:0 error "
                  "undefined hidden symbol: helper\n"},
    {"described/apple", DESCRIBED},
    {"described/apple-silicon", DESCRIBED},
    {"described/mali", DESCRIBED},
    {"described/adreno", DESCRIBED},
    {"described/older-amd", ":7:0 error no such thing\n"},
    {"described/vivante", ":7:0 error no such thing\n"},
};

static void summarise(struct text *summary, const struct place *place, const char *severity,
                      const char *message)
{
    text_format(summary, "%s:%zu:%zu %s %s\n", path_base(place->file ? place->file : "-"),
                place->line, place->column, severity, message);
}

static void assert_parses_as(const char *log, const char *expected)
{
    struct diagnostics diagnostics = {0};
    struct other_lines others = {0};
    struct text summary = {0};
    log_parse(log, &(struct log_context){0}, &diagnostics, &others);
    for (size_t i = 0; i < diagnostics.count; i++) {
        const struct diagnostic *found = &diagnostics.items[i];
        summarise(&summary, &found->place, severity_name(found->severity), found->message);
        for (size_t n = 0; n < found->note_count; n++)
            summarise(&summary, &found->notes[n].place, "note", found->notes[n].message);
    }
    for (size_t i = 0; i < others.kept.count; i++)
        text_format(&summary, "%s%s", i ? "\n" : "", others.kept.items[i]);
    ck_assert_str_eq(text_view(&summary), expected);
    text_free(&summary);
    diagnostics_free(&diagnostics);
    list_free(&others.kept);
}

START_TEST(fixture)
{
    struct text log = {0};
    struct text error = {0};
    ck_assert_ptr_nonnull(getenv("CLPROBE_SOURCE"));
    char *path = xformat("%s/tests/logs/%s.log", getenv("CLPROBE_SOURCE"), fixtures[_i][0]);
    ck_assert_msg(file_read(path, MIB, &log, &error), "%s", path);
    assert_parses_as(log.data, fixtures[_i][1]);
    text_free(&log);
    free(path);
}
END_TEST

START_TEST(echoed_source_is_no_diagnostic)
{
    assert_parses_as(
        "a.cl:1:2: warning: real [-Wfoo]\nx; // b.cl:3:4: error: quoted\n ^\n ;\nstray\n",
        "a.cl:1:2 warning real\nstray");
}
END_TEST

START_TEST(closing_line_counts_when_it_is_all_there_is)
{
    assert_parses_as("Error: Creating the executable from LLVM IRs failed.\n",
                     "-:0:0 error Creating the executable from LLVM IRs failed.\n");
}
END_TEST

START_TEST(include_chain_is_innermost_first)
{
    assert_parses_as("In file included from <kernel>:2:\nIn file included from "
                     "/x/a.cl:5:\n/x/b.h:1:1: fatal error: stop\n",
                     "b.h:1:1 error stop\na.cl:5:0 note in the file included from here\n:2:0 note "
                     "in the file included from here\n");
}
END_TEST

START_TEST(a_users_file_is_never_the_submitted_text)
{
    assert_parses_as("/tmp/OCLtests.cl:1:1: error: a\n/x/input.cl:1:1: error: b\n",
                     "OCLtests.cl:1:1 error a\ninput.cl:1:1 error b\n");
}
END_TEST

void add_log_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fixture, 0, (int)COUNT_OF(fixtures));
    tcase_add_test(tests, echoed_source_is_no_diagnostic);
    tcase_add_test(tests, closing_line_counts_when_it_is_all_there_is);
    tcase_add_test(tests, include_chain_is_innermost_first);
    tcase_add_test(tests, a_users_file_is_never_the_submitted_text);
}

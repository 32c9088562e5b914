/* Windows's paths, and the os layer there. */
#include "compile/log/phrases.h"
#include "os/file.h"
#include "os/native.h"
#include "os/scratch.h"
#include "render/formats/sarif_parts.h"
#include "unit/suites.h"

#include <errno.h>

static const struct {
    const char *path;
    const char *root;
    const char *parent;
    const char *base;
} paths[] = {
    {"C:\\a\\b.cl", "C:\\", "C:\\a", "b.cl"},
    {"c:/b.cl", "c:/", "c:/", "b.cl"},
    {"C:b.cl", "C:", "C:", "b.cl"},
    {"\\a/b.cl", "\\", "\\a", "b.cl"},
    {"\\\\server\\share\\b.cl", "\\\\server\\share\\", "\\\\server\\share\\", "b.cl"},
    {"\\\\?\\C:\\a\\b.cl", "\\\\?\\C:\\", "\\\\?\\C:\\a", "b.cl"},
    {"a\\b.cl", "", "a", "b.cl"},
};

START_TEST(a_path_has_its_parts)
{
    AUTO_FREE char *root = xstrndup(paths[_i].path, path_root_length(paths[_i].path));
    AUTO_FREE char *parent = path_parent(paths[_i].path);
    ck_assert_str_eq(root, paths[_i].root);
    ck_assert_str_eq(parent, paths[_i].parent);
    ck_assert_str_eq(path_base(paths[_i].path), paths[_i].base);
}
END_TEST

START_TEST(case_and_separators_do_not_matter)
{
    ck_assert(paths_are_equal("C:\\Dir\\A.dll", "c:/dir/a.DLL") && !paths_are_equal("a", "ab"));
    ck_assert(path_is_below("C:\\Users\\a", "c:/users") &&
              !path_is_below("C:\\Users2", "C:/Users"));
}
END_TEST

START_TEST(a_uri_has_the_drive_or_the_server)
{
    AUTO_FREE char *local = uri_of_path("C:\\no such\\a.cl");
    AUTO_FREE char *remote = uri_of_path("\\\\server\\share\\a.cl");
    ck_assert_str_eq(local, "file:///C:/no%20such/a.cl");
    ck_assert_str_eq(remote, "file://server/share/a.cl");
}
END_TEST

START_TEST(a_drivers_temporary_file_is_the_submitted_text)
{
    ck_assert(names_submitted_text("C:\\Users\\a\\Temp\\comgr-1a2b3c\\input\\CompileSource"));
    ck_assert(names_submitted_text("C:\\Users\\a\\Temp\\OCL456.tmp.cl"));
    ck_assert(!names_submitted_text("C:\\Users\\a\\blur.cl"));
}
END_TEST

static const struct {
    uint32_t status;
    bool is_crash;
} endings[] = {{0, false},         {3, false},         {0xFFFFFFFF, false}, {0xFFFFFC17, false},
               {0xC0000005, true}, {0xC0000420, true}, {0xE06D7363, true}};

START_TEST(only_an_exception_is_a_crash)
{
    ck_assert(ending_of(endings[_i].status, 0).signalled == endings[_i].is_crash);
}
END_TEST

START_TEST(a_file_is_replaced_and_its_stamp_follows)
{
    AUTO_FREE char *directory = scratch_path("-\xE6\xA0\xB8");
    AUTO_FREE char *path = path_join(directory, "file");
    AUTO(text_free) struct text content = {0};
    ck_assert(make_directory(directory));
    ck_assert(!make_directory(directory) && errno == EEXIST);
    ck_assert(!file_stamp(path) && file_replace(path, "a", 1, NULL));
    const uint64_t first = file_stamp(path);
    ck_assert(file_replace(path, "\n\032\r\n", 4, NULL) && file_read(path, MIB, &content, NULL));
    ck_assert_str_eq(content.data, "\n\032\r\n");
    ck_assert_uint_ne(file_stamp(path), first);
    ck_assert(directory_claim(directory) && !directory_claim(directory));
    scratch_remove();
    ck_assert(!path_exists(directory));
}
END_TEST

START_TEST(a_library_is_absent_or_unfit)
{
    AUTO_FREE char *text = scratch_path(".dll");
    ck_assert(!library_open("C:\\absent.dll", LIBRARY_PRIVATE));
    assert_means("C:\\absent.dll", library_error(), LOAD_ABSENT, "C:\\absent.dll");
    ck_assert(file_replace(text, "text", 4, NULL) && !library_open(text, LIBRARY_PRIVATE));
    assert_means(text, library_error(), LOAD_OTHER, NULL);
}
END_TEST

/* The input is far more than a pipe holds, and is never read. */
START_TEST(subprocess_to_its_end)
{
    AUTO(list_free) struct list words = {0};
    AUTO(subprocess_free) struct subprocess result = {0};
    AUTO_FREE char *input = xcalloc(9, MIB);
    AUTO_FREE char *shell = find_program("cmd");
    list_add(&words, getenv("ComSpec"));
    ck_assert(same_file(shell, words.items[0]));
    list_split(&words, "/c|echo out&echo late>&2&exit 3", "|");
    ck_assert(subprocess_run(&words, input, 9 * MIB, &result));
    ck_assert_str_eq(text_view(&result.output), "out\n");
    ck_assert_str_eq(text_view(&result.errors), "late\n");
    ck_assert(!result.ending.signalled && result.ending.number == 3);
}
END_TEST

void add_system_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_path_has_its_parts, 0, (int)COUNT_OF(paths));
    tcase_add_test(tests, case_and_separators_do_not_matter);
    tcase_add_test(tests, a_uri_has_the_drive_or_the_server);
    tcase_add_test(tests, a_drivers_temporary_file_is_the_submitted_text);
    tcase_add_loop_test(tests, only_an_exception_is_a_crash, 0, (int)COUNT_OF(endings));
    tcase_add_test(tests, a_file_is_replaced_and_its_stamp_follows);
    tcase_add_test(tests, a_library_is_absent_or_unfit);
    tcase_add_test(tests, subprocess_to_its_end);
}

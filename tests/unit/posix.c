/* The os layer on systems other than Windows. */
#include "os/file.h"
#include "os/library.h"
#include "os/listener.h"
#include "os/process.h"
#include "os/scratch.h"
#include "os/system.h"
#include "unit/suites.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char *beside_the_tests(const char *name)
{
    char *executable = own_executable();
    ck_assert_ptr_nonnull(executable);
    char *directory = path_directory(executable);
    char *path = path_join(directory, name);
    free(directory);
    free(executable);
    return path;
}

static char *refusal_of(const char *name)
{
    ck_assert_ptr_null(library_open(name, LIBRARY_PRIVATE));
    return xstrdup(library_error());
}

static void assert_refused(const char *name, enum load_failure failure, const char *not_found)
{
    char *message = refusal_of(name);
    assert_means(name, message, failure, not_found);
    free(message);
}

START_TEST(absent_here)
{
    char *path = beside_the_tests("libabsent.so");
    assert_refused(path, LOAD_ABSENT, path);
    assert_refused("libclprobe-absent.so", LOAD_ABSENT, "libclprobe-absent.so");
    free(path);
}
END_TEST

START_TEST(needs_unmet_here)
{
    char *unresolved = beside_the_tests("libunresolved.so");
    char *orphan = beside_the_tests("liborphan.so");
    assert_refused(unresolved, LOAD_DEPENDENCY_MISSING, NULL);
    assert_refused(orphan, LOAD_DEPENDENCY_MISSING, "libclprobe-absent.so");
    free(orphan);
    free(unresolved);
}
END_TEST

/* One byte of a library's ELF header: the kind of file, the word size, the processor. */
static const struct {
    size_t offset;
    unsigned char flipped_bits;
    enum load_failure failure;
} changes[] = {
    {16, 2, LOAD_OTHER}, {4, 3, LOAD_WRONG_ARCHITECTURE}, {18, 1, LOAD_WRONG_ARCHITECTURE}};

START_TEST(unfit_file_here)
{
    char *original = beside_the_tests("libunresolved.so");
    char *path = xformat("%s.changed", original);
    struct text bytes = {0};
    struct text error = {0};
    ck_assert(file_read(original, MIB, &bytes, &error));
    ((unsigned char *)bytes.data)[changes[_i].offset] ^= changes[_i].flipped_bits;
    ck_assert(file_replace(path, bytes.data, bytes.length, &error));
    char *message = refusal_of(path);
    const enum load_failure failure = library_failure(path, message);
    remove(path);
    ck_assert_msg(failure == changes[_i].failure, "%s", message);
    free(message);
    text_free(&bytes);
    free(path);
    free(original);
}
END_TEST

static const char *const nearest[][2] = {{"/no/such/place", "/"},
                                         {"no/such//place/", "."},
                                         {"/dev/null/below", "/dev/null"},
                                         {"/dev/no//such/", "/dev"},
                                         {"/", "/"},
                                         {"", "."}};

START_TEST(nearest_existing_path)
{
    AUTO_FREE char *found = path_nearest_existing(nearest[_i][0]);
    ck_assert_str_eq(found, nearest[_i][1]);
}
END_TEST

START_TEST(visit_from_a_directory_that_cannot_be_listed)
{
    enum { NOBODY = 65534 };
    if (geteuid() == 0)
        ck_assert_int_eq(setuid(NOBODY), 0);
    const char *home = scratch_directory();
    ck_assert(chdir(home) == 0 && chmod(home, S_IXUSR) == 0);
    const bool is_back = directory_enter("/") && directory_leave() && same_file(".", home);
    chmod(home, S_IRWXU);
    scratch_remove();
    ck_assert(is_back);
}
END_TEST

START_TEST(socket_path_is_never_cut)
{
    AUTO_FREE char *path = xformat("%s/%0200d", scratch_directory(), 0);
    ck_assert(!listener_open(path) && errno == ENAMETOOLONG);
    scratch_remove();
}
END_TEST

/* The input is far more than a pipe holds, or than a stream gathers at once. */
#define INPUT_LENGTH (9 * MIB)
static const struct {
    const char *script;
    size_t output_length;
    const char *errors;
    struct ending ending;
} programs[] = {
    {"cat", INPUT_LENGTH, "", {false, 0}},
    {"echo unread >/dev/stderr; exit 3", 0, "unread\n", {false, 3}},
    {"exec <&-; sleep 0.1; echo; kill -9 $$", 1, "", {true, 9}},
    {"(sleep 0.1; echo late >&2) &", 0, "late\n", {false, 0}},
};

START_TEST(subprocess_to_its_end)
{
    AUTO(list_free) struct list words = {0};
    AUTO(subprocess_free) struct subprocess result = {0};
    AUTO_FREE char *input = xcalloc(INPUT_LENGTH, 1);
    list_split(&words, "/bin/sh -c", " ");
    list_add(&words, programs[_i].script);
    ck_assert(subprocess_run(&words, input, INPUT_LENGTH, &result));
    ck_assert_uint_eq(result.output.length, programs[_i].output_length);
    ck_assert_str_eq(text_view(&result.errors), programs[_i].errors);
    ck_assert(result.ending.signalled == programs[_i].ending.signalled);
    ck_assert_int_eq(result.ending.number, programs[_i].ending.number);
}
END_TEST

START_TEST(subprocess_that_is_not_there)
{
    AUTO(list_free) struct list words = {0};
    struct subprocess result;
    list_add(&words, "/no/such/program");
    ck_assert(!subprocess_run(&words, "", 0, &result) && errno == ENOENT);
}
END_TEST

START_TEST(wildcards_agree_with_fnmatch)
{
    static const char *const elements[] = {"",     "a",    "*",    "?",    "\\*",    "[a-c]",
                                           "[!a]", "[]a]", "[a-]", "[!]]", "[\\]b]", "[c-a]",
                                           "\\[",  "]",    "/",    "\\\\"};
    static const char *const strings[] = {"",   "a",  "b",   "-",   "]",   "*",    "[",     "\\",
                                          "aa", "ab", "a*b", "a/]", ".ba", "abca", "\351a", "[a]"};
    /* musl has its own view of a backslash between brackets, and of a range that runs backwards. */
    const bool as_in_shells = fnmatch("[\\]b]", "b", 0) == 0;
    const size_t count = COUNT_OF(elements);
    for (size_t i = 0; i < count * count * count; i++) {
        char *pattern = xformat("%s%s%s", elements[i % count], elements[i / count % count],
                                elements[i / count / count]);
        const bool comparable =
            as_in_shells || !(contains(pattern, "[\\]b]") || contains(pattern, "[c-a]"));
        for (size_t j = 0; comparable && j < COUNT_OF(strings); j++)
            if (wildcard_matches(pattern, strings[j]) != (fnmatch(pattern, strings[j], 0) == 0))
                ck_abort_msg("%s on %s", pattern, strings[j]);
        free(pattern);
    }
    ck_assert(wildcard_matches("[\\]b]", "b") && wildcard_matches("[\\]b]", "]"));
    ck_assert(wildcard_matches("[a", "[a") && wildcard_matches("[!", "[!"));
    ck_assert(!wildcard_matches("a\\", "a\\") && !wildcard_matches("a\\", "a"));
}
END_TEST

START_TEST(a_stamp_follows_the_file)
{
    struct text error = {0};
    char *directory = scratch_path("");
    char *path = path_join(directory, "file");
    char *link = path_join(directory, "link");
    ck_assert(make_directory(directory) && is_writable(directory));
    ck_assert(!make_directory(directory) && errno == EEXIST);
    ck_assert(make_link("file", link) && !is_writable(link));
    ck_assert_uint_eq(file_stamp(link), 0);
    ck_assert(file_replace(path, "a", 1, &error));
    const uint64_t first = file_stamp(path);
    ck_assert(first && file_stamp(link) == first);
    ck_assert(file_replace(path, "b", 1, &error));
    ck_assert_uint_ne(file_stamp(link), first);
    scratch_remove();
    free(link);
    free(path);
    free(directory);
}
END_TEST

void add_system_tests(TCase *tests)
{
    tcase_add_loop_test(tests, nearest_existing_path, 0, (int)COUNT_OF(nearest));
    tcase_add_test(tests, visit_from_a_directory_that_cannot_be_listed);
    tcase_add_test(tests, socket_path_is_never_cut);
    tcase_add_loop_test(tests, subprocess_to_its_end, 0, (int)COUNT_OF(programs));
    tcase_add_test(tests, subprocess_that_is_not_there);
    tcase_add_test(tests, wildcards_agree_with_fnmatch);
    tcase_add_test(tests, a_stamp_follows_the_file);
    tcase_add_test(tests, absent_here);
    tcase_add_test(tests, needs_unmet_here);
    tcase_add_loop_test(tests, unfit_file_here, 0, (int)COUNT_OF(changes));
}

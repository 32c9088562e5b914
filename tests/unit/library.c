#include "os/library.h"

#include "os/file.h"
#include "os/listener.h"
#include "os/process.h"
#include "os/scratch.h"
#include "os/system.h"
#include "unit/suites.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_means(const char *name, const char *message, enum load_failure failure,
                         const char *not_found)
{
    ck_assert_msg(library_failure(name, message) == failure, "%s", message);
    char *found = library_not_found(message);
    ck_assert_pstr_eq(found, not_found);
    free(found);
}

/* Those of dyld and FreeBSD were not taken from a running system. */
static const struct {
    const char *message;
    enum load_failure failure;
    const char *not_found;
} wordings[] = {
    {"a.so: cannot open shared object file: No such file or directory", LOAD_ABSENT, "a.so"},
    {"b.so: cannot open shared object file: No such file or directory", LOAD_DEPENDENCY_MISSING,
     "b.so"},
    {"/b.so: version `B_2' not found (required by /a.so)", LOAD_DEPENDENCY_MISSING, NULL},
    {"/a.so: wrong ELF class: ELFCLASS32", LOAD_WRONG_ARCHITECTURE, NULL},
    {"Error loading shared library a.so: No such file or directory", LOAD_ABSENT, "a.so"},
    {"Error loading shared library a.so: Permission denied", LOAD_ABSENT, "a.so"},
    {"Error loading shared library a.so: Exec format error", LOAD_OTHER, NULL},
    {"Error loading shared library b.so: No such file or directory (needed by /a.so)",
     LOAD_DEPENDENCY_MISSING, "b.so"},
    {"Error loading shared library b.so: Exec format error (needed by /a.so)",
     LOAD_DEPENDENCY_MISSING, NULL},
    {"Error relocating /a.so: f: symbol not found", LOAD_DEPENDENCY_MISSING, NULL},
    {"dlopen(a.so, 6): image not found", LOAD_ABSENT, "a.so"},
    {"dlopen(a.so, 0x0006): tried: 'a.so' (no such file)", LOAD_ABSENT, "a.so"},
    {"dlopen(a.so, 0x0006): tried: 'a.so' (not a mach-o file), '/a.so' (no such file)", LOAD_OTHER,
     NULL},
    {"dlopen(a.so, 0x0006): tried: '/a.so' (no such file), 'a.so' (mach-o file, but is an "
     "incompatible architecture (have 'x86_64', need 'arm64'))",
     LOAD_WRONG_ARCHITECTURE, NULL},
    {"dlopen(a.so, 0x0006): Library not loaded: b.so\n  Referenced from: /a.so\n"
     "  Reason: tried: 'b.so' (no such file)",
     LOAD_DEPENDENCY_MISSING, "b.so"},
    {"dlopen(a.so, 0x0006): Symbol not found: _f", LOAD_DEPENDENCY_MISSING, NULL},
    {"Shared object \"a.so\" not found, required by \"clprobe\"", LOAD_ABSENT, "a.so"},
    {"Shared object \"b.so\" not found, required by \"a.so\"", LOAD_DEPENDENCY_MISSING, "b.so"},
    {"/a.so: Undefined symbol \"f\"", LOAD_DEPENDENCY_MISSING, NULL},
};

START_TEST(words_of_each_system)
{
    assert_means("a.so", wordings[_i].message, wordings[_i].failure, wordings[_i].not_found);
}
END_TEST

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

void add_library_tests(TCase *tests)
{
    tcase_add_loop_test(tests, nearest_existing_path, 0, (int)COUNT_OF(nearest));
    tcase_add_test(tests, visit_from_a_directory_that_cannot_be_listed);
    tcase_add_test(tests, socket_path_is_never_cut);
    tcase_add_loop_test(tests, subprocess_to_its_end, 0, (int)COUNT_OF(programs));
    tcase_add_test(tests, subprocess_that_is_not_there);
    tcase_add_loop_test(tests, words_of_each_system, 0, (int)COUNT_OF(wordings));
    tcase_add_test(tests, absent_here);
    tcase_add_test(tests, needs_unmet_here);
    tcase_add_loop_test(tests, unfit_file_here, 0, (int)COUNT_OF(changes));
}

#include "os/library.h"

#include "unit/suites.h"

void assert_means(const char *name, const char *message, enum load_failure failure,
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

void add_library_tests(TCase *tests)
{
    tcase_add_loop_test(tests, words_of_each_system, 0, (int)COUNT_OF(wordings));
}

/* Reads why a library did not load, in the words of glibc, musl, dyld, rtld and windows/library.c.
 */
#include "os/library.h"

#include "os/file.h"
#include "os/system.h"

#include <stdio.h>

enum { ELF_CLASS_AT = 4, ELF_MACHINE_AT = 18, ELF_START_LENGTH = 20 };

/* Where the name of a file that was not found stands. The first row that fits counts. */
static const struct {
    const char *sign;
    const char *before;
    const char *after;
} absences[] = {
    {"", "", ": cannot open shared object"},
    {"", "", NO_SUCH_DLL},
    {"", "Error loading shared library ", ": No such file"},
    {"", "Error loading shared library ", ": Permission denied"},
    {"", "Error loading shared library ", ": Not a directory"},
    {"", "Library not loaded: ", "\n"},
    {"image not found", "dlopen(", ", "},
    {"(no such file", "dlopen(", ", "},
    {"", "Shared object \"", "\" not found"},
    {"", "Cannot open \"", "\""},
};

static const char *const foreign_phrases[] = {"wrong ELF class", "incompatible architecture",
                                              "wrong architecture", NULL};
static const char *const symbol_phrases[] = {"undefined symbol", "symbol not found", NULL};

static bool says_any(const char *message, const char *const *phrases)
{
    while (*phrases && !contains_nocase(message, *phrases))
        phrases++;
    return *phrases;
}

char *library_not_found(const char *message)
{
    /* dyld lists every place that it tried, so a file that it found stands among absent ones. */
    if (says_any(message, foreign_phrases) || contains(message, "not a mach-o file"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(absences); i++) {
        const char *start = strstr(message, absences[i].before);
        if (!start || !contains(message, absences[i].sign))
            continue;
        start += strlen(absences[i].before);
        const char *end = strstr(start, absences[i].after);
        if (end)
            return xstrndup(start, (size_t)(end - start));
    }
    return NULL;
}

static bool read_elf_start(const char *path, unsigned char start[ELF_START_LENGTH])
{
    FILE *file = path && is_regular_file(path) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const bool whole = fread(start, ELF_START_LENGTH, 1, file) == 1;
    fclose(file);
    return whole && memcmp(start, "\177ELF", 4) == 0;
}

/* musl has no words for this: it loads such a file until something in it makes no sense. */
static bool is_foreign_elf(const char *path)
{
    unsigned char own[ELF_START_LENGTH];
    unsigned char other[ELF_START_LENGTH];
    AUTO_FREE char *executable = own_executable();
    return read_elf_start(executable, own) && read_elf_start(path, other) &&
           (own[ELF_CLASS_AT] != other[ELF_CLASS_AT] ||
            memcmp(own + ELF_MACHINE_AT, other + ELF_MACHINE_AT, 2) != 0);
}

enum load_failure library_failure(const char *name, const char *message)
{
    const bool is_path = path_has_directory(name);
    if (says_any(message, foreign_phrases) || (is_path && is_foreign_elf(name)))
        return LOAD_WRONG_ARCHITECTURE;
    AUTO_FREE char *absent = library_not_found(message);
    if (equal(absent, name)) {
        /* glibc reports a library for another processor as absent. */
        const bool readable =
            is_path && path_exists(name) && !contains(message, "Permission denied");
        return readable ? LOAD_WRONG_ARCHITECTURE : LOAD_ABSENT;
    }
    const bool lacks_dependency = absent || says_any(message, symbol_phrases) ||
                                  contains(message, "not found") ||
                                  contains(message, "(needed by ");
    return lacks_dependency ? LOAD_DEPENDENCY_MISSING : LOAD_OTHER;
}

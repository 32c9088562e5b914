#include "linux.h"

#include "words.h"

#define CACHE_VARIABLE "POCL_CACHE_DIR"

/* Linux's numbers for its system calls. */
enum {
    LINUX_READ = 0,
    LINUX_OPEN = 2,
    LINUX_CLOSE = 3,
    LINUX_DUP2 = 33,
    LINUX_CHDIR = 80,
    LINUX_MEMFD_CREATE = 319
};
enum { PATH_ROOM = 4096 };

/* Wine has no function for these, and lets a program call Linux itself. */
static long long call_linux(long long number, uintptr_t first, uintptr_t second, size_t third)
{
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
    return number;
}

/* The result lasts as long as the process. NULL if Wine knows no such place. */
static const char *linux_path(const char *path)
{
    char *(*convert)(const wchar_t *) = NULL;
    wchar_t wide[PATH_ROOM];
    SET(convert, GetProcAddress(GetModuleHandleA("kernel32.dll"), "wine_get_unix_file_name"));
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_ROOM);
    return convert(wide);
}

void follow_working_directory(void)
{
    call_linux(LINUX_CHDIR, (uintptr_t)linux_path("."), 0, 0);
}

/* Drive Z is Linux's root, and slashes may be repeated. */
void includes_to_linux(char *text)
{
    for (char *at = text; (at = strstr(at, "\"Z:/")); at++)
        at[1] = at[2] = '/';
}

/* PoCL takes no blank in a path, so a directory with one gets a descriptor's name. */
static void add_directory(char *result, const char *path)
{
    const char *converted = linux_path(path);
    char *end = result + strlen(result);
    if (converted && strchr(converted, ' '))
        snprintf(end, PATH_ROOM, "/proc/self/fd/%lld",
                 call_linux(LINUX_OPEN, (uintptr_t)converted, 0, 0));
    else
        snprintf(end, PATH_ROOM, "%s", converted ? converted : path);
}

char *options_to_linux(const char *options)
{
    char *result = calloc(strlen(options) + 1, PATH_ROOM / 2);
    for (const char *at = options; result && *at;) {
        if (strncmp(at, "-I ", 3) != 0 || (at > options && at[-1] != ' ')) {
            result[strlen(result)] = *at++;
            continue;
        }
        const bool is_quoted = at[3] == '"';
        const char *start = at + 3 + is_quoted;
        const size_t length = strcspn(start, is_quoted ? "\"" : " ");
        char path[PATH_ROOM];
        snprintf(path, sizeof path, "%.*s", (int)length, start);
        memcpy(result + strlen(result), at, 3);
        if (strpbrk(path, ":\\"))
            add_directory(result, path);
        else
            memcpy(result + strlen(result), path, strlen(path) + 1);
        at = start + length + (start[length] == '"');
    }
    return result;
}

/* A path in a log starts a word, and ends at a colon. It becomes one of the current drive. */
void log_to_windows(char *log)
{
    for (char *at = log; *at; at++) {
        const size_t length = strcspn(at, ":\n");
        if (*at != '/' || (at > log && !strchr(" =\n", at[-1])) || at[length] != ':' ||
            strncmp(at, "/proc/", strlen("/proc/")) == 0)
            continue;
        if (strncmp(at, "///", 3) == 0) {
            at[0] = 'Z';
            at[1] = ':';
        }
        for (size_t i = 0; i < length; i++)
            at[i] = (char)(at[i] == '/' ? '\\' : at[i]);
    }
}

/*
 * The harness gives the variable a long value, which this overwrites. The 50th and 51st fields of
 * the process's status are where its environment lies.
 */
void follow_cache_variable(void)
{
    enum { FIRST_FIELD_AFTER_NAME = 3, ENVIRONMENT_FIELD = 50 };
    char status[PATH_ROOM] = "";
    const long long file = call_linux(LINUX_OPEN, (uintptr_t) "/proc/self/stat", 0, 0);
    call_linux(LINUX_READ, (uintptr_t)file, (uintptr_t)status, sizeof status - 1);
    call_linux(LINUX_CLOSE, (uintptr_t)file, 0, 0);
    char *at = strrchr(status, ')');
    for (int field = FIRST_FIELD_AFTER_NAME; at && field <= ENVIRONMENT_FIELD; field++)
        at = strchr(at + 1, ' ');
    if (!at)
        abort();
    const uintptr_t start = strtoull(at, &at, 10);
    const size_t size = strtoull(at, NULL, 10) - start;
    char *variables = (char *)start; /* NOLINT(performance-no-int-to-ptr) */
    char cache[PATH_ROOM];
    const bool is_set = GetEnvironmentVariableA(CACHE_VARIABLE, cache, sizeof cache);
    for (size_t i = 0; is_set && i < size; i += strlen(variables + i) + 1)
        if (strncmp(variables + i, CACHE_VARIABLE "=", strlen(CACHE_VARIABLE "=")) == 0)
            snprintf(variables + i, strlen(variables + i) + 1, CACHE_VARIABLE "=%s",
                     linux_path(cache));
}

/* The stream goes to a file in memory. Returns a descriptor that reads it from the start. */
static long long capture(uintptr_t stream)
{
    char name[PATH_ROOM];
    const long long file = call_linux(LINUX_MEMFD_CREATE, (uintptr_t) "output", 0, 0);
    call_linux(LINUX_DUP2, (uintptr_t)file, stream, 0);
    snprintf(name, sizeof name, "/proc/self/fd/%lld", file);
    return call_linux(LINUX_OPEN, (uintptr_t)name, 0, 0);
}

void relay_output(void)
{
    static long long readers[2];
    for (uintptr_t i = 0; i < 2; i++) {
        char bytes[PATH_ROOM];
        long long count = 0;
        DWORD written = 0;
        if (!readers[i])
            readers[i] = capture(i + 1);
        while ((count = call_linux(LINUX_READ, (uintptr_t)readers[i], (uintptr_t)bytes,
                                   sizeof bytes)) > 0)
            WriteFile(GetStdHandle(i ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE), bytes, (DWORD)count,
                      &written, NULL);
    }
}

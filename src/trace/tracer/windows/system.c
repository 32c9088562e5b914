#include "trace/tracer/system.h"

#include "trace/tracer/windows/paths.h"

#include <errno.h>
#include <string.h>

uint64_t nanoseconds_now(void)
{
    const uint64_t second = 1000000000;
    LARGE_INTEGER counter;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)counter.QuadPart;
    const uint64_t rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * second + ticks % rate * second / rate;
}

char *working_directory(void)
{
    wchar_t path[PATH_ROOM];
    const DWORD length = GetCurrentDirectoryW(PATH_ROOM, path);
    if (!length || length >= PATH_ROOM)
        return NULL;
    for (wchar_t *at = path; (at = wcschr(at, L'\\'));)
        *at = L'/';
    return utf8_of(path);
}

static int last_errno(void)
{
    switch (GetLastError()) {
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return EACCES;
    default:
        return EIO;
    }
}

int write_at(const char *path, uint64_t offset, const char *bytes, size_t length)
{
    wchar_t wide[PATH_ROOM];
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_ROOM))
        return ENAMETOOLONG;
    HANDLE file = open_shared(wide, GENERIC_WRITE);
    if (file == INVALID_HANDLE_VALUE)
        return last_errno();
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD written = 0;
    const int problem = WriteFile(file, bytes, (DWORD)length, &written, &place) ? 0 : last_errno();
    CloseHandle(file);
    return problem || written == length ? problem : ENOSPC;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the runtime's name */
int _crt_atexit(void (*function)(void));

/*
 * A DLL's own atexit runs when the driver's threads have been killed, perhaps with its locks held.
 * This list is the application's, if that uses the same C runtime, and runs before.
 */
bool call_at_exit(void (*function)(void))
{
    return _crt_atexit(function) == 0;
}

void keep_loaded(const void *address)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       address, &module);
}

/* The rest of the pattern if its first element, which is no "*", takes the character; or NULL. */
static const char *pass_element(const char *pattern, char character)
{
    const bool is_negated = *pattern == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const char *end = *pattern == '[' ? strchr(pattern, ']') : NULL;
    if (!end)
        return *pattern == '?' || *pattern == character ? pattern + 1 : NULL;
    bool is_listed = false;
    for (const char *low = pattern + 1 + is_negated; low < end;) {
        const char *high = low[1] == '-' && low + 2 < end ? low + 2 : low;
        is_listed |= *low <= character && character <= *high;
        low = high + 1;
    }
    return is_listed != is_negated ? end + 1 : NULL;
}

/* A kernel's name has no character that would need quoting. */
bool name_matches(const char *pattern, const char *name)
{
    if (*pattern == '*')
        return name_matches(pattern + 1, name) || (*name && name_matches(pattern, name + 1));
    const char *rest = *name ? pass_element(pattern, *name) : NULL;
    return rest ? name_matches(rest, name + 1) : !*pattern && !*name;
}

/* clprobe's paths are UTF-8, whatever the application's code page is. */
#ifndef CLPROBE_TRACE_TRACER_WINDOWS_PATHS_H
#define CLPROBE_TRACE_TRACER_WINDOWS_PATHS_H

#include <stdlib.h>
#include <windows.h>

enum { PATH_ROOM = 1024 };

/* NULL if there is no memory. The caller frees it. */
static inline char *utf8_of(const wchar_t *path)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, path, -1, NULL, 0, NULL, NULL);
    char *bytes = size > 0 ? malloc((size_t)size) : NULL;
    if (bytes)
        WideCharToMultiByte(CP_UTF8, 0, path, -1, bytes, size, NULL, NULL);
    return bytes;
}

/* Opens a file that exists, and leaves clprobe free to read or remove it. */
static inline HANDLE open_shared(const wchar_t *path, DWORD access)
{
    return CreateFileW(path, access, FILE_SHARE_VALID_FLAGS, NULL, OPEN_EXISTING,
                       FILE_FLAG_OPEN_REPARSE_POINT, NULL);
}

#endif

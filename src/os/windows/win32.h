/* Windows's own interface, and what the files of this folder share. For src/os/windows/ only. */
#ifndef CLPROBE_OS_WINDOWS_WIN32_H
#define CLPROBE_OS_WINDOWS_WIN32_H

#include "os/native.h"

/* libuv's header brings windows.h, in the order that Winsock needs. */
#include <uv.h>

/* The manifest makes UTF-8 the program's code page, so the functions that end in A take ours. */

/* Sets errno from the thread's last error if the call has failed, and returns whether it has not.
 */
bool windows_succeeded(bool succeeded);
/* The text of so many UTF-16 units as UTF-8, or NULL if they are not valid. The caller frees it. */
char *utf8_of_wide(const wchar_t *units, size_t count, size_t *length);
/* Gives the console back as it was found. */
void console_restore(void);

static inline void close_handle(const HANDLE *handle)
{
    if (*handle && *handle != INVALID_HANDLE_VALUE)
        CloseHandle(*handle);
}

#endif

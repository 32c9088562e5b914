#include "os/parent.h"

#include "os/registry.h"
#include "os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

static HANDLE connection;

/* The parent sees the ending, and closes the worker's job. */
void end_process_group(void)
{
    TerminateProcess(GetCurrentProcess(), 1);
    _Exit(1);
}

/* Ctrl-C reaches every process on the console. Only the parent acts on it. */
static BOOL WINAPI ignore_console_event(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

bool parent_connect(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives handles as numbers. */
    HANDLE given = (HANDLE)_get_osfhandle(PARENT_DESCRIPTOR);
    /* The copy is out of reach of a careless driver, and of the programs that it starts. */
    if (GetFileType(given) != FILE_TYPE_PIPE ||
        !DuplicateHandle(GetCurrentProcess(), given, GetCurrentProcess(), &connection, 0, false,
                         DUPLICATE_SAME_ACCESS))
        return false;
    _close(PARENT_DESCRIPTOR);
    SetConsoleCtrlHandler(ignore_console_event, true);
    /* This takes the working directory's place in the search, lest a stray DLL there be run. */
    AUTO_FREE char *system = system_library_directory();
    SetDllDirectoryA(system);
    setvbuf(stderr, NULL, _IONBF, 0);
    _setmode(fileno(stdout), _O_BINARY);
    _setmode(fileno(stderr), _O_BINARY);
    return true;
}

bool parent_read(void *bytes, size_t length)
{
    DWORD count = 0;
    for (size_t done = 0; done < length; done += count)
        if (!ReadFile(connection, (char *)bytes + done, (DWORD)size_min(length - done, 16 * MIB),
                      &count, NULL))
            return false;
    return true;
}

bool parent_write(const void *bytes, size_t length)
{
    DWORD count = 0;
    for (size_t done = 0; done < length; done += count)
        if (!WriteFile(connection, (const char *)bytes + done,
                       (DWORD)size_min(length - done, 16 * MIB), &count, NULL))
            return false;
    return true;
}

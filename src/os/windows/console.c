#include "os/console.h"

#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

enum { STREAM_COUNT = 3 };

static int muted_output = -1;
/* For each standard stream on a console: its handle, and its mode before this program's change. */
static HANDLE consoles[STREAM_COUNT];
static DWORD former_modes[STREAM_COUNT];

static HANDLE handle_of(FILE *stream)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives handles as numbers. */
    return (HANDLE)_get_osfhandle(fileno(stream));
}

void console_restore(void)
{
    /* The streams often share one console, whose first mode is the one to keep. */
    for (size_t i = STREAM_COUNT; i-- > 0;)
        if (consoles[i])
            SetConsoleMode(consoles[i], former_modes[i]);
}

void console_prepare(void)
{
    FILE *const streams[STREAM_COUNT] = {stdin, stdout, stderr};
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        /* Without a handle, as under a program that has no console, a stream must still exist. */
        /* cppcheck-suppress leakReturnValNotUsed ; it is the same stream. */
        if (fileno(streams[i]) < 0 && !freopen("NUL", "rb", streams[i]))
            continue;
        /* Output is the same bytes on every system, so no CR is added. */
        _setmode(fileno(streams[i]), _O_BINARY);
        HANDLE handle = handle_of(streams[i]);
        if (streams[i] != stdin && GetConsoleMode(handle, &former_modes[i]) &&
            SetConsoleMode(handle, former_modes[i] | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
            consoles[i] = handle;
    }
    atexit(console_restore);
}

bool console_takes_escapes(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

size_t console_columns(FILE *stream)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of(stream), &screen)
               ? (size_t)(screen.srWindow.Right - screen.srWindow.Left + 1)
               : 0;
}

/* The C runtime calls a pipe without a reader an invalid argument. */
static bool note_failure(void)
{
    if (_doserrno == ERROR_NO_DATA || _doserrno == ERROR_BROKEN_PIPE ||
        _doserrno == ERROR_PIPE_NOT_CONNECTED)
        errno = EPIPE;
    return false;
}

/* Bytes would be read in the console's code page, which other programs rely on. */
bool console_write(FILE *stream, const char *bytes, size_t length)
{
    DWORD unused = 0;
    if (!length || !GetConsoleMode(handle_of(stream), &unused))
        return fwrite(bytes, 1, length, stream) == length || note_failure();
    AUTO_FREE wchar_t *units = xcalloc(length, sizeof *units);
    const int count = MultiByteToWideChar(CP_UTF8, 0, bytes, (int)length, units, (int)length);
    return windows_succeeded(WriteConsoleW(handle_of(stream), units, (DWORD)count, &unused, NULL));
}

bool console_flush(FILE *stream)
{
    return fflush(stream) == 0 || note_failure();
}

void console_mute(void)
{
    fflush(stdout);
    muted_output = _dup(fileno(stdout));
    const int nowhere = muted_output >= 0 ? _open("NUL", _O_WRONLY | _O_BINARY) : -1;
    if (nowhere >= 0) {
        _dup2(nowhere, fileno(stdout));
        _close(nowhere);
    }
}

void console_unmute(void)
{
    fflush(stdout);
    if (muted_output >= 0) {
        _dup2(muted_output, fileno(stdout));
        _close(muted_output);
    }
    muted_output = -1;
}

/* Errors, text and the endings of processes, on which the other files stand. */
#include "base/path.h"
#include "os/process.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

/* The C runtime would end an aborted process with status 3, which is no sign of a crash. */
#define EXCEPTION_OF_ABORT 0x40000015U
#define EXCEPTION_OF_MICROSOFT_CXX 0xE06D7363U
#define EXCEPTION_OF_GNU_CXX 0x20474343U

static SRWLOCK hold = SRWLOCK_INIT;
static DWORD holder;
static int holds;

bool libuv_succeeded(int result)
{
    /* Here libuv has numbers of its own, and calls a pipe without a partner the end of a file. */
    static const int numbers[][2] = {
        {UV_ENOENT, ENOENT}, {UV_EACCES, EACCES},       {UV_EPERM, EACCES},
        {UV_EEXIST, EEXIST}, {UV_EISDIR, EISDIR},       {UV_ENOTDIR, ENOTDIR},
        {UV_ENOSPC, ENOSPC}, {UV_EROFS, EROFS},         {UV_EBUSY, EBUSY},
        {UV_EPIPE, EPIPE},   {UV_EOF, EPIPE},           {UV_EBADF, EBADF},
        {UV_EINVAL, EINVAL}, {UV_ENOMEM, ENOMEM},       {UV_EMFILE, EMFILE},
        {UV_EXDEV, EXDEV},   {UV_ENOTEMPTY, ENOTEMPTY}, {UV_ENAMETOOLONG, ENAMETOOLONG},
    };
    if (result >= 0)
        return true;
    errno = EIO;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i][0] == result)
            errno = numbers[i][1];
    return false;
}

bool windows_succeeded(bool succeeded)
{
    return succeeded || (libuv_succeeded(uv_translate_sys_error((int)GetLastError())), false);
}

/* Some RAM disks and network drives do not tell a file's final name. */
char *path_without_resolving(const char *path)
{
    const char *named = *path ? path : ".";
    AUTO_FREE char *whole =
        GetFileAttributesA(named) != INVALID_FILE_ATTRIBUTES ? _fullpath(NULL, named, 0) : NULL;
    return whole ? path_with_slashes(whole) : xstrdup(path);
}

char *utf8_of_wide(const wchar_t *units, size_t count, size_t *length)
{
    /* A unit of UTF-16 makes at most three bytes. */
    const int room = (int)size_min(3 * count, INT_MAX);
    char *bytes = xcalloc((size_t)room + 1, 1);
    *length = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)count, bytes,
                                          room, NULL, NULL);
    if (*length || !count)
        return bytes;
    free(bytes);
    return NULL;
}

bool utf16_to_utf8(struct text *content, const char *encoding, struct text *error)
{
    const size_t count = content->length / 2;
    const bool is_whole = content->length % 2 == 0;
    if (equal(encoding, "UTF-16BE"))
        _swab(content->data, content->data, (int)(2 * count));
    size_t length = 0;
    AUTO_FREE char *converted = utf8_of_wide((const wchar_t *)content->data, count, &length);
    text_truncate(content, 0);
    text_add(content, converted, length);
    return (converted && is_whole) ||
           fail(error, "it starts as %s, but is cut short or not valid", encoding);
}

bool descriptors_are_left(int count)
{
    (void)count;
    return true;
}

size_t pipe_read_at_once(const uv_pipe_t *pipe, void *bytes, size_t room)
{
    (void)pipe;
    (void)bytes;
    (void)room;
    return 0;
}

/* Ctrl-C is handled on a thread of its own, which takes the same lock before it ends the process.
 */
void signals_hold(void)
{
    if (holder != GetCurrentThreadId()) {
        AcquireSRWLockExclusive(&hold);
        holder = GetCurrentThreadId();
    }
    holds++;
}

void signals_release(void)
{
    if (--holds == 0) {
        holder = 0;
        ReleaseSRWLockExclusive(&hold);
    }
}

void ignore_broken_pipes(void)
{
}

void set_variable(const char *name, const char *value)
{
    /* This reaches both the C runtime's copy of the environment and the system's. */
    _putenv_s(name, string_or(value, ""));
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void on_abort(int number)
{
    (void)number;
    TerminateProcess(GetCurrentProcess(), EXCEPTION_OF_ABORT);
}

/* A dialog or a debugger would keep the crashed process alive until someone clicks. */
void forbid_crash_reports(void)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter(on_exception);
    _set_error_mode(_OUT_TO_STDERR);
    signal(SIGABRT, on_abort);
}

static const char *exception_name(DWORD code)
{
    static const struct {
        DWORD code;
        const char *name;
    } names[] = {
        {STATUS_ACCESS_VIOLATION, "access violation"},
        {STATUS_IN_PAGE_ERROR, "in-page error"},
        {STATUS_ILLEGAL_INSTRUCTION, "illegal instruction"},
        {STATUS_PRIVILEGED_INSTRUCTION, "privileged instruction"},
        {STATUS_INTEGER_DIVIDE_BY_ZERO, "division by zero"},
        {STATUS_STACK_OVERFLOW, "stack overflow"},
        {STATUS_STACK_BUFFER_OVERRUN, "abort or failed check"},
        {STATUS_BREAKPOINT, "breakpoint"},
        {STATUS_DATATYPE_MISALIGNMENT, "misaligned data"},
        {STATUS_CONTROL_C_EXIT, "Ctrl-C"},
        {STATUS_DLL_NOT_FOUND, "a DLL was not found"},
        {STATUS_ENTRYPOINT_NOT_FOUND, "a DLL lacks a function"},
        {STATUS_DLL_INIT_FAILED, "a DLL failed to start"},
        {0xC0000374, "heap corruption"},
        {EXCEPTION_OF_ABORT, "abort"},
        {EXCEPTION_OF_MICROSOFT_CXX, "uncaught C++ exception"},
        {EXCEPTION_OF_GNU_CXX, "uncaught C++ exception"},
    };
    EACH (row, names, COUNT_OF(names))
        if (row->code == code)
            return row->name;
    return NULL;
}

struct ending ending_of(int64_t status, int signal_number)
{
    (void)signal_number;
    const DWORD code = (DWORD)status;
    /* The system's own errors start with 0xC0, which leaves out the -1 that programs exit with. */
    return (struct ending){code >> 24 == 0xC0 || exception_name(code), (int)code};
}

char *signal_describe(int number)
{
    return xformat("0x%08X (%s)", (unsigned)number,
                   string_or(exception_name((DWORD)number), "an exception"));
}

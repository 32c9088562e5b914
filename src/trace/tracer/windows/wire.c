/* The socket's path is that of an empty file here, after which a pipe and the activity are named.
 */
#include "trace/tracer/wire.h"

#include "trace/tracer/basics.h"
#include "trace/tracer/system.h"
#include "trace/tracer/windows/paths.h"

#include <stdio.h>
#include <string.h>

static wchar_t socket_path[MAX_PATH];
static uint64_t load_time;

/* A loader may get one copy of this library from the registry, and another from the environment. */
static bool is_first_copy(void)
{
    char name[64];
    snprintf(name, sizeof name, "clprobe-tracer-%lu", GetCurrentProcessId());
    return !CreateEventA(NULL, true, false, name) || GetLastError() != ERROR_ALREADY_EXISTS;
}

bool wire_prepare(void)
{
    if (wire_is_prepared())
        return true;
    const DWORD length = GetEnvironmentVariableW(L"" TRACE_SOCKET_VARIABLE, socket_path, MAX_PATH);
    if (!length || length >= MAX_PATH || !is_first_copy()) {
        *socket_path = L'\0';
        return false;
    }
    load_time = nanoseconds_now();
    keep_loaded(socket_path);
    return true;
}

bool wire_is_prepared(void)
{
    return *socket_path;
}

uint64_t this_process(void)
{
    return load_time << 32 | GetCurrentProcessId();
}

bool has_patience(struct patience *patience)
{
    WIN32_FILE_ATTRIBUTE_DATA facts;
    return GetFileAttributesExW(socket_path, GetFileExInfoStandard, &facts) &&
           patience_lasts(patience, facts.ftLastWriteTime.dwLowDateTime);
}

static bool is_elevated(HANDLE process)
{
    HANDLE token = NULL;
    TOKEN_ELEVATION elevation = {0};
    if (!OpenProcessToken(process, TOKEN_QUERY, &token))
        return false;
    GetTokenInformation(token, TokenElevation, &elevation, sizeof elevation, &(DWORD){0});
    CloseHandle(token);
    return elevation.TokenIsElevated;
}

/* Through a registered layer, anyone who sets the variable could else command an elevated process.
 */
static bool may_serve(HANDLE pipe)
{
    ULONG id = 0;
    if (!is_elevated(GetCurrentProcess()))
        return true;
    HANDLE server = GetNamedPipeServerProcessId(pipe, &id)
                        ? OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, id)
                        : NULL;
    if (!server)
        return false;
    const bool is_equal = is_elevated(server);
    CloseHandle(server);
    return is_equal;
}

bool wire_open(struct wire *wire)
{
    const DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
    struct patience patience = {0};
    wchar_t name[PATH_ROOM];
    swprintf(name, PATH_ROOM, L"\\\\.\\pipe\\%ls", socket_path);
    HANDLE pipe = NULL;
    while ((pipe = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, flags,
                               NULL)) == INVALID_HANDLE_VALUE)
        if (GetLastError() != ERROR_PIPE_BUSY ||
            !(WaitNamedPipeW(name, SLICE_MS) || has_patience(&patience)))
            return false;
    wire->number = (intptr_t)pipe;
    if (may_serve(pipe))
        return true;
    CloseHandle(pipe);
    return false;
}

static HANDLE pipe_of(struct wire wire)
{
    return pointer_from((uint64_t)wire.number);
}

/* Returns how many bytes the read or write has moved, which is 0 after a failure. */
static DWORD await(HANDLE pipe, OVERLAPPED *transfer, bool is_done)
{
    struct patience patience = {0};
    DWORD count = 0;
    if (!is_done && GetLastError() != ERROR_IO_PENDING)
        return 0;
    while (!is_done && WaitForSingleObject(pipe, SLICE_MS) == WAIT_TIMEOUT)
        if (!has_patience(&patience))
            CancelIo(pipe);
    return GetOverlappedResult(pipe, transfer, &count, true) ? count : 0;
}

/* The patience starts anew with each piece. */
static DWORD piece_of(size_t length)
{
    enum { PIECE = 1 << 20 };
    return length < PIECE ? (DWORD)length : PIECE;
}

bool wire_send(struct wire wire, const void *bytes, size_t length)
{
    HANDLE pipe = pipe_of(wire);
    for (size_t done = 0, count = 0; done < length; done += count) {
        OVERLAPPED transfer = {0};
        const char *rest = (const char *)bytes + done;
        count =
            await(pipe, &transfer, WriteFile(pipe, rest, piece_of(length - done), NULL, &transfer));
        if (!count)
            return false;
    }
    return true;
}

bool wire_receive(struct wire wire, void *bytes, size_t length)
{
    HANDLE pipe = pipe_of(wire);
    for (size_t done = 0, count = 0; done < length; done += count) {
        OVERLAPPED transfer = {0};
        char *rest = (char *)bytes + done;
        count =
            await(pipe, &transfer, ReadFile(pipe, rest, piece_of(length - done), NULL, &transfer));
        if (!count)
            return false;
    }
    return true;
}

void wire_close(struct wire wire)
{
    CloseHandle(pipe_of(wire));
}

static void name_own_file(wchar_t name[PATH_ROOM], const wchar_t *suffix)
{
    swprintf(name, PATH_ROOM, L"%ls.%llx%ls", socket_path, (unsigned long long)this_process(),
             suffix);
}

struct activity *wire_map_activity(void)
{
    wchar_t name[PATH_ROOM];
    name_own_file(name, L"" TRACE_ACTIVITY_SUFFIX);
    HANDLE section = OpenFileMappingW(FILE_MAP_WRITE, false, name);
    if (!section)
        return NULL;
    struct activity *activity = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, 0);
    CloseHandle(section);
    return activity;
}

void wire_unmap_activity(struct activity *activity)
{
    UnmapViewOfFile(activity);
}

bool wire_note_open(const char *path)
{
    wchar_t name[PATH_ROOM];
    name_own_file(name, L"" TRACE_OPENS_SUFFIX);
    HANDLE file = open_shared(name, FILE_APPEND_DATA);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    const bool is_noted = WriteFile(file, path, (DWORD)strlen(path) + 1, &(DWORD){0}, NULL);
    CloseHandle(file);
    return is_noted;
}

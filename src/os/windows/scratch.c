#include "os/scratch.h"

#include "os/file.h"
#include "os/requests.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <inttypes.h>

#define PREFIX "clprobe-"
/* The whole command line with which this program is started again as the janitor. */
#define JANITOR "clprobe-janitor"

static char *directory;
/* The janitor process removes the directory once the lifeline, a pipe to it, closes. */
static HANDLE janitor;
static HANDLE lifeline;

static void remove_tree(const char *path)
{
    AUTO(list_free) struct list names = {0};
    if (is_real_directory(path))
        directory_list(path, &names);
    EACH (name, names.items, names.count) {
        AUTO_FREE char *inner = path_join(path, *name);
        remove_tree(inner);
    }
    if (!FS(unlink, path))
        FS(rmdir, path);
}

/* It runs before main, so that any program with this file in it can be its own janitor. */
__attribute__((constructor)) static void become_janitor_if_asked(void)
{
    enum { ATTEMPTS = 200, PAUSE_MS = 25 };
    if (!equal(GetCommandLineA(), JANITOR))
        return;
    struct text path = {0};
    file_read("-", MIB, &path, NULL);
    if (!starts_with(path_base(text_view(&path)), PREFIX))
        ExitProcess(1);
    /* A dying worker keeps its files from being removed. */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        remove_tree(path.data);
        if (!path_exists(path.data))
            break;
        clock_pause(PAUSE_MS);
    }
    ExitProcess(0);
}

/* It has no console and no handle but the pipe, so it outlasts Ctrl-C and holds nothing open. */
static bool start_janitor(HANDLE input)
{
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    AUTO_FREE void *attributes = xcalloc(size, 1);
    STARTUPINFOEXA start = {
        {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = input}, attributes};
    PROCESS_INFORMATION started = {0};
    AUTO_FREE char *program = worker_executable();
    char command[] = JANITOR;
    const bool is_started = windows_succeeded(
        SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        InitializeProcThreadAttributeList(attributes, 1, 0, &size) &&
        UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &input,
                                  sizeof input, NULL, NULL) &&
        CreateProcessA(program, command, NULL, NULL, true,
                       DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, NULL, scratch_parent(),
                       &start.StartupInfo, &started));
    close_handle(&started.hThread);
    janitor = started.hProcess;
    return is_started;
}

const char *usual_temporary_directory(void)
{
    static char *usual;
    if (!usual) {
        char path[4 * MAX_PATH] = "";
        GetTempPathA(sizeof path, path);
        usual = path_with_slashes(path);
        usual[size_max(path_trimmed_length(usual), path_root_length(usual))] = '\0';
    }
    return usual;
}

/* Users' names often have a blank, which the short form of a path has not. */
const char *scratch_parent(void)
{
    static char *parent;
    const char *usual = usual_temporary_directory();
    if (!parent && !path_is_plain(usual))
        parent = path_short_form(usual);
    return string_or(parent, usual);
}

/* Named pipes stand in for sockets here, and are not in the directory. */
void scratch_keep_short(void)
{
}

const char *scratch_directory(void)
{
    if (directory)
        return directory;
    uint32_t number = 0;
    uv_random(NULL, NULL, &number, sizeof number, 0, NULL);
    AUTO_FREE char *name = xformat(PREFIX "%08" PRIx32, number);
    char *path = path_join(scratch_parent(), name);
    AUTO(close_handle) HANDLE input = NULL;
    DWORD written = 0;
    signals_hold();
    if (!make_directory(path))
        die("cannot create a temporary directory in %s: %s; set TMP to another directory",
            usual_temporary_directory(), strerror(errno));
    if (!windows_succeeded(CreatePipe(&input, &lifeline, NULL, 0)) || !start_janitor(input)) {
        const int problem = errno;
        FS(rmdir, path);
        die("cannot start a process: %s", strerror(problem));
    }
    WriteFile(lifeline, path, (DWORD)strlen(path), &written, NULL);
    directory = path;
    signals_release();
    return directory;
}

bool directory_allows_execution(const char *path)
{
    (void)path;
    return true;
}

/* The system's count minds quotas. */
bool directory_lacks_room(const char *path, unsigned mebibytes)
{
    ULARGE_INTEGER room;
    return GetDiskFreeSpaceExA(path, &room, NULL, NULL) && room.QuadPart < mebibytes * MIB;
}

void scratch_remove(void)
{
    if (!lifeline)
        return;
    CloseHandle(lifeline);
    lifeline = NULL;
    WaitForSingleObject(janitor, INFINITE);
    directory = NULL;
}

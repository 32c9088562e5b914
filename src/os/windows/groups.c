/* Each worker has a job of its own, which takes it and all that it starts along when it closes. */
#include "os/process.h"
#include "os/scratch.h"
#include "os/system.h"
#include "os/windows/win32.h"

/* The handler of Ctrl-C reads this list, so it changes only while signals are held. */
static struct group {
    int worker;
    HANDLE job;
} * groups;
static size_t group_count;

/* libuv's own job lets grandchildren escape. A worker starts none before its first order. */
void group_add(int worker)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectA(NULL, NULL);
    AUTO(close_handle)
    HANDLE process = OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, false, (DWORD)worker);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
    signals_hold();
    *APPEND(groups, group_count) = (struct group){worker, job};
    signals_release();
}

void group_kill(int worker)
{
    EACH (group, groups, group_count)
        if (group->worker == worker)
            TerminateJobObject(group->job, 1);
    /* A sandbox may have refused the job. */
    uv_kill(worker, SIGKILL);
}

void group_remove(int worker)
{
    signals_hold();
    for (size_t i = group_count; i-- > 0;) {
        if (groups[i].worker == worker) {
            close_handle(&groups[i].job);
            groups[i] = groups[--group_count];
        }
    }
    signals_release();
}

/* The hold is never released, so the main thread cannot take these endings for crashes. */
static void end_groups(void)
{
    signals_hold();
    EACH (group, groups, group_count)
        group_kill(group->worker);
    scratch_remove();
}

static BOOL WINAPI on_console_event(DWORD event)
{
    (void)event;
    end_groups();
    console_restore();
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void process_setup(const char *argv0)
{
    (void)argv0;
    SetConsoleCtrlHandler(on_console_event, true);
    atexit(end_groups);
}

char *worker_executable(void)
{
    return must_exist(own_executable());
}

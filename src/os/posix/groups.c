/* The process groups of workers, which must end however the program ends. */
#include "os/file.h"
#include "os/native.h"
#include "os/process.h"
#include "os/scratch.h"
#include "os/system.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

/* The handlers read this list, so it changes only while signals are held. */
static pid_t *groups;
static size_t group_count;
static const char *invoked_as = "clprobe";

void group_add(int worker)
{
    signals_hold();
    *APPEND(groups, group_count) = worker;
    signals_release();
}

void group_kill(int worker)
{
    /* A worker that is still starting has no group yet, and has started nothing. */
    kill(worker, SIGKILL);
    kill(-worker, SIGKILL);
}

void group_remove(int worker)
{
    /* The id stays taken while the group has members, so this reaches those or nobody. */
    kill(-worker, SIGKILL);
    signals_hold();
    for (size_t i = group_count; i-- > 0;)
        if (groups[i] == worker)
            groups[i] = groups[--group_count];
    signals_release();
}

static void end_groups(int longest_wait_ms)
{
    for (size_t i = 0; i < group_count; i++)
        group_kill(groups[i]);
    for (int waited = 0; group_count;) {
        if (waitpid(groups[group_count - 1], NULL, WNOHANG) != 0 || waited++ >= longest_wait_ms)
            group_count--;
        else
            poll(NULL, 0, 1);
    }
    scratch_remove();
}

static void on_exit_of_program(void)
{
    signals_hold();
    /* NVIDIA's driver takes a tenth of a second to let a worker go, which nobody need wait for. */
    end_groups(0);
    signals_release();
}

/* libuv would call a handler only while its loop runs, and much of the program runs outside it. */
static void on_fatal_signal(int number)
{
    /* A driver that is stuck in the kernel outlasts SIGKILL, so the wait is bounded. */
    enum { LONGEST_WAIT_MS = 1000 };
    end_groups(LONGEST_WAIT_MS);
    signal(number, SIG_DFL);
    raise(number);
}

void process_setup(const char *argv0)
{
    static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    invoked_as = argv0;
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction inherited;
        /* nohup asks for a signal to stay ignored. */
        if (sigaction(fatal_signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &action, NULL);
    }
    /* libuv learns of a child's end by this signal alone, and our caller may have blocked it. */
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    pthread_sigmask(SIG_UNBLOCK, &child_signal, NULL);
    atexit(on_exit_of_program);
}

char *worker_executable(void)
{
    /* The file's own path gives workers their name in ps; Linux's link survives an upgrade. */
    static const char self[] = "/proc/self/exe";
    AUTO_FREE char *path = own_executable();
    if (path_exists(self) && !same_file(path, self))
        return xstrdup(self);
    return xstrdup(string_or(path, invoked_as));
}

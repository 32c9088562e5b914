/* uv_spawn would reset the signals' handling and mask, which the command must inherit. */
#include "os/command.h"

#include "base/status.h"
#include "os/file.h"
#include "os/loop.h"
#include "os/posix/witness.h"
#include "os/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* The signals whose handling this program changes for itself. */
static const int own_signals[] = {SIGPIPE, SIGXFSZ, SIGCHLD};
static const int passed_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM};

static bool was_ignored[COUNT_OF(own_signals)];
static bool was_closed[STDERR_FILENO + 1];
static sigset_t inherited_mask;
/* 0 once the command has ended. */
static volatile sig_atomic_t command;
static unsigned long first_process;
static volatile sig_atomic_t interruptions;

static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void command_note_inheritance(void)
{
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        was_ignored[i] = is_ignored(own_signals[i]);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        was_closed[descriptor] = fcntl(descriptor, F_GETFD) < 0;
    pthread_sigmask(SIG_BLOCK, NULL, &inherited_mask);
}

void command_restore_pipe_signal(void)
{
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        if (own_signals[i] == SIGPIPE && !was_ignored[i])
            signal(SIGPIPE, SIG_DFL);
}

bool is_interruption(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
}

int command_interruptions(void)
{
    return interruptions;
}

/* A sender that signals this process and then its group means one signal, not two. */
static void discard_pending(int number)
{
    struct sigaction own;
    sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, &own);
    sigaction(number, &own, NULL);
}

static void pass_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int saved = errno;
    if (is_interruption(number))
        interruptions = interruptions % SIG_ATOMIC_MAX + 1;
    const bool is_for_group = witness_got(number);
    const bool is_from_command =
        (info->si_code == SI_USER || info->si_code == SI_QUEUE) && info->si_pid == command;
    if (is_for_group)
        discard_pending(number);
    if (command > 0 && !is_from_command && !(is_for_group && getpgid(command) == getpgrp()))
        kill(command, number);
    errno = saved;
}

static void pass_signals_on(void)
{
    struct sigaction action = {.sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        if (!is_ignored(passed_signals[i]))
            sigaction(passed_signals[i], &action, NULL);
}

static _Noreturn void become_command(char **argv, const struct list *settings, int to_parent)
{
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        signal(own_signals[i], was_ignored[i] ? SIG_IGN : SIG_DFL);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        if (!is_ignored(passed_signals[i]))
            signal(passed_signals[i], SIG_DFL);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (was_closed[descriptor])
            close(descriptor);
    for (size_t i = 0; i < settings->count; i++)
        putenv(settings->items[i]);
    pthread_sigmask(SIG_SETMASK, &inherited_mask, NULL);
    execvp(argv[0], argv);
    const int problem = errno;
    _exit(write_all(to_parent, &problem, sizeof problem));
}

static void on_child_signal(uv_signal_t *handle, int number)
{
    (void)handle;
    (void)number;
    loop_note_news();
}

int command_start(const struct list *words, const struct list *settings, bool diverts_output)
{
    static uv_signal_t child_signal;
    uv_file ends[2];
    uv_loop_t *loop = loop_get();
    witness_start(passed_signals, COUNT_OF(passed_signals));
    if (!loop || !libuv_succeeded(uv_pipe(ends, 0, 0)))
        return errno;
    /* The command's end cuts short a wait for its next call. */
    uv_signal_init(loop, &child_signal);
    uv_signal_start(&child_signal, on_child_signal, SIGCHLD);
    AUTO_FREE char **argv = xcalloc(words->count + 1, sizeof *argv);
    memcpy(argv, words->items, words->count * sizeof *argv);

    signals_hold();
    const pid_t child = fork();
    int problem = child < 0 ? errno : 0;
    if (child == 0 && diverts_output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (child == 0)
        become_command(argv, settings, ends[1]);
    command = child;
    first_process = (unsigned long)child;
    pass_signals_on();
    signals_release();

    /* The pipe closes as the command starts, or else brings the reason why it has not. */
    close(ends[1]);
    while (child > 0 && read(ends[0], &problem, sizeof problem) < 0 && errno == EINTR) {
    }
    close(ends[0]);
    return problem;
}

unsigned long command_process(void)
{
    return first_process;
}

bool command_ended(struct ending *ending)
{
    siginfo_t info = {0};
    if (command <= 0 || waitid(P_PID, (id_t)command, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        !info.si_pid)
        return false;
    /* No signal may be passed to the id once it is free for another process. */
    command = 0;
    waitpid(info.si_pid, NULL, 0);
    *ending = (struct ending){info.si_code != CLD_EXITED, info.si_status};
    return true;
}

int command_status(struct ending ending)
{
    return ending.signalled ? STATUS_SIGNALLED + ending.number : ending.number;
}

int ending_signal(struct ending ending)
{
    const int status = command_status(ending);
    return status > STATUS_SIGNALLED ? status - STATUS_SIGNALLED : 0;
}

void command_share_interrupt(struct ending ending)
{
    if (!ending.signalled || ending.number != SIGINT)
        return;
    scratch_remove();
    signal(SIGINT, SIG_DFL);
    raise(SIGINT);
}

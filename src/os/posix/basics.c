/* Errors, limits and signals, on which the other files stand. */
#include "os/native.h"
#include "os/process.h"
#include "os/system.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

static int holds;
static sigset_t mask_before_holds;

bool libuv_succeeded(int result)
{
    if (result < 0)
        errno = -result;
    return result >= 0;
}

char *path_without_resolving(const char *path)
{
    return xstrdup(path);
}

bool descriptors_are_left(int count)
{
    if (count == 0)
        return true;
    const int descriptor = dup(STDERR_FILENO);
    if (descriptor < 0)
        return false;
    const bool are_left = descriptors_are_left(count - 1);
    close(descriptor);
    return are_left;
}

size_t pipe_read_at_once(const uv_pipe_t *pipe, void *bytes, size_t room)
{
    int descriptor = -1;
    uv_fileno((const uv_handle_t *)pipe, &descriptor);
    const ssize_t count = read(descriptor, bytes, room);
    return count > 0 ? (size_t)count : 0;
}

void signals_hold(void)
{
    sigset_t all;
    sigfillset(&all);
    if (holds++ == 0)
        pthread_sigmask(SIG_BLOCK, &all, &mask_before_holds);
}

void signals_release(void)
{
    if (--holds == 0)
        pthread_sigmask(SIG_SETMASK, &mask_before_holds, NULL);
}

void ignore_broken_pipes(void)
{
    signal(SIGPIPE, SIG_IGN);
}

struct ending ending_of(int64_t status, int signal_number)
{
    return (struct ending){signal_number != 0, signal_number ? signal_number : (int)status};
}

void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

void forbid_crash_reports(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

char *signal_describe(int number)
{
    static const struct {
        int number;
        const char *name;
    } names[] = {
        {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"},
        {SIGFPE, "SIGFPE"},   {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"},
        {SIGPIPE, "SIGPIPE"}, {SIGSYS, "SIGSYS"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].number == number)
            return xformat("%s (%s)", names[i].name, strsignal(number));
    return xformat("signal %d (%s)", number, strsignal(number));
}

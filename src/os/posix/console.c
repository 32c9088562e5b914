#include "os/console.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int muted_output = -1;

void console_prepare(void)
{
    /* A closed standard descriptor must not be taken by a socket, and must still refuse writes. */
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            break;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool console_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

size_t console_columns(FILE *stream)
{
    struct winsize size = {0};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void console_mute(void)
{
    fflush(stdout);
    muted_output = dup(STDOUT_FILENO);
    const int nowhere = muted_output >= 0 ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        close(nowhere);
    }
}

void console_unmute(void)
{
    fflush(stdout);
    if (muted_output >= 0) {
        dup2(muted_output, STDOUT_FILENO);
        close(muted_output);
    }
    muted_output = -1;
}

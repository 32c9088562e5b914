/* libuv's terminal handle is no use here: it reopens the stream and makes it non-blocking. */
#include "os/console.h"

#include "os/native.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int muted_output = -1;

void console_prepare(void)
{
    /* libuv aborts if it is handed one of these numbers. A closed stream still refuses writes. */
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            break;
    ignore_broken_pipes();
    signal(SIGXFSZ, SIG_IGN);
}

bool console_takes_escapes(FILE *stream)
{
    return isatty(fileno(stream));
}

bool console_write(FILE *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

bool console_flush(FILE *stream)
{
    return fflush(stream) == 0;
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

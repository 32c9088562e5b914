#include "os/posix/witness.h"

#include "base/text.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>
#include <uv.h>

enum { SENDERS_TIME_MS = 30, PATIENCE_MS = 5000 };

static int channel = -1;
/* One bit for each signal that has been reported. */
static volatile uint64_t reported;

/* Takes the reports up to the empty line with which the witness answers. */
static bool hear_out(void)
{
    unsigned number = 0;
    char byte = '\0';
    while (poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1, PATIENCE_MS) > 0 &&
           read(channel, &byte, 1) == 1) {
        if (byte == '\n' && !number)
            return true;
        if (byte == '\n')
            reported |= UINT64_C(1) << number % 64;
        number = byte == '\n' ? 0 : number * 10 + (unsigned)(byte - '0');
    }
    return false;
}

/* The witness is a shell, so that `pkill clprobe` and the like do not reach it. */
static _Noreturn void become_witness(const char *script, int descriptor)
{
    dup2(descriptor, STDIN_FILENO);
    dup2(descriptor, STDOUT_FILENO);
    close(STDERR_FILENO);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execle("/bin/sh", "sh", "-c", script, (char *)NULL, (char *const[]){NULL});
    _exit(1);
}

void witness_start(const int *signals, size_t count)
{
    int ends[2];
    AUTO(text_free) struct text script = {0};
    if (uv_socketpair(SOCK_STREAM, 0, ends, 0, 0) < 0)
        return;
    for (size_t i = 0; i < count; i++)
        text_format(&script, "trap 'echo %d; got=1' %d; ", signals[i], signals[i]);
    /* A signal makes `read` fail, as the end of the input does. */
    text_put(&script, "echo; while got=; read line && echo || [ \"$got\" ]; do :; done");
    const pid_t child = fork();
    if (child == 0)
        become_witness(script.data, ends[1]);
    close(ends[1]);
    channel = ends[0];
    if (child < 0 || !hear_out()) {
        close(channel);
        channel = -1;
    }
}

bool witness_got(int number)
{
    const uint64_t bit = UINT64_C(1) << number % 64;
    if (channel < 0)
        return false;
    /* timeout and systemd signal one process first, and the others a moment later. */
    poll(NULL, 0, SENDERS_TIME_MS);
    if (write(channel, "\n", 1) == 1)
        hear_out();
    const bool got = reported & bit;
    reported &= ~bit;
    return got;
}

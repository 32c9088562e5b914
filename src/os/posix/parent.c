#include "os/parent.h"

#include "os/file.h"
#include "os/native.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static int connection = PARENT_DESCRIPTOR;

void end_process_group(void)
{
    if (getpgrp() == getpid())
        kill(0, SIGKILL);
    _exit(1);
}

static void *watch_parent(void *unused)
{
    (void)unused;
    /* macOS reports a hang-up only if it is asked for. */
    struct pollfd parent = {.fd = connection, .events = POLLHUP};
    while (poll(&parent, 1, -1) <= 0) {
    }
    end_process_group();
}

bool parent_connect(void)
{
    /* Away from the low numbers that a careless driver writes to or closes. */
    enum { HIGH_DESCRIPTOR = 100 };
    const int moved = fcntl(PARENT_DESCRIPTOR, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (moved < 0 && errno == EBADF)
        return false;
    if (moved >= 0) {
        close(PARENT_DESCRIPTOR);
        connection = moved;
    }
    setpgid(0, 0);
    /* libuv has reset this. A driver's write beyond the limit on file sizes is no crash. */
    signal(SIGXFSZ, SIG_IGN);
    pthread_t watcher;
    signals_hold();
    if (pthread_create(&watcher, NULL, watch_parent, NULL) == 0)
        pthread_detach(watcher);
    signals_release();
    return true;
}

bool parent_read(void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count = read(connection, (char *)bytes + done, length - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool parent_write(const void *bytes, size_t length)
{
    return write_all(connection, bytes, length);
}

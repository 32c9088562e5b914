#include "os/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* In slices, so that time spent stopped with Ctrl-Z does not count. */
enum { SLICE_MS = 100, PATIENT_SLICES = 200 };

struct listener {
    int socket;
    char *path;
};

static int prepared(int descriptor)
{
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    fcntl(descriptor, F_SETFL, O_NONBLOCK);
    return descriptor;
}

struct listener *listener_open(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, size_min(strlen(path), sizeof address.sun_path - 1));
    const int descriptor = socket(AF_UNIX, SOCK_STREAM, 0);
    if (descriptor < 0)
        return NULL;
    if (bind(descriptor, (const struct sockaddr *)&address, sizeof address) != 0 ||
        listen(descriptor, SOMAXCONN) != 0) {
        const int problem = errno;
        close(descriptor);
        errno = problem;
        return NULL;
    }
    struct listener *listener = xcalloc(1, sizeof *listener);
    *listener = (struct listener){prepared(descriptor), xstrdup(path)};
    return listener;
}

int listener_next(const struct listener *listener, int milliseconds)
{
    struct pollfd callers = {.fd = listener->socket, .events = POLLIN};
    const int connection =
        poll(&callers, 1, milliseconds) > 0 ? accept(listener->socket, NULL, NULL) : -1;
    if (connection < 0)
        return -1;
    utimensat(AT_FDCWD, listener->path, NULL, 0);
    return prepared(connection);
}

static bool may_try_again(int connection, short events)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    struct pollfd wanted = {.fd = connection, .events = events};
    for (int slice = 0; slice < PATIENT_SLICES; slice++)
        if (poll(&wanted, 1, SLICE_MS) > 0)
            return true;
    return false;
}

bool listener_read(int connection, void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count = read(connection, (char *)bytes + done, length - done);
        if (count == 0 || (count < 0 && !may_try_again(connection, POLLIN)))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool listener_write(int connection, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count = write(connection, (const char *)bytes + done, length - done);
        if (count < 0 && !may_try_again(connection, POLLOUT))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void listener_hang_up(int connection)
{
    close(connection);
}

void listener_close(struct listener *listener)
{
    if (!listener)
        return;
    close(listener->socket);
    free(listener->path);
    free(listener);
}

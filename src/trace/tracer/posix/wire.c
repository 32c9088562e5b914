#include "trace/tracer/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

static struct sockaddr_un address;
static uint64_t load_time;

bool wire_prepare(void)
{
    const char *path = getuid() == geteuid() ? getenv(TRACE_SOCKET_VARIABLE) : NULL;
    struct timespec now;
    if (address.sun_family)
        return true;
    if (!path || strlen(path) >= sizeof address.sun_path)
        return false;
    clock_gettime(CLOCK_MONOTONIC, &now);
    load_time = (uint64_t)now.tv_nsec;
    memcpy(address.sun_path, path, strlen(path));
    address.sun_family = AF_UNIX;
    return true;
}

bool wire_is_prepared(void)
{
    return address.sun_family;
}

uint64_t this_process(void)
{
    return load_time << 32 | (uint32_t)getpid();
}

bool has_patience(struct patience *patience)
{
    struct stat status;
    return stat(address.sun_path, &status) == 0 &&
           patience_lasts(patience, (uint64_t)status.st_mtime);
}

bool wire_open(struct wire *wire)
{
    struct patience patience = {0};
    const int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (channel < 0)
        return false;
    while (connect(channel, (const struct sockaddr *)&address, sizeof address) != 0) {
        if (errno != EAGAIN || !has_patience(&patience)) {
            close(channel);
            return false;
        }
        poll(NULL, 0, SLICE_MS);
    }
    wire->number = channel;
    return true;
}

static bool await(int channel, short events)
{
    struct patience patience = {0};
    for (;;) {
        const int ready = poll(&(struct pollfd){.fd = channel, .events = events}, 1, SLICE_MS);
        if (ready > 0)
            return true;
        if ((ready == 0 || errno != EINTR) && !has_patience(&patience))
            return false;
    }
}

static bool may_try_again(int channel, short events)
{
    return errno == EINTR || (errno == EAGAIN && await(channel, events));
}

bool wire_send(struct wire wire, const void *bytes, size_t length)
{
    const int channel = (int)wire.number;
    for (size_t done = 0; done < length;) {
        const ssize_t count =
            send(channel, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
        if (count < 0 && !may_try_again(channel, POLLOUT))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool wire_receive(struct wire wire, void *bytes, size_t length)
{
    const int channel = (int)wire.number;
    for (size_t done = 0; done < length;) {
        const ssize_t count = recv(channel, (char *)bytes + done, length - done, 0);
        if (count == 0 || (count < 0 && !may_try_again(channel, POLLIN)))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void wire_close(struct wire wire)
{
    close((int)wire.number);
}

/* One of the files that clprobe has made for this process, or -1. */
static int open_own_file(const char *suffix, int flags)
{
    char path[sizeof address.sun_path + 32];
    snprintf(path, sizeof path, TRACE_FILE_FORMAT, address.sun_path,
             (unsigned long long)this_process(), suffix);
    return address.sun_family ? open(path, flags | O_CLOEXEC) : -1;
}

/* The mapping keeps the lock, so the process holds no descriptor. It may reach past the file's end.
 */
struct activity *wire_map_activity(void)
{
    const int file = open_own_file(TRACE_ACTIVITY_SUFFIX, O_RDWR);
    if (file < 0)
        return NULL;
    void *memory = flock(file, LOCK_SH) == 0 ? mmap(NULL, activity_size(true),
                                                    PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                             : MAP_FAILED;
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

void wire_unmap_activity(struct activity *activity)
{
    munmap(activity, activity_size(true));
}

/* Beyond the limit on a file's size, a write would end the application with SIGXFSZ. */
static bool has_room(int file, size_t length)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
           (rlim_t)lseek(file, 0, SEEK_END) + (rlim_t)length <= limit.rlim_cur;
}

bool wire_note_open(const char *path)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the structure lacks a const */
    const struct iovec record = {(void *)(uintptr_t)path, strlen(path) + 1};
    const int file = open_own_file(TRACE_OPENS_SUFFIX, O_WRONLY | O_APPEND);
    if (file < 0)
        return false;
    const bool is_noted =
        has_room(file, record.iov_len) && writev(file, &record, 1) == (ssize_t)record.iov_len;
    close(file);
    return is_noted;
}

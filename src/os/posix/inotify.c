/*
 * Linux's inotify, used directly. libuv's watch drops the notice that events were lost and misses
 * writes through a mapping, so it would need a look at intervals, where --watch should sleep.
 */
#include "os/native.h"

#include <errno.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

static int descriptor = -1;

void notifier_stop(void)
{
    if (descriptor >= 0)
        close(descriptor);
    descriptor = -1;
}

int notifier_watch(const char *directory, bool contents)
{
    const uint32_t events = IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF |
                            IN_MOVE_SELF | (contents ? IN_MODIFY | IN_CLOSE_WRITE : 0);
    if (descriptor < 0)
        descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    const int id = inotify_add_watch(descriptor, directory, events | IN_MASK_ADD | IN_ONLYDIR);
    if (id >= 0)
        return id;
    return errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? WATCH_NO_DIRECTORY
                                                                        : WATCH_REFUSED;
}

bool notifier_next(struct notice *notice, int milliseconds)
{
    static char events[1 << 14];
    static ssize_t length;
    static size_t taken;
    while ((ssize_t)taken >= length) {
        if (poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) == 0)
            return false;
        length = read(descriptor, events, sizeof events);
        taken = 0;
    }
    struct inotify_event event;
    memcpy(&event, events + taken, sizeof event);
    *notice = (struct notice){event.wd, event.len ? events + taken + sizeof event : NULL,
                              (event.mask & IN_ISDIR) != 0};
    taken += sizeof event + event.len;
    return true;
}

/*
 * Linux's inotify, used directly. libuv's watch drops the notice that events were lost, misses
 * writes through a mapping, and wakes for every write in the directories on the way to a file.
 */
#include "os/native.h"

#ifdef HAVE_SYS_INOTIFY_H
#include <errno.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

struct notifier {
    int descriptor;
    char events[1 << 14];
    size_t length;
    size_t taken;
};

struct notifier *notifier_open(void)
{
    const int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct notifier *notifier = xcalloc(1, sizeof *notifier);
    notifier->descriptor = descriptor;
    return notifier;
}

int notifier_watch(struct notifier *notifier, const char *directory, bool contents)
{
    const uint32_t events = IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF |
                            IN_MOVE_SELF | (contents ? IN_MODIFY | IN_CLOSE_WRITE : 0);
    const int id =
        inotify_add_watch(notifier->descriptor, directory, events | IN_MASK_ADD | IN_ONLYDIR);
    if (id >= 0)
        return id;
    return errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? WATCH_NO_DIRECTORY
                                                                        : WATCH_REFUSED;
}

bool notifier_wait(const struct notifier *notifier, int milliseconds)
{
    struct pollfd readable = {.fd = notifier->descriptor, .events = POLLIN};
    return poll(&readable, 1, milliseconds) != 0;
}

bool notifier_next(struct notifier *notifier, struct notice *notice)
{
    if (notifier->taken == notifier->length) {
        const ssize_t count = read(notifier->descriptor, notifier->events, sizeof notifier->events);
        if (count <= 0)
            return false;
        notifier->length = (size_t)count;
        notifier->taken = 0;
    }
    struct inotify_event event;
    const char *start = notifier->events + notifier->taken;
    memcpy(&event, start, sizeof event);
    notifier->taken += sizeof event + event.len;
    *notice = (struct notice){event.wd, event.len ? start + sizeof event : NULL,
                              (event.mask & IN_ISDIR) != 0};
    return true;
}

void notifier_close(struct notifier *notifier)
{
    close(notifier->descriptor);
    free(notifier);
}
#else
/* The other systems have no notifier, so the watcher looks at the files instead. */
struct notifier *notifier_open(void)
{
    return NULL;
}

int notifier_watch(struct notifier *notifier, const char *directory, bool contents)
{
    (void)notifier, (void)directory, (void)contents;
    return WATCH_REFUSED;
}

bool notifier_wait(const struct notifier *notifier, int milliseconds)
{
    (void)notifier, (void)milliseconds;
    return false;
}

bool notifier_next(struct notifier *notifier, struct notice *notice)
{
    (void)notifier, (void)notice;
    return false;
}

void notifier_close(struct notifier *notifier)
{
    (void)notifier;
}
#endif

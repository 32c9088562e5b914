/*
 * The notifier where there is no inotify: it refuses every watch, so the watcher looks at
 * intervals. On Windows a watch would also keep the user from renaming the directory's parents.
 */
#include "os/native.h"
#include "os/system.h"

int notifier_watch(const char *directory, bool contents)
{
    (void)directory;
    (void)contents;
    return WATCH_REFUSED;
}

bool notifier_next(struct notice *notice, int milliseconds)
{
    (void)notice;
    clock_pause(milliseconds);
    return false;
}

void notifier_stop(void)
{
}

/* Waits for files to change. It watches directories, so it sees files appear and be replaced. */
#ifndef CLPROBE_OS_WATCHER_H
#define CLPROBE_OS_WATCHER_H

#include "base/map.h"

/* The directories that are watched, and which changes in them matter. A process has one. */
struct watcher {
    /* Where the system cannot notify, the caller is told to look a few times a second. */
    bool is_polling;
    /* The names and the patterns that matter in every watched directory. */
    struct map names;
    struct map patterns;
    /* From a watch's id to what matters in its directory. */
    struct map watches;
};

void watcher_open(struct watcher *watcher);
/*
 * These watch every directory and link on the way to the path, which need not exist. Add the path
 * again after a change. They return true if anything is newly watched.
 */
bool watcher_add_file(struct watcher *watcher, const char *path);
/* Every *.cl file and every directory in this one matters. */
bool watcher_add_directory(struct watcher *watcher, const char *path);
/* Watches a directory only for the names that matter anyway. */
bool watcher_enter(struct watcher *watcher, const char *path);
/* Makes the name matter in every watched directory. */
void watcher_add_name(struct watcher *watcher, const char *name);
void watcher_add_pattern(struct watcher *watcher, const char *pattern);
/* Whether something that matters happens within the time; -1 waits without limit. */
bool watcher_wait(struct watcher *watcher, int milliseconds);
void watcher_close(struct watcher *watcher);

#endif

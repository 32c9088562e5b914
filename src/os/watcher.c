#include "os/watcher.h"

#include "os/file.h"
#include "os/native.h"
#include "os/system.h"

enum { POLLING_MS = 250 };

/* What matters in one directory. */
struct watch {
    struct map names;
    /* Whether writes to its files are reported. */
    bool contents;
    /* The directory's path if every kernel file and directory in it matters, or else NULL. */
    char *whole;
};

/* One look-up of a path, made as the system would make it. */
struct walk {
    struct watcher *watcher;
    /* How far the walk has come, through no link; "" is the working directory. */
    char *reached;
    int links;
    bool added;
};

void watcher_open(struct watcher *watcher)
{
    *watcher = (struct watcher){0};
}

static struct watch *watch_with_id(struct watcher *watcher, int id)
{
    AUTO_FREE char *key = xformat("%d", id);
    struct map_entry *entry = map_put(&watcher->watches, key);
    if (!entry->pointer)
        entry->pointer = xcalloc(1, sizeof(struct watch));
    return entry->pointer;
}

/* NULL if the directory that the walk has reached cannot be watched. */
static struct watch *watch_reached(struct walk *walk, bool contents)
{
    if (walk->watcher->is_polling)
        return NULL;
    const int id = notifier_watch(*walk->reached ? walk->reached : ".", contents);
    /* The system is out of watches, or forbids this one. Looking is slower but misses nothing. */
    if (id == WATCH_REFUSED) {
        notifier_stop();
        walk->watcher->is_polling = true;
    }
    if (id < 0)
        return NULL;
    struct watch *watch = watch_with_id(walk->watcher, id);
    walk->added |= contents && !watch->contents;
    watch->contents |= contents;
    return watch;
}

static bool walk_path(struct walk *walk, const char *path, bool last);

/* The directory is watched before the name is looked at, so no change can slip between. */
static bool walk_name(struct walk *walk, const char *name, bool last)
{
    struct watch *watch = watch_reached(walk, last);
    if (!watch)
        return false;
    walk->added |= map_add(&watch->names, name);
    AUTO_FREE char *directory = walk->reached;
    walk->reached = path_join(directory, name);
    AUTO_FREE char *target = link_target(walk->reached);
    return !target || (++walk->links <= MOST_LINKS && walk_path(walk, target, last));
}

static bool walk_path(struct walk *walk, const char *path, bool last)
{
    AUTO(list_free) struct list names = {0};
    path_split(&names, path);
    free(walk->reached);
    walk->reached = xstrndup(path, path_root_length(path));
    for (size_t i = 0; i < names.count; i++)
        if (!walk_name(walk, names.items[i], last && i + 1 == names.count))
            return false;
    return true;
}

bool watcher_add_file(struct watcher *watcher, const char *path)
{
    struct walk walk = {.watcher = watcher};
    walk_path(&walk, path, true);
    free(walk.reached);
    return walk.added;
}

static bool enter(struct watcher *watcher, const char *path, bool whole)
{
    struct walk walk = {.watcher = watcher};
    struct watch *watch = walk_path(&walk, path, false) ? watch_reached(&walk, true) : NULL;
    if (watch && whole) {
        walk.added |= !watch->whole;
        set_string(&watch->whole, walk.reached);
    }
    free(walk.reached);
    return walk.added;
}

bool watcher_enter(struct watcher *watcher, const char *path)
{
    return enter(watcher, path, false);
}

bool watcher_add_directory(struct watcher *watcher, const char *path)
{
    return enter(watcher, path, true);
}

void watcher_add_pattern(struct watcher *watcher, const char *pattern)
{
    map_add(&watcher->patterns, pattern);
}

void watcher_add_name(struct watcher *watcher, const char *name)
{
    map_add(&watcher->names, name);
}

static bool notice_matters(struct watcher *watcher, const struct notice *notice)
{
    const char *name = notice->name;
    const struct watch *watch = watch_with_id(watcher, notice->watch);
    if (!name || map_has(&watcher->names, name) || map_has(&watch->names, name))
        return true;
    MAP_EACH (pattern, &watcher->patterns)
        if (wildcard_matches(pattern->key, name))
            return true;
    if (!watch->whole)
        return false;
    /* The notice does not say that a link leads to a directory. */
    AUTO_FREE char *path = path_join(watch->whole, name);
    return ends_with(name, ".cl") || notice->is_directory || is_directory(path);
}

bool watcher_wait(struct watcher *watcher, int milliseconds)
{
    if (watcher->is_polling) {
        clock_pause(milliseconds < 0 ? POLLING_MS : milliseconds);
        return milliseconds <= 0;
    }
    const double deadline = clock_seconds() + milliseconds / 1000.0;
    bool matters = false;
    struct notice notice;
    /* Once something matters, the notices that have come with it are taken too. */
    for (int left = milliseconds; notifier_next(&notice, left);) {
        matters = matters || notice_matters(watcher, &notice);
        const double seconds_left = matters ? 0 : deadline - clock_seconds();
        if (matters || milliseconds >= 0)
            left = seconds_left > 0 ? (int)(seconds_left * 1000) : 0;
    }
    return matters;
}

void watcher_close(struct watcher *watcher)
{
    notifier_stop();
    MAP_EACH (entry, &watcher->watches) {
        struct watch *watch = entry->pointer;
        map_free(&watch->names);
        free(watch->whole);
        free(watch);
    }
    map_free(&watcher->watches);
    map_free(&watcher->names);
    map_free(&watcher->patterns);
}

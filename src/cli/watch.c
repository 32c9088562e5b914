#include "cli/rounds.h"

#include "os/system.h"

enum {
    /* An editor's save is a burst of events; this much quiet ends it. */
    QUIET_MS = 15,
    REAPPEAR_MS = 150,
    LONGEST_BURST_SECONDS = 1,
};

bool watch_batch(struct watcher *watcher, const struct batch *batch)
{
    const struct snapshot *snapshot = batch->snapshot;
    bool added = false;
    for (size_t i = 0; i < batch->recipes.directories.count; i++)
        added |= watcher_add_directory(watcher, batch->recipes.directories.items[i]);
    MAP_EACH (path, &snapshot->noted_paths)
        added |= watcher_add_file(watcher, path->key);
    MAP_EACH (directory, &snapshot->listed_directories)
        added |= watcher_enter(watcher, directory->key);
    MAP_EACH (name, &snapshot->awaited_entries)
        watcher_add_name(watcher, name->key);
    MAP_EACH (pattern, &snapshot->awaited_wildcards)
        watcher_add_pattern(watcher, pattern->key);
    AUTO(map_free) struct map observed = {0};
    batch_list_observed(batch, true, &observed);
    MAP_EACH (path, &observed)
        added |= watcher_add_file(watcher, path->key);
    /* Nothing watched the headers that only this build has shown, so they may have changed. */
    return (!added || !snapshot_is_stale(snapshot)) && !batch_has_stale_result(batch);
}

void await_save(struct watcher *watcher)
{
    watcher_wait(watcher, -1);
    const double started = clock_seconds();
    while (watcher_wait(watcher, QUIET_MS) && clock_seconds() - started < LONGEST_BURST_SECONDS) {
    }
}

bool await_reappearance(struct watcher *watcher)
{
    return watcher_wait(watcher, REAPPEAR_MS);
}

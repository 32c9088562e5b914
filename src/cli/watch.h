/* Tells --watch when the files of a batch may have changed. */
#ifndef CLPROBE_CLI_WATCH_H
#define CLPROBE_CLI_WATCH_H

#include "compile/batch.h"
#include "os/watcher.h"

/* Watches all that the batch depends on. False if some of it has changed unseen meanwhile. */
bool watch_batch(struct watcher *watcher, const struct batch *batch);
/* Returns after the next save, once the editor has finished with it. */
void await_save(struct watcher *watcher);
/* Whether a file that is missing comes back at once, as it does while it is being replaced. */
bool await_reappearance(struct watcher *watcher);

#endif

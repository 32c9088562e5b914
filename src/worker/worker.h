/* A worker process: it takes orders until its parent is gone. */
#ifndef CLPROBE_WORKER_WORKER_H
#define CLPROBE_WORKER_WORKER_H

/*
 * The libraries end with NULL. With a loader there is at most the one that it is narrowed to. With
 * NO_LOADER, the worker loads them itself.
 */
_Noreturn void worker_main(const char *loader, char *const *libraries);

#endif

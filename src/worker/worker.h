/* A worker process: it takes orders until its parent is gone. */
#ifndef CLPROBE_WORKER_WORKER_H
#define CLPROBE_WORKER_WORKER_H

/* `library` is the driver that the loader is narrowed to, and may be NULL. */
_Noreturn void worker_main(const char *loader, const char *library);

#endif

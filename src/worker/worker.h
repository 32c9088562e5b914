/* The entry point of a worker process. Nothing outside this directory calls OpenCL. */
#ifndef CLPROBE_WORKER_WORKER_H
#define CLPROBE_WORKER_WORKER_H

/* The library is the driver that the environment narrows the loader to, or NULL. */
_Noreturn void worker_main(const char *loader, const char *library);

#endif

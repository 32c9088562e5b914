/* BRIDGE */
#include "worker/worker.h"

#define worker_main(loader, library, unused) worker_main(loader, library)

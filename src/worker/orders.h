/* A worker's orders for compilers that are no drivers. doc/internals.md lists their fields. */
#ifndef CLPROBE_WORKER_ORDERS_H
#define CLPROBE_WORKER_ORDERS_H

#include "worker/worker.h"

/* It ends with a row of zeros. */
extern const struct operation offline_operations[];

#endif

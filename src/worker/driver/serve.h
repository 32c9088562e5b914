/* The orders that a worker takes. doc/internals.md lists their fields and records. */
#ifndef CLPROBE_WORKER_DRIVER_SERVE_H
#define CLPROBE_WORKER_DRIVER_SERVE_H

#include "worker/channel.h"

void serve_loader(const struct order *order);
void serve_cxx_runtime(const struct order *order);
void serve_platforms(const struct order *order);
void serve_devices(const struct order *order);
void serve_query(const struct order *order);
void serve_formats(const struct order *order);
void serve_null_platform(const struct order *order);
void serve_build(const struct order *order);
void serve_launch(const struct order *order);

#endif

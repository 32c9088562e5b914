/* The requests that a worker takes. doc/internals.md lists their fields and records. */
#ifndef CLPROBE_WORKER_SERVE_H
#define CLPROBE_WORKER_SERVE_H

#include "worker/channel.h"

void serve_loader(const struct request *request);
void serve_platforms(const struct request *request);
void serve_devices(const struct request *request);
void serve_query(const struct request *request);
void serve_formats(const struct request *request);
void serve_build(const struct request *request);
void serve_launch(const struct request *request);

#endif

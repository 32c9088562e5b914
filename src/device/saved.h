/* Opens what a user has saved of a machine. */
#ifndef CLPROBE_DEVICE_SAVED_H
#define CLPROBE_DEVICE_SAVED_H

#include "model/report.h"

/* NULL, with the path and the reason in error, if it is no report that this version can read. */
struct report *report_load(const char *path, struct text *error);
/* The same for bytes in memory, which it may convert in place. The error gives only the reason. */
struct report *report_parse(struct text *content, struct text *error);

#endif

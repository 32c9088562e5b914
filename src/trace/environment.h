/* The variables that make an application load the tracer. */
#ifndef CLPROBE_TRACE_ENVIRONMENT_H
#define CLPROBE_TRACE_ENVIRONMENT_H

#include "base/list.h"

/* Adds "NAME=value" for each. The options are those of --options. Fails if the library is not to be
 * found. */
bool trace_environment(struct list *settings, const char *socket_path, const struct list *options,
                       struct text *error);

#endif

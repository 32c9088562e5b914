/* The way in where the loader has no layers, as CUDA's has not: the hooks go in the dispatch tables
 * of the drivers. */
#ifndef CLPROBE_TRACE_TRACER_TABLES_H
#define CLPROBE_TRACE_TRACER_TABLES_H

#include "trace/tracer/dispatch.h"

/* Hooks the table that the loader calls, unless the loader has yet to make it. It may be repeated.
 */
void tables_hook(cl_platform_id platform, bool loader_makes_tables);

#endif

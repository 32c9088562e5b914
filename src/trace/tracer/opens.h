/* Notes the files that a driver's compiler opens, since only those headers may be saved. */
#ifndef CLPROBE_TRACE_TRACER_OPENS_H
#define CLPROBE_TRACE_TRACER_OPENS_H

/* These pair up, and may overlap. The object is one of the driver that is about to compile. */
void opens_watch(const void *object);
void opens_unwatch(void);

#endif

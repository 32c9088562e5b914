/* What the tracer needs of the system, besides its locks and its way to clprobe. */
#ifndef CLPROBE_TRACE_TRACER_SYSTEM_H
#define CLPROBE_TRACE_TRACER_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* On the monotonic clock, which all processes share. */
uint64_t nanoseconds_now(void);
/* NULL if it is unknown. The caller frees it. */
char *working_directory(void);
/* Writes into a file that exists. Returns 0 or an errno. */
int write_at(const char *path, uint64_t offset, const char *bytes, size_t length);
/* As atexit, for a function that calls the driver. */
bool call_at_exit(void (*function)(void));
/* Keeps the library that holds the address loaded for good. */
void keep_loaded(const void *address);
/* The pattern is a shell's. */
bool name_matches(const char *pattern, const char *name);

#endif

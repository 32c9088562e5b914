/* Looks at the libraries that this process has loaded. Any address in one stands for it. */
#ifndef CLPROBE_TRACE_TRACER_POSIX_LIBRARIES_H
#define CLPROBE_TRACE_TRACER_POSIX_LIBRARIES_H

#include <stdbool.h>
#include <stddef.h>

typedef void (*any_function)(void);

/* Whether the library's constants hold that text. */
bool library_has_text(const void *library, const char *text);
bool library_imports(const void *library, const char *symbol);
/* Makes the library's own calls of a function go to another. False if that changes nothing. */
bool library_redirect(const void *library, const char *symbol, any_function replacement);
/* Keeps the library loaded for good. Returns its path, or NULL. */
const char *library_pin(const void *library);
/* Unlike the others, this function takes a handle from dlopen. */
const char *library_path(void *handle);
bool is_same_library(const void *one, const void *other);

/* Changes whenever a library is loaded. */
unsigned long long libraries_loaded(void);
/* Visits each library but the tracer, in the order in which they were loaded. */
void libraries_visit(void (*visit)(const void *library, void *data), void *data);

/* Copies the bytes even into memory that is read-only, which then stays writable. */
bool overwrite(void *destination, const void *bytes, size_t length);

#endif

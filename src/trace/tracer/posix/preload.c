/*
 * A library of its own, which is preloaded. ocl-icd loads no layer if it finds no driver, and none
 * at all before version 2.3, so this brings the tracer in when a loader starts to look for drivers.
 * It links nothing, so that it loads beside any version of the C library.
 */
#include "trace/tracer/basics.h"
#include "trace/tracer/protocol.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Elsewhere secure_getenv may call getenv in its turn. */
#ifdef __linux__
/* Before glibc 2.34, a program has these only if it links libdl. */
#pragma weak dlopen
#pragma weak dlsym

static void bring_in_tracer(const void *loader)
{
    const char *path = secure_getenv(TRACE_LIBRARY_VARIABLE);
    void *tracer = path && dlopen && dlsym ? dlopen(path, RTLD_NOW) : NULL;
    void *address = tracer ? dlsym(tracer, "clprobe_meet_loader") : NULL;
    void (*meet_loader)(const void *loader) = NULL;
    memcpy(&meet_loader, &address, sizeof address);
    if (meet_loader)
        meet_loader(loader);
}

/* The two functions differ only in a privileged program, and that preloads nothing. */
EXPORT char *getenv(const char *name)
{
    if (strcmp(name, "OCL_ICD_VENDORS") == 0)
        bring_in_tracer(__builtin_return_address(0));
    return secure_getenv(name);
}
#endif

/* AddressSanitizer would refuse to start behind this library. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the name is its own */
EXPORT const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return TRACE_SANITIZER_OPTIONS;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

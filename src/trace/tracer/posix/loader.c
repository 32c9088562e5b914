/*
 * Follows a loader as it opens its drivers, by standing in for some functions that it imports. That
 * shows the very drivers that it takes, and why it passes over the others.
 */
#include "trace/tracer/hooking.h"
#include "trace/tracer/posix/libraries.h"
#include "trace/tracer/wire.h"

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLATFORM_NOT_FOUND = -1001 };

typedef cl_int (*platform_lister)(cl_uint room, cl_platform_id *platforms, cl_uint *count);

/* A loader looks for its drivers once, in one thread. */
static struct {
    pthread_t thread;
    bool needs_tables;
    /* The loader makes a table of its own for a driver of cl_khr_icd 2.0. */
    bool makes_tables;
    /* The loader is no part of a larger program, whose own calls of dlerror must not be spoilt. */
    bool stands_alone;
    bool has_platform;
    /* The loader has called dlopen, and what came of it is yet to be fetched. */
    atomic_bool is_opening;
    /* The driver that the loader is examining. */
    void *driver;
} search;

EXPORT void clprobe_meet_loader(const void *loader);
static cl_int offer_no_platform(cl_uint room, cl_platform_id *platforms, cl_uint *count);

static void tell_of_driver(const char *name, const char *problem)
{
    tell(&(struct trace_event){.kind = EVENT_DRIVER, .arguments = {NUMBER(name), NUMBER(problem)}});
}

/* Loaders do not ask why dlopen has failed, so that is fetched in whatever they call next. */
static void finish_opening(void)
{
    if (!search.is_opening || !pthread_equal(search.thread, pthread_self()))
        return;
    search.is_opening = false;
    const char *problem = search.stands_alone ? dlerror() : NULL;
    if (problem)
        tell_of_driver(own_activity()->loading, problem);
    *own_activity()->loading = '\0';
}

static platform_lister lister_of(void *driver)
{
    void *(*find_function)(const char *name) = NULL;
    platform_lister lister = NULL;
    void *address = dlsym(driver, "clGetExtensionFunctionAddress");
    memcpy(&find_function, &address, sizeof address);
    address = find_function ? find_function("clIcdGetPlatformIDsKHR") : NULL;
    if (!address)
        address = dlsym(driver, "clIcdGetPlatformIDsKHR");
    memcpy(&lister, &address, sizeof address);
    dlerror();
    return lister;
}

static void hook_platforms(platform_lister lister, cl_uint count)
{
    cl_platform_id *platforms = calloc(count, sizeof(cl_platform_id));
    if (platforms && lister(count, platforms, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            if (platforms[i] && own_table(platforms[i]))
                tables_hook(platforms[i], search.makes_tables);
    free(platforms);
}

/* Returns whether the driver has a platform. */
static bool examine_driver(void *driver)
{
    const char *name = library_path(driver);
    const platform_lister lister = lister_of(driver);
    cl_uint count = 0;
    char problem[96] = "it lacks clIcdGetPlatformIDsKHR, so it is no driver that a loader can use";
    if (lister == offer_no_platform)
        return false;
    snprintf(own_activity()->loading, DRIVER_NAME_ROOM, "%s", name);
    const cl_int status = lister ? lister(0, NULL, &count) : PLATFORM_NOT_FOUND;
    const bool has_platform = status == CL_SUCCESS && count;
    if (has_platform && search.needs_tables)
        hook_platforms(lister, count);
    *own_activity()->loading = '\0';
    if (lister)
        snprintf(problem, sizeof problem, "it loads, but offers no platform (status %d)", status);
    if (!search.has_platform)
        tell_of_driver(name, has_platform ? NULL : problem);
    search.has_platform |= has_platform;
    return has_platform;
}

/*
 * Some loaders cut OCL_ICD_FILENAMES at each colon in the real environment, so that children get
 * only its first entry. That must be the user's own first, and not just this library.
 */
static void mend_environment(const char *name)
{
    char *list = getenv("OCL_ICD_FILENAMES");
    const char *own = getenv(TRACE_LIBRARY_VARIABLE);
    if (list && own && strcmp(list, own) == 0 && name == list + strlen(list) + 1)
        list[strlen(list)] = ':';
}

/* The last call must be a jump, since dlopen searches the paths of the library that calls it. */
static void *following_dlopen(const char *name, int flags)
{
    finish_opening();
    if (name && pthread_equal(search.thread, pthread_self())) {
        mend_environment(name);
        snprintf(own_activity()->loading, DRIVER_NAME_ROOM, "%s", name);
        search.is_opening = true;
    }
    return dlopen(name, flags);
}

static void *following_dlsym(void *handle, const char *symbol)
{
    finish_opening();
    if (handle && (search.needs_tables || !search.has_platform) &&
        strcmp(symbol, "clGetExtensionFunctionAddress") == 0 && examine_driver(handle))
        search.driver = handle;
    return dlsym(handle, symbol);
}

/* Khronos's loader has now filled its own table for a driver of cl_khr_icd 2.0. */
static int following_dlclose(void *handle)
{
    finish_opening();
    if (handle == search.driver && search.needs_tables) {
        search.driver = NULL;
        examine_driver(handle);
    }
    return dlclose(handle);
}

static DIR *following_opendir(const char *name)
{
    finish_opening();
    return opendir(name);
}

static void following_free(void *memory)
{
    finish_opening();
    free(memory);
}

static bool will_load_layer(const void *loader)
{
    const char *layers = getenv("OPENCL_LAYERS");
    const char *own = getenv(TRACE_LIBRARY_VARIABLE);
    return layers && own && strstr(layers, own) && library_has_text(loader, "OPENCL_LAYERS");
}

void clprobe_meet_loader(const void *loader)
{
    static const void *known;
    if ((known && is_same_library(known, loader)) ||
        !library_has_text(loader, "clIcdGetPlatformIDsKHR"))
        return;
    known = loader;
    search.thread = pthread_self();
    search.needs_tables = wire_prepare() && !will_load_layer(loader);
    search.makes_tables = library_has_text(loader, "clIcdSetPlatformDispatchDataKHR");
    const char *path = library_pin(loader);
    search.stands_alone = path && strstr(path, "libOpenCL");
    const bool is_followed = library_redirect(loader, "dlopen", (any_function)following_dlopen) &&
                             library_redirect(loader, "dlsym", (any_function)following_dlsym);
    library_redirect(loader, "dlclose", (any_function)following_dlclose);
    library_redirect(loader, "opendir", (any_function)following_opendir);
    library_redirect(loader, "free", (any_function)following_free);
    tell(&(struct trace_event){.kind = EVENT_LOADER, .arguments = {NUMBER(path), is_followed}});
}

/* This library is the first in OCL_ICD_FILENAMES, so such a loader comes here before any driver. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is OpenCL's */
static cl_int offer_no_platform(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    (void)room;
    (void)platforms;
    clprobe_meet_loader(__builtin_return_address(0));
    if (count)
        *count = 0;
    return PLATFORM_NOT_FOUND;
}

EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    const platform_lister lister =
        strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? offer_no_platform : NULL;
    void *address = NULL;
    memcpy(&address, &lister, sizeof address);
    return address;
}

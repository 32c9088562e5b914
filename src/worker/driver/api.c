#include "worker/driver/driver.h"

#include "os/library.h"
#include "pool/protocol.h"

enum { PLATFORM_NOT_FOUND = -1001 };

struct api api;

static const char *loader_name;
static char *const *library_names;

bool api_is_direct(void)
{
    return equal(loader_name, NO_LOADER) && *library_names;
}

void before_call(const char *name, const char *subject, const void *handle, size_t place)
{
    void *function = NULL;
    announce(name, subject);
    if (api_is_direct())
        set_function((char *)&api + place, handle ? direct_function(handle, place) : NULL);
    memcpy(&function, (char *)&api + place, sizeof function);
    if (!function)
        die("%s has no %s", api_is_direct() ? "the driver" : loader_name, name);
}

void api_configure(const char *loader, char *const *libraries)
{
    loader_name = loader;
    library_names = libraries;
    if (getenv(WORKER_AS_CXX))
        library_open(CXX_RUNTIME, LIBRARY_SHARED);
}

const char *api_library(void)
{
    return *library_names && !library_names[1] ? *library_names : NULL;
}

/* The library of Google's Pixel phones exports only a switch, and a function that finds the rest.
 */
static void resolve_functions(void *library)
{
    void (*enable)(void) = NULL;
    void *(*find)(const char *name) = NULL;
    if (!library_symbol(library, "clGetPlatformIDs")) {
        set_function(&enable, library_symbol(library, "enableOpenCL"));
        set_function(&find, library_symbol(library, "loadOpenCLPointer"));
    }
    if (enable && find)
        enable();
#define RESOLVE(name) set_function(&api.name, find ? find(#name) : library_symbol(library, #name));
    OPENCL_FUNCTIONS(RESOLVE)
}

void *api_open(void)
{
    static void *loader;
    if (loader)
        return loader;
    announce("dlopen", loader_name);
    void *handle = library_open(loader_name, LIBRARY_SHARED);
    if (!handle) {
        send_failure("%s", library_error());
        return NULL;
    }
    resolve_functions(handle);
    if (api.clGetPlatformIDs)
        loader = handle;
    else
        send_failure("%s is no OpenCL library: it has no clGetPlatformIDs", loader_name);
    return loader;
}

struct platform *api_platforms(size_t *count)
{
    static struct platform *platforms;
    static size_t platform_count;
    cl_uint reported = 0;
    if (!platforms && api_is_direct()) {
        for (char *const *name = library_names; *name; name++)
            direct_add_platforms(*name, &platforms, &platform_count);
    } else if (!platforms && api_open()) {
        const cl_int status = CALL_ON(NULL, NULL, clGetPlatformIDs, 0, NULL, &reported);
        if (status == PLATFORM_NOT_FOUND || !succeeded(status) || !is_plausible(reported))
            reported = 0;
    }
    if (reported) {
        AUTO_FREE cl_platform_id *ids = xcalloc(reported, sizeof(cl_platform_id));
        if (succeeded(CALL_ON(NULL, NULL, clGetPlatformIDs, reported, ids, NULL)))
            for (cl_uint i = 0; i < reported; i++)
                APPEND(platforms, platform_count)->id = ids[i];
    }
    *count = platform_count;
    return platforms;
}

struct platform *platform_at(struct device_address address)
{
    size_t count = 0;
    struct platform *platforms = api_platforms(&count);
    const size_t index = address.platform;
    return succeeded(index < count ? CL_SUCCESS : CL_INVALID_PLATFORM) ? &platforms[index] : NULL;
}

bool find_devices(struct platform *platform)
{
    if (platform->devices_known)
        return true;
    cl_uint count = 0;
    const cl_int status = CALL(clGetDeviceIDs, platform->id, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (status == CL_DEVICE_NOT_FOUND)
        count = 0;
    else if (!succeeded(status) || !is_plausible(count))
        return false;

    AUTO_FREE cl_device_id *ids = xcalloc(count, sizeof(cl_device_id));
    platform->devices_known = !count || succeeded(CALL(clGetDeviceIDs, platform->id,
                                                       CL_DEVICE_TYPE_ALL, count, ids, NULL));
    for (cl_uint i = 0; platform->devices_known && i < count; i++)
        *APPEND(platform->devices, platform->device_count) =
            (struct device_handles){platform->id, ids[i], NULL};
    return platform->devices_known;
}

struct device_handles *handles_at(struct device_address address)
{
    struct platform *platform = platform_at(address);
    if (!platform || !find_devices(platform) ||
        !succeeded(address.device < platform->device_count ? CL_SUCCESS : CL_INVALID_DEVICE))
        return NULL;
    return &platform->devices[address.device];
}

bool open_context(struct device_handles *handles)
{
    if (handles->context)
        return true;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)handles->platform, 0};
    cl_int status = CL_SUCCESS;
    cl_context context = CALL_ON(handles->device, NULL, clCreateContext, properties, 1,
                                 &handles->device, NULL, NULL, &status);
    if (succeeded(status) && succeeded(context ? CL_SUCCESS : CL_INVALID_CONTEXT))
        handles->context = context;
    return handles->context != NULL;
}

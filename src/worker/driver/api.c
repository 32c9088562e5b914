#include "worker/driver/driver.h"

#include "opencl/errors.h"
#include "os/library.h"
#include "pool/protocol.h"

/* More than this is a garbled count rather than hardware. */
enum { MOST_HANDLES = 4096, PLATFORM_NOT_FOUND = -1001 };

struct api api;

static const char *loader_name;
static const char *library_name;

void before_call(const char *name, const char *subject, bool exists)
{
    announce(name, subject);
    if (!exists)
        die("%s has no %s", loader_name, name);
}

void set_function(void *pointer, void *address)
{
    memcpy(pointer, &address, sizeof address);
}

bool succeeded(cl_int status)
{
    if (status == CL_SUCCESS)
        return true;
    AUTO_FREE char *name = error_name(status);
    return send_failure("%s", name);
}

static bool is_plausible(cl_uint count)
{
    return count <= MOST_HANDLES || send_failure("an absurd count of %u", count);
}

void api_configure(const char *loader, const char *library)
{
    loader_name = loader;
    library_name = library;
    if (getenv(WORKER_AS_CXX))
        library_open(CXX_RUNTIME, LIBRARY_SHARED);
}

const char *api_library(void)
{
    return library_name;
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
#define RESOLVE(name) set_function(&api.name, library_symbol(handle, #name));
    OPENCL_FUNCTIONS(RESOLVE)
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
    if (!platforms && api_open()) {
        const cl_int status = CALL(clGetPlatformIDs, 0, NULL, &reported);
        if (status == PLATFORM_NOT_FOUND || !succeeded(status) || !is_plausible(reported))
            reported = 0;
    }
    if (reported) {
        AUTO_FREE cl_platform_id *ids = xcalloc(reported, sizeof(cl_platform_id));
        if (succeeded(CALL(clGetPlatformIDs, reported, ids, NULL)))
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
    cl_context context =
        CALL(clCreateContext, properties, 1, &handles->device, NULL, NULL, &status);
    if (succeeded(status) && succeeded(context ? CL_SUCCESS : CL_INVALID_CONTEXT))
        handles->context = context;
    return handles->context != NULL;
}

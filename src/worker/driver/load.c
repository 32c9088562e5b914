/* Opens the loader and its driver, and finds out why a driver offers nothing. */
#include "os/library.h"
#include "worker/driver/api.h"
#include "worker/driver/serve.h"

typedef cl_int (*loader_info_function)(cl_uint name, size_t size, void *value,
                                       size_t *size_returned);
typedef cl_int (*platform_list_function)(cl_uint room, cl_platform_id *ids, cl_uint *count);

void serve_loader(const struct order *order)
{
    /* In the order of their query codes, from 1. */
    static const char *const fields[] = {"opencl_version", "version", "name", "vendor"};
    (void)order;
    void *loader = api_open();
    if (!loader)
        return;
    send_field("path", js_string(library_path_of(loader, "clGetPlatformIDs")));
    loader_info_function get_info = NULL;
    if (api.clGetExtensionFunctionAddress)
        set_function(&get_info, CALL(clGetExtensionFunctionAddress, "clGetICDLoaderInfoOCLICD"));
    for (cl_uint i = 0; get_info && i < COUNT_OF(fields); i++) {
        size_t size = 0;
        if (get_info(i + 1, 0, NULL, &size) != CL_SUCCESS || size > MIB)
            continue;
        char *value = xcalloc(size + 1, 1);
        if (get_info(i + 1, size, value, NULL) == CL_SUCCESS)
            send_field(fields[i], js_string(value));
        free(value);
    }
}

void serve_cxx_runtime(const struct order *order)
{
    (void)order;
    void *runtime = library_if_loaded(CXX_RUNTIME);
    if (runtime)
        send_field("path", js_string(library_path_of(runtime, "__cxa_throw")));
}

/* The cause is the code of the finding that explains it. */
static void send_load_failure(const char *cause, const char *detail)
{
    send_field("cause", js_string(cause));
    send_field("detail", js_string(detail));
}

/* The loader answers -1001 whatever the cause; only loading the library here tells them apart. */
static void explain_no_platform(const char *library)
{
    static const char *const causes[] = {
        [LOAD_ABSENT] = "library-missing",
        [LOAD_WRONG_ARCHITECTURE] = "wrong-architecture",
        [LOAD_DEPENDENCY_MISSING] = "dependency-missing",
        [LOAD_OTHER] = "not-a-driver",
    };
    announce("dlopen", library);
    void *handle = library_open(library, LIBRARY_PRIVATE);
    if (!handle) {
        const char *message = library_error();
        send_load_failure(causes[library_failure(library, message)], message);
        return;
    }
    __typeof__(clGetExtensionFunctionAddress) *get_address = NULL;
    platform_list_function list_platforms = NULL;
    set_function(&get_address, library_symbol(handle, "clGetExtensionFunctionAddress"));
    set_function(&list_platforms, library_symbol(handle, "clIcdGetPlatformIDsKHR"));
    announce("clIcdGetPlatformIDsKHR", NULL);
    if (!list_platforms && get_address)
        set_function(&list_platforms, get_address("clIcdGetPlatformIDsKHR"));
    cl_uint count = 0;
    if (!list_platforms)
        send_load_failure("not-a-driver", "it has no clIcdGetPlatformIDsKHR");
    else if (list_platforms(0, NULL, &count) == CL_SUCCESS && count)
        send_load_failure(
            "not-a-driver",
            "it offers a platform that the loader rejects, usually for lack of cl_khr_icd");
}

/* Whether the library is loaded; if so, records where from. */
static void *note_if_loaded(const char *library)
{
    void *handle = library_if_loaded(library);
    if (handle)
        send_field("path", js_string(library_path_of(handle, "clGetExtensionFunctionAddress")));
    return handle;
}

void serve_platforms(const struct order *order)
{
    (void)order;
    const char *library = api_library();
    const void *loader = api_open();
    if (!loader)
        return;
    /* Some loaders wait for ever on a lock when told to load themselves. */
    if (library && note_if_loaded(library) == loader) {
        send_load_failure("not-a-driver", "it is the ICD loader itself");
        return;
    }
    size_t count = 0;
    api_platforms(&count);
    if (library && !count)
        explain_no_platform(library);
    if (library)
        note_if_loaded(library);
    send_field("count", js_uint(count));
}

void serve_devices(const struct order *order)
{
    struct platform *platform = platform_of(order->fields);
    if (platform && find_devices(platform))
        send_field("count", js_uint(platform->device_count));
}

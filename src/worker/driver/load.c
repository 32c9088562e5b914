/* Opens the loader and its driver, and finds out why a driver offers nothing. */
#include "model/driver_order.h"
#include "os/library.h"
#include "worker/driver/driver.h"

typedef cl_int(CL_API_CALL *loader_info_function)(cl_uint name, size_t size, void *value,
                                                  size_t *size_returned);

/* It takes over the answer's strings. */
static void send_answer(struct driver_answer answer)
{
    send_encoded(&driver_answer_codec, &answer);
    driver_answer_free(&answer);
}

static void send_path(void *library, const char *symbol)
{
    send_answer((struct driver_answer){.path = copy_string(library_path_of(library, symbol))});
}

static void send_load_failure(enum problem_code cause, const char *detail)
{
    send_answer((struct driver_answer){.cause = cause, .detail = copy_string(detail)});
}

static char *loader_info(loader_info_function get_info, cl_uint name)
{
    size_t size = 0;
    if (get_info(name, 0, NULL, &size) != CL_SUCCESS || size > MIB)
        return NULL;
    AUTO_FREE char *value = xcalloc(size + 1, 1);
    return get_info(name, size, value, NULL) == CL_SUCCESS ? xstrdup(value) : NULL;
}

void serve_loader(const struct order *order)
{
    (void)order;
    void *loader = api_open();
    if (loader)
        send_path(loader, library_symbol(loader, "clGetPlatformIDs") ? "clGetPlatformIDs"
                                                                     : "loadOpenCLPointer");
}

void serve_loader_name(const struct order *order)
{
    enum { INFO_OPENCL_VERSION = 1, INFO_VERSION, INFO_NAME, INFO_VENDOR };
    (void)order;
    loader_info_function get_info = NULL;
    if (api_open() && api.clGetExtensionFunctionAddress)
        set_function(&get_info, CALL(clGetExtensionFunctionAddress, "clGetICDLoaderInfoOCLICD"));
    if (get_info)
        send_answer((struct driver_answer){
            .opencl_version = loader_info(get_info, INFO_OPENCL_VERSION),
            .version = loader_info(get_info, INFO_VERSION),
            .name = loader_info(get_info, INFO_NAME),
            .vendor = loader_info(get_info, INFO_VENDOR),
        });
}

void serve_cxx_runtime(const struct order *order)
{
    (void)order;
    void *runtime = library_if_loaded(CXX_RUNTIME);
    if (runtime)
        send_path(runtime, "__cxa_throw");
}

/* The loader answers -1001 whatever the cause; only loading the library here tells them apart. */
static void explain_no_platform(const char *library)
{
    static const enum problem_code causes[] = {
        [LOAD_ABSENT] = CODE_LIBRARY_MISSING,
        [LOAD_WRONG_ARCHITECTURE] = CODE_WRONG_ARCHITECTURE,
        [LOAD_DEPENDENCY_MISSING] = CODE_DEPENDENCY_MISSING,
        [LOAD_OTHER] = CODE_NOT_A_DRIVER,
    };
    announce("dlopen", library);
    void *handle = library_open(library, LIBRARY_PRIVATE);
    if (!handle) {
        const char *message = library_error();
        send_load_failure(causes[library_failure(library, message)], message);
        return;
    }
    platform_list_function list_platforms = direct_platform_lister(handle);
    if (!list_platforms)
        set_function(&list_platforms, library_symbol(handle, "clIcdGetPlatformIDsKHR"));
    cl_uint count = 0;
    if (!list_platforms)
        send_load_failure(CODE_NOT_A_DRIVER, "it has no clIcdGetPlatformIDsKHR");
    else if (list_platforms(0, NULL, &count) == CL_SUCCESS && count)
        send_load_failure(
            CODE_NOT_A_DRIVER,
            "it offers a platform that the loader rejects, usually for lack of cl_khr_icd");
}

/* If the library is loaded, sends its path and returns its handle. */
static void *note_if_loaded(const char *library)
{
    void *handle = library_if_loaded(library);
    if (handle)
        send_path(handle, "clGetExtensionFunctionAddress");
    return handle;
}

void serve_platforms(const struct order *order)
{
    (void)order;
    const char *library = api_library();
    const void *loader = api_is_direct() ? NULL : api_open();
    if (!loader && !api_is_direct())
        return;
    /* Some loaders wait for ever on a lock when told to load themselves. */
    if (loader && library && note_if_loaded(library) == loader) {
        send_load_failure(CODE_NOT_A_DRIVER, "it is the ICD loader itself");
        return;
    }
    size_t count = 0;
    api_platforms(&count);
    if (library && !count)
        explain_no_platform(library);
    if (library)
        note_if_loaded(library);
    send_answer((struct driver_answer){.count = count});
}

void serve_devices(const struct order *order)
{
    struct platform *platform = platform_at(order->address);
    if (platform && find_devices(platform))
        send_answer((struct driver_answer){.count = platform->device_count});
}

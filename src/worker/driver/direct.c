/*
 * Does a loader's work for the drivers that this worker was given. Windows's loader cannot be
 * narrowed to some drivers, so only this keeps one driver's faults from the others there.
 */
#include "os/library.h"
#include "worker/driver/driver.h"

#include <CL/cl_icd.h>

/* The first entry of the table of a driver of cl_khr_icd 2.0, whose other entries may be empty. */
#define ICD2_TAG ((uintptr_t)(sizeof(void *) == 8 ? 0x4F50454E434C3331 : 0x434C3331))

/* How every handle starts. Only a driver of cl_khr_icd 2.0 has the second member. */
struct dispatchable {
    const char *table;
    const struct api *functions;
};

typedef void *(CL_API_CALL *extension_function)(const char *name);

platform_list_function direct_platform_lister(void *library)
{
    extension_function find = NULL;
    platform_list_function list = NULL;
    set_function(&find, library_symbol(library, "clGetExtensionFunctionAddress"));
    announce("clIcdGetPlatformIDsKHR", NULL);
    if (find)
        set_function(&list, find("clIcdGetPlatformIDsKHR"));
    return list;
}

static bool is_icd2(const struct dispatchable *object)
{
    uintptr_t first = 0;
    memcpy(&first, object->table, sizeof first);
    return first == ICD2_TAG;
}

/* Asks for the platform's functions by name, and has the driver put them into each handle. */
static bool equip_icd2(void *library, cl_platform_id platform)
{
    static struct {
        struct api **items;
        size_t count;
    } kept;
    extension_function find = NULL;
    void *(CL_API_CALL * function_of)(cl_platform_id, const char *) = NULL;
    cl_int(CL_API_CALL * set_data)(cl_platform_id, void *) = NULL;
    set_function(&find, library_symbol(library, "clGetExtensionFunctionAddress"));
    announce("clIcdGetFunctionAddressForPlatformKHR", NULL);
    set_function(&function_of, find("clIcdGetFunctionAddressForPlatformKHR"));
    set_function(&set_data, find("clIcdSetPlatformDispatchDataKHR"));
    if (!function_of || !set_data)
        return false;
    struct api *functions = *APPEND(kept.items, kept.count) = xcalloc(1, sizeof *functions);
#define ASK(name) set_function(&functions->name, function_of(platform, #name));
    OPENCL_FUNCTIONS(ASK)
    return set_data(platform, functions) == CL_SUCCESS;
}

void direct_add_platforms(const char *name, struct platform **platforms, size_t *count)
{
    announce("dlopen", name);
    void *library = library_open(name, LIBRARY_PRIVATE);
    const platform_list_function list = library ? direct_platform_lister(library) : NULL;
    cl_uint reported = 0;
    if (!list || list(0, NULL, &reported) != CL_SUCCESS || !reported || !is_plausible(reported))
        return;
    AUTO_FREE cl_platform_id *ids = xcalloc(reported, sizeof(cl_platform_id));
    if (!succeeded(list(reported, ids, NULL)))
        return;
    EACH (id, ids, reported) {
        const struct dispatchable *object = (const void *)*id;
        if (object && object->table && (!is_icd2(object) || equip_icd2(library, *id)))
            APPEND(*platforms, *count)->id = *id;
    }
}

void *direct_function(const void *handle, size_t place)
{
#define ENTRY(name) offsetof(cl_icd_dispatch, name),
    static const size_t entries[] = {OPENCL_FUNCTIONS(ENTRY)};
    const struct dispatchable *object = handle;
    void *function = NULL;
    /* Only the one entry is read, since an old driver's table is shorter than ours. */
    memcpy(&function,
           is_icd2(object) ? (const char *)object->functions + place
                           : object->table + entries[place / sizeof function],
           sizeof function);
    return function;
}

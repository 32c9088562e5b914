/* The way in where the loader has layers. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/system.h"
#include "trace/tracer/wire.h"

#include <string.h>

/* From cl_loader_layers, which older headers lack. */
enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241, LAYER_API_VERSION_100 = 100 };
/* A process can hold several loaders, such as the system's and one inside a Python package. */
enum { MOST_LOADERS = 8 };

EXPORT cl_int clGetLayerInfo(cl_uint code, size_t room, void *value, size_t *size);
EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries,
                          const cl_icd_dispatch **own);
EXPORT cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                        cl_uint *own_entries, const cl_icd_dispatch **own,
                                        const cl_ulong *properties);

cl_int clGetLayerInfo(cl_uint code, size_t room, void *value, size_t *size)
{
    static const cl_uint version = LAYER_API_VERSION_100;
    static const char name[] = "clprobe trace";
    const size_t length = code == LAYER_NAME ? sizeof name : sizeof version;
    if ((code != LAYER_API_VERSION && code != LAYER_NAME) || (value && room < length))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, code == LAYER_NAME ? (const void *)name : &version, length);
    if (size)
        *size = length;
    return CL_SUCCESS;
}

static cl_int start_layer(const void *loader, cl_uint entries, const cl_icd_dispatch *target,
                          cl_uint *own_entries, const cl_icd_dispatch **own)
{
    static cl_icd_dispatch tables[MOST_LOADERS];
    static size_t table_count;
    const size_t known = sizeof(cl_icd_dispatch) / sizeof(void *);
    const size_t count = entries < known ? entries : known;
    if (!target || !own_entries || !own || table_count == MOST_LOADERS)
        return CL_INVALID_VALUE;
    cl_icd_dispatch *table = &tables[table_count++];
    const size_t size = count * sizeof(void *);
    memcpy(table, target, size);
    if (wire_prepare() && dispatch_through_layer(target, count)) {
        /* The hooks keep calling the loader, even after the application closes it. */
        keep_loaded(loader);
        install_hooks(table, count, table_count == 1);
        tell(&(struct trace_event){.kind = EVENT_HOOKED});
    }
    *own_entries = (cl_uint)count;
    *own = table;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries,
                   const cl_icd_dispatch **own)
{
    return start_layer(__builtin_return_address(0), entries, target, own_entries, own);
}

/* Khronos's loader takes no layer without this function. */
cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                 cl_uint *own_entries, const cl_icd_dispatch **own,
                                 const cl_ulong *properties)
{
    (void)properties;
    return start_layer(__builtin_return_address(0), entries, target, own_entries, own);
}

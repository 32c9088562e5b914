/* A layer of the user's own, which says that it is there, and breaks one call if asked to. */
#include "fake.h"

EXPORT cl_int clGetLayerInfo(cl_uint code, size_t room, void *value, size_t *size)
{
    const cl_uint version = 100;
    (void)code;
    if (value && room >= sizeof version)
        memcpy(value, &version, sizeof version);
    if (size)
        *size = sizeof version;
    return CL_SUCCESS;
}

static const cl_icd_dispatch *next;

static cl_int refuse(void)
{
    return CL_OUT_OF_HOST_MEMORY;
}

/* The listing does not ask for this property. */
static cl_int get_device_info(cl_device_id device, cl_device_info code, size_t room, void *value,
                              size_t *size)
{
    __typeof__(clGetDeviceInfo) *ask = NULL;
    if (code == CL_DEVICE_LOCAL_MEM_SIZE)
        abort();
    memcpy(&ask, &next->clGetDeviceInfo, sizeof ask);
    return ask(device, code, room, value, size);
}

EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries,
                          const cl_icd_dispatch **own)
{
    static cl_icd_dispatch changes;
    const struct {
        const char *name;
        void *entry;
        void (*replacement)(void);
    } faults[] = {
        {"build", &changes.clBuildProgram, abort},
        {"refusal", &changes.clBuildProgram, (void (*)(void))refuse},
        {"launch", &changes.clEnqueueNDRangeKernel, abort},
        {"binary", &changes.clCreateProgramWithBinary, abort},
        {"query", &changes.clGetDeviceInfo, (void (*)(void))get_device_info},
    };
    const char *wanted = getenv("USER_LAYER_BREAKS");
    const cl_uint known = sizeof changes / sizeof faults->replacement;
    puts("the user's layer");
    *own_entries = entries;
    *own = next = target;
    for (size_t i = 0; wanted && i < sizeof faults / sizeof *faults; i++) {
        if (strcmp(wanted, faults[i].name) != 0)
            continue;
        memcpy(faults[i].entry, &faults[i].replacement, sizeof faults->replacement);
        *own_entries = entries < known ? entries : known;
        *own = &changes;
    }
    return CL_SUCCESS;
}

#ifdef _WIN32
/* Khronos's loader asks for this one. */
EXPORT cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                        cl_uint *own_entries, const cl_icd_dispatch **own,
                                        const void *properties)
{
    (void)properties;
    return clInitLayer(entries, target, own_entries, own);
}
#endif

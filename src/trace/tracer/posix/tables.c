
/* The way in where the loader has no layers, like CUDA's: hooks in the drivers' own tables. */
#include "trace/tracer/hooking.h"
#include "trace/tracer/posix/libraries.h"

#include <string.h>

#define ENTRIES_BEFORE(name) (offsetof(cl_icd_dispatch, name) / sizeof(void *))

/* A table ends after the functions of its driver's version. */
static size_t entries_of(const cl_icd_dispatch *table, cl_platform_id platform)
{
    static const struct {
        const char *version;
        size_t entries;
    } lengths[] = {
        {"OpenCL 1.1", ENTRIES_BEFORE(clSetEventCallback)},
        {"OpenCL 1.2", ENTRIES_BEFORE(clCreateSubDevicesEXT)},
        {"OpenCL 2.0", ENTRIES_BEFORE(clCreateFromGLTexture)},
        {"OpenCL 2.1", ENTRIES_BEFORE(clGetKernelSubGroupInfoKHR)},
        {"OpenCL 2.2", ENTRIES_BEFORE(clSetProgramReleaseCallback)},
        {"OpenCL 3.0", ENTRIES_BEFORE(clCreateBufferWithProperties)},
    };
    char version[1024] = "";
    table->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (strcmp(version, lengths[i].version) < 0)
            return lengths[i].entries;
    return sizeof *table / sizeof(void *);
}

void tables_hook(cl_platform_id platform, bool loader_makes_tables)
{
    const bool uses_loaders = loader_makes_tables && is_icd2(platform);
    cl_icd_dispatch *table = uses_loaders ? loaders_table(platform) : own_table(platform);
    const size_t entries = table && table->clGetPlatformInfo ? entries_of(table, platform) : 0;
    const cl_icd_dispatch *original = entries ? dispatch_through_driver(table, entries) : NULL;
    if (!original)
        return;
    cl_icd_dispatch hooked = *original;
    install_hooks(&hooked, entries, false);
    if (overwrite(table, &hooked, entries * sizeof(void *)))
        tell(&(struct trace_event){.kind = EVENT_HOOKED});
}

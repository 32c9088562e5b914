/*
 * A layer for Windows that stands for a driver's compiler, since those behind Wine are Linux's. In
 * each build it opens the file that OPENED_HEADER names, as LLVM would.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdio.h>
#include <string.h>

enum { LAYER_API_VERSION = 0x4240, LAYER_API_VERSION_100 = 100 };

static const cl_icd_dispatch *next;

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*callback)(cl_program, void *), void *data)
{
    HANDLE header = CreateFileW(_wgetenv(L"OPENED_HEADER"), GENERIC_READ, FILE_SHARE_READ, NULL,
                                OPEN_EXISTING, 0, NULL);
    if (header == INVALID_HANDLE_VALUE)
        fputs("LLVM ERROR: no header\n", stderr);
    else
        CloseHandle(header);
    return next->clBuildProgram(program, count, devices, options, callback, data);
}

cl_int clGetLayerInfo(cl_uint code, size_t room, void *value, size_t *size)
{
    const cl_uint version = LAYER_API_VERSION_100;
    if (code != LAYER_API_VERSION || (value && room < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size)
        *size = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries,
                   const cl_icd_dispatch **own)
{
    static cl_icd_dispatch table;
    const cl_uint known = sizeof table / sizeof(void *);
    *own_entries = entries < known ? entries : known;
    memcpy(&table, target, *own_entries * sizeof(void *));
    table.clBuildProgram = build;
    next = target;
    *own = &table;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                 cl_uint *own_entries, const cl_icd_dispatch **own,
                                 const cl_ulong *properties)
{
    (void)properties;
    return clInitLayer(entries, target, own_entries, own);
}

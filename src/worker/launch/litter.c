/* Leaves other values in the device's local and private memory, so that a kernel which reads them
 * before it sets them gives another result. A failure here only leaves the memory as it was. */
#include "worker/launch/bound_kernel.h"

static const char source[] =
    "__kernel void litter(volatile __local uint *room, uint count, uint word)\n"
    "{\n"
    "    volatile uint own[1024];\n"
    "    for (uint i = 0; i < 1024; i++)\n"
    "        own[i] = word;\n"
    "    for (uint i = get_local_id(0); i < count; i += get_local_size(0))\n"
    "        room[i] = own[i % 1024];\n"
    "}\n";

/* Each device's kernel is built once. NULL if that has failed. */
static cl_kernel kernel_for(const struct device_handles *handles)
{
    static struct map kernels;
    AUTO_FREE char *key = xformat("%p", (const void *)handles);
    if (map_has(&kernels, key))
        return map_pointer(&kernels, key);
    cl_program program =
        CALL(clCreateProgramWithSource, handles->context, 1, (const char *[]){source}, NULL, NULL);
    const bool is_built =
        program && CALL(clBuildProgram, program, 1, &handles->device, "", NULL, NULL) == CL_SUCCESS;
    cl_kernel kernel = is_built ? CALL(clCreateKernel, program, "litter", NULL) : NULL;
    if (program)
        CALL(clReleaseProgram, program);
    return map_put(&kernels, key)->pointer = kernel;
}

void litter_device(const struct bound_kernel *bound)
{
    /* Enough groups to reach every compute unit, and room for what a driver itself needs. */
    enum { GROUPS_PER_UNIT = 32, SPARED_BYTES = 1024, MOST_BYTES = 4 << 20 };
    cl_device_id device = bound->handles->device;
    cl_kernel kernel = kernel_for(bound->handles);
    cl_ulong bytes = 0;
    cl_uint units = 0;
    CALL(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    CALL(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    if (!kernel || bytes <= SPARED_BYTES || !units)
        return;
    const cl_uint count = (cl_uint)((bytes < MOST_BYTES ? bytes : MOST_BYTES) - SPARED_BYTES) / 4;
    const cl_uint word = bound->order.litter;
    const size_t local = 1;
    const size_t global = (size_t)units * GROUPS_PER_UNIT;
    CALL(clSetKernelArg, kernel, 0, count * sizeof word, NULL);
    CALL(clSetKernelArg, kernel, 1, sizeof count, &count);
    CALL(clSetKernelArg, kernel, 2, sizeof word, &word);
    CALL(clEnqueueNDRangeKernel, bound->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    CALL(clFinish, bound->queue);
}

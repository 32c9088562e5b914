#include "worker/launch/svm.h"

void *svm_allocate(cl_context context, size_t size)
{
    void *shared = CALL(clSVMAlloc, context, CL_MEM_READ_WRITE, size, 0);
    succeeded(shared ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return shared;
}

static bool map(cl_command_queue queue, void *shared, size_t size, cl_map_flags flags)
{
    return succeeded(CALL(clEnqueueSVMMap, queue, CL_TRUE, flags, shared, size, 0, NULL, NULL));
}

/* clSVMFree waits for nothing, so nothing may be left in the queue. */
static bool unmap(cl_command_queue queue, void *shared)
{
    return succeeded(CALL(clEnqueueSVMUnmap, queue, shared, 0, NULL, NULL)) &&
           succeeded(CALL(clFinish, queue));
}

bool svm_write(cl_command_queue queue, void *shared, const void *bytes, size_t size)
{
    if (!map(queue, shared, size, CL_MAP_WRITE))
        return false;
    memcpy(shared, bytes, size);
    return unmap(queue, shared);
}

bool svm_read(cl_command_queue queue, void *shared, void *bytes, size_t size)
{
    if (!map(queue, shared, size, CL_MAP_READ))
        return false;
    memcpy(bytes, shared, size);
    return unmap(queue, shared);
}

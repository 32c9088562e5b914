#include "trace/tracer/queue_info.h"

#include "trace/tracer/handles.h"

#include <string.h>

/* Returns how many of the list's items are the application's, with their terminator. */
static size_t restore_list(cl_queue_properties *list, size_t length, uint64_t note)
{
    for (size_t i = 0; i + 2 < length; i += 2) {
        if (list[i] != CL_QUEUE_PROPERTIES)
            continue;
        list[i + 1] &= ~(cl_queue_properties)CL_QUEUE_PROFILING_ENABLE;
        if (note & QUEUE_HAD_NO_KEY) {
            list[i] = 0;
            return note & QUEUE_HAD_NO_LIST ? 0 : i + 1;
        }
    }
    return length;
}

static cl_int describe_list(cl_command_queue queue, uint64_t note, size_t room, void *value,
                            size_t *size)
{
    cl_queue_properties list[LONGEST_PROPERTY_LIST + 3] = {0};
    size_t length = 0;
    const cl_int status = next_for(queue)->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY,
                                                                 sizeof list, list, &length);
    if (status != CL_SUCCESS)
        return status;
    length = restore_list(list, length / sizeof *list, note) * sizeof *list;
    if (value && room < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, list, length);
    if (size)
        *size = length;
    return CL_SUCCESS;
}

cl_int queue_info(cl_command_queue queue, cl_uint code, size_t room, void *value, size_t *size)
{
    const uint64_t note = handle_last_note(HANDLE_QUEUE, queue);
    const bool hides = note & QUEUE_HIDES_PROFILING;
    if (hides && code == CL_QUEUE_PROPERTIES_ARRAY)
        return describe_list(queue, note, room, value, size);
    const cl_int status = next_for(queue)->clGetCommandQueueInfo(queue, code, room, value, size);
    if (hides && code == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value)
        *(cl_command_queue_properties *)value &=
            ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

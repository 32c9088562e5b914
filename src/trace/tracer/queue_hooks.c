/* The hooks that create queues and describe them and their events. A profile switches profiling on
 * for every queue, and these keep the application from seeing that. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/handles.h"
#include "trace/tracer/pending_launches.h"
#include "trace/tracer/profiler.h"
#include "trace/tracer/queue_info.h"
#include "trace/tracer/recorder.h"
#include "trace/tracer/settings.h"
#include "trace/tracer/waiting.h"

static bool needs_profiling(cl_command_queue_properties properties)
{
    return settings.profile && !(properties & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

static void follow_queue(cl_command_queue queue, cl_command_queue_properties properties,
                         unsigned disguise)
{
    const bool is_in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    handle_created(HANDLE_QUEUE, queue, (is_in_order ? QUEUE_IS_IN_ORDER : 0) | disguise);
}

static cl_command_queue hook_clCreateCommandQueue(cl_context context, cl_device_id device,
                                                  cl_command_queue_properties properties,
                                                  cl_int *status)
{
    cl_int own_status = CL_SUCCESS;
    cl_command_queue queue = NULL;
    status = status ? status : &own_status;
    if (needs_profiling(properties))
        PASS_ON(queue, clCreateCommandQueue, context, context, device,
                properties | CL_QUEUE_PROFILING_ENABLE, status);
    const unsigned disguise = queue ? QUEUE_HIDES_PROFILING : 0;
    if (!queue)
        PASS_ON(queue, clCreateCommandQueue, context, context, device, properties, status);
    if (queue)
        follow_queue(queue, properties, disguise);
    else if (*status != CL_SUCCESS)
        report_failure(EVENT_OF(clCreateCommandQueue, NUMBER(context), NUMBER(device), properties,
                                NUMBER(status)),
                       *status);
    return queue;
}

static cl_command_queue_properties properties_in(const cl_queue_properties *list)
{
    for (; list && *list; list += 2)
        if (*list == CL_QUEUE_PROPERTIES)
            return list[1];
    return 0;
}

/* Returns the bits that say how the copy differs from the list, or 0 if that is too long. */
static unsigned copy_with_profiling(cl_queue_properties *copy, const cl_queue_properties *list)
{
    unsigned disguise = QUEUE_HIDES_PROFILING | QUEUE_HAD_NO_KEY | (list ? 0 : QUEUE_HAD_NO_LIST);
    size_t length = 0;
    for (; list && list[length]; length += 2) {
        if (length == LONGEST_PROPERTY_LIST)
            return 0;
        copy[length] = list[length];
        copy[length + 1] = list[length + 1];
        if (list[length] == CL_QUEUE_PROPERTIES) {
            copy[length + 1] |= CL_QUEUE_PROFILING_ENABLE;
            disguise = QUEUE_HIDES_PROFILING;
        }
    }
    if (disguise & QUEUE_HAD_NO_KEY) {
        copy[length] = CL_QUEUE_PROPERTIES;
        copy[length + 1] = CL_QUEUE_PROFILING_ENABLE;
    }
    return disguise;
}

/* Some drivers give an empty list back as none, and only a queue that is made with it shows that.
 */
static bool drops_empty_list(cl_context context, cl_device_id device,
                             const cl_queue_properties *list)
{
    const cl_icd_dispatch *next = next_for(context);
    cl_command_queue queue = next->clCreateCommandQueueWithProperties(context, device, list, NULL);
    size_t size = sizeof *list;
    if (!queue)
        return false;
    next->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size);
    next->clReleaseCommandQueue(queue);
    return size == 0;
}

static cl_command_queue hook_clCreateCommandQueueWithProperties(cl_context context,
                                                                cl_device_id device,
                                                                const cl_queue_properties *list,
                                                                cl_int *status)
{
    cl_int own_status = CL_SUCCESS;
    cl_command_queue queue = NULL;
    cl_queue_properties copy[LONGEST_PROPERTY_LIST + 3] = {0};
    unsigned disguise = needs_profiling(properties_in(list)) ? copy_with_profiling(copy, list) : 0;
    status = status ? status : &own_status;
    if (disguise)
        PASS_ON(queue, clCreateCommandQueueWithProperties, context, context, device, copy, status);
    disguise = queue ? disguise : 0;
    if (queue && list && !*list && drops_empty_list(context, device, list))
        disguise |= QUEUE_HAD_NO_LIST;
    if (!queue)
        PASS_ON(queue, clCreateCommandQueueWithProperties, context, context, device, list, status);
    if (queue)
        follow_queue(queue, properties_in(list), disguise);
    else if (*status != CL_SUCCESS)
        report_failure(EVENT_OF(clCreateCommandQueueWithProperties, NUMBER(context), NUMBER(device),
                                NUMBER(list), NUMBER(status)),
                       *status);
    return queue;
}

static cl_int hook_clGetCommandQueueInfo(cl_command_queue queue, cl_uint code, size_t room,
                                         void *value, size_t *size)
{
    if (code == CL_QUEUE_REFERENCE_COUNT)
        profile_settle();
    const size_t place = call_begins("clGetCommandQueueInfo", queue);
    const cl_int status = queue_info(queue, code, room, value, size);
    call_returns(place);
    if (status != CL_SUCCESS && !is_unoffered_query(status))
        report_failure(
            EVENT_OF(clGetCommandQueueInfo, NUMBER(queue), code, room, NUMBER(value), NUMBER(size)),
            status);
    return status;
}

static cl_int hook_clGetEventInfo(cl_event event, cl_uint code, size_t room, void *value,
                                  size_t *size)
{
    cl_int status = CL_SUCCESS;
    if (code == CL_EVENT_REFERENCE_COUNT)
        profile_settle();
    PASS_ON(status, clGetEventInfo, event,
            code == CL_EVENT_COMMAND_TYPE ? event_behind(event) : event, code, room, value, size);
    if (status != CL_SUCCESS && !is_unoffered_query(status))
        report_failure(
            EVENT_OF(clGetEventInfo, NUMBER(event), code, room, NUMBER(value), NUMBER(size)),
            status);
    if (status != CL_SUCCESS || !value)
        return status;
    if (code == CL_EVENT_REFERENCE_COUNT && profile_holds(event))
        --*(cl_uint *)value;
    if (code == CL_EVENT_COMMAND_EXECUTION_STATUS && *(const cl_int *)value == CL_COMPLETE)
        launches_events_finished(1, &event);
    return status;
}

static bool hides_profiling(cl_event event)
{
    cl_command_queue queue = NULL;
    return settings.profile && event &&
           next_for(event)->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                                           &queue, NULL) == CL_SUCCESS &&
           (handle_last_note(HANDLE_QUEUE, queue) & QUEUE_HIDES_PROFILING);
}

static cl_int hook_clGetEventProfilingInfo(cl_event event, cl_uint code, size_t room, void *value,
                                           size_t *size)
{
    cl_int status = CL_PROFILING_INFO_NOT_AVAILABLE;
    if (!hides_profiling(event))
        PASS_ON(status, clGetEventProfilingInfo, event, event_behind(event), code, room, value,
                size);
    if (status != CL_SUCCESS && !is_unoffered_query(status))
        report_failure(EVENT_OF(clGetEventProfilingInfo, NUMBER(event), code, room, NUMBER(value),
                                NUMBER(size)),
                       status);
    return status;
}

static cl_int hook_clSetEventCallback(cl_event event, cl_int state, event_callback callback,
                                      void *data)
{
    const size_t place = call_begins("clSetEventCallback", event);
    const cl_int status = waiting_set_callback(event, state, callback, data);
    call_returns(place);
    if (status != CL_SUCCESS)
        report_failure(EVENT_OF(clSetEventCallback, NUMBER(event), NUMBER(state), NUMBER(callback),
                                NUMBER(data)),
                       status);
    return status;
}

void install_queue_hooks(cl_icd_dispatch *table, size_t entries)
{
    INSTALL(table, entries, clCreateCommandQueue)
    INSTALL(table, entries, clCreateCommandQueueWithProperties)
    INSTALL(table, entries, clGetCommandQueueInfo)
    INSTALL(table, entries, clGetEventInfo)
    INSTALL(table, entries, clGetEventProfilingInfo)
    INSTALL(table, entries, clSetEventCallback)
}

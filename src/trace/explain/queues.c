/* Queues, events, and errors that earlier work leaves behind. */
#include "trace/explain/failed_call.h"

/* NVIDIA's driver returns VENDORS_FAULT after a kernel's fault. */
enum { VENDORS_FAULT = -9999, MOST_READ_EVENTS = 1024 };

/* The arguments from the count of events on, which the list follows. NULL if the call has none. */
static const uint64_t *wait_list(const struct failed_call *failed)
{
    static const struct {
        const char *calls;
        size_t position;
    } positions[] = {
        {"clWaitForEvents", 0},    {"clEnqueue*WithWaitList", 1},
        {"clEnqueueTask", 2},      {"clEnqueueUnmapMemObject", 3},
        {"clEnqueueFillImage", 5}, {"clEnqueueCopyBufferRect", 10},
        {"clEnqueue*Rect", 11},    {"clEnqueueNDRangeKernel clEnqueue*Buffer clEnqueueCopy*", 6},
        {"clEnqueue*Image", 8},
    };
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        if (concerns(failed, positions[i].calls))
            return failed->arguments + positions[i].position;
    return NULL;
}

static struct numbers waited_events(const struct failed_call *failed)
{
    const uint64_t *list = wait_list(failed);
    return list && list[0] <= MOST_READ_EVENTS ? read_numbers(failed->call, list[1], list[0])
                                               : (struct numbers){0};
}

static bool has_wrong_wait_list(const struct failed_call *failed)
{
    const uint64_t *list = wait_list(failed);
    if (!list)
        return false;
    if (!list[0] && call_is(failed->call, "clWaitForEvents"))
        return SAY(failed, "the number of events is 0");
    if (!list[0] != !list[1])
        return SAY(failed,
                   "the number of events to wait for is %" PRIu64 ", but their list is %sNULL",
                   list[0], list[1] ? "not " : "");
    AUTO_NUMBERS events = waited_events(failed);
    for (size_t i = 0; i < events.count; i++)
        if (!events.items[i])
            return SAY(failed,
                       "event %zu of the wait list is NULL; the call that should have given it may "
                       "have failed",
                       i);
    return false;
}

static uint64_t event_number(const struct failed_call *failed, uint64_t event, uint32_t code)
{
    return ask_number(failed->call, QUESTION(ASK_EVENT, code, event), 0);
}

static int32_t event_status(const struct failed_call *failed, uint64_t event)
{
    return (int32_t)event_number(failed, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/* The driver would have given another error if the event were not a valid one. */
static bool has_no_times(const struct failed_call *failed)
{
    const uint64_t event = failed->arguments[0];
    if (event_number(failed, event, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_USER)
        return SAY(failed, "a user event has no times");
    const uint64_t queue = event_number(failed, event, CL_EVENT_COMMAND_QUEUE);
    if (!(held_number(failed, HANDLE_QUEUE, queue, CL_QUEUE_PROPERTIES, UINT64_MAX) &
          CL_QUEUE_PROFILING_ENABLE))
        return SAY(failed, "the event's queue was created without CL_QUEUE_PROFILING_ENABLE");
    return event_status(failed, event) > CL_COMPLETE &&
           SAY(failed, "the command has not finished; wait for its event first");
}

static bool say_last_launch(const struct failed_call *failed, uint64_t queue)
{
    AUTO_FREE char *name = last_launch(failed, queue);
    if (!name)
        return false;
    text_put(failed->hint, "kernels run after their launch has returned, so this may be the fault "
                           "of an earlier one, such as an access out of bounds");
    if (*name)
        text_format(failed->hint, "; the last on this queue was '%s'", name);
    return true;
}

static bool follows_kernel(const struct failed_call *failed)
{
    return say_last_launch(failed, failed->arguments[0]);
}

/* A driver checks all events before it waits for any. */
static bool waits_for_failure(const struct failed_call *failed)
{
    AUTO_NUMBERS events = waited_events(failed);
    for (size_t i = 0; i < events.count; i++) {
        const int32_t status = event_status(failed, events.items[i]);
        if (status >= 0)
            continue;
        const uint64_t type = event_number(failed, events.items[i], CL_EVENT_COMMAND_TYPE);
        const char *kind = type == CL_COMMAND_USER             ? ", a user event,"
                           : type == CL_COMMAND_NDRANGE_KERNEL ? ", a kernel's launch,"
                                                               : "";
        return SAY(failed, "event %zu of the wait list%s ended with the status %" PRId32, i, kind,
                   status);
    }
    return false;
}

/* These errors come from the device, so the driver has accepted the events. */
static bool waits_for_kernel(const struct failed_call *failed)
{
    AUTO_NUMBERS events = waited_events(failed);
    const uint64_t first = events.count ? events.items[0] : 0;
    return say_last_launch(failed, event_number(failed, first, CL_EVENT_COMMAND_QUEUE));
}

static bool has_foreign_device(const struct failed_call *failed)
{
    AUTO_NUMBERS devices = context_devices(failed);
    return devices.count && !numbers_have(&devices, failed->arguments[1]) &&
           SAY(failed, "the device is not one of those that the context was created with");
}

const struct call_rule queue_rules[] = {
    {"clEnqueue*", {CL_INVALID_EVENT_WAIT_LIST, CL_INVALID_EVENT}, has_wrong_wait_list},
    {"clWaitForEvents", {CL_INVALID_EVENT, CL_INVALID_VALUE}, has_wrong_wait_list},
    {"clGetEventProfilingInfo", {CL_PROFILING_INFO_NOT_AVAILABLE}, has_no_times},
    {"clCreateCommandQueue*", {CL_INVALID_DEVICE}, has_foreign_device},
    {"clWaitForEvents clEnqueue*",
     {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST},
     waits_for_failure},
    {"clWaitForEvents", {CL_OUT_OF_RESOURCES, VENDORS_FAULT}, waits_for_kernel},
    {"clFinish clFlush clEnqueue*",
     {CL_OUT_OF_RESOURCES, CL_INVALID_COMMAND_QUEUE, VENDORS_FAULT},
     follows_kernel},
    {0},
};

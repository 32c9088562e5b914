#include "trace/explain/failed_call.h"

#include "model/device.h"

void say_bytes(const struct failed_call *failed, uint64_t bytes)
{
    text_format(failed->hint, "%" PRIu64 " byte%s", bytes, plural(bytes));
    if (bytes < MIB)
        return;
    text_put(failed->hint, " (");
    text_bytes(failed->hint, bytes);
    text_char(failed->hint, ')');
}

void say_sizes(const struct failed_call *failed, const uint64_t *sizes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_format(failed->hint, "%s%" PRIu64, i ? "x" : "", sizes[i]);
}

bool concerns(const struct failed_call *failed, const char *patterns)
{
    return has_pattern_for(patterns, failed->call->event.function);
}

bool is_held(const struct failed_call *failed, enum handle_kind kind, uint64_t handle)
{
    return state_of(failed->call, kind, handle) == HANDLE_HELD;
}

uint64_t held_number(const struct failed_call *failed, enum handle_kind kind, uint64_t handle,
                     uint32_t code, uint64_t fallback)
{
    static const enum question_kind questions[] = {[HANDLE_CONTEXT] = ASK_CONTEXT,
                                                   [HANDLE_QUEUE] = ASK_QUEUE,
                                                   [HANDLE_MEMORY] = ASK_MEMORY,
                                                   [HANDLE_KERNEL] = ASK_KERNEL};
    if (!is_held(failed, kind, handle))
        return fallback;
    return ask_number(failed->call, QUESTION(questions[kind], code, handle), fallback);
}

bool read_sizes(const struct failed_call *failed, uint64_t address, uint64_t *sizes, size_t count)
{
    AUTO_NUMBERS numbers = read_numbers(failed->call, address, count);
    for (size_t i = 0; i < size_min(count, numbers.count); i++)
        sizes[i] = numbers.items[i];
    return numbers.count == count;
}

const uint64_t *from_flags(const struct failed_call *failed)
{
    return failed->arguments + (concerns(failed, "*WithProperties") ? 2 : 1);
}

bool passes_end(const struct failed_call *failed, const char *noun, uint64_t buffer,
                uint64_t offset, uint64_t size)
{
    const uint64_t room = held_number(failed, HANDLE_MEMORY, buffer, CL_MEM_SIZE, 0);
    return room && (offset > room || size > room - offset) &&
           SAY(failed,
               "a size of %" PRIu64 " at offset %" PRIu64
               " goes beyond the end of the %s, which has %" PRIu64 " byte%s",
               size, offset, noun, room, plural(room));
}

uint64_t queue_device(const struct failed_call *failed)
{
    return held_number(failed, HANDLE_QUEUE, failed->arguments[0], CL_QUEUE_DEVICE, 0);
}

char *last_launch(const struct failed_call *failed, uint64_t queue)
{
    return ask_text(failed->call, QUESTION(ASK_LAST_LAUNCH, 0, queue));
}

const js *device_entry(const struct failed_call *failed, uint64_t device)
{
    return device ? traced_device(failed->devices, failed->call, device).entry : NULL;
}

/* Without layers, a context from clCreateContextFromType is unknown. But to give these errors, the
 * driver must have looked at the context's devices. */
bool context_is_valid(const struct failed_call *failed)
{
    const enum handle_state state = state_of(failed->call, HANDLE_CONTEXT, failed->arguments[0]);
    return state == HANDLE_HELD ||
           (state == HANDLE_UNKNOWN &&
            (failed->status == CL_INVALID_BUFFER_SIZE || failed->status == CL_INVALID_IMAGE_SIZE ||
             failed->status == CL_IMAGE_FORMAT_NOT_SUPPORTED));
}

struct numbers context_devices(const struct failed_call *failed)
{
    return ask_context_devices(failed->call, context_is_valid(failed) ? failed->arguments[0] : 0);
}

uint64_t context_limit(const struct failed_call *failed, const char *name)
{
    AUTO_NUMBERS devices = context_devices(failed);
    uint64_t largest = devices.count ? 0 : UINT64_MAX;
    EACH (device, devices.items, devices.count) {
        const uint64_t limit = property_uint(device_entry(failed, *device), name, UINT64_MAX);
        largest = limit > largest ? limit : largest;
    }
    return largest;
}

/* Before OpenCL 1.2, a driver's table ends short of clGetKernelArgInfo. */
static bool describes_argument(const struct failed_call *failed, uint64_t kernel, uint64_t index)
{
    const uint64_t context = held_number(failed, HANDLE_KERNEL, kernel, CL_KERNEL_CONTEXT, 0);
    AUTO_NUMBERS devices = ask_context_devices(failed->call, context);
    return devices.count && device_version(device_entry(failed, devices.items[0])) >= 102 &&
           index < held_number(failed, HANDLE_KERNEL, kernel, CL_KERNEL_NUM_ARGS, 0);
}

static char *argument_text(const struct failed_call *failed, uint64_t kernel, uint64_t index,
                           uint32_t code)
{
    if (!describes_argument(failed, kernel, index))
        return NULL;
    AUTO_FREE char *text =
        ask_text(failed->call, QUESTION(ASK_KERNEL_ARGUMENT, code, kernel, index));
    return text && *text ? xstrdup(text) : NULL;
}

char *argument_type(const struct failed_call *failed, uint64_t kernel, uint64_t index)
{
    return argument_text(failed, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
}

enum address_space argument_space(const struct failed_call *failed, uint64_t kernel, uint64_t index)
{
    const struct trace_question space = {ASK_KERNEL_ARGUMENT, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                         kernel, index};
    return address_space_from_opencl(
        describes_argument(failed, kernel, index) ? ask_number(failed->call, space, 0) : 0);
}

void say_argument(const struct failed_call *failed, uint64_t kernel, uint64_t index)
{
    AUTO_FREE char *name = argument_text(failed, kernel, index, CL_KERNEL_ARG_NAME);
    AUTO_FREE char *type = name ? argument_type(failed, kernel, index) : NULL;
    text_format(failed->hint, "argument %" PRIu64, index);
    if (name)
        text_format(failed->hint, " (%s%s%s)", string_or(type, ""), type ? " " : "", name);
}

/* Creating buffers and sub-buffers, and the flags of any memory object. */
#include "trace/explain/failed_call.h"

#include "opencl/constants.h"

static const struct constant flag_names[] = {
    {CL_MEM_READ_WRITE, "CL_MEM_READ_WRITE"},
    {CL_MEM_WRITE_ONLY, "CL_MEM_WRITE_ONLY"},
    {CL_MEM_READ_ONLY, "CL_MEM_READ_ONLY"},
    {CL_MEM_USE_HOST_PTR, "CL_MEM_USE_HOST_PTR"},
    {CL_MEM_ALLOC_HOST_PTR, "CL_MEM_ALLOC_HOST_PTR"},
    {CL_MEM_COPY_HOST_PTR, "CL_MEM_COPY_HOST_PTR"},
    {CL_MEM_HOST_WRITE_ONLY, "CL_MEM_HOST_WRITE_ONLY"},
    {CL_MEM_HOST_READ_ONLY, "CL_MEM_HOST_READ_ONLY"},
    {CL_MEM_HOST_NO_ACCESS, "CL_MEM_HOST_NO_ACCESS"},
    {0},
};

static void say_flags(const struct failed_call *failed, uint64_t flags)
{
    for (const struct constant *flag = flag_names; flag->name; flag++) {
        if (flags & flag->value) {
            flags &= ~flag->value;
            text_format(failed->hint, "%s%s", flag->name, flags ? " and " : "");
        }
    }
}

/* At most one flag of each choice may be set. */
static bool has_clashing_flags(const struct failed_call *failed)
{
    static const uint64_t choices[] = {
        CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
        CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const uint64_t chosen = *from_flags(failed) & choices[i];
        if (chosen & (chosen - 1)) {
            say_flags(failed, chosen);
            return SAY(failed, " exclude each other");
        }
    }
    return false;
}

static bool has_wrong_host_pointer(const struct failed_call *failed)
{
    const uint64_t *arguments = from_flags(failed);
    const uint64_t wanting = arguments[0] & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    const size_t position = concerns(failed, "clCreateBuffer*") ? 2
                            : concerns(failed, "*2D")           ? 5
                            : concerns(failed, "*3D")           ? 7
                                                                : 3;
    if (!wanting)
        return arguments[position] && SAY(failed, "host_ptr is given, but the flags have neither "
                                                  "CL_MEM_COPY_HOST_PTR nor CL_MEM_USE_HOST_PTR");
    text_put(failed->hint, "host_ptr is NULL, but the flags have ");
    say_flags(failed, wanting);
    return !arguments[position];
}

static bool has_wrong_size(const struct failed_call *failed)
{
    const uint64_t size = from_flags(failed)[1];
    if (!size)
        return SAY(failed, "the size is 0, and a buffer cannot be empty");
    const uint64_t most = context_limit(failed, "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    if (size <= most)
        return false;
    if (size > INT64_MAX)
        return SAY(failed, "the size is %" PRIu64 ", which is -%" PRIu64 " as a signed number",
                   size, ~size + 1);
    text_put(failed->hint, "the buffer takes ");
    say_bytes(failed, size);
    text_put(failed->hint, ", and the largest that the device allows is ");
    say_bytes(failed, most);
    return SAY(failed, ", its CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

/* In bytes: the least that any device of the buffer's context asks for. 0 if that is unknown. */
static uint64_t base_alignment(const struct failed_call *failed)
{
    const uint64_t context =
        held_number(failed, HANDLE_MEMORY, failed->arguments[0], CL_MEM_CONTEXT, 0);
    AUTO_NUMBERS devices = ask_context_devices(failed->call, context);
    uint64_t least = devices.count ? UINT64_MAX : 0;
    EACH (device, devices.items, devices.count) {
        const uint64_t bits =
            property_uint(device_entry(failed, *device), "CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0);
        least = bits < least ? bits : least;
    }
    return least / 8;
}

static bool has_wrong_region(const struct failed_call *failed)
{
    uint64_t region[2];
    if (failed->arguments[2] != CL_BUFFER_CREATE_TYPE_REGION ||
        !read_sizes(failed, failed->arguments[3], region, 2))
        return false;
    const uint64_t origin = region[0];
    const uint64_t size = region[1];
    if (failed->status == CL_MISALIGNED_SUB_BUFFER_OFFSET) {
        const uint64_t alignment = base_alignment(failed);
        return alignment && origin % alignment &&
               SAY(failed,
                   "the origin %" PRIu64 " is not a multiple of %" PRIu64
                   " bytes (CL_DEVICE_MEM_BASE_ADDR_ALIGN, which counts bits)",
                   origin, alignment);
    }
    if (!size)
        return SAY(failed, "the region's size is 0, and a sub-buffer cannot be empty");
    return passes_end(failed, "buffer", failed->arguments[0], origin, size);
}

static bool divides_sub_buffer(const struct failed_call *failed)
{
    const uint64_t buffer = failed->arguments[0];
    return held_number(failed, HANDLE_MEMORY, buffer, CL_MEM_ASSOCIATED_MEMOBJECT, 0) &&
           held_number(failed, HANDLE_MEMORY, buffer, CL_MEM_TYPE, 0) == CL_MEM_OBJECT_BUFFER &&
           SAY(failed, "the buffer is itself a sub-buffer; take the region from its parent");
}

static bool say_memory_in_use(const struct failed_call *failed)
{
    struct trace_holdings buffers = {0};
    const char *total = "CL_DEVICE_GLOBAL_MEM_SIZE";
    const bool is_creating = concerns(failed, "clCreate*");
    if (!ask_exactly(failed->call, QUESTION(ASK_BUFFERS_HELD), &buffers, sizeof buffers) ||
        !buffers.count)
        return false;
    const uint64_t most =
        is_creating ? context_limit(failed, total)
                    : property_uint(device_entry(failed, queue_device(failed)), total, UINT64_MAX);
    text_put(failed->hint, "the process holds at least ");
    text_bytes(failed->hint, buffers.sum);
    text_format(failed->hint, " in %" PRIu64 " buffer%s", buffers.count, plural(buffers.count));
    if (most != UINT64_MAX) {
        text_put(failed->hint, ", and the device has ");
        text_bytes(failed->hint, most);
        text_put(failed->hint, " for all programs");
    }
    return is_creating ||
           SAY(failed, "; a driver may allocate a buffer only when it is first used");
}

#define CREATIONS "clCreateBuffer* clCreateImage*"

const struct call_rule buffer_rules[] = {
    {CREATIONS " clCreateSubBuffer", {CL_INVALID_VALUE}, has_clashing_flags},
    {CREATIONS, {CL_INVALID_HOST_PTR}, has_wrong_host_pointer},
    {"clCreateBuffer*",
     {CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES,
      CL_OUT_OF_HOST_MEMORY},
     has_wrong_size},
    {"clCreateSubBuffer",
     {CL_MISALIGNED_SUB_BUFFER_OFFSET, CL_INVALID_VALUE, CL_INVALID_BUFFER_SIZE},
     has_wrong_region},
    {"clCreateSubBuffer", {CL_INVALID_MEM_OBJECT}, divides_sub_buffer},
    {CREATIONS " clEnqueue*", {CL_MEM_OBJECT_ALLOCATION_FAILURE}, say_memory_in_use},
    {0},
};

/* Reading, writing, copying, filling and mapping. */
#include "trace/explain/failed_call.h"

enum { AXES = 3, LARGEST_PATTERN = 128 };

/* One end of a transfer: the positions of its arguments. */
struct transfer_end {
    const char *calls;
    const char *noun;
    size_t object;
    size_t origin;
    size_t extent;
    /* Only for a rectangle: its row pitch, which the slice pitch follows. */
    size_t pitches;
};

static const struct transfer_end ranges[] = {
    {"clEnqueueReadBuffer clEnqueueWriteBuffer", "buffer", 1, 3, 4},
    {"clEnqueueMapBuffer clEnqueueFillBuffer", "buffer", 1, 4, 5},
    {"clEnqueueCopyBuffer", "source", 1, 3, 5},
    {"clEnqueueCopyBuffer", "destination", 2, 4, 5},
};

static const struct transfer_end boxes[] = {
    {"clEnqueueReadImage clEnqueueWriteImage clEnqueueFillImage", "image", 1, 3, 4},
    {"clEnqueueMapImage", "image", 1, 4, 5},
    {"clEnqueueCopyImage", "source", 1, 3, 5},
    {"clEnqueueCopyImage", "destination", 2, 4, 5},
    {"clEnqueueCopyImageToBuffer", "image", 1, 3, 4},
    {"clEnqueueCopyBufferToImage", "image", 2, 4, 5},
    {"clEnqueueReadBufferRect clEnqueueWriteBufferRect", "buffer", 1, 3, 5, 6},
    {"clEnqueueCopyBufferRect", "source", 1, 3, 5, 6},
    {"clEnqueueCopyBufferRect", "destination", 2, 4, 5, 8},
};

static bool has_no_host_pointer(const struct failed_call *failed)
{
    const size_t position = concerns(failed, "*Rect") ? 10 : concerns(failed, "*Image") ? 7 : 5;
    return !failed->arguments[position] && SAY(failed, "the pointer to the host's memory is NULL");
}

static bool has_wrong_range(const struct failed_call *failed)
{
    const uint64_t *arguments = failed->arguments;
    for (const struct transfer_end *end = ranges; end < ranges + COUNT_OF(ranges); end++) {
        if (!concerns(failed, end->calls))
            continue;
        if (passes_end(failed, end->noun, arguments[end->object], arguments[end->origin],
                       arguments[end->extent]))
            return true;
        if (!arguments[end->extent])
            return SAY(failed, "the size is 0; leave out a call that has nothing to do");
    }
    return false;
}

static bool has_wrong_pattern(const struct failed_call *failed)
{
    const uint64_t pattern = failed->arguments[3];
    const uint64_t offset = failed->arguments[4];
    const uint64_t size = failed->arguments[5];
    if (!pattern || pattern > LARGEST_PATTERN || pattern & (pattern - 1))
        return SAY(failed,
                   "the pattern's size is %" PRIu64 ", and must be a power of two up to 128",
                   pattern);
    return (offset % pattern || size % pattern) &&
           SAY(failed,
               "the offset %" PRIu64 " and the size %" PRIu64
               " must be multiples of the pattern's size, %" PRIu64,
               offset, size, pattern);
}

/* A CL_IMAGE_ query for the axis, or 0 where the type has only one pixel along it. */
static uint32_t axis_query(uint64_t type, size_t axis)
{
    if (axis == 0)
        return CL_IMAGE_WIDTH;
    if (type == (axis == 1 ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE2D_ARRAY))
        return CL_IMAGE_ARRAY_SIZE;
    if (type == CL_MEM_OBJECT_IMAGE3D)
        return axis == 1 ? CL_IMAGE_HEIGHT : CL_IMAGE_DEPTH;
    return axis == 1 && (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
               ? CL_IMAGE_HEIGHT
               : 0;
}

static bool leaves_image(const struct failed_call *failed, const struct transfer_end *end,
                         const uint64_t *origin, const uint64_t *region)
{
    const uint64_t image = failed->arguments[end->object];
    const uint64_t type = held_number(failed, HANDLE_MEMORY, image, CL_MEM_TYPE, 0);
    for (size_t i = 0;
         type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER && i < AXES; i++) {
        const uint32_t code = axis_query(type, i);
        const uint64_t room =
            code ? ask_number(failed->call, QUESTION(ASK_IMAGE, code, image), 0) : 1;
        if (room && (origin[i] > room || region[i] > room - origin[i]))
            return SAY(failed,
                       "a region of %" PRIu64 " at %" PRIu64
                       " goes beyond the %s, which measures %" PRIu64 " in dimension %zu",
                       region[i], origin[i], end->noun, room, i);
    }
    return false;
}

static bool leaves_buffer(const struct failed_call *failed, const struct transfer_end *end,
                          const uint64_t *origin, const uint64_t *region)
{
    const uint64_t *pitches = failed->arguments + end->pitches;
    const uint64_t row = pitches[0] ? pitches[0] : region[0];
    const uint64_t slice = pitches[1] ? pitches[1] : region[1] * row;
    if (row < region[0])
        return SAY(failed,
                   "the %s's row pitch is %" PRIu64 ", less than the region's %" PRIu64
                   " bytes per row",
                   end->noun, row, region[0]);
    return passes_end(failed, end->noun, failed->arguments[end->object],
                      origin[2] * slice + origin[1] * row + origin[0],
                      (region[2] - 1) * slice + (region[1] - 1) * row + region[0]);
}

static bool has_wrong_box(const struct failed_call *failed)
{
    for (const struct transfer_end *end = boxes; end < boxes + COUNT_OF(boxes); end++) {
        uint64_t origin[AXES];
        uint64_t region[AXES];
        if (!concerns(failed, end->calls) ||
            !read_sizes(failed, failed->arguments[end->origin], origin, AXES) ||
            !read_sizes(failed, failed->arguments[end->extent], region, AXES))
            continue;
        for (size_t i = 0; i < AXES; i++)
            if (!region[i])
                return SAY(failed, "region[%zu] is 0; a dimension that is not used takes 1", i);
        if ((end->pitches ? leaves_buffer : leaves_image)(failed, end, origin, region))
            return true;
    }
    return false;
}

static bool overlaps(const struct failed_call *failed)
{
    const uint64_t from = failed->arguments[3];
    const uint64_t to = failed->arguments[4];
    const uint64_t size = failed->arguments[5];
    return failed->arguments[1] == failed->arguments[2] &&
           (from < to ? to - from : from - to) < size &&
           SAY(failed,
               "the %" PRIu64 " bytes at offset %" PRIu64 " overlap those at offset %" PRIu64
               " of the same buffer",
               size, from, to);
}

static bool is_closed_to_host(const struct failed_call *failed)
{
    const uint64_t flags =
        held_number(failed, HANDLE_MEMORY, failed->arguments[1], CL_MEM_FLAGS, 0);
    const uint64_t wanted = concerns(failed, "clEnqueueMap*")    ? failed->arguments[3]
                            : concerns(failed, "clEnqueueRead*") ? CL_MAP_READ
                                                                 : CL_MAP_WRITE;
    const char *flag = NULL;
    if (flags & CL_MEM_HOST_NO_ACCESS)
        flag = "CL_MEM_HOST_NO_ACCESS";
    else if (flags & CL_MEM_HOST_WRITE_ONLY && wanted & CL_MAP_READ)
        flag = "CL_MEM_HOST_WRITE_ONLY";
    else if (flags & CL_MEM_HOST_READ_ONLY &&
             wanted & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
        flag = "CL_MEM_HOST_READ_ONLY";
    return flag && SAY(failed, "the memory object was created with %s", flag);
}

const struct call_rule transfer_rules[] = {
    {"clEnqueue*", {CL_INVALID_VALUE}, has_wrong_range},
    {"clEnqueue*", {CL_INVALID_VALUE}, has_wrong_box},
    {"clEnqueueRead* clEnqueueWrite*", {CL_INVALID_VALUE}, has_no_host_pointer},
    {"clEnqueueFillBuffer", {CL_INVALID_VALUE}, has_wrong_pattern},
    {"clEnqueueCopyBuffer", {CL_MEM_COPY_OVERLAP}, overlaps},
    {"clEnqueueRead* clEnqueueWrite* clEnqueueMap*", {CL_INVALID_OPERATION}, is_closed_to_host},
    {0},
};

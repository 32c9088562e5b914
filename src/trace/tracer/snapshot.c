#include "trace/tracer/snapshot.h"

#include "trace/tracer/activity.h"
#include "trace/tracer/handles.h"
#include "trace/tracer/waiting.h"

#include <stdatomic.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* New memory costs a page fault for every page, so the latest room is kept for the next launch. */
static struct room spare;

static struct room take_room(uint64_t size)
{
    struct room room = spare;
    spare = (struct room){0};
    if (room.size >= size)
        return room;
    char *larger = size < SIZE_MAX / 2 ? realloc(room.bytes, (size_t)size) : NULL;
    return larger ? (struct room){larger, (size_t)size} : room;
}

static void give_back(struct room room)
{
    free(spare.bytes);
    spare = room;
}

static bool is_wanted(const struct captured_memory *memory, bool of_outputs)
{
    return !of_outputs || memory->access != CL_MEM_READ_ONLY;
}

uint64_t snapshot_size(const struct launch_survey *survey, bool of_outputs)
{
    uint64_t size = 0;
    for (size_t i = 0; i < survey->memory_count; i++)
        if (is_wanted(&survey->memories[i], of_outputs))
            size += survey->memories[i].size + captured_digests_size(survey->memories[i].size);
    return size;
}

/* Commands that run one after another, also on a queue that keeps no order. */
struct chain {
    cl_command_queue queue;
    struct wait_list waits;
    cl_event last;
    cl_event added;
};

#define LINK(chain) (chain)->waits.count, (chain)->waits.events, &(chain)->added

static bool extend(struct chain *chain, cl_int status)
{
    if (status != CL_SUCCESS)
        return false;
    if (chain->last)
        next_for(chain->last)->clReleaseEvent(chain->last);
    chain->last = chain->added;
    chain->waits = (struct wait_list){1, &chain->last};
    return true;
}

static const size_t origin[3];

static bool read_directly(struct chain *chain, const struct captured_memory *memory,
                          const struct memory_source *source, void *bytes)
{
    const cl_icd_dispatch *next = next_for(chain->queue);
    const size_t region[] = {(size_t)memory->region[0], (size_t)memory->region[1],
                             (size_t)memory->region[2]};
    return extend(chain, memory->image_type
                             ? next->clEnqueueReadImage(chain->queue, source->object, CL_FALSE,
                                                        origin, region, 0, 0, bytes, LINK(chain))
                             : next->clEnqueueReadBuffer(chain->queue, source->object, CL_FALSE,
                                                         source->offset, (size_t)memory->size,
                                                         bytes, LINK(chain)));
}

static bool read_through_copy(struct chain *chain, const struct captured_memory *memory,
                              const struct memory_source *source, void *bytes)
{
    const cl_icd_dispatch *next = next_for(chain->queue);
    const size_t size = (size_t)memory->size;
    const size_t region[] = {(size_t)memory->region[0], (size_t)memory->region[1],
                             (size_t)memory->region[2]};
    cl_context context = NULL;
    next->clGetMemObjectInfo(source->object, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    cl_mem copy =
        context ? next->clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL) : NULL;
    if (!copy)
        return false;
    const bool good =
        extend(chain, memory->image_type
                          ? next->clEnqueueCopyImageToBuffer(chain->queue, source->object, copy,
                                                             origin, region, 0, LINK(chain))
                          : next->clEnqueueCopyBuffer(chain->queue, source->object, copy,
                                                      source->offset, 0, size, LINK(chain))) &&
        read_directly(chain, &(struct captured_memory){size}, &(struct memory_source){copy}, bytes);
    next->clReleaseMemObject(copy);
    return good;
}

/* A buffer that a CPU's driver has allocated, and that no recorded launch has had yet. */
static bool may_lack_pages(cl_command_queue queue, cl_mem buffer)
{
    static uint64_t seen[HANDLE_SLOTS + 1];
    const cl_icd_dispatch *next = next_for(queue);
    const uint64_t serial = handle_serial(HANDLE_MEMORY, buffer);
    uint64_t *last = &seen[handle_slot(HANDLE_MEMORY, buffer)];
    cl_device_id device = NULL;
    cl_device_type type = 0;
    cl_mem_flags flags = 0;
    cl_uint maps = 0;
    if (*last == serial)
        return false;
    *last = serial;
    next->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (device)
        next->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    next->clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    next->clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT, sizeof maps, &maps, NULL);
    return (type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT) == CL_DEVICE_TYPE_CPU && !maps &&
           !(flags & ~(cl_mem_flags)(CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY));
}

/*
 * To read a page that was never written maps the system's page of zeros, and the kernel's write
 * then interrupts every core. That is the largest cost of a recording, so a write that changes
 * nothing comes first.
 */
static void claim_pages(struct chain *chain, const struct captured_memory *memory,
                        const struct memory_source *source)
{
    enum { SMALLEST_PAGE = 4096, WORTH_CLAIMING = 64 * SMALLEST_PAGE };
    const cl_icd_dispatch *next = next_for(chain->queue);
    cl_int status = CL_SUCCESS;
    if (memory->image_type || source->is_closed || memory->size < WORTH_CLAIMING ||
        !may_lack_pages(chain->queue, source->object))
        return;
    char *bytes =
        next->clEnqueueMapBuffer(chain->queue, source->object, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE,
                                 source->offset, (size_t)memory->size, LINK(chain), &status);
    if (!extend(chain, status))
        return;
    if (await_event(chain->last, 0) && event_state(chain->last) == CL_COMPLETE)
        for (size_t at = 0; at < memory->size; at += SMALLEST_PAGE)
            atomic_fetch_or((volatile _Atomic char *)(bytes + at), 0);
    extend(chain, next->clEnqueueUnmapMemObject(chain->queue, source->object, bytes, LINK(chain)));
}

void snapshot_start(struct snapshot *snapshot, const struct launch_survey *survey, bool of_outputs,
                    cl_command_queue queue, struct wait_list waits)
{
    const uint64_t size = snapshot_size(survey, of_outputs);
    *snapshot = (struct snapshot){.room = take_room(size)};
    if (snapshot->room.size < size) {
        snapshot->obstacle = OBSTACLE_NO_ROOM;
        return;
    }
    struct chain chain = {queue, waits};
    char *bytes = snapshot->room.bytes;
    for (size_t i = 0; i < survey->memory_count && !snapshot->obstacle; i++) {
        const struct captured_memory *memory = &survey->memories[i];
        const struct memory_source *source = &survey->sources[i];
        if (!is_wanted(memory, of_outputs))
            continue;
        if (!of_outputs)
            claim_pages(&chain, memory, source);
        if (!(source->is_closed ? read_through_copy : read_directly)(&chain, memory, source, bytes))
            snapshot->obstacle = OBSTACLE_UNREADABLE_MEMORY;
        bytes += memory->size;
    }
    snapshot->event = chain.last;
}

/* Returns where the digests start. */
static const void *take_digests(const struct snapshot *snapshot, const struct launch_survey *survey,
                                bool of_outputs)
{
    const char *bytes = snapshot->room.bytes;
    char *start = snapshot->room.bytes;
    for (size_t i = 0; i < survey->memory_count; i++)
        start += is_wanted(&survey->memories[i], of_outputs) ? survey->memories[i].size : 0;
    XXH128_canonical_t *digest = (XXH128_canonical_t *)start;
    for (size_t i = 0; i < survey->memory_count; i++) {
        uint64_t left = is_wanted(&survey->memories[i], of_outputs) ? survey->memories[i].size : 0;
        for (size_t length = 0; left; left -= length, bytes += length) {
            length = left < CAPTURED_CHUNK_SIZE ? (size_t)left : CAPTURED_CHUNK_SIZE;
            XXH128_canonicalFromHash(digest++, XXH3_128bits(bytes, length));
        }
    }
    return start;
}

enum instruction snapshot_tell(struct snapshot *snapshot, const struct launch_survey *survey,
                               struct trace_event event)
{
    if (!snapshot->obstacle && event_state(snapshot->event) != CL_COMPLETE)
        snapshot->obstacle = OBSTACLE_UNREADABLE_MEMORY;
    event.arguments[1] = snapshot->obstacle;
    event.arguments[2] = (uintptr_t)snapshot->room.bytes;
    if (snapshot->room.bytes && !snapshot->obstacle)
        event.arguments[3] = (uintptr_t)take_digests(snapshot, survey, event.kind == EVENT_OUTPUTS);
    const enum instruction instruction = tell(&event);
    if (snapshot->event)
        next_for(snapshot->event)->clReleaseEvent(snapshot->event);
    if (snapshot->room.bytes)
        give_back(snapshot->room);
    *snapshot = (struct snapshot){0};
    return instruction;
}

#include "trace/tracer/handles.h"

#include <stdatomic.h>
#include <string.h>

/* Handles are aligned, so the low bit can mark one as released until its slot is needed. */
enum { RELEASED = 1 };

/* OpenCL lets only one thread at a time set a kernel's arguments, so these need no lock. */
static uint8_t argument_sets[HANDLE_SLOTS][TRACKED_KERNEL_ARGUMENTS / 8];

/* What is known of one object. */
static struct handle_record {
    _Atomic uintptr_t handle;
    _Atomic uint64_t note;
    _Atomic uint64_t serial;
    _Atomic uint32_t holders;
} slots[HANDLE_KIND_COUNT][HANDLE_SLOTS];

static struct handle_record *home_of(enum handle_kind kind, const void *handle)
{
    const uint64_t hash = (uint64_t)(uintptr_t)handle * UINT64_C(0x9E3779B97F4A7C15);
    return &slots[kind][hash >> (64 - HASH_BITS)];
}

static struct handle_record *find(enum handle_kind kind, const void *handle, uintptr_t mark)
{
    struct handle_record *home = home_of(kind, handle);
    for (size_t i = 0; handle && !((uintptr_t)handle & RELEASED) && i < HANDLE_NEIGHBOURS; i++)
        if (home[i].handle == ((uintptr_t)handle | mark))
            return &home[i];
    return NULL;
}

static void vacate(enum handle_kind kind, const void *handle, uintptr_t mark)
{
    struct handle_record *slot = find(kind, handle, mark);
    uintptr_t expected = (uintptr_t)handle | mark;
    if (slot)
        atomic_compare_exchange_strong(&slot->handle, &expected, 0);
}

void handle_forget(enum handle_kind kind, const void *handle)
{
    vacate(kind, handle, 0);
    vacate(kind, handle, RELEASED);
}

void handle_created(enum handle_kind kind, const void *handle, uint64_t note)
{
    static _Atomic uint64_t last_serial;
    struct handle_record *home = home_of(kind, handle);
    handle_forget(kind, handle);
    for (struct handle_record *slot = home; slot < home + HANDLE_NEIGHBOURS; slot++) {
        uintptr_t before = slot->handle;
        if ((!before || before & RELEASED) &&
            atomic_compare_exchange_strong(&slot->handle, &before, (uintptr_t)handle)) {
            slot->serial = ++last_serial;
            slot->holders = 1;
            slot->note = note;
            return;
        }
    }
}

void handle_retained(enum handle_kind kind, const void *handle)
{
    struct handle_record *slot = find(kind, handle, 0);
    if (slot)
        slot->holders++;
    else /* If the handle counts as released, another object has kept it alive. */
        vacate(kind, handle, RELEASED);
}

bool handle_releasing(enum handle_kind kind, const void *handle)
{
    struct handle_record *slot = find(kind, handle, 0);
    if (slot && --slot->holders == 0)
        slot->handle |= RELEASED;
    return slot != NULL;
}

enum handle_state handle_state(enum handle_kind kind, const void *handle)
{
    if (find(kind, handle, 0))
        return HANDLE_HELD;
    return find(kind, handle, RELEASED) ? HANDLE_RELEASED : HANDLE_UNKNOWN;
}

uint64_t handle_note(enum handle_kind kind, const void *handle)
{
    const struct handle_record *slot = find(kind, handle, 0);
    return slot ? slot->note : 0;
}

uint64_t handle_serial(enum handle_kind kind, const void *handle)
{
    const struct handle_record *slot = find(kind, handle, 0);
    return slot ? slot->serial : 0;
}

uint64_t handle_last_note(enum handle_kind kind, const void *handle)
{
    const struct handle_record *released = find(kind, handle, RELEASED);
    return released ? released->note : handle_note(kind, handle);
}

size_t handle_slot(enum handle_kind kind, const void *handle)
{
    const struct handle_record *slot = find(kind, handle, 0);
    return slot ? (size_t)(slot - slots[kind]) : HANDLE_SLOTS;
}

struct trace_holdings handle_holdings(enum handle_kind kind, uint64_t note)
{
    struct trace_holdings holdings = {0};
    for (const struct handle_record *slot = slots[kind]; slot < slots[kind] + HANDLE_SLOTS;
         slot++) {
        if (slot->handle && !(slot->handle & RELEASED) && slot->note &&
            (!note || slot->note == note)) {
            holdings.count++;
            holdings.sum += slot->note;
        }
    }
    return holdings;
}

uint8_t *arguments_set(const void *kernel)
{
    const size_t slot = handle_slot(HANDLE_KERNEL, kernel);
    return slot < HANDLE_SLOTS ? argument_sets[slot] : NULL;
}

void kernel_created(const void *kernel, uint64_t program, const void *original)
{
    handle_created(HANDLE_KERNEL, kernel, program);
    const uint8_t *model = arguments_set(original);
    uint8_t *set = arguments_set(kernel);
    if (set && model)
        memmove(set, model, sizeof *argument_sets);
    else if (set) /* The clone of an unknown kernel may have any argument set. */
        memset(set, original ? UINT8_MAX : 0, sizeof *argument_sets);
}

void arguments_note(const void *kernel, uint32_t index)
{
    uint8_t *set = arguments_set(kernel);
    if (set && index < TRACKED_KERNEL_ARGUMENTS)
        set[index / 8] |= (uint8_t)(1U << index % 8);
}

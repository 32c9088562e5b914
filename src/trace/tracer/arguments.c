#include "trace/tracer/arguments.h"

#include "trace/tracer/handles.h"

#include <string.h>

/* OpenCL lets only one thread at a time set a kernel's arguments, so no lock is needed. */
static uint8_t sets[HANDLE_SLOTS][TRACKED_KERNEL_ARGUMENTS / 8];

uint8_t *arguments_set(const void *kernel)
{
    const ptrdiff_t slot = handle_slot(HANDLE_KERNEL, kernel);
    return slot < 0 ? NULL : sets[slot];
}

void arguments_start(const void *kernel, const void *original)
{
    const uint8_t *model = arguments_set(original);
    uint8_t *set = arguments_set(kernel);
    if (set && model)
        memmove(set, model, sizeof *sets);
    else if (set) /* The clone of an unknown kernel may have any. */
        memset(set, original ? UINT8_MAX : 0, sizeof *sets);
}

void arguments_note(const void *kernel, uint32_t index)
{
    uint8_t *set = arguments_set(kernel);
    if (set && index < TRACKED_KERNEL_ARGUMENTS)
        set[index / 8] |= (uint8_t)(1U << index % 8);
}

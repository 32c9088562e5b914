#include "trace/tracer/kernel_values.h"

#include "trace/tracer/handles.h"
#include "trace/tracer/settings.h"

#include <stdlib.h>
#include <string.h>

/* A driver that takes a higher index has not checked it. */
enum { MOST_ARGUMENTS = 1 << 16 };

/* OpenCL lets only one thread at a time set a kernel's arguments, so these need no lock. */
static struct kernel_values all_values[HANDLE_SLOTS];

static struct kernel_values *values_of(const void *kernel)
{
    const size_t slot = settings.launches ? handle_slot(HANDLE_KERNEL, kernel) : HANDLE_SLOTS;
    return slot < HANDLE_SLOTS ? &all_values[slot] : NULL;
}

const struct kernel_values *kernel_values_of(const void *kernel)
{
    return values_of(kernel);
}

static bool make_room(struct kernel_values *values, size_t count)
{
    if (count <= values->count)
        return true;
    struct kernel_value *items =
        count <= MOST_ARGUMENTS ? realloc(values->items, count * sizeof *items) : NULL;
    if (!items)
        return false;
    memset(items + values->count, 0, (count - values->count) * sizeof *items);
    values->items = items;
    values->count = count;
    return true;
}

void kernel_values_set(const void *kernel, uint32_t index, enum value_state state, size_t size,
                       const void *bytes)
{
    struct kernel_values *values = values_of(kernel);
    if (!values || !make_room(values, (size_t)index + 1))
        return;
    void *copy = bytes && size ? malloc(size) : NULL;
    if (copy)
        memcpy(copy, bytes, size);
    free(values->items[index].bytes);
    values->items[index] = (struct kernel_value){bytes && !copy ? VALUE_UNSET : state, size, copy};
}

void kernel_values_start(const void *kernel, const void *original)
{
    struct kernel_values *values = values_of(kernel);
    const struct kernel_values *model = values_of(original);
    if (!values)
        return;
    for (size_t i = 0; i < values->count; i++)
        free(values->items[i].bytes);
    free(values->items);
    *values = (struct kernel_values){.reaches_svm = model && model->reaches_svm};
    for (uint32_t i = 0; model && i < model->count; i++)
        kernel_values_set(kernel, i, model->items[i].state, model->items[i].size,
                          model->items[i].bytes);
}

void kernel_values_note_svm(const void *kernel)
{
    struct kernel_values *values = values_of(kernel);
    if (values)
        values->reaches_svm = true;
}

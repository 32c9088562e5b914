#include "trace/tracer/dispatch.h"

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

enum { MOST_DRIVERS = 64 };

/* Loaders set these up once, before any call can reach them. */
static cl_icd_dispatch originals[MOST_DRIVERS];
static const cl_icd_dispatch *driver_tables[MOST_DRIVERS];
static atomic_size_t driver_count;
static bool is_layer;

cl_icd_dispatch *own_table(const void *object)
{
    return *(cl_icd_dispatch *const *)object;
}

bool is_icd2(const void *object)
{
    /* The tag stands in place of the first function, and spells OPENCL31 or CL31. */
    const uint64_t tag = sizeof(void *) == 8 ? UINT64_C(0x4F50454E434C3331) : 0x434C3331;
    return *(const uintptr_t *)own_table(object) == tag;
}

cl_icd_dispatch *loaders_table(const void *object)
{
    return is_icd2(object) ? ((cl_icd_dispatch *const *)object)[1] : NULL;
}

const cl_icd_dispatch *next_for(const void *object)
{
    for (size_t i = 1; object && i < driver_count; i++)
        if (driver_tables[i] == own_table(object) || driver_tables[i] == loaders_table(object))
            return &originals[i];
    return &originals[0];
}

static void copy_table(cl_icd_dispatch *copy, const cl_icd_dispatch *table, size_t entries)
{
    const size_t size = entries * sizeof(void *);
    memcpy(copy, table, size < sizeof *copy ? size : sizeof *copy);
}

bool dispatch_through_layer(const cl_icd_dispatch *target, size_t entries)
{
    if (driver_count)
        return false;
    if (!is_layer)
        copy_table(&originals[0], target, entries);
    is_layer = true;
    return true;
}

const cl_icd_dispatch *dispatch_through_driver(const cl_icd_dispatch *table, size_t entries)
{
    for (size_t i = 0; i < driver_count; i++)
        if (driver_tables[i] == table)
            return &originals[i];
    if (is_layer || driver_count == MOST_DRIVERS)
        return NULL;
    copy_table(&originals[driver_count], table, entries);
    driver_tables[driver_count] = table;
    return &originals[driver_count++];
}

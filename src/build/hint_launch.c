/* Kernels that need more than the device can launch. */
#include "build/from_text.h"
#include "build/hint_rules.h"
#include "build/symbols.h"
#include "device/quirks.h"
#include "report/device.h"

#include <inttypes.h>

/* Some CPU drivers do not check, so "cannot be launched" would claim too much. */
#define CONSEQUENCE "so OpenCL does not allow its launch"

static void hint_local_memory(const struct evidence *evidence, const char *kernel, uint64_t needed)
{
    const uint64_t available =
        property_uint(evidence->device->entry, "CL_DEVICE_LOCAL_MEM_SIZE", UINT64_MAX);
    if (needed <= available)
        return;
    struct text need = {0};
    struct text have = {0};
    text_bytes(&need, needed);
    text_bytes(&have, available);
    if (equal(need.data, have.data))
        text_format(&need, " (%" PRIu64 " bytes)", needed);
    result_add_hint(evidence->result, "local-memory",
                    "kernel %s needs %s of local memory and the device has %s, " CONSEQUENCE,
                    kernel, need.data, have.data);
    text_free(&need);
    text_free(&have);
}

/*
 * NVIDIA: Entry function 'k' uses too much shared data (0x40000 bytes, 0xc000 max)
 * AMD: local memory (160000) exceeds limit (65536) in function 'k'
 */
void hint_shared_data(const struct evidence *evidence, const struct diagnostic *error)
{
    const bool says_local = contains(error->message, "local memory (");
    char *kernel = name_after(error->message, says_local ? ") in function" : "Entry function");
    char *size =
        name_after(error->message, says_local ? "local memory (" : "too much shared data (");
    if (kernel && size)
        hint_local_memory(evidence, kernel, strtoull(size, NULL, 0));
    free(kernel);
    free(size);
}

/* The limit that the required size is over, in words; NULL if it is within all known ones. */
static char *group_obstacle(const struct device *device, const struct kernel *kernel)
{
    const js *axis_limits = property(device->entry, "CL_DEVICE_MAX_WORK_ITEM_SIZES");
    uint64_t items = 1;
    for (size_t i = 0; i < COUNT_OF(kernel->required_group); i++) {
        const size_t size = size_max(kernel->required_group[i], 1);
        const size_t most = js_size_at(axis_limits, i, SIZE_MAX);
        if (size > most)
            return xformat("the device allows %zu work-items in dimension %zu", most, i);
        items = items > UINT64_MAX / size ? UINT64_MAX : items * size;
    }
    const uint64_t most = device_group_limit(device->entry);
    if (items > most)
        return xformat("the device allows %" PRIu64 " work-items in a group", most);
    const uint64_t own = kernel->resources[RESOURCE_GROUP_LIMIT].value;
    if (own && items > own && !quirk_of(device, QUIRK_UNDERSTATES_KERNEL_GROUP))
        return xformat("the device allows this kernel %" PRIu64 " work-items in a group", own);
    return NULL;
}

static void hint_group(const struct evidence *evidence, const char *name,
                       const struct kernel *kernel)
{
    const size_t *sizes = kernel->required_group;
    char *obstacle = sizes[0] ? group_obstacle(evidence->device, kernel) : NULL;
    if (obstacle)
        result_add_hint(evidence->result, "work-group-size",
                        "kernel %s requires work-groups of %zux%zux%zu and %s, " CONSEQUENCE, name,
                        sizes[0], sizes[1], sizes[2], obstacle);
    free(obstacle);
}

/* One hint serves for all such kernels, which would crowd out the other hints. */
static void hint_images(const struct evidence *evidence)
{
    const js *support = property(evidence->device->entry, "CL_DEVICE_IMAGE_SUPPORT");
    struct kernels *kernels = &evidence->result->kernels;
    if (!js_is_bool(support) || js_as_bool(support))
        return;
    if (evidence->program)
        find_images_in_text(kernels, evidence->program);
    const struct kernel *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < kernels->count; i++) {
        const struct kernel *kernel = &kernels->items[i];
        if ((kernel->takes_image || kernel_has_image_argument(kernel)) && !count++)
            first = kernel;
    }
    if (!first)
        return;
    struct text others = {0};
    if (count > 1)
        text_format(&others, ", nor that of %zu more", count - 1);
    result_add_hint(evidence->result, "no-images",
                    "kernel %s takes an image and the device has no image support, " CONSEQUENCE
                    "%s",
                    first->name ? first->name : "(unnamed)", text_view(&others));
    text_free(&others);
}

/* To list kernels clprobe may skip optimisation, which would have removed unused memory. */
static bool memory_may_be_overstated(const struct evidence *evidence)
{
    if (!evidence->program || !options_have(evidence->result->options, "-cl-opt-disable"))
        return false;
    const struct list *flags = &evidence->program->options->flags;
    for (size_t i = 0; i < flags->count; i++)
        if (options_have(flags->items[i], "-cl-opt-disable"))
            return false;
    return true;
}

void hint_launches(const struct evidence *evidence)
{
    const struct kernels *kernels = &evidence->result->kernels;
    const bool overstated = memory_may_be_overstated(evidence);
    for (size_t i = 0; i < kernels->count; i++) {
        const struct kernel *kernel = &kernels->items[i];
        const char *name = kernel->name ? kernel->name : "(unnamed)";
        if (!overstated)
            hint_local_memory(evidence, name, kernel->resources[RESOURCE_LOCAL_MEMORY].value);
        hint_group(evidence, name, kernel);
    }
    hint_images(evidence);
}

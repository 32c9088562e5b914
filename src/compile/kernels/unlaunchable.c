/* Kernels that build, and that need more than the device can launch. */
#include "compile/kernels/kernels.h"
#include "device/limits.h"
#include "model/device.h"

#include <inttypes.h>

/* Some CPU drivers do not check, so "cannot be launched" would claim too much. */
#define CONSEQUENCE "so OpenCL does not allow its launch"

/* Takes over the message, and adds nothing for NULL. */
static void add_excess(struct excesses *excesses, const struct kernel *kernel,
                       enum problem_code code, char *message)
{
    if (!message)
        return;
    struct excess *excess = APPEND(excesses->items, excesses->count);
    *excess = (struct excess){kernel, code};
    excess->message = message;
}

static const char *label_of(const struct kernel *kernel)
{
    return string_or(kernel->name, "(unnamed)");
}

char *describe_local_excess(const struct device *device, const char *kernel, uint64_t needed,
                            bool at_least)
{
    const struct violation violation = launch_violation(
        device->entry, &(struct launch_needs){.local_memory = needed}, LIMIT_LOCAL_MEMORY);
    if (!violation.limit)
        return NULL;
    AUTO(text_free) struct text need = {0};
    AUTO(text_free) struct text have = {0};
    text_bytes(&need, needed);
    text_bytes(&have, violation.allowed);
    if (equal(need.data, have.data))
        text_format(&need, " (%" PRIu64 " bytes)", needed);
    return xformat("kernel %s needs %s%s of local memory and the device has %s, " CONSEQUENCE,
                   kernel, at_least ? "at least " : "", need.data, have.data);
}

static char *describe_memory(const struct device *device, const struct kernel *kernel)
{
    const struct figure *figure = &kernel->resources[RESOURCE_LOCAL_MEMORY];
    return describe_local_excess(device, label_of(kernel),
                                 figure->known ? figure->value : kernel->least_local_memory,
                                 !figure->known);
}

/* The limit that the required size is over, in words; NULL if it is within all known ones. */
static char *exceeded_group_limit(const struct device *device, const struct kernel *kernel)
{
    struct launch_needs needs = {.axes = LAUNCH_AXES,
                                 .has_local = true,
                                 .kernel_group_limit = trusted_group_limit(
                                     device, kernel->resources[RESOURCE_GROUP_LIMIT].value)};
    for (size_t i = 0; i < LAUNCH_AXES; i++)
        needs.local[i] = size_max(kernel->required_group[i], 1);
    const struct violation violation =
        launch_violation(device->entry, &needs, LIMITS_OF_GROUP_SIZE);
    if (violation.limit == LIMIT_GROUP_AXIS)
        return xformat("the device allows %" PRIu64 " work-items in dimension %zu",
                       violation.allowed, violation.axis);
    return violation.limit ? xformat("the device allows %s%" PRIu64 " work-items in a group",
                                     violation.limit == LIMIT_KERNEL_GROUP ? "this kernel " : "",
                                     violation.allowed)
                           : NULL;
}

static char *describe_group(const struct device *device, const struct kernel *kernel)
{
    const size_t *sizes = kernel->required_group;
    /* The minimal profiles have the specification's floor of one work-item, which is no limit. */
    const bool is_floor = driver_is_stand_in(device->driver) && !driver_icd(device->driver) &&
                          device_group_limit(device->entry) == 1;
    AUTO_FREE char *limit = sizes[0] && !is_floor ? exceeded_group_limit(device, kernel) : NULL;
    return limit ? xformat("kernel %s requires work-groups of %zux%zux%zu and %s, " CONSEQUENCE,
                           label_of(kernel), sizes[0], sizes[1], sizes[2], limit)
                 : NULL;
}

/* One message serves for all such kernels, which would crowd out all else. */
static void check_images(struct excesses *excesses, const struct kernels *kernels)
{
    const struct kernel *first = NULL;
    size_t count = 0;
    EACH (kernel, kernels->items, kernels->count) {
        if ((kernel->takes_image || kernel_has_image_argument(kernel)) && !count++)
            first = kernel;
    }
    if (!first)
        return;
    struct text message = {0};
    text_format(&message,
                "kernel %s takes an image and the device has no image support, " CONSEQUENCE,
                label_of(first));
    if (count > 1)
        text_format(&message, ", nor that of %zu more", count - 1);
    add_excess(excesses, first, CODE_NO_IMAGES, text_take(&message));
}

bool device_lacks_images(const struct device *device)
{
    const js *support = property(device->entry, "CL_DEVICE_IMAGE_SUPPORT");
    return js_is_bool(support) && !js_as_bool(support);
}

struct excesses find_excesses(struct kernels *kernels, const struct program *program,
                              const struct device *device)
{
    struct excesses excesses = {0};
    EACH (kernel, kernels->items, kernels->count) {
        add_excess(&excesses, kernel, CODE_LOCAL_MEMORY, describe_memory(device, kernel));
        add_excess(&excesses, kernel, CODE_WORK_GROUP_SIZE, describe_group(device, kernel));
    }
    if (!device_lacks_images(device))
        return excesses;
    find_images_in_text(kernels, program);
    check_images(&excesses, kernels);
    return excesses;
}

void excesses_free(struct excesses *excesses)
{
    for (size_t i = 0; i < excesses->count; i++)
        free(excesses->items[i].message);
    free(excesses->items);
}

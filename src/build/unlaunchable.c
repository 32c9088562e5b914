#include "build/unlaunchable.h"

#include "build/from_text.h"
#include "device/quirks.h"
#include "report/device.h"

#include <inttypes.h>

/* Some CPU drivers do not check, so "cannot be launched" would claim too much. */
#define CONSEQUENCE "so OpenCL does not allow its launch"

/* Takes over the message, and adds nothing for NULL. */
static void add_excess(struct excesses *excesses, const struct kernel *kernel, const char *code,
                       char *message)
{
    if (!message)
        return;
    struct excess *excess = APPEND(excesses->items, excesses->count);
    *excess = (struct excess){.kernel = kernel, .code = code};
    excess->message = message;
}

static const char *label_of(const struct kernel *kernel)
{
    return kernel->name ? kernel->name : "(unnamed)";
}

char *describe_local_excess(const struct device *device, const char *kernel, uint64_t needed,
                            bool at_least)
{
    const uint64_t available = property_uint(device->entry, "CL_DEVICE_LOCAL_MEM_SIZE", UINT64_MAX);
    if (needed <= available)
        return NULL;
    struct text need = {0};
    struct text have = {0};
    text_bytes(&need, needed);
    text_bytes(&have, available);
    if (equal(need.data, have.data))
        text_format(&need, " (%" PRIu64 " bytes)", needed);
    char *message =
        xformat("kernel %s needs %s%s of local memory and the device has %s, " CONSEQUENCE, kernel,
                at_least ? "at least " : "", need.data, have.data);
    text_free(&need);
    text_free(&have);
    return message;
}

static char *describe_memory(const struct device *device, const struct kernel *kernel)
{
    const struct figure *figure = &kernel->resources[RESOURCE_LOCAL_MEMORY];
    return describe_local_excess(device, label_of(kernel),
                                 figure->known ? figure->value : kernel->least_local_memory,
                                 !figure->known);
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

static char *describe_group(const struct device *device, const struct kernel *kernel)
{
    const size_t *sizes = kernel->required_group;
    /* The minimal profiles have the specification's floor of one work-item, which is no limit. */
    const bool is_floor = !js_count(device->driver) && device_group_limit(device->entry) == 1;
    char *obstacle = sizes[0] && !is_floor ? group_obstacle(device, kernel) : NULL;
    char *message =
        obstacle ? xformat("kernel %s requires work-groups of %zux%zux%zu and %s, " CONSEQUENCE,
                           label_of(kernel), sizes[0], sizes[1], sizes[2], obstacle)
                 : NULL;
    free(obstacle);
    return message;
}

/* One message serves for all such kernels, which would crowd out all else. */
static void check_images(struct excesses *excesses, const struct kernels *kernels)
{
    const struct kernel *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < kernels->count; i++) {
        const struct kernel *kernel = &kernels->items[i];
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
    add_excess(excesses, first, "no-images", text_take(&message));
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
    for (size_t i = 0; i < kernels->count; i++) {
        const struct kernel *kernel = &kernels->items[i];
        add_excess(&excesses, kernel, "local-memory", describe_memory(device, kernel));
        add_excess(&excesses, kernel, "work-group-size", describe_group(device, kernel));
    }
    if (!device_lacks_images(device))
        return excesses;
    if (program)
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

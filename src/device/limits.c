#include "device/limits.h"

#include "device/quirks.h"
#include "model/device.h"
#include "opencl/build_options.h"

uint64_t trusted_group_limit(const struct device *device, uint64_t answer)
{
    return quirk_of(device, QUIRK_UNDERSTATES_KERNEL_GROUP) ? 0 : answer;
}

static bool allows_uneven_groups(const js *device, const char *options)
{
    const bool capable =
        device_version(device) >= 300
            ? js_as_bool(property(device, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"))
            : device_version(device) >= 200;
    return capable && options_allow_uneven_groups(options);
}

/* The product stops at the largest number, and does not wrap. */
static uint64_t product(const uint64_t *sizes, size_t count)
{
    uint64_t result = 1;
    for (size_t i = 0; i < count; i++)
        result = sizes[i] && result > UINT64_MAX / sizes[i] ? UINT64_MAX : result * sizes[i];
    return result;
}

/* Fills in the violation's numbers, and says whether they break its limit. */
static bool is_broken(const js *device, const struct launch_needs *needs, struct violation *found)
{
    const size_t axis = found->axis;
    const bool in_range = axis < needs->axes;
    const bool in_group = in_range && needs->has_local;
    const uint64_t global = needs->global[axis];
    const uint64_t local = in_group ? needs->local[axis] : 1;
    const uint64_t group = needs->has_local ? product(needs->local, needs->axes) : 0;
    const uint64_t reach =
        property_uint(device, "CL_DEVICE_ADDRESS_BITS", 64) == 32 ? UINT32_MAX : UINT64_MAX - 1;
    switch (found->limit) {
    case LIMIT_EMPTY_AXIS:
        return in_range && !global;
    case LIMIT_AXIS_REACH:
        found->asked = global;
        return in_range && (global > reach || needs->offset[axis] > reach - global);
    case LIMIT_TOTAL_REACH:
        return product(needs->global, needs->axes) > reach;
    case LIMIT_REQUIRED_GROUP:
        return needs->required[0] && (!needs->has_local || local != needs->required[axis]);
    case LIMIT_EMPTY_GROUP:
        return !local;
    case LIMIT_GROUP_AXIS:
        found->asked = in_group ? local : 0;
        found->allowed =
            js_size_at(property(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), axis, SIZE_MAX);
        break;
    case LIMIT_DEVICE_GROUP:
        found->asked = group;
        found->allowed = device_group_limit(device);
        break;
    case LIMIT_EVEN_GROUPS:
        found->asked = global;
        found->allowed = local;
        return local && global % local && !allows_uneven_groups(device, needs->options);
    case LIMIT_KERNEL_GROUP:
        found->asked = group;
        found->allowed = needs->kernel_group_limit ? needs->kernel_group_limit : UINT64_MAX;
        break;
    case LIMIT_LOCAL_MEMORY:
        found->asked = needs->local_memory;
        found->allowed = property_uint(device, "CL_DEVICE_LOCAL_MEM_SIZE", UINT64_MAX);
        break;
    case LIMIT_NONE:
        break;
    }
    return found->asked > found->allowed;
}

struct violation launch_violation(const js *device, const struct launch_needs *needs,
                                  unsigned limits)
{
    for (unsigned limit = 1; limit <= limits; limit *= 2) {
        for (size_t axis = 0; limits & limit && axis < LAUNCH_AXES; axis++) {
            struct violation found = {(enum limit)limit, axis};
            if (is_broken(device, needs, &found))
                return found;
        }
    }
    return (struct violation){LIMIT_NONE};
}

/* Says in words why a device or a kernel cannot take a launch. */
#include "run/plan/steps.h"

#include "device/limits.h"
#include "model/device.h"

#include <inttypes.h>

static bool refuse_bytes(const char *what, const char *label, uint64_t needed, uint64_t available,
                         const char *limit, struct text *error)
{
    fail(error, "%s%s takes ", what, label);
    text_bytes(error, needed);
    text_put(error, ", and the device allows ");
    text_bytes(error, available);
    return fail(error, " (%s)", limit);
}

static bool check_bytes(const char *what, const char *label, uint64_t needed, const js *device,
                        const char *limit, struct text *error)
{
    const uint64_t available = property_uint(device, limit, UINT64_MAX);
    return needed <= available || refuse_bytes(what, label, needed, available, limit, error);
}

const char *image_limit_name(const struct parameter *parameter, size_t axis)
{
    static const char *const flat[] = {"CL_DEVICE_IMAGE2D_MAX_WIDTH",
                                       "CL_DEVICE_IMAGE2D_MAX_HEIGHT", ""};
    static const char *const solid[] = {"CL_DEVICE_IMAGE3D_MAX_WIDTH",
                                        "CL_DEVICE_IMAGE3D_MAX_HEIGHT",
                                        "CL_DEVICE_IMAGE3D_MAX_DEPTH"};
    const char *type = parameter->declaration->type;
    if (contains(type, "array"))
        return axis + 1 == image_axes(parameter) ? "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE" : flat[axis];
    if (contains(type, "buffer"))
        return "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE";
    return image_axes(parameter) == 3 ? solid[axis] : flat[axis];
}

static bool check_image(const struct parameter *parameter, const js *device, struct text *error)
{
    const struct range *extent = &parameter->value.extent;
    if (!device_can(device, "images") || device_version(device) < 102)
        return fail(error, "%s is an image, which needs image support and OpenCL 1.2",
                    parameter->label);
    for (size_t i = 0; i < size_min(extent->axes, COUNT_OF(extent->sizes)); i++) {
        const char *limit = image_limit_name(parameter, i);
        if (extent->sizes[i] > property_uint(device, limit, UINT64_MAX))
            return fail(
                error,
                "image %s measures %zu in dimension %zu, and the device allows %" PRIu64 " (%s)",
                parameter->label, extent->sizes[i], i, property_uint(device, limit, 0), limit);
    }
    return true;
}

static bool check_memory(const struct run_plan *plan, const js *device, struct text *error)
{
    uint64_t global = 0;
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (parameter->value.kind != VALUE_DATA && parameter->value.kind != VALUE_IMAGE)
            continue;
        const size_t bytes = device_bytes(&parameter->value);
        const char *limit = parameter->role == ROLE_VALUE ? "CL_DEVICE_MAX_PARAMETER_SIZE"
                            : is_constant(parameter)      ? "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"
                                                          : "CL_DEVICE_MAX_MEM_ALLOC_SIZE";
        if (!check_bytes("argument ", parameter->label, bytes, device, limit, error) ||
            (parameter->role == ROLE_IMAGE && !check_image(parameter, device, error)))
            return false;
        global += bytes;
    }
    return check_bytes("all the data together", "", global, device, "CL_DEVICE_GLOBAL_MEM_SIZE",
                       error);
}

static struct launch_needs needs_of(const struct run_plan *plan, const struct runner *runner,
                                    const struct range *local)
{
    const struct kernel *kernel = runner->kernel;
    struct launch_needs needs = {.axes = plan->global.axes,
                                 .has_local = local->axes > 0,
                                 .kernel_group_limit = trusted_group_limit(
                                     runner->device, kernel->resources[RESOURCE_GROUP_LIMIT].value),
                                 .local_memory = kernel->resources[RESOURCE_LOCAL_MEMORY].value,
                                 .options = runner->built->build.options};
    for (size_t i = 0; i < LAUNCH_AXES; i++) {
        needs.global[i] = plan->global.sizes[i];
        needs.offset[i] = plan->options->offset.sizes[i];
        needs.local[i] = local->sizes[i];
        needs.required[i] = kernel->required_group[i];
    }
    EACH (parameter, plan->parameters, plan->parameter_count)
        if (parameter->role == ROLE_LOCAL)
            needs.local_memory += parameter->value.count;
    return needs;
}

static bool refuse(const struct violation *found, const struct kernel *kernel,
                   const struct range *local, bool is_recorded, struct text *error)
{
    const char *asker = is_recorded ? "the launch" : "--local";
    const char *caution = is_recorded ? "; a smaller group would be another computation" : "";
    const size_t *required = kernel->required_group;
    switch (found->limit) {
    case LIMIT_REQUIRED_GROUP:
        fail(error, "the kernel requires work-groups of %zux%zux%zu (reqd_work_group_size), not ",
             required[0], required[1], required[2]);
        describe_range(error, local);
        return false;
    case LIMIT_GROUP_AXIS:
        return fail(error,
                    "%s asks for %" PRIu64 " work-items in dimension %zu of a work-group, and the "
                    "device allows %" PRIu64 "%s",
                    asker, found->asked, found->axis, found->allowed, caution);
    case LIMIT_DEVICE_GROUP:
    case LIMIT_KERNEL_GROUP:
        return fail(error,
                    "%s asks for %" PRIu64 " work-items in a work-group, and the %s allows %" PRIu64
                    "%s",
                    asker, found->asked,
                    found->limit == LIMIT_DEVICE_GROUP ? "device" : "kernel, on this device,",
                    found->allowed, caution);
    case LIMIT_EMPTY_GROUP:
        return fail(error, "%s asks for work-groups without work-items", asker);
    case LIMIT_EVEN_GROUPS:
        return fail(error,
                    "the global size %" PRIu64 " is not a multiple of the local size %" PRIu64
                    " in dimension "
                    "%zu, and work-groups must be uniform here",
                    found->asked, found->allowed, found->axis);
    case LIMIT_LOCAL_MEMORY:
        return refuse_bytes(kernel->resources[RESOURCE_LOCAL_MEMORY].known
                                ? "the kernel's local memory"
                                : "the arguments' local memory alone",
                            "", found->asked, found->allowed, "CL_DEVICE_LOCAL_MEM_SIZE", error);
    default:
        return fail(error,
                    "the global size and offset go beyond what the device's size_t can count");
    }
}

bool check_launch(const struct run_plan *plan, const struct runner *runner,
                  const struct range *local, struct text *error)
{
    if (!runner->kernel)
        return fail(error, "on this device the program has no kernel %s", plan->kernel->name);
    const js *device = runner->device->entry;
    const struct launch_needs needs = needs_of(plan, runner, local);
    const struct violation found = launch_violation(device, &needs, LIMITS_ALL);
    return found.limit ? refuse(&found, runner->kernel, local, plan->is_recorded, error)
                       : check_memory(plan, device, error);
}

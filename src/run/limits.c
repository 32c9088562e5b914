#include "run/limits.h"

#include "device/quirks.h"
#include "opencl/build_options.h"
#include "report/device.h"
#include "run/range.h"

#include <inttypes.h>

static bool check_bytes(const char *what, const char *label, uint64_t needed, const js *device,
                        const char *limit, struct text *error)
{
    const uint64_t available = property_uint(device, limit, UINT64_MAX);
    if (needed <= available)
        return true;
    fail(error, "%s%s takes ", what, label);
    text_bytes(error, needed);
    text_put(error, ", and the device allows ");
    text_bytes(error, available);
    return fail(error, " (%s)", limit);
}

static bool check_image(const struct parameter *parameter, const js *device, struct text *error)
{
    static const char *const flat[] = {"CL_DEVICE_IMAGE2D_MAX_WIDTH",
                                       "CL_DEVICE_IMAGE2D_MAX_HEIGHT", ""};
    static const char *const solid[] = {"CL_DEVICE_IMAGE3D_MAX_WIDTH",
                                        "CL_DEVICE_IMAGE3D_MAX_HEIGHT",
                                        "CL_DEVICE_IMAGE3D_MAX_DEPTH"};
    const char *type = js_text(parameter->declaration, "type");
    const size_t axes = size_min(3, image_axes(parameter));
    if (!device_can(device, "images") || device_version(device) < 102)
        return fail(error, "%s is an image, which needs image support and OpenCL 1.2",
                    parameter->label);
    for (size_t i = 0; i < axes; i++) {
        const char *limit = axes == 3 && !contains(type, "array") ? solid[i] : flat[i];
        if (contains(type, "array") && i == axes - 1)
            limit = "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE";
        else if (contains(type, "buffer"))
            limit = "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE";
        if (parameter->value.extent[i] > property_uint(device, limit, UINT64_MAX))
            return fail(error,
                        "image %s measures %zu in dimension %zu, and the device allows %" PRIu64
                        " (%s)",
                        parameter->label, parameter->value.extent[i], i,
                        property_uint(device, limit, 0), limit);
    }
    return true;
}

static bool check_memory(const struct run_plan *plan, const js *device, const struct kernel *kernel,
                         struct text *error)
{
    const struct figure *declared = &kernel->resources[RESOURCE_LOCAL_MEMORY];
    uint64_t local = declared->value;
    uint64_t global = 0;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        if (parameter->role == ROLE_LOCAL)
            local += parameter->value.count;
        if (parameter->value.kind != VALUE_DATA && parameter->value.kind != VALUE_IMAGE)
            continue;
        const size_t bytes = device_bytes(&parameter->value);
        const char *limit = parameter->role == ROLE_VALUE ? "CL_DEVICE_MAX_PARAMETER_SIZE"
                            : js_is(parameter->declaration, "address_space", "constant")
                                ? "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"
                                : "CL_DEVICE_MAX_MEM_ALLOC_SIZE";
        if (!check_bytes("argument ", parameter->label, bytes, device, limit, error) ||
            (parameter->role == ROLE_IMAGE && !check_image(parameter, device, error)))
            return false;
        global += bytes;
    }
    const char *counted =
        declared->known ? "the kernel's local memory" : "the arguments' local memory alone";
    return check_bytes(counted, "", local, device, "CL_DEVICE_LOCAL_MEM_SIZE", error) &&
           check_bytes("all the data together", "", global, device, "CL_DEVICE_GLOBAL_MEM_SIZE",
                       error);
}

static bool check_required(const struct range *local, const size_t required[3], struct text *error)
{
    for (size_t i = 0; required[0] && i < 3; i++) {
        if (required[i] == (i < local->axes ? local->sizes[i] : 1))
            continue;
        fail(error, "the kernel requires work-groups of %zux%zux%zu (reqd_work_group_size), not ",
             required[0], required[1], required[2]);
        describe_range(error, local);
        return false;
    }
    return true;
}

static bool allows_uneven_groups(const js *device, const char *build_options)
{
    const bool capable =
        device_version(device) >= 300
            ? js_as_bool(property(device, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"))
            : device_version(device) >= 200;
    return capable && options_allow_uneven_groups(build_options);
}

static bool check_groups(const struct run_plan *plan, const struct device *whole,
                         const struct kernel *kernel, const char *build_options, struct text *error)
{
    const js *device = whole->entry;
    const struct range *local = &plan->local;
    uint64_t items = 1;
    for (size_t i = 0; i < local->axes; i++) {
        const size_t most =
            js_size_at(property(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), i, UINT16_MAX);
        if (local->sizes[i] > most)
            return fail(error,
                        "--local asks for %zu work-items in dimension %zu of a work-group, and the "
                        "device allows %zu",
                        local->sizes[i], i, most);
        items *= local->sizes[i];
    }
    const uint64_t device_most = device_group_limit(device);
    const struct figure *kernel_limit = &kernel->resources[RESOURCE_GROUP_LIMIT];
    const bool trusted = kernel_limit->known && !quirk_of(whole, QUIRK_UNDERSTATES_KERNEL_GROUP);
    const uint64_t kernel_most = trusted ? kernel_limit->value : UINT64_MAX;
    if (local->axes && (items > device_most || items > kernel_most))
        return fail(error,
                    "--local asks for %" PRIu64
                    " work-items in a work-group, and the %s allows %" PRIu64,
                    items, items > device_most ? "device" : "kernel, on this device,",
                    items > device_most ? device_most : kernel_most);
    for (size_t i = 0; i < local->axes; i++)
        if (plan->global.sizes[i] % local->sizes[i] && !allows_uneven_groups(device, build_options))
            return fail(error,
                        "the global size %zu is not a multiple of the local size %zu in dimension "
                        "%zu, and work-groups must be uniform here",
                        plan->global.sizes[i], local->sizes[i], i);
    return true;
}

static bool check_reach(const struct run_plan *plan, const js *device, struct text *error)
{
    const uint64_t most =
        property_uint(device, "CL_DEVICE_ADDRESS_BITS", 64) == 32 ? UINT32_MAX : UINT64_MAX;
    const struct range *offset = &plan->options->offset;
    uint64_t items = 1;
    for (size_t i = 0; i < plan->global.axes; i++) {
        const uint64_t size = plan->global.sizes[i];
        if (size > most / items || (offset->axes && offset->sizes[i] > most - size))
            return fail(error,
                        "the global size and offset go beyond what the device's size_t can count");
        items *= size;
    }
    return true;
}

bool check_launch(const struct run_plan *plan, const struct device *device,
                  const struct kernel *kernel, const char *build_options, struct text *error)
{
    if (!kernel || kernel->arity.value != plan->parameter_count)
        return fail(error, "on this device the program has no kernel %s with these parameters",
                    name_of(plan->kernel));
    return check_reach(plan, device->entry, error) &&
           check_required(&plan->local, kernel->required_group, error) &&
           check_groups(plan, device, kernel, build_options, error) &&
           check_memory(plan, device->entry, kernel, error);
}

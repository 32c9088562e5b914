/* A launch's arguments, sizes and local memory. */
#include "trace/explain/failed_call.h"

#include "device/limits.h"
#include "device/quirks.h"
#include "model/device.h"

enum { MOST_NAMED_ARGUMENTS = 8 };

/* False unless the queue, the kernel and the sizes are all there. */
static bool read_sizes_of_launch(const struct failed_call *failed, struct launch_needs *needs)
{
    const uint64_t *arguments = failed->arguments;
    const bool is_task = call_is(failed->call, "clEnqueueTask");
    *needs = (struct launch_needs){.axes = is_task ? 1 : (size_t)arguments[2],
                                   .has_local = is_task || arguments[5],
                                   .global = {1},
                                   .local = {1}};
    if (!queue_device(failed) || !is_held(failed, HANDLE_KERNEL, arguments[1]) || !needs->axes ||
        needs->axes > LAUNCH_AXES)
        return false;
    return is_task ||
           (read_sizes(failed, arguments[4], needs->global, needs->axes) &&
            (!needs->has_local || read_sizes(failed, arguments[5], needs->local, needs->axes)));
}

static struct trace_question about_groups(const struct failed_call *failed, uint32_t code)
{
    return QUESTION(ASK_KERNEL_GROUP, code, failed->arguments[1], queue_device(failed));
}

/* The kernel's own limit counts on any driver, since this launch has failed. */
static struct violation find_violation(const struct failed_call *failed, struct launch_needs *needs,
                                       unsigned limits)
{
    if (!read_sizes_of_launch(failed, needs))
        return (struct violation){LIMIT_NONE};
    AUTO_NUMBERS required =
        ask_numbers(failed->call, about_groups(failed, CL_KERNEL_COMPILE_WORK_GROUP_SIZE));
    if (required.count == LAUNCH_AXES)
        memcpy(needs->required, required.items, sizeof needs->required);
    needs->kernel_group_limit =
        ask_number(failed->call, about_groups(failed, CL_KERNEL_WORK_GROUP_SIZE), 0);
    needs->local_memory =
        ask_number(failed->call, about_groups(failed, CL_KERNEL_LOCAL_MEM_SIZE), 0);
    const uint64_t device = queue_device(failed);
    const uint64_t program =
        held_number(failed, HANDLE_KERNEL, failed->arguments[1], CL_KERNEL_PROGRAM, 0);
    AUTO_FREE char *options =
        ask_text(failed->call, QUESTION(ASK_BUILD, CL_PROGRAM_BUILD_OPTIONS, program, device));
    struct launch_needs with_options = *needs;
    with_options.options = options;
    return launch_violation(device_entry(failed, device), &with_options, limits);
}

static bool say_group_excess(const struct failed_call *failed, const struct launch_needs *needs,
                             const struct violation *violation)
{
    const bool own = violation->limit == LIMIT_KERNEL_GROUP;
    text_put(failed->hint, "the local size ");
    say_sizes(failed, needs->local, needs->axes);
    return SAY(failed, " makes groups of %" PRIu64 " work-items, and %s allows %" PRIu64 " (%s)",
               violation->asked, own ? "this kernel" : "the device", violation->allowed,
               own ? "CL_KERNEL_WORK_GROUP_SIZE" : "CL_DEVICE_MAX_WORK_GROUP_SIZE");
}

/* Says which of these limits the launch breaks, if any. */
static bool breaks(const struct failed_call *failed, unsigned limits)
{
    struct launch_needs needs;
    const struct violation found = find_violation(failed, &needs, limits);
    switch (found.limit) {
    case LIMIT_EMPTY_AXIS:
        return SAY(failed,
                   "the global size is 0 in dimension %zu; leave out a launch that has no work",
                   found.axis);
    case LIMIT_AXIS_REACH:
        return SAY(failed,
                   "the global size %" PRIu64
                   " in dimension %zu does not fit the device's %ssize_t",
                   found.asked, found.axis, found.asked < UINT64_MAX ? "32-bit " : "");
    case LIMIT_REQUIRED_GROUP:
        text_put(failed->hint, "the kernel requires the local size ");
        say_sizes(failed, needs.required, LAUNCH_AXES);
        text_format(failed->hint, " (reqd_work_group_size), and was given %s",
                    needs.has_local ? "" : "none");
        say_sizes(failed, needs.local, needs.has_local ? needs.axes : 0);
        return true;
    case LIMIT_EMPTY_GROUP:
        return SAY(failed,
                   "the local size is 0 in dimension %zu; pass NULL to let the driver choose",
                   found.axis);
    case LIMIT_GROUP_AXIS:
        return SAY(failed,
                   "the local size is %" PRIu64 " in dimension %zu, and the device allows %" PRIu64
                   " there (CL_DEVICE_MAX_WORK_ITEM_SIZES)",
                   found.asked, found.axis, found.allowed);
    case LIMIT_DEVICE_GROUP:
    case LIMIT_KERNEL_GROUP:
        return say_group_excess(failed, &needs, &found);
    case LIMIT_EVEN_GROUPS:
        return found.asked < UINT64_MAX - found.allowed &&
               SAY(failed,
                   "the global size %" PRIu64 " is not a multiple of the local size %" PRIu64
                   " in dimension %zu; round it up to %" PRIu64
                   " and have the kernel skip the extra work-items",
                   found.asked, found.allowed, found.axis,
                   found.asked - found.asked % found.allowed + found.allowed);
    case LIMIT_LOCAL_MEMORY:
        return SAY(failed,
                   "the kernel needs %" PRIu64
                   " bytes of local memory, with its __local arguments, and the device has %" PRIu64
                   " (CL_DEVICE_LOCAL_MEM_SIZE)",
                   found.asked, found.allowed);
    default:
        return false;
    }
}

/* These extensions set arguments through functions that bypass the loader. */
static const char *unseen_extension(const js *device)
{
    static const char *const extensions[] = {"cl_intel_unified_shared_memory",
                                             "cl_ext_buffer_device_address",
                                             "cl_arm_shared_virtual_memory", "cl_khr_unified_svm"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (device_has(device, extensions[i]))
            return extensions[i];
    return NULL;
}

static struct numbers unset_arguments(const struct failed_call *failed, uint64_t kernel)
{
    uint8_t set[TRACKED_KERNEL_ARGUMENTS / 8];
    struct numbers unset = {0};
    if (!ask_exactly(failed->call, QUESTION(ASK_ARGUMENTS_SET, 0, kernel), set, sizeof set))
        return unset;
    const uint64_t count = held_number(failed, HANDLE_KERNEL, kernel, CL_KERNEL_NUM_ARGS, 0);
    for (uint64_t i = 0; i < count && i < TRACKED_KERNEL_ARGUMENTS; i++)
        if (!(set[i / 8] >> i % 8 & 1))
            *APPEND(unset.items, unset.count) = i;
    return unset;
}

static bool may_be_pointers(const struct failed_call *failed, uint64_t kernel,
                            const struct numbers *indices)
{
    EACH (index, indices->items, indices->count) {
        const enum address_space space = argument_space(failed, kernel, *index);
        if (space != SPACE_PRIVATE && space != SPACE_LOCAL)
            return true;
    }
    return false;
}

static bool lacks_arguments(const struct failed_call *failed)
{
    const uint64_t kernel = failed->arguments[1];
    const js *device = device_entry(failed, queue_device(failed));
    AUTO_NUMBERS unset = unset_arguments(failed, kernel);
    const char *extension = unseen_extension(device);
    const bool is_in_doubt = extension && may_be_pointers(failed, kernel, &unset);
    for (size_t i = 0; i < size_min(unset.count, MOST_NAMED_ARGUMENTS); i++) {
        text_separate(failed->hint, i + 1 == unset.count ? " and " : ", ");
        say_argument(failed, kernel, unset.items[i]);
    }
    if (!device || !unset.count)
        return false;
    if (unset.count > MOST_NAMED_ARGUMENTS)
        text_format(failed->hint, " and %zu more", unset.count - MOST_NAMED_ARGUMENTS);
    text_put(failed->hint, unset.count == 1 ? " has not been set" : " have not been set");
    return !is_in_doubt ||
           SAY(failed, " with clSetKernelArg; a pointer that is set through %s cannot be seen",
               extension);
}

static bool has_wrong_dimensions(const struct failed_call *failed)
{
    const uint64_t axes = failed->arguments[2];
    return (!axes || axes > LAUNCH_AXES) &&
           SAY(failed, "work_dim is %" PRIu64 "; it counts the dimensions, so it is 1, 2 or 3",
               axes);
}

static bool has_wrong_global_size(const struct failed_call *failed)
{
    if (!failed->arguments[4])
        return SAY(failed, "global_work_size is NULL");
    return breaks(failed, LIMIT_EMPTY_AXIS | LIMIT_AXIS_REACH);
}

static bool has_wrong_local_size(const struct failed_call *failed)
{
    return breaks(failed, LIMIT_REQUIRED_GROUP | LIMIT_EMPTY_GROUP | LIMITS_OF_GROUP_SIZE |
                              LIMIT_EVEN_GROUPS);
}

static bool needs_too_much_local_memory(const struct failed_call *failed)
{
    return breaks(failed, LIMIT_LOCAL_MEMORY);
}

/* Where the limit is understated, an earlier kernel's fault is the likelier cause. */
static bool needs_too_many_registers(const struct failed_call *failed)
{
    if (!queue_device(failed))
        return false;
    const struct device device = traced_device(failed->devices, failed->call, queue_device(failed));
    if (!quirk_of(&device, QUIRK_UNDERSTATES_KERNEL_GROUP))
        return breaks(failed, LIMIT_KERNEL_GROUP);
    AUTO_FREE char *earlier = last_launch(failed, failed->arguments[0]);
    return !earlier && breaks(failed, LIMIT_KERNEL_GROUP) &&
           SAY(failed, "; this driver often launches larger groups, so that may not be the cause");
}

const struct call_rule launch_rules[] = {
    {LAUNCHES, {CL_INVALID_KERNEL_ARGS}, lacks_arguments},
    {"clEnqueueNDRangeKernel", {CL_INVALID_WORK_DIMENSION}, has_wrong_dimensions},
    {"clEnqueueNDRangeKernel", {CL_INVALID_GLOBAL_WORK_SIZE}, has_wrong_global_size},
    {LAUNCHES, {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE}, has_wrong_local_size},
    {LAUNCHES, {CL_OUT_OF_RESOURCES}, needs_too_much_local_memory},
    {LAUNCHES, {CL_OUT_OF_RESOURCES}, needs_too_many_registers},
    {0},
};

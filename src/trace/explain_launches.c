/* A launch's arguments, sizes and local memory. */
#include "opencl/build_options.h"
#include "trace/inquiry.h"

#include "device/quirks.h"
#include "report/device.h"

enum { AXES = 3, MOST_NAMED_ARGUMENTS = 8 };

struct launch {
    uint64_t kernel;
    uint64_t device;
    const js *properties;
    size_t axes;
    bool has_local;
    /* 1 beyond the axes. */
    uint64_t global[AXES];
    uint64_t local[AXES];
};

/* False unless the queue, the kernel and the sizes are all there. */
static bool read_launch(const struct inquiry *inquiry, struct launch *launch)
{
    const uint64_t *arguments = inquiry->arguments;
    const bool is_task = call_is(inquiry->call, "clEnqueueTask");
    *launch = (struct launch){.kernel = arguments[1],
                              .device = queue_device(inquiry),
                              .axes = is_task ? 1 : (size_t)arguments[2],
                              .has_local = is_task || arguments[5],
                              .global = {1, 1, 1},
                              .local = {1, 1, 1}};
    launch->properties = device_entry(inquiry, launch->device);
    if (!launch->device || !is_held(inquiry, HANDLE_KERNEL, launch->kernel) || !launch->axes ||
        launch->axes > AXES)
        return false;
    return is_task ||
           (read_sizes(inquiry, arguments[4], launch->global, launch->axes) &&
            (!launch->has_local || read_sizes(inquiry, arguments[5], launch->local, launch->axes)));
}

static struct trace_question about_groups(const struct launch *launch, uint32_t code)
{
    return (struct trace_question){ASK_KERNEL_GROUP, code, launch->kernel, launch->device};
}

/* These set arguments through functions that the application gets straight from the driver. */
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

static struct words unset_arguments(const struct inquiry *inquiry, uint64_t kernel)
{
    uint8_t set[TRACKED_KERNEL_ARGUMENTS / 8];
    struct words unset = {0};
    if (!ask_exactly(inquiry->call, (struct trace_question){ASK_ARGUMENTS_SET, 0, kernel}, set,
                     sizeof set))
        return unset;
    const uint64_t count = held_number(inquiry, HANDLE_KERNEL, kernel, CL_KERNEL_NUM_ARGS, 0);
    for (uint64_t i = 0; i < count && i < TRACKED_KERNEL_ARGUMENTS; i++)
        if (!(set[i / 8] >> i % 8 & 1))
            *APPEND(unset.items, unset.count) = i;
    return unset;
}

static bool may_be_pointers(const struct inquiry *inquiry, uint64_t kernel,
                            const struct words *indices)
{
    for (size_t i = 0; i < indices->count; i++) {
        const uint64_t space = argument_space(inquiry, kernel, indices->items[i]);
        if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE && space != CL_KERNEL_ARG_ADDRESS_LOCAL)
            return true;
    }
    return false;
}

static bool lacks_arguments(const struct inquiry *inquiry)
{
    const uint64_t kernel = inquiry->arguments[1];
    const js *device = device_entry(inquiry, queue_device(inquiry));
    const struct words unset = unset_arguments(inquiry, kernel);
    const char *extension = unseen_extension(device);
    const bool is_in_doubt = extension && may_be_pointers(inquiry, kernel, &unset);
    for (size_t i = 0; i < size_min(unset.count, MOST_NAMED_ARGUMENTS); i++) {
        text_separate(inquiry->hint, i + 1 == unset.count ? " and " : ", ");
        say_argument(inquiry, kernel, unset.items[i]);
    }
    free(unset.items);
    if (!device || !unset.count)
        return false;
    if (unset.count > MOST_NAMED_ARGUMENTS)
        text_format(inquiry->hint, " and %zu more", unset.count - MOST_NAMED_ARGUMENTS);
    text_put(inquiry->hint, unset.count == 1 ? " has not been set" : " have not been set");
    return !is_in_doubt ||
           SAY(inquiry, " with clSetKernelArg; a pointer that is set through %s cannot be seen",
               extension);
}

static bool has_wrong_dimensions(const struct inquiry *inquiry)
{
    const uint64_t axes = inquiry->arguments[2];
    return (!axes || axes > AXES) &&
           SAY(inquiry, "work_dim is %" PRIu64 "; it counts the dimensions, so it is 1, 2 or 3",
               axes);
}

static bool has_wrong_global_size(const struct inquiry *inquiry)
{
    struct launch launch;
    if (!inquiry->arguments[4])
        return SAY(inquiry, "global_work_size is NULL");
    if (!read_launch(inquiry, &launch))
        return false;
    const bool is_narrow = property_uint(launch.properties, "CL_DEVICE_ADDRESS_BITS", 0) == 32;
    for (size_t i = 0; i < launch.axes; i++) {
        if (!launch.global[i])
            return SAY(inquiry,
                       "the global size is 0 in dimension %zu; leave out a launch that has no work",
                       i);
        if (is_narrow && launch.global[i] > UINT32_MAX)
            return SAY(inquiry,
                       "the global size %" PRIu64
                       " in dimension %zu does not fit the device's 32-bit size_t",
                       launch.global[i], i);
    }
    return false;
}

static bool differs_from_required(const struct inquiry *inquiry, const struct launch *launch)
{
    const struct words required =
        ask_words(inquiry->call, about_groups(launch, CL_KERNEL_COMPILE_WORK_GROUP_SIZE));
    const bool differs =
        required.count == AXES && required.items[0] &&
        (!launch->has_local || memcmp(required.items, launch->local, sizeof launch->local) != 0);
    if (differs) {
        text_put(inquiry->hint, "the kernel requires the local size ");
        say_sizes(inquiry, required.items, AXES);
        text_format(inquiry->hint, " (reqd_work_group_size), and was given %s",
                    launch->has_local ? "" : "none");
        say_sizes(inquiry, launch->local, launch->has_local ? launch->axes : 0);
    }
    free(required.items);
    return differs;
}

static bool exceeds_dimension(const struct inquiry *inquiry, const struct launch *launch)
{
    for (size_t i = 0; i < launch->axes; i++) {
        const size_t most =
            js_size_at(property(launch->properties, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), i, SIZE_MAX);
        if (!launch->local[i])
            return SAY(inquiry,
                       "the local size is 0 in dimension %zu; pass NULL to let the driver choose",
                       i);
        if (launch->local[i] > most)
            return SAY(inquiry,
                       "the local size is %" PRIu64 " in dimension %zu, and the device allows %zu "
                       "there (CL_DEVICE_MAX_WORK_ITEM_SIZES)",
                       launch->local[i], i, most);
    }
    return false;
}

static bool exceeds(const struct inquiry *inquiry, const struct launch *launch, uint64_t most,
                    const char *owner, const char *limit)
{
    const uint64_t items = launch->local[0] * launch->local[1] * launch->local[2];
    if (items <= most)
        return false;
    text_put(inquiry->hint, "the local size ");
    say_sizes(inquiry, launch->local, launch->axes);
    return SAY(inquiry, " makes groups of %" PRIu64 " work-items, and %s allows %" PRIu64 " (%s)",
               items, owner, most, limit);
}

static bool exceeds_kernel(const struct inquiry *inquiry, const struct launch *launch)
{
    const uint64_t most =
        ask_number(inquiry->call, about_groups(launch, CL_KERNEL_WORK_GROUP_SIZE), UINT64_MAX);
    return exceeds(inquiry, launch, most, "this kernel", "CL_KERNEL_WORK_GROUP_SIZE");
}

static bool may_be_uneven(const struct inquiry *inquiry, const struct launch *launch)
{
    const unsigned version = device_version(launch->properties);
    if (version < 200 ||
        (version >= 300 &&
         !js_as_bool(property(launch->properties, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"))))
        return false;
    const uint64_t program =
        held_number(inquiry, HANDLE_KERNEL, launch->kernel, CL_KERNEL_PROGRAM, 0);
    char *options =
        ask_text(inquiry->call, (struct trace_question){ASK_BUILD, CL_PROGRAM_BUILD_OPTIONS,
                                                        program, launch->device});
    const bool may = options_allow_uneven_groups(options);
    free(options);
    return may;
}

static bool is_uneven(const struct inquiry *inquiry, const struct launch *launch)
{
    for (size_t i = 0; i < launch->axes; i++) {
        const uint64_t global = launch->global[i];
        const uint64_t local = launch->local[i];
        if (local && global % local && global < UINT64_MAX - local &&
            !may_be_uneven(inquiry, launch))
            return SAY(inquiry,
                       "the global size %" PRIu64 " is not a multiple of the local size %" PRIu64
                       " in dimension %zu; round it up to %" PRIu64
                       " and have the kernel skip the extra work-items",
                       global, local, i, global - global % local + local);
    }
    return false;
}

/* The kernel's own limit comes last, since some drivers launch larger groups than they say. */
static bool has_wrong_local_size(const struct inquiry *inquiry)
{
    struct launch launch;
    if (!read_launch(inquiry, &launch))
        return false;
    return differs_from_required(inquiry, &launch) || exceeds_dimension(inquiry, &launch) ||
           exceeds(inquiry, &launch, device_group_limit(launch.properties), "the device",
                   "CL_DEVICE_MAX_WORK_GROUP_SIZE") ||
           is_uneven(inquiry, &launch) || exceeds_kernel(inquiry, &launch);
}

static bool needs_too_much_local_memory(const struct inquiry *inquiry)
{
    struct launch launch;
    if (!read_launch(inquiry, &launch))
        return false;
    const uint64_t needed =
        ask_number(inquiry->call, about_groups(&launch, CL_KERNEL_LOCAL_MEM_SIZE), 0);
    const uint64_t most = property_uint(launch.properties, "CL_DEVICE_LOCAL_MEM_SIZE", UINT64_MAX);
    return needed > most &&
           SAY(inquiry,
               "the kernel needs %" PRIu64
               " bytes of local memory, with its __local arguments, and the device has %" PRIu64
               " (CL_DEVICE_LOCAL_MEM_SIZE)",
               needed, most);
}

/* Where the limit is understated, an earlier kernel's fault is the likelier cause. */
static bool needs_too_many_registers(const struct inquiry *inquiry)
{
    struct launch launch;
    struct trace_launch earlier = {0};
    if (!read_launch(inquiry, &launch))
        return false;
    const struct device device = traced_device(inquiry->devices, inquiry->call, launch.device);
    if (!quirk_of(&device, QUIRK_UNDERSTATES_KERNEL_GROUP))
        return exceeds_kernel(inquiry, &launch);
    return ask_exactly(inquiry->call,
                       (struct trace_question){ASK_LAST_LAUNCH, 0, inquiry->arguments[0]}, &earlier,
                       sizeof earlier) &&
           !earlier.happened && exceeds_kernel(inquiry, &launch) &&
           SAY(inquiry, "; this driver often launches larger groups, so that may not be the cause");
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

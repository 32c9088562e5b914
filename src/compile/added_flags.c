/* The flags that clprobe adds to the user's. */
#include "compile/kernels/kernels.h"
#include "compile/retries.h"
#include "device/quirks.h"
#include "model/device.h"

#define ARGUMENT_DETAILS "-cl-kernel-arg-info"
#define NO_OPTIMISATION "-cl-opt-disable"

static bool may_notice_optimisation(const struct program *program)
{
    return program_mentions(program, "__OPTIMIZE__") ||
           program_mentions(program, "__NO_INLINE__") ||
           program_mentions(program, "__builtin_constant_p");
}

/* Only a signature shows an image behind a typedef or a macro. */
static bool needs_signatures(const struct program *program, const struct device *device,
                             const struct build_wants *wants)
{
    return wants->signatures || (device_lacks_images(device) && program_mentions(program, "image"));
}

bool asks_for_signatures(const struct program *program, const struct device *device,
                         const struct build_wants *wants)
{
    /* Before OpenCL 1.2 a driver describes arguments only in part, which a launch cannot use. */
    return needs_signatures(program, device, wants) &&
           (device_version(device->entry) >= 102 ||
            (!wants->launch && quirk_of(device, QUIRK_DESCRIBES_ARGUMENTS_EARLY)));
}

void added_flags_choose(struct list *flags, const struct program *program,
                        const struct device *device, const struct build_wants *wants)
{
    const bool wants_details = needs_signatures(program, device, wants) && !wants->binary &&
                               device_version(device->entry) >= 102;
    /* An application's build stays as it was, unless the parameters are needed for a launch. */
    if (program->options->verbatim &&
        !(wants->launch && compile_options_are_exact(program->options)))
        return;
    /* SPIR-V's integers have no sign, so a launch would refuse or misprint unsigned values. */
    if (program->form == FORM_SPIRV && wants_details && !wants->launch)
        list_add(flags, ARGUMENT_DETAILS);
    if (program->form != FORM_SOURCE)
        return;
    if (wants->resources && device_has(device->entry, "cl_nv_compiler_options"))
        list_add(flags, "-cl-nv-verbose");
    if (wants_details)
        list_add(flags, ARGUMENT_DETAILS);

    if (wants->list_only && quirk_of(device, QUIRK_FASTER_UNOPTIMISED) &&
        !may_notice_optimisation(program))
        list_add(flags, NO_OPTIMISATION);
}

static bool is_users_error(const struct diagnostic *diagnostic, bool optimised)
{
    if (diagnostic->severity != SEVERITY_ERROR)
        return false;
    /* Only optimisation gives a plain inline function a body, or removes a dead call. */
    return diagnostic->from_linker ? optimised : diagnostic->place.line != 0;
}

bool added_flags_give_up(struct list *flags, const struct build *failed)
{
    const bool optimised = !list_has(flags, NO_OPTIMISATION);
    EACH (diagnostic, failed->diagnostics.items, failed->diagnostics.count)
        if (is_users_error(diagnostic, optimised))
            return false;
    if (!flags->count)
        return false;
    free(flags->items[--flags->count]);
    return true;
}

bool added_flags_restore_optimisation(struct list *flags, const struct build *built,
                                      const struct device *device)
{
    if (!flags->count || !equal(flags->items[flags->count - 1], NO_OPTIMISATION))
        return false;
    const uint64_t most = property_uint(device->entry, "CL_DEVICE_LOCAL_MEM_SIZE", UINT64_MAX);
    bool is_over = false;
    EACH (kernel, built->kernels.items, built->kernels.count)
        is_over |= kernel->resources[RESOURCE_LOCAL_MEMORY].value > most;
    if (is_over)
        free(flags->items[--flags->count]);
    return is_over;
}

/* Kernels that an application cannot create or launch, or that the driver describes wrongly. */
#include "compile/kernels/kernels.h"
#include "compile/hints/rules.h"
#include "compile/targets/target.h"
#include "device/quirks.h"
#include "opencl/queries.h"

/*
 * NVIDIA: Entry function 'k' uses too much shared data (0x40000 bytes, 0xc000 max)
 * AMD: local memory (160000) exceeds limit (65536) in function 'k'
 */
void hint_shared_data(const struct evidence *evidence, const struct diagnostic *error)
{
    const bool says_local = contains(error->message, "local memory (");
    AUTO_FREE char *kernel =
        name_after(error->message, says_local ? ") in function" : "Entry function");
    AUTO_FREE char *size =
        name_after(error->message, says_local ? "local memory (" : "too much shared data (");
    AUTO_FREE char *message = kernel && size ? describe_local_excess(evidence->device, kernel,
                                                                     strtoull(size, NULL, 0), false)
                                             : NULL;
    if (message)
        build_add_hint(evidence->build, CODE_LOCAL_MEMORY, "%s", message);
}

/* NULL if no name is known for it. */
static const char *chip_of(const js *device)
{
    const unsigned version = version_in(property_text(device, "CL_DEVICE_IP_VERSION_INTEL"));
    /* Release 22.43 gives Xe-HPG and Xe-HPC these numbers, which no chip has later. */
    return intel_chip_for(version == 1207 ? 1255 : version == 1208 ? 1260 : version);
}

void hint_resources(const struct evidence *evidence)
{
    struct build *build = evidence->build;
    if (!equal(build->error, "CL_OUT_OF_RESOURCES") || build->diagnostics.kept[SEVERITY_ERROR] ||
        !quirk_of(evidence->device, QUIRK_HIDES_WHAT_RAN_OUT) || build->form == FORM_BINARY)
        return;
    const char *chip = chip_of(evidence->device->entry);
    build_add_hint(build, CODE_OUT_OF_RESOURCES,
                   "this driver does not say what ran out, which may be local memory; its offline "
                   "compiler shows what the kernels need, with 'kernels --resources --target "
                   "intel%s%s'",
                   chip ? ":" : "", string_or(chip, ""));
}

static bool has_signed_argument(const struct kernels *kernels)
{
    EACH (kernel, kernels->items, kernels->count)
        EACH (argument, kernel->arguments, kernel->argument_count)
            if (has_pattern_for(
                    "char char[0-9*]* short short[0-9*]* int int[0-9*]* long long[0-9*]*",
                    string_or(argument->type, "")))
                return true;
    return false;
}

static void hint_signs(const struct evidence *evidence)
{
    struct build *build = evidence->build;
    if (build->form == FORM_SPIRV && quirk_of(evidence->device, QUIRK_CALLS_SPIRV_SIGNED) &&
        has_signed_argument(&build->kernels))
        build_add_hint(build, CODE_SIGNS_UNKNOWN,
                       "SPIR-V's integers have no sign, and this driver calls them all "
                       "signed; whether an int here is a uint is unknown");
}

static void hint_renamed(struct build *build)
{
    EACH (kernel, build->kernels.items, build->kernels.count) {
        if (kernel->driver_name)
            build_add_hint(build, CODE_RENAMED_KERNEL,
                           "kernel %s is named like a built-in, so this driver calls it %s, and "
                           "applications cannot create it by its own name; rename it",
                           kernel->name, kernel->driver_name);
    }
}

void hint_kernels(const struct evidence *evidence)
{
    struct build *build = evidence->build;
    AUTO(excesses_free)
    struct excesses excesses = find_excesses(&build->kernels, evidence->program, evidence->device);
    EACH (excess, excesses.items, excesses.count)
        build_add_hint(build, excess->code, "%s", excess->message);
    hint_renamed(build);
    hint_signs(evidence);
}

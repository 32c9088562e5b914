/* Kernels that an application cannot create or launch, or that the driver describes wrongly. */
#include "compile/hints/rules.h"
#include "compile/log/symbols.h"
#include "compile/targets/intel_chips.h"
#include "compile/kernels/kernels.h"
#include "device/quirks.h"
#include "opencl/queries.h"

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
    char *message = kernel && size ? describe_local_excess(evidence->device, kernel,
                                                           strtoull(size, NULL, 0), false)
                                   : NULL;
    if (message)
        result_add_hint(evidence->result, "local-memory", "%s", message);
    free(message);
    free(kernel);
    free(size);
}

static const struct intel_generation *generation_of(const js *device)
{
    const unsigned version = version_in(property_text(device, "CL_DEVICE_IP_VERSION_INTEL"));
    /* Release 22.43 gives Xe-HPG and Xe-HPC these numbers, which no chip has later. */
    return intel_generation_of(version == 1207 ? 1255 : version == 1208 ? 1260 : version);
}

void hint_resources(const struct evidence *evidence)
{
    struct result *result = evidence->result;
    if (!equal(result->error, "CL_OUT_OF_RESOURCES") || result->diagnostics.kept[SEVERITY_ERROR] ||
        !quirk_of(evidence->device, QUIRK_HIDES_WHAT_RAN_OUT) || result->form == FORM_BINARY)
        return;
    const struct intel_generation *generation = generation_of(evidence->device->entry);
    result_add_hint(result, "out-of-resources",
                    "this driver does not say what ran out, which may be local memory; its offline "
                    "compiler shows what the kernels need, with 'kernels --resources --target "
                    "intel%s%s'",
                    generation ? ":" : "", generation ? generation->chip : "");
}

static bool has_signed_argument(const struct kernel *kernel)
{
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const char *type = kernel->arguments[i].type;
        char *scalar = type ? xstrndup(type, strcspn(type, "0123456789*")) : NULL;
        const bool is_signed = scalar && has_word("char short int long", scalar);
        free(scalar);
        if (is_signed)
            return true;
    }
    return false;
}

static void hint_signs(const struct evidence *evidence)
{
    struct result *result = evidence->result;
    if (result->form != FORM_SPIRV || !quirk_of(evidence->device, QUIRK_CALLS_SPIRV_SIGNED))
        return;
    for (size_t i = 0; i < result->kernels.count; i++)
        if (has_signed_argument(&result->kernels.items[i]))
            result_add_hint(result, "signs-unknown",
                            "SPIR-V's integers have no sign, and this driver calls them all "
                            "signed; whether an int here is a uint is unknown");
}

static void hint_renamed(struct result *result)
{
    for (size_t i = 0; i < result->kernels.count; i++) {
        const struct kernel *kernel = &result->kernels.items[i];
        if (kernel->driver_name)
            result_add_hint(result, "renamed-kernel",
                            "kernel %s is named like a built-in, so this driver calls it %s, and "
                            "applications cannot create it by its own name; rename it",
                            kernel->name, kernel->driver_name);
    }
}

void hint_kernels(const struct evidence *evidence)
{
    struct result *result = evidence->result;
    struct excesses excesses = find_excesses(&result->kernels, evidence->program, evidence->device);
    for (size_t i = 0; i < excesses.count; i++)
        result_add_hint(result, excesses.items[i].code, "%s", excesses.items[i].message);
    excesses_free(&excesses);
    hint_renamed(result);
    hint_signs(evidence);
}

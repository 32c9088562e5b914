/* Kernels that an application cannot create or launch, or that the driver describes wrongly. */
#include "build/hint_rules.h"
#include "build/symbols.h"
#include "build/unlaunchable.h"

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
}

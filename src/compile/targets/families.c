#include "compile/targets/families.h"

#include "compile/targets/amd.h"
#include "compile/targets/intel.h"
#include "compile/targets/profile.h"

const struct family *const families[] = {
    &amd_family,
    &intel_family,
    &profile_family,
    NULL,
};

static enum exit_status resolve(struct targets *targets, struct probe *probe, const char *name,
                                struct text *error)
{
    for (const struct family *const *family = families; *family; family++)
        if ((*family)->claims(name))
            return (*family)->add(targets, probe, name, error);
    fail(error, "there is no such target; 'clprobe targets' lists them");
    return STATUS_USAGE;
}

enum exit_status targets_resolve(struct targets *targets, struct probe *probe,
                                 const struct list *names, struct text *error)
{
    enum exit_status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < names->count; i++) {
        struct text reason = {0};
        status = resolve(targets, probe, names->items[i], &reason);
        if (status != STATUS_OK)
            fail(error, "--target %s: %s", names->items[i], text_view(&reason));
        text_free(&reason);
    }
    return status;
}

#include "trace/explain/explain.h"

#include "opencl/functions.h"
#include "opencl/queries.h"
#include "trace/explain/failed_call.h"

static bool applies(const struct call_rule *rule, const struct failed_call *failed)
{
    for (size_t i = 0; i < MOST_RULE_ERRORS; i++)
        if (rule->errors[i] == failed->status)
            return concerns(failed, rule->calls);
    return false;
}

char *explain_newer_call(const char *function, const struct device *device)
{
    const unsigned needed = function_version(function);
    const unsigned offered = version_in(property_text(device->platform, "CL_PLATFORM_VERSION"));
    if (!offered || needed <= offered)
        return NULL;
    return xformat("%s came with OpenCL %u.%u, and the platform %s has only %u.%u; the application "
                   "must check the version before it calls that",
                   function, needed / 100, needed % 100, name_of(device->platform), offered / 100,
                   offered % 100);
}

/* The loader has looked at the first argument's table, so that can be read. */
static char *explain_version(const struct traced_devices *devices, struct traced_call *call)
{
    if (function_version(call->event.function) == 100)
        return NULL;
    const struct numbers table = read_numbers(call, call->event.arguments[0], 1);
    const struct device device =
        device_of_table(devices, call->event.process, table.count ? *table.items : 0);
    free(table.items);
    return explain_newer_call(call->event.function, &device);
}

char *explain_failure(const struct traced_devices *devices, struct traced_call *call, int status)
{
    /* The queue's come last, since they blame earlier work for what no argument explains. */
    static const struct call_rule *const tables[] = {handle_rules, kernel_rules, launch_rules,
                                                     buffer_rules, image_rules,  transfer_rules,
                                                     queue_rules};
    struct text hint = {0};
    const struct failed_call failed = {devices, call, call->event.arguments, status, &hint};
    char *too_new = explain_version(devices, call);
    if (too_new)
        return too_new;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct call_rule *rule = tables[i]; rule->calls; rule++) {
            /* Once the application is gone, every answer is a fallback. */
            if (applies(rule, &failed) && rule->explains(&failed) && !call->broken)
                return text_take(&hint);
            text_free(&hint);
        }
    }
    return NULL;
}

#include "trace/explain/explain.h"

#include "opencl/errors.h"
#include "opencl/known.h"
#include "opencl/queries.h"
#include "trace/explain/failed_call.h"

/* Beyond so many kinds of failure, kernels are no longer told apart. */
enum { MOST_KINDS = 1000 };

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

static char *explain_version(const struct traced_devices *devices, struct traced_call *call)
{
    if (function_version(call->event.function) == 100)
        return NULL;
    /* The loader has looked at the first argument's dispatch table, so reading that is safe. */
    const uint64_t table = read_number(call, call->event.arguments[0]);
    const struct device device = device_of_table(devices, call->event.process, table);
    return explain_newer_call(call->event.function, &device);
}

/* NULL unless the values show the cause. */
static char *explain_failure(struct traced_devices *devices, struct traced_call *call, int status)
{
    /* The queue's rules come last, since they blame earlier work for what no argument explains. */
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

/* The name of the call's kernel. NULL if it has none, or the name cannot be had safely. */
static char *kernel_of(struct traced_call *call, int status)
{
    const uint64_t *arguments = call->event.arguments;
    if (call_is(call, "clCreateKernel") &&
        (status == CL_INVALID_KERNEL_NAME || status == CL_INVALID_KERNEL_DEFINITION))
        return read_string(call, arguments[1]);
    const bool launches = has_word(LAUNCHES, call->event.function);
    if (status == CL_INVALID_KERNEL ||
        !(launches || starts_with(call->event.function, "clSetKernel")) ||
        state_of(call, HANDLE_KERNEL, arguments[launches]) != HANDLE_HELD)
        return NULL;
    return ask_text(call, QUESTION(ASK_KERNEL, CL_KERNEL_FUNCTION_NAME, arguments[launches]));
}

void failures_note(struct call_failures *failures, struct traced_call *call, int status,
                   bool is_shown_as_build)
{
    struct trace_summary *summary = failures->devices->report->trace;
    AUTO_FREE char *kernel = kernel_of(call, status);
    AUTO_FREE char *kind = xformat("%s %d %s", call->event.function, status, string_or(kernel, ""));
    if (kernel && !map_has(&failures->by_kind, kind) && summary->failure_count >= MOST_KINDS) {
        kind[strlen(kind) - strlen(kernel)] = '\0';
        set_string(&kernel, NULL);
    }
    if (map_add(&failures->by_kind, kind)) {
        map_put(&failures->by_kind, kind)->number = summary->failure_count;
        struct call_failure *failure = APPEND(summary->failures, summary->failure_count);
        *failure = (struct call_failure){xstrdup(call->event.function), status, error_name(status),
                                         copy_string(kernel),
                                         explain_failure(failures->devices, call, status)};
        failures->news = is_shown_as_build ? NULL : failure;
    }
    summary->failures[map_number(&failures->by_kind, kind, 0)].count++;
}

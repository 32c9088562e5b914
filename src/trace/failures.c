#include "trace/failures.h"

#include "opencl/errors.h"
#include "trace/explain/explain.h"

/* Beyond these, kernels are no longer told apart. */
enum { MOST_KINDS = 1000 };

/* NULL if the call is about none, or its name cannot be had safely. */
static char *kernel_of(struct traced_call *call, int status)
{
    const uint64_t *arguments = call->event.arguments;
    if (call_is(call, "clCreateKernel"))
        return status == CL_INVALID_KERNEL_NAME || status == CL_INVALID_KERNEL_DEFINITION
                   ? read_string(call, arguments[1])
                   : NULL;
    const bool launches = call_is(call, "clEnqueueNDRangeKernel") || call_is(call, "clEnqueueTask");
    if (status == CL_INVALID_KERNEL ||
        !(launches || starts_with(call->event.function, "clSetKernel")) ||
        state_of(call, HANDLE_KERNEL, arguments[launches]) != HANDLE_HELD)
        return NULL;
    return ask_text(
        call, (struct trace_question){ASK_KERNEL, CL_KERNEL_FUNCTION_NAME, arguments[launches]});
}

void failures_note(const struct failures *failures, struct traced_call *call, int status,
                   bool is_shown_as_build)
{
    char *kernel = kernel_of(call, status);
    char *key = xformat("%s %d %s", call->event.function, status, kernel ? kernel : "");
    if (kernel && !js_has(failures->by_kind, key) && js_count(failures->by_kind) >= MOST_KINDS) {
        key[strlen(key) - strlen(kernel)] = '\0';
        free(kernel);
        kernel = NULL;
    }
    js *entry = js_get(failures->by_kind, key);
    if (!entry) {
        entry = js_set(failures->by_kind, key,
                       js_share(report_add(failures->devices->report->json, "calls", js_object())));
        js_set_text(entry, "call", call->event.function);
        js_set(entry, "error", error_name(status));
        js_set(entry, "code", js_int(status));
        js_set_text(entry, "kernel", kernel);
        char *hint = explain_failure(failures->devices, call, status);
        js_set_text(entry, "hint", hint);
        free(hint);
        if (!is_shown_as_build)
            js_push(failures->news, js_share(entry));
    }
    js_add_to(entry, "count", 1);
    free(key);
    free(kernel);
}

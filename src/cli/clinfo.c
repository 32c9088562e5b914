/* clinfo's flags and exit status: 0 even without a device, and 1 for a malformed flag. */
#include "cli/commands.h"

#include "cli/invocation.h"
#include "compile/session.h"
#include "device/probe.h"
#include "os/command.h"
#include "os/scratch.h"
#include "render/clinfo/clinfo.h"
#include "render/terminal/terminal.h"

#include <ctype.h>

static void set_filter(struct clinfo_view *view, const char *name)
{
    free(view->filter);
    view->filter = xstrdup(name);
    for (char *at = view->filter; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
}

static bool set_device(struct clinfo_view *view, const char *id)
{
    const char *cursor = id;
    view->one_device = scan_unsigned(&cursor, &view->platform) &&
                       (*cursor == ':' || *cursor == '.') &&
                       parse_unsigned(cursor + 1, &view->device);
    if (!view->one_device)
        put_line(ERR, PLAIN, "invalid device specification '%s'", id);
    return view->one_device;
}

static bool parse_flags(const struct list *flags, struct clinfo_view *view)
{
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (has_word("-d --device --prop", flag) && i + 1 == flags->count) {
            complain("%s needs a value", flag);
            return false;
        }
        if (equal(flag, "--prop")) {
            set_filter(view, flags->items[++i]);
        } else if (equal(flag, "--device") || starts_with(flag, "-d")) {
            if (!set_device(view, flag[1] == 'd' && flag[2] ? flag + 2 : flags->items[++i]))
                return false;
        } else if (has_word("--raw --human --json", flag)) {
            view->raw = equal(flag, "--raw");
            view->json = equal(flag, "--json");
        } else if (has_word("-a --all-props -A --always-all-props", flag)) {
            view->all = true;
            view->all_errors = has_word("-A --always-all-props", flag);
        } else if (has_word("-l --list", flag)) {
            view->list = true;
        } else if (!has_word("--offline --null-platform", flag)) {
            put_line(ERR, PLAIN, "ignoring unknown command-line parameter %s", flag);
        }
    }
    view->raw |= view->filter != NULL;
    return true;
}

static void record_multiple(const struct report *report, const char *id, const struct build *build)
{
    js *device = report_device(report, id).entry;
    const struct figure *multiple =
        build->kernels.count ? &build->kernels.items[0].resources[RESOURCE_GROUP_MULTIPLE] : NULL;
    if (multiple && multiple->known)
        js_set_uint(owner_properties(device), KERNEL_MULTIPLE, multiple->value);
    else
        set_query_error(device, KERNEL_MULTIPLE,
                        string_or(build->error, string_or(build->verdict.detail, "no answer")));
}

/* The one figure of clinfo's that takes a built kernel. */
static void add_kernel_multiples(struct invocation *invocation)
{
    static const char source[] = "__kernel void sum(__global float *a, __global const float *b)\n{ "
                                 "a[get_global_id(0)] += b[get_global_id(0)]; }\n";
    const struct build_wants wants = {.resources = true};
    struct recipe recipe = {.options.verbatim = true};
    struct snapshot *snapshot = snapshot_new();
    list_add(&recipe.files, "-");
    AUTO(text_free) struct text bytes = {0};
    text_put(&bytes, source);
    snapshot_provide(snapshot, "-", &bytes, true);
    struct request request = request_make(&recipe, snapshot);
    struct compilers compilers = {0};
    compilers_add_devices(&compilers, &invocation->probe, &invocation->selection.devices, true);

    struct session *session = session_open(invocation->probe.pool, 0);
    for (size_t i = 0; i < compilers.count; i++)
        session_submit(session, &request, &compilers.items[i], &wants);
    while (session_is_busy(session)) {
        build_id id = 0;
        struct result *result = session_next(session, &id);
        if (!result)
            continue;
        const struct build *build = &result->build;
        record_multiple(invocation->report, build->device, build);
        for (size_t i = 0; i < build->identical_devices.count; i++)
            record_multiple(invocation->report, build->identical_devices.items[i], build);
        driver_record_fault(compilers.items[id].device.driver, &build->verdict);
        result_free(result);
    }
    session_close(session);
    compilers_free(&compilers);
    request_free(&request);
    snapshot_free(snapshot);
    list_free(&recipe.files);
}

/* clinfo dies at a closed pipe, so nothing may be left to clean up when printing begins. */
static enum exit_status finish_and_print(struct invocation *invocation,
                                         const struct clinfo_view *view)
{
    struct report *report = invocation->report;
    const bool tries_null_platform = !view->raw && !view->json && !view->list &&
                                     !view->one_device && js_count(report_platforms(report));
    AUTO(null_answers_free) struct null_answers answers = {0};
    if (tries_null_platform)
        answers = probe_null_platform(&invocation->probe);
    invocation_close(invocation);
    scratch_remove();
    command_restore_pipe_signal();
    render_clinfo(report, tries_null_platform ? &answers : NULL, view);
    report_free(report);
    return invocation->status;
}

static enum exit_status report_as_clinfo(const struct options *options,
                                         const struct clinfo_view *view)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_FAILED;
    const struct loader *loader = &invocation.report->host.loader;
    if (!view->list || view->json) {
        invocation_query_all(&invocation, view->all);
        if (!view->filter || contains(KERNEL_MULTIPLE, view->filter))
            add_kernel_multiples(&invocation);
    }
    invocation_warn_of_drivers(&invocation);
    if (loader->path)
        return finish_and_print(&invocation, view);
    complain("the OpenCL ICD loader cannot be loaded: %s", string_or(loader->error, "no detail"));
    invocation_fail(&invocation, STATUS_FAILED);
    return invocation_finish(&invocation);
}

enum exit_status command_clinfo(const struct options *options)
{
    struct clinfo_view view = {0};
    const enum exit_status status =
        parse_flags(&options->operands, &view) ? report_as_clinfo(options, &view) : STATUS_FAILED;
    free(view.filter);
    return status;
}

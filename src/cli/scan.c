#include "cli/scan.h"

#include "cli/inputs.h"
#include "render/build/scanned.h"
#include "render/terminal/terminal.h"
#include "source/scan/entries.h"

/* An option that would promise a file or a check which a scan cannot give, or NULL. */
static const char *option_needing_build(const struct options *options)
{
    const struct {
        bool given;
        const char *name;
    } rows[] = {
        {options->watch, "--watch"},
        {options->smoke, "--smoke"},
        {options->size != 0, "--size"},
        {options->resources, "--resources"},
        {options->output != NULL, "-o"},
        {options->assembly != NULL, "--asm"},
        {options->targets.count != 0, "--target"},
        {options->compile_commands != NULL, "--compile-commands"},
        {options->sarif != NULL, "--sarif"},
        {options->depfile != NULL, "--depfile"},
        {options->requirements.conditions.count != 0, "--when"},
        {options->requirements.kernels.count != 0, "--expect-kernel"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].given)
            return rows[i].name;
    return NULL;
}

/* Why the program has no text to scan, or NULL. */
static char *refusal_of(const struct request *request)
{
    const struct program *program = &request->program;
    if (request->refusal)
        return xstrdup(request->refusal);
    if (program->form == FORM_SOURCE)
        return NULL;
    return xformat("%s: %s has no text to scan; leave out --scan", program->inputs[0]->path,
                   program->form == FORM_SPIRV ? "SPIR-V" : "a device binary");
}

/* A file that is refused costs only its own programs. False if there is one. */
static bool scan_batch(struct scan *scan, struct report *report, const struct batch *batch)
{
    js *refusals = js_object();
    for (size_t i = 0; i < batch->recipes.count; i++) {
        const struct request *request = &batch->requests[i];
        char *refusal = refusal_of(request);
        if (!refusal) {
            scan_program(scan, &request->program, batch->snapshot);
        } else if (!js_has(refusals, refusal)) {
            js_set(refusals, refusal, NULL);
            complain("%s", refusal);
            report_add_finding(report, "input-refused", "error", request->recipe->files.items[0],
                               refusal);
        }
        free(refusal);
    }
    const bool good = !js_count(refusals);
    js_free(refusals);
    return good;
}

static enum exit_status scan_and_show(const struct options *options, const struct batch *batch)
{
    struct scan scan = {0};
    struct report *report = report_new(options->command->name);
    const bool good = scan_batch(&scan, report, batch);
    const size_t files = report_scan(report, &scan);
    scan_free(&scan);
    if (options->json)
        put_report(report, true);
    else if (files && !options->quiet)
        render_scan(report, files);
    report_free(report);
    return good ? STATUS_OK : STATUS_USAGE;
}

enum exit_status command_scan(const struct options *options)
{
    const char *clash = option_needing_build(options);
    if (clash) {
        complain("%s needs a build, and --scan makes none", clash);
        return STATUS_USAGE;
    }
    struct batch batch;
    inputs_read(&batch, options);
    if (batch.refusal)
        complain("%s", batch.refusal);
    const enum exit_status status = batch.refusal ? STATUS_USAGE : scan_and_show(options, &batch);
    batch_free(&batch);
    return status;
}

static bool failed_everywhere(const struct batch *batch, size_t request)
{
    bool failed = false;
    for (size_t c = 0; c < batch->compilers->count; c++) {
        const struct result *result = batch_result(batch, request, c);
        if (result && result->outcome == OUTCOME_OK)
            return false;
        failed |= result && result->outcome != OUTCOME_SKIPPED;
    }
    return failed;
}

void scan_unbuilt(struct report *report, const struct batch *batch)
{
    struct scan scan = {0};
    for (size_t i = 0; !batch->refusal && i < batch->recipes.count; i++) {
        const struct request *request = &batch->requests[i];
        if (!request->refusal && request->program.form == FORM_SOURCE &&
            failed_everywhere(batch, i))
            scan_program(&scan, &request->program, batch->snapshot);
    }
    report_scan(report, &scan);
    scan_free(&scan);
}

#include "cli/rounds.h"

#include "cli/commands.h"
#include "cli/inputs.h"
#include "model/finding.h"
#include "render/build/builds.h"
#include "render/terminal/terminal.h"
#include "source/scan/scan.h"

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
    AUTO(map_free) struct map refusals = {0};
    EACH (request, batch->requests, batch->recipes.count) {
        AUTO_FREE char *refusal = refusal_of(request);
        if (!refusal) {
            scan_one_of_many(scan, &request->program, batch->snapshot);
        } else if (map_add(&refusals, refusal)) {
            complain("%s", refusal);
            finding_add(report, CODE_INPUT_REFUSED, SEVERITY_ERROR, request->recipe->files.items[0],
                        "%s", refusal);
        }
    }
    return !map_count(&refusals);
}

static void warn_of_swallowed_lines(const struct scan *scan)
{
    AUTO(pitfalls_free) struct pitfalls pitfalls = {0};
    for (size_t i = 0; i < scan->file_count; i++)
        if (scan->files[i]->file)
            find_swallowed_lines(&pitfalls, scan->files[i]->file);
    EACH (pitfall, pitfalls.items, pitfalls.count)
        put_warning("%s: %s", pitfall->file->path, pitfall->message);
}

static enum exit_status scan_and_show(const struct options *options, const struct batch *batch)
{
    struct scan scan = {0};
    struct report *report = report_new(options->command->name);
    const bool good = scan_batch(&scan, report, batch);
    if (!options->quiet)
        warn_of_swallowed_lines(&scan);
    scan_finish(&scan, report->scanned);
    if (options->json)
        put_report(report, true);
    else if (!options->quiet)
        (options->brief ? render_brief : render_scan)(report);
    report_free(report);
    return good ? STATUS_OK : STATUS_USAGE;
}

enum exit_status command_scan(const struct options *options)
{
    const char *option = option_needing_build(options);
    if (option) {
        complain("%s needs a build, and --scan makes none", option);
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
        if (result && result->build.verdict.outcome == OUTCOME_OK)
            return false;
        failed |= result && result->build.verdict.outcome != OUTCOME_SKIPPED;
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
            scan_one_of_many(&scan, &request->program, batch->snapshot);
    }
    scan_finish(&scan, report->scanned);
}

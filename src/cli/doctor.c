#include "cli/commands.h"

#include "cli/invocation.h"
#include "model/finding.h"
#include "model/run.h"
#include "render/device/devices.h"

/* Another command's report has no findings either, and must not pass for a clean one. */
static bool check_saved(const struct report *report, const struct options *options)
{
    if (options->selectors.count)
        complain("doctor --from shows the findings as they were saved, and takes no -d");
    else if (!equal(report->saved_command, "doctor") && !equal(report->saved_command, "report"))
        complain("%s holds no diagnosis; ask for the file of 'clprobe report'", options->from);
    else
        return true;
    return false;
}

enum exit_status command_doctor(const struct options *options)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_USAGE;
    if (options->from && !check_saved(invocation.report, options)) {
        report_free(invocation.report);
        return STATUS_USAGE;
    }
    const bool examined =
        options->from ? invocation.report->runs->count > 0 : invocation_diagnose(&invocation);
    if (!examined)
        invocation_fail(&invocation, STATUS_NO_DEVICE);
    if (count_findings(invocation.report, SEVERITY_ERROR))
        invocation_fail(&invocation, STATUS_FAILED);
    if (options->from && !options->json && !options->quiet)
        render_system(&invocation.report->host);
    if (!options->json)
        render_doctor(invocation.report, examined, options->quiet, options->verbose);
    return invocation_finish(&invocation);
}

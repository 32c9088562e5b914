#include "cli/commands.h"

#include "cli/invocation.h"
#include "doctor/doctor.h"
#include "render/device/devices.h"

enum exit_status command_doctor(const struct options *options)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_USAGE;
    examine_machine(&invocation.probe, &options->selectors);
    invocation.report = invocation.probe.report;
    /* Unselected devices stay in the report: conflicts and missing GPUs concern them all. */
    const bool examined = invocation_mark_selected(&invocation);
    findings_about_drivers(invocation.report);
    findings_about_machine(invocation.report);
    if (count_findings(invocation.report, SEVERITY_ERROR))
        invocation_fail(&invocation, STATUS_FAILED);
    if (!options->json)
        render_doctor(invocation.report, examined, options->quiet, options->verbose);
    return invocation_finish(&invocation);
}

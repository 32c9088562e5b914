#include "cli/commands.h"

#include "cli/invocation.h"
#include "compile/targets/target.h"
#include "render/device/devices.h"

enum exit_status command_targets(const struct options *options)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_BYPASSED))
        return STATUS_USAGE;
    targets_list(invocation.report->targets, &invocation.probe, NULL);
    if (!options->json)
        render_targets(invocation.report->targets);
    return invocation_finish(&invocation);
}

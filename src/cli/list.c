#include "cli/commands.h"

#include "cli/invocation.h"
#include "render/device/devices.h"

enum exit_status command_list(const struct options *options)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_USAGE;
    if (invocation_choose_devices(&invocation, false, LEVEL_BASIC) && !options->json &&
        !options->quiet)
        render_list(invocation.report, OUT);
    return invocation_finish(&invocation);
}

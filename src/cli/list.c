#include "cli/commands.h"

#include "cli/invocation.h"
#include "render/device/devices.h"

static void point_to_doctor(const struct invocation *invocation)
{
    bool lacks_devices = false;
    JS_EACH (platform, report_platforms(invocation->report))
        lacks_devices |= !js_count(platform_devices(platform));
    if (lacks_devices && !invocation->options->from)
        put_line(ERR, PLAIN, "clprobe: note: 'clprobe doctor' says why a platform has no devices");
}

enum exit_status command_list(const struct options *options)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_USAGE;
    if (invocation_choose_devices(&invocation, false, LEVEL_BASIC) && !options->json &&
        !options->quiet) {
        render_list(invocation.report, OUT);
        point_to_doctor(&invocation);
    }
    return invocation_finish(&invocation);
}

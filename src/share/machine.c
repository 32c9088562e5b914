#include "model/finding.h"
#include "opencl/queries.h"
#include "share/secrets.h"
#include "share/share.h"

static void drop_ids(const struct report *report)
{
    AUTO(devices_free) struct devices devices = report_devices(report);
    EACH (device, devices.items, devices.count)
        EACH (query, queries, query_count)
            if (query->type == AS_UUID || query->type == AS_LUID)
                js_remove(owner_properties(device->entry), query->name);
}

/* A command with USER or ~ in the place of a name would do the wrong thing when it is pasted. */
static void withdraw_changed_fixes(struct report *shared, const struct report *machine)
{
    for (size_t i = 0; i < shared->findings->count; i++) {
        struct finding *finding = &shared->findings->items[i];
        if (!finding->fix || equal(finding->fix, machine->findings->items[i].fix))
            continue;
        AUTO_FREE char *advice = finding->advice;
        finding->advice = xformat("%s%s'clprobe doctor' on that machine gives this command with "
                                  "the real names: %s",
                                  string_or(advice, ""), advice ? " " : "", finding->fix);
        set_string(&finding->fix, NULL);
    }
    js_remove(shared->json, "findings");
}

struct report *share_machine(const struct report *machine)
{
    AUTO(secrets_free) struct secrets secrets = secrets_of_machine(machine);
    AUTO_JS js *document = report_encode(machine);
    struct report *shared = report_decode(json_without_secrets(&secrets, document));
    report_set_command(shared, "report");
    report_forget_host_name(shared);
    drop_ids(shared);
    withdraw_changed_fixes(shared, machine);
    return shared;
}

#include "cli/commands.h"

#include "cli/invocation.h"
#include "compile/targets/families.h"
#include "render/device/targets.h"

static void add_family(struct invocation *invocation, const struct family *family)
{
    struct targets targets = {0};
    struct text error = {0};
    family->add(&targets, &invocation->probe, NULL, &error);
    js *entry = report_add(invocation->report->json, "target_families", js_object());
    js_set_text(entry, "title", family->title);
    js_set_text(entry, "names", family->names);
    js_set_text(entry, "problem", error.data);
    js *ids = js_set(entry, "targets", js_array());
    for (size_t i = 0; i < targets.count; i++) {
        report_add(invocation->report->json, "targets", js_share(targets.items[i].summary));
        js_push(ids, js_share(js_get(targets.items[i].summary, "id")));
    }
    text_free(&error);
    targets_free(&targets);
}

enum exit_status command_targets(const struct options *options)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_BYPASSED))
        return STATUS_USAGE;
    js_set(invocation.report->json, "targets", js_array());
    for (const struct family *const *family = families; *family; family++)
        add_family(&invocation, *family);
    if (!options->json)
        render_targets(invocation.report);
    return invocation_finish(&invocation);
}

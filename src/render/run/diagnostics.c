#include "render/run/diagnostics.h"

#include "render/build/diagnostics.h"

void render_run_diagnostics(const struct report *report, const js *run)
{
    if (!js_count(js_get(run, "diagnostics")))
        return;
    /* A build that has nothing else to say carries them. */
    struct report view = *report;
    view.json = js_object();
    js_merge(view.json, report->json);
    js *build = js_push(js_set(view.json, "builds", js_array()), js_object());
    js_set_text(build, "device", js_text(run, "device"));
    js_set_text(build, "status", "ok");
    js_set(build, "diagnostics", js_share(js_get(run, "diagnostics")));
    render_diagnostics(&view, 0, 1, &(struct diagnostic_view){.max_errors = ALL_ERRORS});
    js_free(view.json);
}

#include "render/run/diagnostics.h"

#include "render/build/diagnostics.h"

void render_run_diagnostics(const js *report, const js *run)
{
    if (!js_count(js_get(run, "diagnostics")))
        return;
    /* A build that has nothing else to say carries them. */
    js *view = js_object();
    js_merge(view, report);
    js *build = js_push(js_set(view, "builds", js_array()), js_object());
    js_set_text(build, "device", js_text(run, "device"));
    js_set_text(build, "status", "ok");
    js_set(build, "diagnostics", js_share(js_get(run, "diagnostics")));
    render_diagnostics(view, 0, 1, &(struct diagnostic_view){.max_errors = ALL_ERRORS});
    js_free(view);
}

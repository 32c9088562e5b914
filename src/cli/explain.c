#include "cli/commands.h"

#include "model/explanation.h"
#include "model/report.h"
#include "render/device/explanations.h"
#include "render/terminal/terminal.h"

/* False, after a message, if there is none. */
static bool add_matches(js *chosen, const js *codes, const char *typed)
{
    const size_t before = js_count(chosen);
    JS_EACH (code, codes)
        if (code_matches(code, typed))
            js_push(chosen, js_share(code));
    if (js_count(chosen) > before)
        return true;
    struct text error = {0};
    describe_unknown_code(&error, codes, typed);
    complain("%s", text_view(&error));
    text_free(&error);
    return false;
}

enum exit_status command_explain(const struct options *options)
{
    const struct list *typed = &options->operands;
    js *codes = codes_all();
    struct report *report = report_new("explain");
    js *chosen = js_set(report->json, "explanations", typed->count ? js_array() : js_share(codes));
    enum exit_status status = STATUS_OK;
    for (size_t i = 0; i < typed->count; i++)
        if (!add_matches(chosen, codes, typed->items[i]))
            status = STATUS_USAGE;
    if (!options->json)
        (typed->count ? render_explanations : render_code_list)(report);
    else if (js_count(chosen))
        put_report(report, true);
    report_free(report);
    js_free(codes);
    return status;
}

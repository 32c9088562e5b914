#include "cli/commands.h"

#include "model/explanation.h"
#include "model/report.h"
#include "render/device/devices.h"
#include "render/terminal/terminal.h"

/* False, after a message, if nothing matches. */
static bool add_matches(struct explanations *chosen, const struct explanations *all,
                        const char *typed)
{
    const size_t before = chosen->count;
    EACH (explanation, all->items, all->count)
        if (explanation_matches(explanation, typed))
            *APPEND(chosen->items, chosen->count) = *explanation;
    if (chosen->count > before)
        return true;
    AUTO(text_free) struct text error = {0};
    describe_unknown_code(&error, all, typed);
    complain("%s", text_view(&error));
    return false;
}

enum exit_status command_explain(const struct options *options)
{
    const struct list *typed = &options->operands;
    AUTO(explanations_free) struct explanations all = explanations_all();
    AUTO(explanations_free) struct explanations chosen = {0};
    enum exit_status status = STATUS_OK;
    for (size_t i = 0; i < typed->count; i++)
        if (!add_matches(&chosen, &all, typed->items[i]))
            status = STATUS_USAGE;
    const struct explanations *shown = typed->count ? &chosen : &all;
    if (!options->json)
        (typed->count ? render_explanations : render_code_list)(shown);
    else if (shown->count)
        put_results("explain", &explanations_codec, shown);
    return status;
}

/* A build's outcome in a word, and the line that gives it for one device. */
#include "render/build/summary.h"

enum { OUTCOME_WIDTH = 10, INDENT = 4, SHORTEST_NAME = 11 };

enum { LOOK_OK, LOOK_WARNINGS, LOOK_SKIPPED, LOOK_FAILED, LOOK_CRASHED, LOOK_TIMED_OUT };

const struct outcome_look outcome_looks[] = {
    [LOOK_OK] = {"ok", "ok", GREEN},
    [LOOK_WARNINGS] = {"warnings", "w", YELLOW},
    [LOOK_SKIPPED] = {"skipped", "-", DIM},
    [LOOK_FAILED] = {"failed", "F", RED},
    [LOOK_CRASHED] = {"crashed", "C", RED},
    [LOOK_TIMED_OUT] = {"timed out", "T", RED},
    {0},
};

const struct outcome_look *outcome_look_of(const struct build *build)
{
    const enum outcome outcome = build->verdict.outcome;
    if (outcome == OUTCOME_OK)
        return &outcome_looks[build->diagnostics.kept[SEVERITY_WARNING] ? LOOK_WARNINGS : LOOK_OK];
    if (outcome_is_fault(outcome))
        return &outcome_looks[outcome == OUTCOME_TIMED_OUT ? LOOK_TIMED_OUT : LOOK_CRASHED];
    return &outcome_looks[outcome == OUTCOME_SKIPPED ? LOOK_SKIPPED : LOOK_FAILED];
}

static char *detail_of(const struct build *build)
{
    const size_t kernels = build->kernels.count;
    if (outcome_is_fault(build->verdict.outcome))
        return xstrdup("");
    if (build->verdict.outcome != OUTCOME_OK)
        return xstrdup(string_or(build->error, string_or(build->verdict.detail, "")));
    return kernels ? xformat("%zu kernel%s, %.2f s", kernels, plural(kernels),
                             build->seconds > 0 ? build->seconds : 0)
                   : xstrdup("no kernels");
}

/* The driver is what tells look-alikes apart, so the device's name is shortened instead. */
static char *name_within(const struct device_label *label, size_t room, size_t detail_width)
{
    AUTO_FREE char *driver = label->needs_driver ? xformat(", %s", label->driver) : xstrdup("");
    const size_t others = text_width(driver) + (detail_width ? detail_width + 2 : 0);
    const size_t left = room - size_min(room, others);
    /* Rather than leave too little of the name, the detail takes a line of its own. */
    const bool cut = label->needs_driver && !label->is_target && left >= SHORTEST_NAME;
    AUTO_FREE char *name = shortened(label->name, cut ? left : SIZE_MAX, 0);
    return xformat("%s%s", name, driver);
}

/* The widest of each part over all devices, so that the details line up. */
struct widest {
    size_t name;
    size_t detail;
};

static void put_verdict(const struct device_labels *labels, const struct build *build,
                        struct widest widest)
{
    const struct device_label *label = label_of(labels, build->device);
    const struct outcome_look *look = outcome_look_of(build);
    const size_t width = terminal_width(OUT);
    put_label_id(labels, label);
    AUTO(text_free) struct text outcome = {0};
    text_put(&outcome, look->word);
    describe_implied_options(&outcome, build);
    put_phrase(OUT, look->style, 2, INDENT, outcome.data);
    const size_t gap = outcome.length < OUTCOME_WIDTH ? OUTCOME_WIDTH - outcome.length : 2;

    const size_t start = current_column(OUT) + gap;
    AUTO_FREE char *detail = detail_of(build);
    AUTO_FREE char *name = name_within(label, width - size_min(width, start), text_width(detail));
    put_phrase(OUT, PLAIN, gap, INDENT, name);
    if (label->twins)
        put_phrase(OUT, DIM, 1, INDENT, label->twins);
    const size_t aligned =
        size_min(start + widest.name + 2, width - size_min(width, widest.detail));
    const size_t now = current_column(OUT);
    if (*detail)
        put_phrase(OUT, DIM, size_max(aligned, now + 2) - now, INDENT, detail);
    end_line(OUT);
}

void render_verdicts(const struct builds *builds, const struct device_labels *labels,
                     bool failures_only)
{
    struct widest widest = {0};
    EACH (label, labels->items, labels->count) {
        AUTO_FREE char *name = name_within(label, SIZE_MAX, 0);
        widest.name = size_max(widest.name, text_width(name));
    }
    EACH (build, builds->items, builds->count) {
        AUTO_FREE char *detail = detail_of(build);
        widest.detail = size_max(widest.detail, text_width(detail));
    }
    EACH (build, builds->items, builds->count)
        if (!failures_only || outcome_is_failure(build->verdict.outcome))
            put_verdict(labels, build, widest);
}

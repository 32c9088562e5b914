#include "render/build/summary.h"

enum { MOST_QUIET_ROWS = 25 };

static struct device_labels label_builds(const struct report *report)
{
    AUTO(list_free) struct list ids = {0};
    EACH (build, report->builds->items, report->builds->count)
        list_add(&ids, build->device);
    const struct device_labels labels = label_devices(report, &ids);
    EACH (build, report->builds->items, report->builds->count) {
        struct device_label *label = &labels.items[label_position(&labels, build->device)];
        AUTO_FREE char *twins = list_join(&build->identical_devices, ", ");
        if (!label->twins && *twins)
            label->twins = xformat("(and identical %s)", twins);
    }
    return labels;
}

/* A plain list of files is spoken of as files. */
static const char *noun_for(const struct builds *builds)
{
    EACH (build, builds->items, builds->count)
        if (build->origin || !is_named_by_files(build))
            return "program";
    return "file";
}

/* What a cell of the matrix has no room for, or NULL. */
static char *footnote_of(const struct build *build, const char *ids)
{
    if (build->verdict.outcome == OUTCOME_SKIPPED)
        return xformat("skipped on %s (%s):", ids,
                       string_or(build->verdict.detail, "no reason is given"));
    AUTO(text_free) struct text implied = {0};
    describe_implied_options(&implied, build);
    return implied.length ? xformat("ok%s on %s:", implied.data, ids) : NULL;
}

static void render_footnotes(const struct builds *builds, const struct map *devices)
{
    AUTO(build_sets_free) struct map footnotes = {0};
    EACH (build, builds->items, builds->count) {
        AUTO_FREE char *key = footnote_of(build, "");
        if (key)
            build_sets_add(&footnotes, key, build);
    }
    MAP_EACH (footnote, &footnotes) {
        const struct build_set *set = footnote->pointer;
        AUTO_FREE char *ids = devices_text(set, devices);
        AUTO_FREE char *heading = footnote_of(set->items[0], ids);
        AUTO(list_free) struct list names = program_names(set, devices);
        put_folded(OUT, DIM, 2, heading);
        put_names(OUT, PLAIN, 2, &names);
        end_line(OUT);
    }
}

/* Takes over the words. */
static void put_total(enum style style, char *words, bool more_follows)
{
    AUTO_FREE char *phrase = xformat("%s%s", words, more_follows ? ";" : "");
    put_phrase(OUT, style, current_column(OUT) > 0, 2, phrase);
    free(words);
}

static void render_totals(const struct report *report, const char *noun)
{
    const struct tally tally = tally_of(report);
    const size_t kernels = count_kernels(report->builds);
    const size_t all = report->builds->count;
    put_total(BOLD,
              xformat("%zu kernel%s in %zu %s%s", kernels, plural(kernels), tally.programs, noun,
                      plural(tally.programs)),
              tally.failed || tally.skipped || tally.refused);
    if (tally.failed)
        put_total(RED, xformat("%zu of %zu build%s failed", tally.failed, all, plural(all)),
                  tally.skipped || tally.refused);
    if (tally.skipped)
        put_total(PLAIN, xformat("%zu of %zu build%s skipped", tally.skipped, all, plural(all)),
                  tally.refused);
    if (tally.refused)
        put_total(RED, xformat("%zu input%s refused", tally.refused, plural(tally.refused)), false);
    end_line(OUT);
}

/* It stands for a matrix that would be too long. */
static void render_failures_by_device(const struct builds *builds,
                                      const struct device_labels *labels)
{
    EACH (label, labels->items, labels->count) {
        size_t failed = 0;
        size_t all = 0;
        EACH (build, builds->items, builds->count) {
            all += equal(build->device, label->id);
            failed += equal(build->device, label->id) && outcome_is_failure(build->verdict.outcome);
        }
        AUTO_FREE char *count = xformat("%zu of %zu failed", failed, all);
        put_label_id(labels, label);
        put_phrase(OUT, failed ? RED : GREEN, 2, 4, count);
        put_phrase(OUT, PLAIN, 2, 4, label->name);
        end_line(OUT);
    }
}

static void render_summary(const struct report *report, const struct device_labels *labels,
                           const struct build_view *view, bool failed)
{
    const struct builds *builds = report->builds;
    const char *noun = noun_for(builds);
    const bool quiet = view->diagnostics.quiet;
    /* A listing on one device already shows each file that is fine. */
    const bool listing = view->kernels != KERNEL_ARITIES && labels->count == 1;
    if (quiet && !view->diagnostics.max_errors && count_failed_programs(builds) > MOST_QUIET_ROWS) {
        render_failures_by_device(builds, labels);
        render_totals(report, noun);
        return;
    }
    if (failed || !listing)
        render_matrix(builds, labels, noun, quiet || listing);
    if (!quiet)
        render_footnotes(builds, &labels->positions);
    render_disagreements(builds, labels);
    render_totals(report, noun);
}

void render_builds(const struct report *report, const struct build_view *view)
{
    const struct builds *builds = report->builds;
    const bool quiet = view->diagnostics.quiet;
    const bool failed = builds_exit_status(builds) != STATUS_OK;
    render_build_diagnostics(report, builds, &view->diagnostics);
    if (view->diagnostics_only || !builds->count || (quiet && !failed))
        return;

    AUTO(device_labels_free) struct device_labels labels = label_builds(report);
    if (!quiet)
        render_listing(builds, &labels, view->kernels, view->each);
    if (!quiet && (view->each || count_kernels(builds)))
        end_line(OUT);
    if (view->each) {
        render_summary(report, &labels, view, failed);
    } else {
        render_disagreements(builds, &labels);
        render_verdicts(builds, &labels, quiet);
    }
}

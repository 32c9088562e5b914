#include "render/build/builds.h"

#include "render/build/applies_to.h"
#include "render/build/listing.h"
#include "render/build/matrix.h"
#include "render/build/verdicts.h"
#include "render/terminal/terminal.h"

/* A plain list of files is spoken of as files. */
static const char *noun_for(const js *builds)
{
    JS_EACH (build, builds)
        if (js_text(build, "origin") || !is_named_by_files(build))
            return "program";
    return "file";
}

/* What a cell of the matrix has no room for, or NULL. */
static char *footnote_of(const js *build, const char *ids)
{
    if (js_is(build, "status", "skipped"))
        return xformat("skipped on %s (%s):", ids,
                       js_text_or(build, "detail", "no reason is given"));
    struct text implied = {0};
    describe_implied_options(&implied, build);
    char *footnote = implied.length ? xformat("ok%s on %s:", implied.data, ids) : NULL;
    text_free(&implied);
    return footnote;
}

static void render_footnotes(const js *builds, const struct columns *columns)
{
    struct merger footnotes = {0};
    JS_EACH (build, builds) {
        char *key = footnote_of(build, "");
        if (key)
            merged_add_build(merger_entry(&footnotes, key, build), build_index);
        free(key);
    }
    for (size_t i = 0; i < footnotes.count; i++) {
        const struct merged *footnote = &footnotes.items[i];
        struct list names = {0};
        char *ids = devices_text(builds, footnote, columns->positions);
        char *heading = footnote_of(footnote->item, ids);
        program_names(builds, footnote, columns->positions, &names);
        put_folded(OUT, DIM, 2, heading);
        put_names(OUT, PLAIN, 2, &names);
        end_line(OUT);
        list_free(&names);
        free(heading);
        free(ids);
    }
    merger_free(&footnotes);
}

/* Takes over the words. */
static void put_total(enum style style, char *words, bool more_follows)
{
    char *phrase = xformat("%s%s", words, more_follows ? ";" : "");
    put_phrase(OUT, style, current_column(OUT) > 0, 2, phrase);
    free(phrase);
    free(words);
}

static void render_totals(const struct report *report, const char *noun)
{
    const js *builds = js_get(report->json, "builds");
    const struct tally tally = tally_of(report);
    const size_t kernels = count_kernels(builds);
    const size_t all = js_count(builds);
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

static void render_summary(const struct report *report, const struct columns *columns,
                           const struct build_view *view, bool failed)
{
    const js *builds = js_get(report->json, "builds");
    const char *noun = noun_for(builds);
    const bool quiet = view->diagnostics.quiet;
    /* A listing on one device already shows each file that is fine. */
    const bool listing = view->kernels != KERNEL_ARITIES && columns->count == 1;
    if (failed || !listing)
        render_matrix(builds, columns, noun, quiet || listing);
    if (!quiet)
        render_footnotes(builds, columns);
    render_disagreements(builds, columns);
    render_totals(report, noun);
}

void render_builds(const struct report *report, const struct build_view *view)
{
    const js *builds = js_get(report->json, "builds");
    const bool quiet = view->diagnostics.quiet;
    const bool failed = status_of_all(builds) != STATUS_OK;
    render_diagnostics(report, 0, js_count(builds), &view->diagnostics);
    if (view->diagnostics_only || !js_count(builds) || (quiet && !failed))
        return;

    struct columns columns = columns_of(report);
    if (!quiet)
        render_listing(builds, &columns, view->kernels, view->each);
    if (!quiet && (view->each || count_kernels(builds)))
        end_line(OUT);
    if (view->each) {
        render_summary(report, &columns, view, failed);
    } else {
        render_disagreements(builds, &columns);
        render_verdicts(builds, &columns, quiet);
    }
    columns_free(&columns);
}

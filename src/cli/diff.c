#include "cli/commands.h"

#include "device/difference.h"
#include "model/load.h"
#include "model/report.h"
#include "render/device/differences.h"
#include "render/terminal/terminal.h"

/* Only one outline is kept per kind of machine, so a thousand reports take little memory. */
struct fleet {
    js *groups;
    /* From an outline's text to its group. */
    js *by_outline;
};

static void enrol(const struct fleet *fleet, const char *path, const struct report *report,
                  struct comparison_scope scope)
{
    js *outline = outline_of(report, scope);
    const char *key = js_serialise(outline, NULL);
    js *group = js_get(fleet->by_outline, key);
    if (!group) {
        group = js_set(fleet->by_outline, key, js_share(js_push(fleet->groups, js_object())));
        js_set(group, "outline", js_share(outline));
        js_set_uint(group, "arrival", js_count(fleet->groups));
    }
    report_add(group, "reports", js_string(path));
    js_free(outline);
}

static struct report *load(const char *path, enum exit_status *status)
{
    struct text error = {0};
    struct report *report = report_load(path, &error);
    if (!report) {
        complain("%s", text_view(&error));
        *status = STATUS_USAGE;
    } else if (!js_get(js_get(report->json, "host"), "loader") &&
               !js_count(js_get(report->json, "platforms"))) {
        put_warning("%s describes no machine; save one with 'clprobe info --json'", path);
    }
    text_free(&error);
    return report;
}

static enum exit_status gather(const struct fleet *fleet, const struct options *options)
{
    const struct list *paths = &options->operands;
    struct comparison_scope scope = {options->all, options->all};
    enum exit_status status = STATUS_OK;
    struct report *second = paths->count == 2 ? load(paths->items[1], &status) : NULL;
    for (size_t i = 0; i < paths->count; i++) {
        struct report *report = paths->count == 2 && i ? second : load(paths->items[i], &status);
        /* On one machine, another UUID or address means that a card was swapped or moved. */
        if (!i && report && second)
            scope.identifying |= js_is(js_get(report->json, "host"), "name",
                                       js_text(js_get(second->json, "host"), "name"));
        if (report)
            enrol(fleet, paths->items[i], report, scope);
        report_free(report);
    }
    return status;
}

static int compare_sizes(const void *first, const void *second)
{
    const js *a = *(js *const *)first;
    const js *b = *(js *const *)second;
    const size_t a_size = js_count(js_get(a, "reports"));
    const size_t b_size = js_count(js_get(b, "reports"));
    if (a_size != b_size)
        return a_size > b_size ? -1 : 1;
    return js_uint_or(a, "arrival", 0) < js_uint_or(b, "arrival", 0) ? -1 : 1;
}

/* From the first of the outlines that it differs from; NULL if it agrees with them all. */
static js *differences_from(const js *outlines, const js *outline)
{
    JS_EACH (reference, outlines) {
        js *differences = outline_differences(reference, outline);
        if (js_count(differences))
            return differences;
        js_free(differences);
    }
    return NULL;
}

/*
 * The largest group is the reference, and comes first. Two reports can each agree with a partial
 * one and not with each other, so a group joins the reference only if it agrees with all of it.
 */
static js *compare_groups(const js *groups)
{
    const size_t count = js_count(groups);
    js **by_size = xcalloc(count, sizeof(js *));
    JS_EACH (group, groups)
        by_size[group_index] = group;
    qsort(by_size, count, sizeof(js *), compare_sizes);

    js *compared = js_array();
    js *usual = js_push(compared, js_object());
    js *usual_outlines = js_array();
    js_set(usual, "reports", js_array());
    js_set(usual, "differences", js_array());
    for (size_t i = 0; i < count; i++) {
        const js *outline = js_get(by_size[i], "outline");
        const js *reports = js_get(by_size[i], "reports");
        js *differences = differences_from(usual_outlines, outline);
        if (differences) {
            js *odd = js_push(compared, js_object());
            js_set(odd, "reports", js_share(reports));
            js_set(odd, "differences", differences);
        } else {
            js_extend(js_get(usual, "reports"), reports);
            js_push(usual_outlines, js_share(outline));
        }
    }
    js_free(usual_outlines);
    free(by_size);
    return compared;
}

static void note_partial_reports(const js *groups)
{
    const char *first = NULL;
    size_t count = 0;
    JS_EACH (group, groups) {
        if (js_flag(js_get(group, "outline"), "partial")) {
            first = first ? first : js_as_text(js_at(js_get(group, "reports"), 0));
            count += js_count(js_get(group, "reports"));
        }
    }
    if (count)
        put_line(ERR, PLAIN,
                 "clprobe: note: %zu report%s partial, %s %s; properties left out there are not "
                 "compared",
                 count, count == 1 ? " is" : "s are", count == 1 ? "namely" : "such as", first);
}

enum exit_status command_diff(const struct options *options)
{
    if (options->operands.count < 2) {
        complain("diff needs two reports or more");
        return STATUS_USAGE;
    }
    const struct fleet fleet = {js_array(), js_object()};
    enum exit_status status = gather(&fleet, options);
    /* One bad file among many must not hide what the others show. */
    if (js_count(fleet.groups) > 1 || js_count(js_get(js_at(fleet.groups, 0), "reports")) > 1) {
        struct report *report = report_new("diff");
        if (js_count(js_set(report->json, "groups", compare_groups(fleet.groups))) > 1)
            status = status_worst(status, STATUS_FAILED);
        if (!options->quiet)
            note_partial_reports(fleet.groups);
        if (options->json)
            put_report(report, true);
        else
            render_differences(report, options->quiet, options->verbose);
        report_free(report);
    }
    js_free(fleet.groups);
    js_free(fleet.by_outline);
    return status;
}

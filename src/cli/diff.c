#include "cli/commands.h"

#include "cli/invocation.h"
#include "device/difference.h"
#include "device/saved.h"
#include "model/report.h"
#include "render/device/devices.h"
#include "render/terminal/terminal.h"

/* The reports of identical machines. */
struct model {
    struct machine_parts parts;
    struct list paths;
    size_t arrival;
    /* It has no difference from the largest, nor from the others that have joined that one. */
    bool is_usual;
};

/* Each model's parts are kept once, so a thousand reports take little memory. */
struct fleet {
    struct model *models;
    size_t count;
    /* From machine_parts_key to an index in `models`. */
    struct map positions;
};

static void enrol(struct fleet *fleet, const char *path, const struct report *report,
                  struct comparison_scope scope)
{
    struct machine_parts parts = machine_parts_of(report, scope);
    AUTO_FREE char *key = machine_parts_key(&parts);
    const size_t position = (size_t)map_number(&fleet->positions, key, fleet->count);
    if (position == fleet->count) {
        map_put(&fleet->positions, key)->number = position;
        *APPEND(fleet->models, fleet->count) = (struct model){parts, .arrival = position};
    } else {
        machine_parts_free(&parts);
    }
    list_add(&fleet->models[position].paths, path);
}

static void fleet_free(struct fleet *fleet)
{
    EACH (model, fleet->models, fleet->count) {
        machine_parts_free(&model->parts);
        list_free(&model->paths);
    }
    free(fleet->models);
    map_free(&fleet->positions);
}

static struct report *load(const char *path, enum exit_status *status)
{
    AUTO(text_free) struct text error = {0};
    struct report *report = report_load(path, &error);
    if (!report) {
        complain("%s", text_view(&error));
        *status = STATUS_USAGE;
    } else if (!report->host.loader.was_tried && !report_is_from_clinfo(report) &&
               !js_count(report_platforms(report))) {
        put_warning("%s describes no machine; save one with 'clprobe report'", path);
    } else {
        warn_if_cut(report, path);
    }
    return report;
}

static enum exit_status gather(struct fleet *fleet, const struct options *options)
{
    const struct list *paths = &options->operands;
    struct comparison_scope scope = {options->all, options->all};
    enum exit_status status = STATUS_OK;
    struct report *second = paths->count == 2 ? load(paths->items[1], &status) : NULL;
    for (size_t i = 0; i < paths->count; i++) {
        struct report *report = paths->count == 2 && i ? second : load(paths->items[i], &status);
        /* On one machine, another UUID or address means that a card was swapped or moved. */
        if (!i && report && second)
            scope.identifying |= equal(report->host.name, second->host.name);
        if (report)
            enrol(fleet, paths->items[i], report, scope);
        report_free(report);
    }
    return status;
}

static int compare_sizes(const void *first, const void *second)
{
    const struct model *a = first;
    const struct model *b = second;
    if (a->paths.count != b->paths.count)
        return a->paths.count > b->paths.count ? -1 : 1;
    return a->arrival < b->arrival ? -1 : 1;
}

/*
 * The largest group is the reference, and comes first. Two reports can each agree with a partial
 * one and not with each other, so a model joins the reference only if it agrees with all of it.
 */
static struct report_groups group_models(struct fleet *fleet)
{
    struct report_groups groups = {0};
    *APPEND(groups.items, groups.count) = (struct report_group){0};
    qsort(fleet->models, fleet->count, sizeof *fleet->models, compare_sizes);
    EACH (model, fleet->models, fleet->count) {
        struct report_group own = {0};
        for (const struct model *usual = fleet->models; usual < model && !own.change_count; usual++)
            if (usual->is_usual)
                machine_parts_compare(&usual->parts, &model->parts, &own);
        model->is_usual = !own.change_count;
        list_extend(model->is_usual ? &groups.items[0].paths : &own.paths, &model->paths);
        if (!model->is_usual)
            *APPEND(groups.items, groups.count) = own;
    }
    return groups;
}

static void note_partial_reports(const struct fleet *fleet)
{
    const char *first = NULL;
    size_t count = 0;
    EACH (model, fleet->models, fleet->count) {
        if (model->parts.is_partial) {
            first = first ? first : model->paths.items[0];
            count += model->paths.count;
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
    AUTO(fleet_free) struct fleet fleet = {0};
    enum exit_status status = gather(&fleet, options);
    /* One bad file among many must not hide what the others show. */
    if (!fleet.count || (fleet.count == 1 && fleet.models[0].paths.count == 1))
        return status;
    if (!options->quiet)
        note_partial_reports(&fleet);
    struct report_groups groups = group_models(&fleet);
    if (groups.count > 1)
        status = status_worst(status, STATUS_FAILED);
    if (options->json)
        put_results("diff", &report_groups_codec, &groups);
    else
        render_differences(&groups, options->quiet, options->verbose);
    codec_release(&report_groups_codec, &groups);
    return status;
}

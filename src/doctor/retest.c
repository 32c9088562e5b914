/* Repeats the smoke test in another process than the one in which a device has passed it. */
#include "doctor/trials.h"

#include "device/loader.h"
#include "doctor/facts.h"
#include "run/smoke/smoke.h"

struct survey *start_trial_survey(const struct probe *probe, struct team *team)
{
    if (first_layers_victim(probe->report))
        team_without_layers(team);
    return survey_start(driver_new(NULL, NULL, DRIVER_FROM_LOADER), team);
}

static bool are_alike(const struct device *a, const struct device *b)
{
    return equal(name_of(a->entry), name_of(b->entry)) &&
           equal(name_of(a->platform), name_of(b->platform)) &&
           js_equal(property(a->platform, "CL_PLATFORM_VERSION"),
                    property(b->platform, "CL_PLATFORM_VERSION"));
}

/* Fills the drivers' devices, and returns the twin of each in `seen`, with a NULL entry if none. */
static struct device *pair_devices(const struct probe *probe, const size_t *drivers, size_t count,
                                   const struct survey *seen, struct devices *originals)
{
    AUTO(devices_free) struct devices unpaired = {0};
    if (!driver_has_faulted(seen->driver))
        survey_add_devices(seen, &unpaired);
    EACH (index, drivers, count)
        survey_add_devices(probe->surveys[*index], originals);
    struct device *twins = xcalloc(originals->count, sizeof *twins);
    for (size_t i = 0; i < originals->count; i++) {
        EACH (other, unpaired.items, unpaired.count) {
            if (!twins[i].entry && other->entry && are_alike(&originals->items[i], other)) {
                twins[i] = *other;
                other->entry = NULL;
            }
        }
    }
    return twins;
}

void find_lost_devices(const struct probe *probe, const size_t *drivers, size_t count,
                       struct survey *seen, struct list *lost)
{
    AUTO(devices_free) struct devices originals = {0};
    AUTO_FREE struct device *twins = pair_devices(probe, drivers, count, seen, &originals);
    for (size_t i = 0; i < originals.count; i++)
        if (!twins[i].entry)
            list_add(lost, id_of(originals.items[i].entry));
}

static struct retest_failure retest(const struct probe *probe, struct survey *seen,
                                    struct device *twin, const char *id)
{
    struct probe other = {.pool = probe->pool, .report = report_new("doctor"), .surveys = &seen};
    smoke_as_loaded(&other, &(struct devices){twin, 1}, 0);
    struct retest_failure failure = {0};
    EACH (run, other.report->runs->items, other.report->runs->count) {
        if (failure.device || run_is_ok(run))
            continue;
        struct text description = {0};
        run_describe_failure(&description, run);
        failure = (struct retest_failure){
            id, text_take(&description),
            xformat("%s%s", string_or(run->log, ""), string_or(run->output, ""))};
    }
    report_free(other.report);
    return failure;
}

struct retest_failure retest_devices(const struct probe *probe, const size_t *drivers, size_t count,
                                     struct survey *seen)
{
    AUTO(devices_free) struct devices originals = {0};
    AUTO_FREE struct device *twins = pair_devices(probe, drivers, count, seen, &originals);
    struct retest_failure failure = {0};
    for (size_t i = 0; !failure.device && i < originals.count; i++) {
        const char *id = id_of(originals.items[i].entry);
        if (twins[i].entry && runs_find(probe->report->runs, id) &&
            driver_works(probe->report, originals.items[i].driver))
            failure = retest(probe, seen, &twins[i], id);
    }
    return failure;
}

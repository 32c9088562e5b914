#include "doctor/retest.h"

#include "doctor/facts.h"
#include "run/smoke/smoke.h"

static bool are_alike(const struct device *a, const struct device *b)
{
    return equal(name_of(a->entry), name_of(b->entry)) &&
           equal(name_of(a->platform), name_of(b->platform)) &&
           js_equal(property(a->platform, "CL_PLATFORM_VERSION"),
                    property(b->platform, "CL_PLATFORM_VERSION"));
}

static void add_devices(struct devices *devices, const struct driver *driver)
{
    JS_EACH (platform, driver->platforms)
        JS_EACH (device, js_get(platform, "devices"))
            *APPEND(devices->items, devices->count) =
                (struct device){device, platform, driver->entry};
}

/* Fills the drivers' devices, and returns the twin of each in `seen`, with a NULL entry if none. */
static struct device *pair_devices(const struct probe *probe, const size_t *drivers, size_t count,
                                   const struct driver *seen, struct devices *originals)
{
    struct devices unpaired = {0};
    if (!is_fault(seen->entry))
        add_devices(&unpaired, seen);
    for (size_t i = 0; i < count; i++)
        add_devices(originals, probe->drivers[drivers[i]]);
    struct device *twins = xcalloc(originals->count, sizeof *twins);
    for (size_t i = 0; i < originals->count; i++) {
        for (size_t j = 0; !twins[i].entry && j < unpaired.count; j++) {
            if (unpaired.items[j].entry && are_alike(&originals->items[i], &unpaired.items[j])) {
                twins[i] = unpaired.items[j];
                unpaired.items[j].entry = NULL;
            }
        }
    }
    free(unpaired.items);
    return twins;
}

js *find_lost_devices(const struct probe *probe, const size_t *drivers, size_t count,
                      const struct driver *seen)
{
    struct devices originals = {0};
    struct device *twins = pair_devices(probe, drivers, count, seen, &originals);
    js *lost = js_array();
    for (size_t i = 0; i < originals.count; i++)
        if (!twins[i].entry)
            js_push(lost, js_string(id_of(originals.items[i].entry)));
    free(twins);
    free(originals.items);
    return lost;
}

static js *retest(const struct probe *probe, struct driver *seen, struct device *device)
{
    struct probe other = {
        .pool = probe->pool, .report = report_new("doctor"), .drivers = &seen, .driver_count = 1};
    smoke_as_loaded(&other, &(struct devices){device, 1}, 0);
    js *failure = NULL;
    JS_EACH (run, js_get(other.report->json, "runs"))
        if (!failure && !js_is(run, "status", "ok"))
            failure = js_share(run);
    report_free(other.report);
    return failure;
}

js *retest_devices(const struct probe *probe, const size_t *drivers, size_t count,
                   struct driver *seen)
{
    struct devices originals = {0};
    struct device *twins = pair_devices(probe, drivers, count, seen, &originals);
    js *failure = NULL;
    for (size_t i = 0; !failure && i < originals.count; i++) {
        const char *id = id_of(originals.items[i].entry);
        if (twins[i].entry && js_find(js_get(probe->report->json, "runs"), "device", id) &&
            driver_works(probe->report, originals.items[i].driver))
            failure = retest(probe, seen, &twins[i]);
        if (failure)
            js_set_text(failure, "device", id);
    }
    free(twins);
    free(originals.items);
    return failure;
}

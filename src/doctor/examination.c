/* All that the doctor looks at and tries, before any rule judges it. */
#include "doctor/doctor.h"

#include "doctor/facts.h"
#include "doctor/linux/inventory.h"
#include "doctor/trials.h"
#include "doctor/windows/windows.h"
#include "os/scratch.h"
#include "run/launch.h"
#include "run/smoke/smoke.h"

static void smoke_selected(struct probe *probe, const struct list *selectors)
{
    AUTO(selection_free) struct selection selection = select_devices(probe->report, selectors);
    AUTO(devices_free) struct devices tried = {0};
    /* A driver that has hung already would only keep the user waiting again. */
    EACH (device, selection.devices.items, selection.devices.count)
        if (!has_other_byte_order(device->entry) &&
            driver_outcome(device->driver) != OUTCOME_TIMED_OUT)
            *APPEND(tried.items, tried.count) = *device;
    smoke_as_loaded(probe, &tried, 0);
}

/* Our own directory is elsewhere if not even a directory could be made in the usual one. */
static const char *full_directory(void)
{
    const char *usual = usual_temporary_directory();
    if (directory_lacks_room(scratch_parent(), COMPILER_ROOM_MIB))
        return scratch_parent();
    return !equal(usual, scratch_parent()) && directory_lacks_room(usual, COMPILER_ROOM_MIB) ? usual
                                                                                             : NULL;
}

static void try_drivers(struct probe *probe, const struct list *selectors)
{
    struct host *host = &probe->report->host;
    host->room_is_known = true;
    host->full_directory = copy_string(full_directory());
    /* These trials write .icd files. */
    if (!equal(host->full_directory, scratch_parent()))
        try_together(probe);
    AUTO(selection_free) struct selection all = select_all(probe->report);
    probe_query(probe, &all, LEVEL_FULL, false);
    smoke_selected(probe, selectors);
    if (!ON_WINDOWS)
        note_cxx_runtimes(probe);
    try_unloading(probe);
}

static void take_inventory(const struct probe *probe)
{
    if (ON_WINDOWS)
        windows_inventory(&probe->report->host);
    else
        inventory_host(&probe->report->host, probe->settings.root);
}

static void add_needs(const struct probe *probe)
{
    if (!ON_WINDOWS)
        inventory_needs(probe->report, probe->settings.root);
}

void examine_files(const struct probe *probe)
{
    take_inventory(probe);
    add_needs(probe);
}

static void examine(struct probe *probe, const struct list *selectors)
{
    take_inventory(probe);
    if (loader_works(&probe->report->host.loader))
        try_drivers(probe, selectors);
    add_needs(probe);
}

/* The report's driver with the same registration as a driver of another report, or NULL. */
static const struct driver *counterpart(const struct report *report, const struct driver *driver)
{
    EACH_DRIVER (other, report)
        if (equal(string_or(other->icd, ""), string_or(driver->icd, "")) &&
            equal(string_or(other->library, ""), string_or(driver->library, "")))
            return other;
    return NULL;
}

static bool has_trouble(const struct report *report, const struct driver *driver)
{
    return driver &&
           (driver->with_layers || driver_has_faulted(driver) || first_failed_run(report, driver));
}

static char *describe_trouble(const struct report *report, const struct driver *driver)
{
    struct text trouble = {0};
    if (driver->with_layers) {
        text_put(&trouble, driver->with_layers);
    } else if (driver_has_faulted(driver)) {
        verdict_describe_fault(&trouble, &driver->verdict);
    } else {
        text_put(&trouble, "did not compute: ");
        run_describe_failure(&trouble, first_failed_run(report, driver));
    }
    return text_take(&trouble);
}

/* A driver that had trouble in listing its devices has been tried without layers already. */
static bool has_late_trouble(const struct probe *probe)
{
    EACH_DRIVER (driver, probe->report)
        if (js_count(probe->surveys[driver->index]->platforms) && !driver->with_layers &&
            has_trouble(probe->report, driver))
            return true;
    return false;
}

/* A second examination, with only this layer, or with none for NULL. */
static struct probe examine_again(const struct probe *first, const struct list *selectors,
                                  const struct layer *layer)
{
    struct probe_settings settings = first->settings;
    settings.loader = first->found_loader ? NULL : settings.loader;
    settings.layers = layer ? LAYERS_ONE : LAYERS_NONE;
    settings.layer = layer;
    struct probe again;
    probe_open(&again, "doctor", &settings);
    examine(&again, selectors);
    return again;
}

static void discard(struct probe *probe)
{
    probe_close(probe);
    report_free(probe->report);
}

/* Replaces the probe with one without layers, if some driver does better in that. */
static void try_without_layers(struct probe *probe, const struct list *selectors)
{
    struct probe bare = examine_again(probe, selectors, NULL);
    EACH_DRIVER (driver, bare.report) {
        const struct driver *layered = counterpart(probe->report, driver);
        if (has_trouble(probe->report, layered) && !has_trouble(bare.report, driver))
            driver->with_layers = describe_trouble(probe->report, layered);
    }
    if (first_layers_victim(bare.report)) {
        discard(probe);
        *probe = bare;
    } else {
        discard(&bare);
    }
}

static void find_guilty_layers(const struct probe *probe, const struct list *selectors)
{
    EACH (layer, probe->report->host.layers, probe->report->host.layer_count) {
        AUTO(discard) struct probe alone = examine_again(probe, selectors, layer);
        layer->broken = ANSWER_NO;
        EACH_DRIVER (driver, probe->report)
            if (driver->with_layers && has_trouble(alone.report, counterpart(alone.report, driver)))
                layer->broken = ANSWER_YES;
    }
}

void examine_machine(struct probe *probe, const struct list *selectors)
{
    const size_t layer_count = probe->report->host.layer_count;
    examine(probe, selectors);
    if (layer_count && has_late_trouble(probe))
        try_without_layers(probe, selectors);
    if (layer_count > 1 && first_layers_victim(probe->report))
        find_guilty_layers(probe, selectors);
    if (!probe->report->drivers.count)
        return;
    try_computing_together(probe);
    try_through_loader(probe);
    if (!ON_WINDOWS)
        try_in_cxx_programs(probe);
}

#include "device/probe.h"

#include "device/layer_trial.h"
#include "device/loader.h"
#include "device/oclgrind.h"
#include "device/quirks.h"
#include "model/device.h"
#include "os/file.h"
#include "os/scratch.h"
#include "os/system.h"

struct team *probe_team(const struct probe *probe, const struct device *device)
{
    return probe->surveys[device->driver->index]->team;
}

struct device_address probe_address(const struct probe *probe, const struct device *device)
{
    return survey_address(probe->surveys[device->driver->index], device->platform, device->entry);
}

bool probe_moves_pocl_cache(const struct probe *probe)
{
    /* PoCL loads compiled kernels from its cache directory. */
    return probe->settings.caches == CACHES_BYPASSED &&
           directory_allows_execution(scratch_directory());
}

void team_use_scratch(struct team *team)
{
    team_set_variable(team, TEMPORARY_VARIABLE, scratch_directory());
    if (ON_WINDOWS)
        team_set_variable(team, "TEMP", scratch_directory());
}

void probe_equip(const struct probe *probe, struct team *team)
{
    const struct probe_settings *settings = &probe->settings;
    const struct host *host = &probe->report->host;
    if (settings->layers == LAYERS_NONE)
        team_without_layers(team);
    else if (settings->layers == LAYERS_ONE)
        team_with_one_layer(team, settings->layer);
    else if (*settings->root && host->layer_directory)
        team_set_variable(team, "OPENCL_LAYER_PATH", host->layer_directory);
    if (settings->scrutiny != SCRUTINY_AS_CONFIGURED)
        oclgrind_equip(team, settings->scrutiny == SCRUTINY_FULL);
    /* Which driver this is shows only once it runs. Each reads only its own variable. */
    for (size_t i = 0; settings->caches == CACHES_BYPASSED && i < quirk_row_count; i++)
        if (quirk_rows[i].quirk == QUIRK_CACHE_HAS_SWITCH)
            team_set_variable(team, quirk_rows[i].variable, quirk_rows[i].value);
    if (probe_moves_pocl_cache(probe)) {
        team_use_scratch(team);
        team_set_variable(team, "POCL_CACHE_DIR", scratch_directory());
    }
}

struct team *probe_add_team(const struct probe *probe, const struct driver *driver)
{
    const char *loader =
        driver->source == DRIVER_FROM_FRAMEWORK ? driver->library : probe->settings.loader;
    struct team *team =
        driver_is_icd(driver)
            ? team_for_driver(probe->pool, loader, driver_label(driver), driver->library)
            : pool_add_team(probe->pool, loader, loader, NULL);
    probe_equip(probe, team);
    return team;
}

struct team *probe_add_team_of_sound_drivers(const struct probe *probe)
{
    const char *loader = probe->settings.loader;
    AUTO(list_free) struct list sound = {0};
    bool any_lost = false;
    EACH_DRIVER (driver, probe->report) {
        if (!driver_is_icd(driver) || !driver_is_visible(driver))
            continue;
        if (js_count(probe->surveys[driver->index]->platforms))
            list_add(&sound, driver->library);
        else
            any_lost |= driver_has_faulted(driver);
    }
    struct team *team = any_lost && !drivers_load_directly()
                            ? team_for_libraries(probe->pool, loader, loader, &sound)
                            : pool_add_team(probe->pool, loader, loader, NULL);
    probe_equip(probe, team);
    return team;
}

/* Queries are too quick to be worth a second worker for one driver. */
static void run_queries(const struct probe *probe)
{
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
}

/* A layer's faults look like the driver's. Returns the better survey, and discards the other. */
static struct survey *retry_without_layers(const struct probe *probe, struct survey *first)
{
    struct driver *layered = first->driver;
    if (!first->team || (!driver_has_faulted(layered) && survey_device_count(first)))
        return first;
    struct driver *bare = driver_new(layered->icd, layered->library, layered->source);
    bare->visible = layered->visible;
    bare->flaw = copy_string(layered->flaw);
    struct team *team = probe_add_team(probe, bare);
    team_without_layers(team);
    struct survey *second = survey_start(bare, team);
    run_queries(probe);
    if (driver_has_faulted(bare) ||
        (!driver_has_faulted(layered) && !survey_device_count(second))) {
        layered->fails_without_layers = driver_has_faulted(bare);
        survey_discard(second, probe->pool);
        return first;
    }
    struct text symptom = {0};
    if (driver_has_faulted(layered))
        verdict_describe_fault(&symptom, &layered->verdict);
    else
        text_put(&symptom, "offered no device");
    bare->with_layers = text_take(&symptom);
    survey_discard(first, probe->pool);
    return second;
}

/* False if the driver has no place in the report. */
static bool prepare_for_report(struct report *report, struct survey *survey)
{
    struct driver *driver = survey->driver;
    if (driver->source == DRIVER_FROM_LOADER) {
        /* The library was opened as the loader, and goes by that name if it offers nothing. */
        if (driver_has_faulted(driver) && !js_count(survey->platforms)) {
            loader_record_fault(&report->host.loader, &driver->verdict);
            return false;
        }
        return driver->verdict.outcome != OUTCOME_NO_PLATFORMS || driver->with_layers;
    }
    EACH_DRIVER (earlier, report) {
        if (!same_file(earlier->path, driver->path))
            continue;
        driver->same_as = (struct known_number){true, earlier->index};
        /* ocl-icd lists a library as often as it is registered; other loaders list it once. */
        if (report->host.loader.family != LOADER_OCL_ICD && !drivers_load_directly()) {
            js_free(survey->platforms);
            survey->platforms = js_array();
        }
        return driver_is_visible(driver);
    }
    return true;
}

/* Whether the real loader's listing has a place in the report beside the drivers' own. */
static bool keep_loader_view(const struct probe *probe, const struct survey *view)
{
    struct report *report = probe->report;
    bool is_explained = false;
    EACH_DRIVER (driver, report)
        is_explained |= driver_has_faulted(driver) || driver->hangs_loader;
    if (!driver_has_faulted(view->driver)) {
        loader_ask_name(probe->pool, view->team, &report->host.loader);
    } else if (!is_explained) {
        report->host.through_loader = xcalloc(1, sizeof(struct joint_trial));
        report->host.through_loader->has_detail = true;
        verdict_copy(&report->host.through_loader->verdict, &view->driver->verdict);
    }
    JS_EACH (platform, view->platforms)
        if (platform && (!driver_has_faulted(view->driver) || js_count(platform_devices(platform))))
            return true;
    return false;
}

/* It takes over the drivers. Returns the platforms in the loader's order, if that was asked. */
static js *survey_drivers(struct probe *probe, struct drivers found, bool with_view)
{
    struct report *report = probe->report;
    struct driver *loader = with_view ? driver_new(NULL, NULL, DRIVER_FROM_LOADER) : NULL;
    struct survey *view = loader ? survey_start(loader, probe_add_team(probe, loader)) : NULL;
    probe->surveys = xcalloc(found.count + 1, sizeof(struct survey *));
    for (size_t i = 0; i < found.count; i++) {
        struct driver *driver = found.items[i];
        probe->surveys[i] =
            survey_start(driver, driver_is_sound(driver) ? probe_add_team(probe, driver) : NULL);
    }
    run_queries(probe);
    js *order = view ? match_loader_view(view, probe->surveys, found.count) : NULL;
    for (size_t i = 0; i < found.count; i++) {
        struct survey *survey = probe->surveys[i];
        if (report->host.layer_count && probe->settings.layers != LAYERS_NONE)
            survey = retry_without_layers(probe, survey);
        if (prepare_for_report(report, survey))
            probe->surveys[drivers_add(&report->drivers, survey->driver)->index] = survey;
        else
            survey_discard(survey, probe->pool);
    }
    free(found.items);
    if (view && keep_loader_view(probe, view))
        probe->surveys[drivers_add(&report->drivers, loader)->index] = view;
    else if (view)
        survey_discard(view, probe->pool);
    return order;
}

static void describe_environment(struct host *host, const char *root)
{
    static const char *const names[] = {
        "OCL_ICD_VENDORS",       "OCL_ICD_FILENAMES",        "OPENCL_VENDOR_PATH",
        "OCL_ICD_PLATFORM_SORT", "OCL_ICD_DEFAULT_PLATFORM", "OPENCL_LAYERS",
        "OPENCL_LAYER_PATH",     "RUSTICL_ENABLE",           "CUDA_VISIBLE_DEVICES",
        "ROCR_VISIBLE_DEVICES",  "GPU_DEVICE_ORDINAL",       "POCL_DEVICES",
        "ROC_ENABLE_PRE_VEGA",
    };
    host->has_environment = true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (getenv(names[i]))
            map_put(&host->variables, names[i])->text = xstrdup(getenv(names[i]));
    host->vendor_directory = ON_WINDOWS ? NULL : icd_directory(&host->loader, root);
    if (drivers_load_directly())
        registered_layers(&host->loader, &host->application_layers);
    else
        layers_discover(host, root);
}

static struct drivers find_drivers(const struct probe *probe)
{
    const char *root = probe->settings.root;
    const struct loader *loader = &probe->report->host.loader;
    struct drivers found = ON_WINDOWS ? registered_drivers(loader) : icd_discover(loader, root);
    /* Without any .icd file, the library may be a driver itself, as on Android and macOS. */
    if (!found.count && (!*root || loader->family == LOADER_VENDOR) && !drivers_load_directly())
        drivers_add(&found, driver_new(NULL, NULL, DRIVER_FROM_LOADER));
    /* Apple's framework is no ICD, so a loader does not show it. */
    AUTO_FREE char *framework = probe->found_loader ? find_framework(root) : NULL;
    if (framework && !equal(framework, probe->found_loader))
        drivers_add(&found, driver_new(NULL, framework, DRIVER_FROM_FRAMEWORK));
    if (probe->settings.scrutiny == SCRUTINY_FULL)
        keep_only_oclgrind(&found);
    return found;
}

void probe_open(struct probe *probe, const char *command, const struct probe_settings *settings)
{
    *probe = (struct probe){
        .settings = *settings,
        .pool = pool_new(settings->timeouts, settings->observer),
        .report = report_new(command),
    };
    struct host *host = &probe->report->host;
    host->name = host_name();
    probe->settings.loader = string_or(settings->loader, DEFAULT_LOADER);
    if (settings->without_drivers)
        return;
    host->loader = settings->loader
                       ? loader_examine(probe->pool, settings->loader)
                       : loader_search(probe->pool, settings->root, &probe->found_loader);
    probe->settings.loader = string_or(settings->loader, probe->found_loader);
    if (!loader_works(&host->loader))
        return;
    describe_environment(host, settings->root);
    AUTO_JS js *order = survey_drivers(
        probe, find_drivers(probe), drivers_load_directly() && settings->scrutiny != SCRUTINY_FULL);
    number_platforms(probe->report, probe->surveys,
                     host->loader.family == LOADER_OCL_ICD &&
                         !equal(getenv("OCL_ICD_PLATFORM_SORT"), "none"),
                     order);
}

static void ask_selection(const struct probe *probe, const struct selection *selection,
                          enum query_level level, bool ungated)
{
    JS_EACH (platform, selection->platforms)
        survey_ask(probe->surveys[platform_driver(probe->report, platform)->index], platform, NULL,
                   level, ungated);
    EACH (device, selection->devices.items, selection->devices.count)
        survey_ask(probe->surveys[device->driver->index], device->platform, device->entry, level,
                   ungated);
    run_queries(probe);
}

/* The order in which the driver has faulted, unless that has been tried without layers. */
static const js *untried_fatal_order(const struct probe *probe, const struct driver *driver)
{
    return driver_has_faulted(driver) && !driver->fails_without_layers && !driver->with_layers
               ? probe->surveys[driver->index]->fatal_order
               : NULL;
}

static struct troubles repeat_fatal_queries(void *context)
{
    const struct probe *probe = context;
    struct troubles troubles = {0};
    EACH_DRIVER (driver, probe->report) {
        AUTO(job_free) struct job job = {.order = js_share(untried_fatal_order(probe, driver))};
        if (!job.order)
            continue;
        team_submit(probe->surveys[driver->index]->team, &job);
        run_queries(probe);
        if (job.end != JOB_DONE)
            troubles_add(&troubles, driver, true, &(struct text){0});
    }
    return troubles;
}

static bool layers_broke_queries(struct probe *probe)
{
    AUTO(troubles_free) struct troubles troubles = {0};
    EACH_DRIVER (driver, probe->report) {
        if (!untried_fatal_order(probe, driver))
            continue;
        struct text symptom = {0};
        verdict_describe_fault(&symptom, &driver->verdict);
        troubles_add(&troubles, driver, true, &symptom);
    }
    const bool broke = layers_are_to_blame(probe, &troubles, repeat_fatal_queries, probe);
    EACH_DRIVER (driver, probe->report)
        if (troubles_concern(&troubles, driver) && !driver_has_faulted(driver))
            survey_forget_faults(probe->surveys[driver->index]);
    return broke;
}

void probe_query(struct probe *probe, const struct selection *selection, enum query_level level,
                 bool ungated)
{
    ask_selection(probe, selection, level, ungated);
    if (layers_broke_queries(probe))
        ask_selection(probe, selection, level, ungated);
    if (level == LEVEL_FULL)
        EACH (device, selection->devices.items, selection->devices.count)
            number_handles(probe->surveys[device->driver->index], device->entry);
}

void probe_image_formats(struct probe *probe, const struct devices *devices)
{
    AUTO_FREE struct job *jobs = xcalloc(devices->count, sizeof *jobs);
    for (size_t i = 0; i < devices->count; i++) {
        const struct device *device = &devices->items[i];
        if (!device_can(device->entry, "images"))
            continue;
        const struct formats_order order = {probe_address(probe, device),
                                            device_version(device->entry)};
        jobs[i].order = order_encode("formats", &formats_order_codec, &order);
        team_submit(probe_team(probe, device), &jobs[i]);
    }
    run_queries(probe);
    for (size_t i = 0; i < devices->count; i++) {
        const struct device *device = &devices->items[i];
        AUTO(driver_answer_free) struct driver_answer answer = driver_answer_decode(jobs[i].answer);
        if (!js_set(device->entry, "image_formats",
                    jobs[i].order ? js_share(answer.formats) : js_array()))
            set_query_error(device->entry, "clGetSupportedImageFormats",
                            string_or(answer.error, jobs[i].detail));
        driver_note_fault(device->driver, &jobs[i]);
        job_free(&jobs[i]);
    }
}

void probe_close(struct probe *probe)
{
    pool_free(probe->pool);
    for (size_t i = 0; probe->surveys && i < probe->report->drivers.count; i++)
        survey_free(probe->surveys[i]);
    free(probe->surveys);
    set_string(&probe->found_loader, NULL);
    probe->pool = NULL;
    probe->surveys = NULL;
}

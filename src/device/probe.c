#include "device/probe.h"

#include "device/icd.h"
#include "device/layer_trial.h"
#include "device/layers.h"
#include "device/loader.h"
#include "device/numbering.h"
#include "device/oclgrind.h"
#include "device/quirks.h"
#include "model/device.h"
#include "os/file.h"
#include "os/scratch.h"
#include "os/system.h"

struct driver *probe_driver(const struct probe *probe, const js *platform)
{
    return probe->drivers[js_uint_or(platform, "driver", 0)];
}

js *probe_order(const struct probe *probe, const char *operation, const struct device *device)
{
    return driver_order(probe_driver(probe, device->platform), operation, device->platform,
                        device->entry);
}

void note_fault(const struct job *job, js *entry)
{
    js_set_text(entry, "status", job->end == JOB_TIMED_OUT ? "timed_out" : "crashed");
    js_set_text(entry, "call", job->call);
    js_set_text(entry, "detail", job->detail);
}

void probe_note_fault(const struct probe *probe, const struct device *device, const struct job *job,
                      js *entry)
{
    note_fault(job, entry);
    driver_note_fault(probe_driver(probe, device->platform), job);
}

bool probe_moves_pocl_cache(const struct probe *probe)
{
    /* PoCL loads compiled kernels from its cache directory. */
    return probe->settings.caches == CACHES_BYPASSED &&
           directory_allows_execution(scratch_directory());
}

static void choose_layers(const struct probe *probe, struct team *team)
{
    const js *host = js_get(probe->report->json, "host");
    if (probe->settings.layers == LAYERS_NONE)
        team_without_layers(team);
    else if (probe->settings.layers == LAYERS_ONE)
        team_with_one_layer(team, js_at(js_get(host, "layers"), probe->settings.layer));
    else if (*probe->settings.root && js_text(host, "layer_directory"))
        team_set_variable(team, "OPENCL_LAYER_PATH", js_text(host, "layer_directory"));
}

void probe_equip(const struct probe *probe, struct team *team)
{
    choose_layers(probe, team);
    if (probe->settings.scrutiny != SCRUTINY_AS_CONFIGURED)
        oclgrind_equip(team, probe->settings.scrutiny == SCRUTINY_FULL);
    const enum cache_policy policy = probe->settings.caches;
    /* Which driver this is shows only once it runs. Each reads only its own variable. */
    for (size_t i = 0; policy == CACHES_BYPASSED && i < quirk_row_count; i++)
        if (quirk_rows[i].quirk == QUIRK_CACHE_HAS_SWITCH)
            team_set_variable(team, quirk_rows[i].variable, quirk_rows[i].value);
    if (probe_moves_pocl_cache(probe)) {
        team_set_variable(team, "TMPDIR", scratch_directory());
        team_set_variable(team, "POCL_CACHE_DIR", scratch_directory());
    }
}

struct team *probe_add_team(const struct probe *probe, const js *entry)
{
    const char *library = js_text(entry, "library");
    const char *loader = probe->settings.loader;
    struct team *team = library ? team_for_driver(probe->pool, loader, driver_label(entry), library)
                                : pool_add_team(probe->pool, loader, loader, NULL);
    probe_equip(probe, team);
    return team;
}

static struct driver *start_driver(const struct probe *probe, js *entry, bool with_layers)
{
    if (!js_is(entry, "status", "ok"))
        return survey_new(entry, NULL);
    struct team *team = probe_add_team(probe, entry);
    if (!with_layers)
        team_without_layers(team);
    struct driver *driver = survey_new(entry, team);
    survey_enumerate(driver);
    return driver;
}

/* A layer runs inside every worker, and its faults look like the driver's. */
static void retry_without_layers(struct probe *probe)
{
    for (size_t i = 0; i < probe->driver_count; i++) {
        struct driver *first = probe->drivers[i];
        if (!first->team || (!is_fault(first->entry) && driver_device_count(first)))
            continue;
        js *entry = icd_entry(js_text(first->entry, "icd"), js_text(first->entry, "library"),
                              js_text(first->entry, "source"));
        js_set(entry, "visible", js_share(js_get(first->entry, "visible")));
        if (js_has(first->entry, "flaw"))
            js_set_text(entry, "flaw", js_text(first->entry, "flaw"));
        struct driver *second = start_driver(probe, entry, false);
        pool_run(probe->pool, ONE_JOB_PER_TEAM);
        const bool better =
            !is_fault(entry) && (is_fault(first->entry) || driver_device_count(second));
        if (better) {
            struct text symptom = {0};
            if (is_fault(first->entry))
                describe_fault(&symptom, first->entry);
            js_set_text(entry, "with_layers", symptom.length ? symptom.data : "offered no device");
            text_free(&symptom);
            probe->drivers[i] = second;
        } else if (is_fault(entry)) {
            js_set(first->entry, "fails_without_layers", js_bool(true));
        }
        pool_dismiss(probe->pool, (better ? first : second)->team);
        survey_free(better ? first : second);
    }
}

/* A library that no .icd file names was opened as the loader, and goes by that name. */
static void blame_stand_in(struct probe *probe, js *loader)
{
    if (probe->driver_count != 1)
        return;
    struct driver *only = probe->drivers[0];
    if (!js_is(only->entry, "source", "loader") || !is_fault(only->entry) ||
        js_count(only->platforms))
        return;
    copy_fault(loader, only->entry);
    survey_free(only);
    probe->driver_count = 0;
}

/* The first driver with the same library: this one, unless it is a repeat. */
static size_t first_with_library(const struct probe *probe, size_t index)
{
    size_t first = 0;
    while (first < index && !same_file(js_text(probe->drivers[first]->entry, "path"),
                                       js_text(probe->drivers[index]->entry, "path")))
        first++;
    return first;
}

/* ocl-icd lists a library as often as it is registered; other loaders list it once. */
static void publish_drivers(struct probe *probe, bool ocl_icd)
{
    size_t kept = 0;
    for (size_t i = 0; i < probe->driver_count; i++) {
        struct driver *driver = probe->drivers[kept] = probe->drivers[i];
        const bool visible = js_flag(driver->entry, "visible");
        const size_t first = first_with_library(probe, kept);
        const bool repeat = first < kept;
        const bool empty_stand_in = js_is(driver->entry, "source", "loader") &&
                                    js_is(driver->entry, "status", "no_platforms") &&
                                    !js_has(driver->entry, "with_layers");
        if ((repeat && !visible) || empty_stand_in) {
            survey_free(driver);
            continue;
        }
        if (repeat)
            js_set_uint(driver->entry, "same_as", first);
        if (repeat && !ocl_icd) {
            js_free(driver->platforms);
            driver->platforms = js_array();
        }
        report_add(probe->report->json, "drivers", js_share(driver->entry));
        kept++;
    }
    probe->driver_count = kept;
}

static void describe_environment(js *host, const js *loader, const char *root)
{
    static const char *const names[] = {
        "OCL_ICD_VENDORS",       "OCL_ICD_FILENAMES",        "OPENCL_VENDOR_PATH",
        "OCL_ICD_PLATFORM_SORT", "OCL_ICD_DEFAULT_PLATFORM", "OPENCL_LAYERS",
        "OPENCL_LAYER_PATH",     "RUSTICL_ENABLE",           "CUDA_VISIBLE_DEVICES",
        "ROCR_VISIBLE_DEVICES",  "GPU_DEVICE_ORDINAL",       "POCL_DEVICES",
        "ROC_ENABLE_PRE_VEGA",
    };
    js *variables = js_set(host, "variables", js_object());
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (getenv(names[i]))
            js_set_text(variables, names[i], getenv(names[i]));
    char *directory = icd_directory(loader, root);
    js_set_text(host, "vendor_directory", directory);
    free(directory);
    directory = layer_directory(loader, root);
    js_set_text(host, "layer_directory", directory);
    js_set(host, "layers", layers_discover(loader, directory));
    free(directory);
}

/* Queries are too quick to be worth a second worker for one driver. */
static void run_queries(struct probe *probe)
{
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
}

void probe_open(struct probe *probe, const char *command, const struct probe_settings *settings)
{
    *probe = (struct probe){
        .settings = *settings,
        .pool = pool_new(settings->timeouts, settings->observer),
        .report = report_new(command),
    };
    js *host = js_get(probe->report->json, "host");
    char *name = host_name();
    js_set_text(host, "name", name);
    free(name);
    if (settings->without_drivers)
        return;
    js *loader = js_set(host, "loader", loader_examine(probe->pool, settings->loader));
    if (!loader_works(loader))
        return;
    describe_environment(host, loader, settings->root);

    js *entries = icd_discover(loader, settings->root);
    /* Without any .icd file, the library may be a driver itself, as on Android and macOS. */
    if (!js_count(entries) && !*settings->root)
        js_push(entries, icd_entry(NULL, NULL, "loader"));
    if (settings->scrutiny == SCRUTINY_FULL)
        entries = oclgrind_alone(entries);
    JS_EACH (entry, entries) {
        struct driver *driver = start_driver(probe, js_share(entry), true);
        *APPEND(probe->drivers, probe->driver_count) = driver;
    }
    js_free(entries);
    run_queries(probe);
    if (js_count(js_get(host, "layers")) && settings->layers != LAYERS_NONE)
        retry_without_layers(probe);
    blame_stand_in(probe, loader);

    const bool ocl_icd = js_is(loader, "family", "ocl-icd");
    publish_drivers(probe, ocl_icd);
    number_platforms(probe->report, probe->drivers, probe->driver_count,
                     ocl_icd && !equal(getenv("OCL_ICD_PLATFORM_SORT"), "none"));
}

static void ask_selection(struct probe *probe, const struct selection *selection,
                          enum query_level level, bool ungated)
{
    const struct devices *devices = &selection->devices;
    JS_EACH (platform, selection->platforms)
        survey_ask(probe_driver(probe, platform), platform, NULL, level, ungated);
    for (size_t i = 0; i < devices->count; i++) {
        const struct device *device = &devices->items[i];
        survey_ask(probe_driver(probe, device->platform), device->platform, device->entry, level,
                   ungated);
    }
    run_queries(probe);
}

static bool has_untried_fault(const js *entry)
{
    return is_fault(entry) && !js_has(entry, "fails_without_layers") &&
           !js_has(entry, "with_layers");
}

static js *repeat_fatal_queries(void *context)
{
    struct probe *probe = context;
    js *troubles = js_array();
    JS_EACH (entry, js_get(probe->report->json, "drivers")) {
        const struct driver *driver = probe->drivers[entry_index];
        if (!driver->fatal_order || !has_untried_fault(entry))
            continue;
        struct job job = {.order = js_share(driver->fatal_order)};
        team_submit(driver->team, &job);
        run_queries(probe);
        if (job.end != JOB_DONE)
            add_trouble(troubles, entry, true, &(struct text){0});
        job_free(&job);
    }
    return troubles;
}

static bool layers_broke_queries(struct probe *probe)
{
    js *troubles = js_array();
    for (size_t i = 0; i < probe->driver_count; i++) {
        const struct driver *driver = probe->drivers[i];
        if (!driver->fatal_order || !has_untried_fault(driver->entry))
            continue;
        struct text symptom = {0};
        describe_fault(&symptom, driver->entry);
        add_trouble(troubles, driver->entry, true, &symptom);
    }
    const bool broke = blame_layers(probe, troubles, repeat_fatal_queries, probe);
    for (size_t i = 0; i < probe->driver_count; i++)
        if (weigh_troubles(troubles, probe->drivers[i]->entry) &&
            !is_fault(probe->drivers[i]->entry))
            driver_forget_faults(probe->drivers[i]);
    js_free(troubles);
    return broke;
}

void probe_query(struct probe *probe, const struct selection *selection, enum query_level level,
                 bool ungated)
{
    const struct devices *devices = &selection->devices;
    ask_selection(probe, selection, level, ungated);
    if (layers_broke_queries(probe))
        ask_selection(probe, selection, level, ungated);
    for (size_t i = 0; level == LEVEL_FULL && i < devices->count; i++)
        number_handles(probe_driver(probe, devices->items[i].platform), devices->items[i].entry);
}

void probe_image_formats(struct probe *probe, const struct devices *devices)
{
    struct job *jobs = xcalloc(devices->count, sizeof *jobs);
    for (size_t i = 0; i < devices->count; i++) {
        const struct device *device = &devices->items[i];
        if (!device_can(device->entry, "images"))
            continue;
        jobs[i].order = probe_order(probe, "formats", device);
        js_set_uint(jobs[i].order, "version", device_version(device->entry));
        team_submit(probe_driver(probe, device->platform)->team, &jobs[i]);
    }
    run_queries(probe);
    for (size_t i = 0; i < devices->count; i++) {
        const struct device *device = &devices->items[i];
        js_set(device->entry, "image_formats",
               jobs[i].order ? js_share(js_get(jobs[i].answer, "formats")) : js_array());
        if (jobs[i].end != JOB_DONE)
            driver_note_fault(probe_driver(probe, device->platform), &jobs[i]);
        if (!js_get(device->entry, "image_formats"))
            js_set_text(js_get(device->entry, "errors"), "clGetSupportedImageFormats",
                        js_text_or(jobs[i].answer, "error", jobs[i].detail));
        job_free(&jobs[i]);
    }
    free(jobs);
}

void probe_close(struct probe *probe)
{
    pool_free(probe->pool);
    for (size_t i = 0; i < probe->driver_count; i++)
        survey_free(probe->drivers[i]);
    free(probe->drivers);
    probe->pool = NULL;
    probe->drivers = NULL;
    probe->driver_count = 0;
}

struct team *probe_team(const struct probe *probe, const struct device *device)
{
    return probe_driver(probe, device->platform)->team;
}

struct device_address probe_address(const struct probe *probe, const struct device *device)
{
    AUTO_JS js *order = probe_order(probe, "", device);
    struct device_address address = {0};
    codec_decode(&device_address_codec, &address, order);
    return address;
}

struct team *probe_add_team_of_sound_drivers(const struct probe *probe)
{
    const char *loader = probe->settings.loader;
    struct list sound = {0};
    bool any_lost = false;
    for (size_t i = 0; i < probe->driver_count; i++) {
        const struct driver *driver = probe->drivers[i];
        const char *library = js_text(driver->entry, "library");
        if (!library || !js_flag(driver->entry, "visible"))
            continue;
        if (js_count(driver->platforms))
            list_add(&sound, library);
        else
            any_lost |= is_fault(driver->entry);
    }
    struct team *team = any_lost ? team_for_libraries(probe->pool, loader, loader, &sound)
                                 : pool_add_team(probe->pool, loader, loader, NULL);
    probe_equip(probe, team);
    list_free(&sound);
    return team;
}

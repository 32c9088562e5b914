#include "doctor/cxx_trial.h"

#include "device/layers.h"
#include "doctor/facts.h"
#include "doctor/trials.h"
#include "os/file.h"
#include "pool/protocol.h"
#include "report/run.h"
#include "run/smoke.h"

/* A run path leaves ".." in it. The file's own link stays, since that outlasts an upgrade. */
static js *plain_path(const char *path)
{
    char *directory = path_directory(path);
    char *resolved = path_resolve(directory);
    js *plain = js_format("%s/%s", resolved, path_base(path));
    free(resolved);
    free(directory);
    return plain;
}

/* The libstdc++ that a worker of the team has, or NULL. */
static js *runtime_of(const struct probe *probe, struct team *team)
{
    struct job job = {.order = js_object()};
    js_set_text(job.order, "op", "cxx-runtime");
    team_submit(team, &job);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    js *path = js_text(job.answer, "path") ? plain_path(js_text(job.answer, "path")) : NULL;
    job_free(&job);
    return path;
}

void note_cxx_runtimes(struct probe *probe)
{
    for (size_t i = 0; i < probe->driver_count; i++) {
        const struct driver *driver = probe->drivers[i];
        if (driver_works(probe->report, driver->entry))
            js_set(driver->entry, "cxx_runtime", runtime_of(probe, driver->team));
    }
}

/* Repeats the smoke test of the driver's devices, with the stand-in's workers. */
static void repeat_smoke(struct probe *probe, struct driver *driver, const struct driver *stand_in,
                         struct text *symptom)
{
    js *runs = js_share(js_get(probe->report, "runs"));
    struct devices devices = report_devices(probe->report);
    size_t kept = 0;
    for (size_t i = 0; i < devices.count; i++)
        if (devices.items[i].driver == driver->entry &&
            js_find(runs, "device", id_of(devices.items[i].entry)))
            devices.items[kept++] = devices.items[i];
    devices.count = kept;

    const struct driver original = *driver;
    driver->team = stand_in->team;
    driver->entry = stand_in->entry;
    const js *repeated = js_set(probe->report, "runs", js_array());
    smoke_uncached(probe, &devices);
    JS_EACH (run, repeated) {
        if (symptom->length || js_is(run, "status", "ok"))
            continue;
        text_put(symptom, "does not compute: ");
        describe_run_failure(symptom, run);
        js_set(stand_in->entry, "output",
               js_format("%s%s", js_text_or(run, "log", ""), js_text_or(run, "output", "")));
    }
    js_set(probe->report, "runs", runs);
    *driver = original;
    free(devices.items);
}

/* What goes wrong with the driver in a new process, or NULL. */
static js *try_driver(struct probe *probe, struct driver *driver, bool in_cxx)
{
    struct driver *seen = driver_new(js_object(), probe_add_team(probe, driver->entry));
    js_set_text(seen->entry, "status", "ok");
    if (layers_are_broken(probe))
        team_without_layers(seen->team);
    team_set_variable(seen->team, WORKER_AS_CXX, in_cxx ? "1" : NULL);
    survey_enumerate(seen);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);

    struct text symptom = {0};
    if (is_fault(seen->entry))
        describe_fault(&symptom, seen->entry);
    else if (js_is(seen->entry, "status", "load_failed"))
        text_format(&symptom, "fails to load: %s", js_text_or(seen->entry, "detail", "no detail"));
    else if (driver_device_count(seen) < driver_device_count(driver))
        text_format(&symptom, "offers %zu of its %zu device%s", driver_device_count(seen),
                    driver_device_count(driver), plural(driver_device_count(driver)));
    else
        repeat_smoke(probe, driver, seen, &symptom);

    js *failure = symptom.length ? js_object() : NULL;
    if (failure) {
        js_set_text(failure, "symptom", symptom.data);
        js_set_text(failure, "cause", js_text(seen->entry, "cause"));
        js_set_text(failure, "output", js_text_or(seen->entry, "output", ""));
    }
    text_free(&symptom);
    pool_dismiss(probe->pool, seen->team);
    driver_free(seen);
    return failure;
}

static js *find_system_runtime(const struct probe *probe)
{
    struct team *team = pool_add_team(probe->pool, "libstdc++", probe->settings.loader, NULL);
    team_set_variable(team, WORKER_AS_CXX, "1");
    js *path = runtime_of(probe, team);
    pool_dismiss(probe->pool, team);
    return path;
}

void try_in_cxx_programs(struct probe *probe)
{
    const char *system_runtime = js_as_text(
        js_set(js_get(probe->report, "host"), "cxx_runtime", find_system_runtime(probe)));
    for (size_t i = 0; system_runtime && i < probe->driver_count; i++) {
        struct driver *driver = probe->drivers[i];
        if (!driver_works(probe->report, driver->entry) || js_has(driver->entry, "same_as") ||
            same_file(system_runtime, js_text(driver->entry, "cxx_runtime")))
            continue;
        js *failure = try_driver(probe, driver, true);
        /* A driver that fails in any second process says nothing about the runtime. */
        js *control = failure ? try_driver(probe, driver, false) : NULL;
        if (failure && !control)
            js_set(driver->entry, "in_cxx", js_share(failure));
        js_free(control);
        js_free(failure);
    }
}

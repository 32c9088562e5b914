#include "doctor/cxx_trial.h"

#include "doctor/facts.h"
#include "doctor/retest.h"
#include "doctor/trials.h"
#include "model/run.h"
#include "os/file.h"
#include "pool/protocol.h"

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

static void describe_symptom(struct text *symptom, const struct probe *probe, size_t index,
                             struct driver *seen)
{
    const size_t devices = driver_device_count(probe->drivers[index]);
    if (is_fault(seen->entry)) {
        describe_fault(symptom, seen->entry);
    } else if (js_is(seen->entry, "status", "load_failed")) {
        text_format(symptom, "fails to load: %s", js_text_or(seen->entry, "detail", "no detail"));
    } else if (driver_device_count(seen) < devices) {
        text_format(symptom, "offers %zu of its %zu device%s", driver_device_count(seen), devices,
                    plural(devices));
    } else {
        js *run = retest_devices(probe, &index, 1, seen);
        if (run) {
            text_put(symptom, "does not compute: ");
            describe_run_failure(symptom, run);
            js_set(seen->entry, "output",
                   js_format("%s%s", js_text_or(run, "log", ""), js_text_or(run, "output", "")));
        }
        js_free(run);
    }
}

/* What goes wrong with the driver of this index in a new process, or NULL. */
static js *try_driver(const struct probe *probe, size_t index, bool in_cxx)
{
    struct team *team = probe_add_team(probe, probe->drivers[index]->entry);
    team_set_variable(team, WORKER_AS_CXX, in_cxx ? "1" : NULL);
    struct driver *seen = start_enumeration(probe, team);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    struct text symptom = {0};
    describe_symptom(&symptom, probe, index, seen);
    js *failure = symptom.length ? js_object() : NULL;
    if (failure) {
        js_set_text(failure, "symptom", symptom.data);
        js_set_text(failure, "cause", js_text(seen->entry, "cause"));
        js_set_text(failure, "output", js_text_or(seen->entry, "output", ""));
    }
    text_free(&symptom);
    pool_dismiss(probe->pool, team);
    survey_free(seen);
    return failure;
}

static bool fails(const struct probe *probe, size_t index, bool in_cxx)
{
    js *failure = try_driver(probe, index, in_cxx);
    const bool failed = failure != NULL;
    js_free(failure);
    return failed;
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
        js_set(js_get(probe->report->json, "host"), "cxx_runtime", find_system_runtime(probe)));
    for (size_t i = 0; system_runtime && i < probe->driver_count; i++) {
        const struct driver *driver = probe->drivers[i];
        if (!driver_works(probe->report, driver->entry) || js_has(driver->entry, "same_as") ||
            same_file(system_runtime, js_text(driver->entry, "cxx_runtime")))
            continue;
        /* A device that was only busy must not pass for this, so the failure has to come back. */
        js *failure =
            fails(probe, i, true) && !fails(probe, i, false) ? try_driver(probe, i, true) : NULL;
        if (failure)
            js_set(driver->entry, "in_cxx", failure);
    }
}

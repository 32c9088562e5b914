/*
 * Tries drivers as a C++ program meets them. A process holds one libstdc++, and there the system's
 * is loaded first, in place of any that a driver brings along.
 */
#include "doctor/trials.h"

#include "doctor/facts.h"
#include "os/file.h"
#include "pool/protocol.h"

/* The libstdc++ that a worker of the team has, or NULL. */
static char *runtime_of(const struct probe *probe, struct team *team)
{
    AUTO(job_free) struct job job = {.order = order_encode("cxx-runtime", NULL, NULL)};
    pool_ask(probe->pool, team, &job);
    AUTO(driver_answer_free) struct driver_answer answer = driver_answer_decode(job.answer);
    if (!answer.path)
        return NULL;
    /* A run path leaves ".." in the directory. The file's own link outlasts an upgrade, and stays.
     */
    AUTO_FREE char *directory = path_directory(answer.path);
    AUTO_FREE char *resolved = path_resolve(directory);
    return path_join(resolved, path_base(answer.path));
}

void note_cxx_runtimes(struct probe *probe)
{
    EACH_DRIVER (driver, probe->report) {
        driver->cxx_runtime_is_known = driver_works(probe->report, driver);
        if (driver->cxx_runtime_is_known)
            driver->cxx_runtime = runtime_of(probe, probe->surveys[driver->index]->team);
    }
}

/* The symptom is NULL if the driver does as well in `seen` as it has done before. */
static struct cxx_failure compare(const struct probe *probe, const struct driver *driver,
                                  struct survey *seen)
{
    const struct verdict *verdict = &seen->driver->verdict;
    const size_t devices = survey_device_count(probe->surveys[driver->index]);
    struct retest_failure retest = {0};
    struct text symptom = {0};
    if (outcome_is_fault(verdict->outcome))
        verdict_describe_fault(&symptom, verdict);
    else if (verdict->outcome == OUTCOME_LOAD_FAILED)
        text_format(&symptom, "fails to load: %s", string_or(verdict->detail, "no detail"));
    else if (survey_device_count(seen) < devices)
        text_format(&symptom, "offers %zu of its %zu device%s", survey_device_count(seen), devices,
                    plural(devices));
    else
        retest = retest_devices(probe, &driver->index, 1, seen);
    if (retest.device)
        text_format(&symptom, "does not compute: %s", retest.description);
    free(retest.description);
    return (struct cxx_failure){symptom.data, seen->driver->cause,
                                retest.device ? retest.output : text_take(&seen->driver->output)};
}

/* Whether the driver fails in a new process. If so, and `kept` is not NULL, it gets the failure. */
static bool fails(const struct probe *probe, const struct driver *driver, bool in_cxx,
                  struct cxx_failure **kept)
{
    struct team *team = probe_add_team(probe, driver);
    team_set_variable(team, WORKER_AS_CXX, in_cxx ? "1" : NULL);
    struct survey *seen = start_trial_survey(probe, team);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    struct cxx_failure failure = compare(probe, driver, seen);
    survey_discard(seen, probe->pool);
    const bool failed = failure.symptom != NULL;
    if (failed && kept)
        *kept = memcpy(xcalloc(1, sizeof failure), &failure, sizeof failure);
    else
        codec_release(&cxx_failure_codec, &failure);
    return failed;
}

void try_in_cxx_programs(struct probe *probe)
{
    struct host *host = &probe->report->host;
    struct team *team = pool_add_team(probe->pool, "libstdc++", probe->settings.loader, NULL);
    team_set_variable(team, WORKER_AS_CXX, "1");
    host->cxx_runtime_is_known = true;
    host->cxx_runtime = runtime_of(probe, team);
    pool_dismiss(probe->pool, team);
    EACH_DRIVER (driver, probe->report) {
        if (!host->cxx_runtime || !driver_works(probe->report, driver) || driver->same_as.known ||
            same_file(host->cxx_runtime, driver->cxx_runtime))
            continue;
        /* A device that was only busy must not pass for this, so the failure has to come back. */
        if (fails(probe, driver, true, NULL) && !fails(probe, driver, false, NULL))
            fails(probe, driver, true, &driver->in_cxx);
    }
}

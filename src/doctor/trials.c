#include "doctor/trials.h"

#include "device/loader.h"
#include "os/file.h"
#include "os/system.h"

enum { MOST_PAIRS = 66 };

static bool takes_part(const struct driver *driver)
{
    return driver_is_visible(driver) && driver_is_sound(driver) &&
           (driver_is_icd(driver) ||
            (driver->source == DRIVER_FROM_LOADER && !drivers_load_directly()));
}

static struct joint_trial trial_of_all(const struct report *report)
{
    struct joint_trial all = {0};
    EACH_DRIVER (driver, report)
        if (takes_part(driver))
            *APPEND(all.drivers, all.driver_count) = driver->index;
    return all;
}

/* Whether a loader may be left to the real environment, where a known fault would only recur. */
static bool environment_is_safe(const struct probe *probe)
{
    EACH_DRIVER (driver, probe->report)
        if (driver_has_faulted(driver) || driver->cause == CODE_ICD_MALFORMED ||
            driver->cause == CODE_NOT_A_DRIVER)
            return false;
    return !*probe->settings.root;
}

static struct survey *start_trial(const struct probe *probe, const struct joint_trial *trial,
                                  bool as_configured)
{
    static const char label[] = "the drivers together";
    const char *loader = probe->settings.loader;
    AUTO(list_free) struct list libraries = {0};
    EACH (index, trial->drivers, trial->driver_count)
        list_add(&libraries, string_or(report_driver(probe->report, *index)->library, ""));
    struct team *team = as_configured && !drivers_load_directly()
                            ? pool_add_team(probe->pool, label, loader, NULL)
                            : team_for_libraries(probe->pool, loader, label, &libraries);
    probe_equip(probe, team);
    return start_trial_survey(probe, team);
}

/* If it `computes`, the devices also run the smoke test. */
static void conclude_trial(const struct probe *probe, struct joint_trial *trial,
                           struct survey *seen, bool computes)
{
    verdict_copy(&trial->verdict, &seen->driver->verdict);
    trial->cause = seen->driver->cause;
    trial->has_detail = trial->verdict.outcome != OUTCOME_OK;
    trial->has_cause = trial->has_detail && !driver_has_faulted(seen->driver);
    trial->output = seen->driver->output.length ? text_take(&seen->driver->output) : NULL;
    find_lost_devices(probe, trial->drivers, trial->driver_count, seen, &trial->lost);
    if (!computes || trial->lost.count)
        return;
    const struct retest_failure failure =
        retest_devices(probe, trial->drivers, trial->driver_count, seen);
    if (!failure.device)
        return;
    list_add(&trial->lost, failure.device);
    trial->failure = failure.description;
    free(trial->output);
    trial->output = failure.output;
}

static bool lost_a_device(const struct report *report, size_t index)
{
    const struct joint_trial *together = report->host.together;
    EACH (id, together->lost.items, together->lost.count)
        if (report_device(report, *id).driver == report_driver(report, index))
            return true;
    return outcome_is_fault(together->verdict.outcome);
}

/* Adds to the host's conflicts the pairs of drivers that go wrong as all of them have. */
static void find_pairs(const struct probe *probe, bool computes)
{
    struct host *host = &probe->report->host;
    const size_t *all = host->together->drivers;
    struct joint_trial pairs[MOST_PAIRS] = {0};
    struct survey *seen[MOST_PAIRS] = {0};
    size_t count = 0;
    for (size_t second = 1; second < host->together->driver_count; second++) {
        for (size_t first = 0; first < second && count < MOST_PAIRS; first++) {
            if (!lost_a_device(probe->report, all[first]) &&
                !lost_a_device(probe->report, all[second]))
                continue;
            struct joint_trial *pair = &pairs[count++];
            *APPEND(pair->drivers, pair->driver_count) = all[first];
            *APPEND(pair->drivers, pair->driver_count) = all[second];
        }
    }
    /* The pairs go in batches, since each one's worker stays until its trial ends. */
    const size_t batch = size_max(4, usable_cores());
    for (size_t start = 0; start < count; start += batch) {
        const size_t end = size_min(count, start + batch);
        for (size_t i = start; i < end; i++)
            seen[i] = start_trial(probe, &pairs[i], false);
        pool_run(probe->pool, ONE_JOB_PER_TEAM);
        for (size_t i = start; i < end; i++) {
            conclude_trial(probe, &pairs[i], seen[i], computes);
            survey_discard(seen[i], probe->pool);
            if (joint_trial_went_wrong(&pairs[i]))
                *APPEND(host->conflicts, host->conflict_count) = pairs[i];
            else
                codec_release(&joint_trial_codec, &pairs[i]);
        }
    }
}

static void record_view(struct loader *loader, const struct survey *seen)
{
    loader_record_fault(loader, &seen->driver->verdict);
    if (driver_has_faulted(seen->driver))
        return;
    loader->has_verdict = loader->devices_are_known = true;
    loader->verdict.outcome = driver_outcome(seen->driver);
    JS_EACH (platform, seen->platforms)
        JS_EACH (device, platform_devices(platform))
            list_add(&loader->devices, name_of(device));
}

static void view_through(const struct probe *probe, struct loader *loader, const char *path)
{
    struct team *team = pool_add_team(probe->pool, path, path, NULL);
    AUTO_FREE char *rooted =
        xformat("%s%s/", probe->settings.root, string_or(loader->directory, ""));
    if (*probe->settings.root && !getenv("OCL_ICD_VENDORS"))
        team_set_variable(team, "OCL_ICD_VENDORS", rooted);
    probe_equip(probe, team);
    struct survey *seen = start_trial_survey(probe, team);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    record_view(loader, seen);
    survey_discard(seen, probe->pool);
}

/* Which loader a program gets depends on its run path and on the linker's order. */
static void compare_loaders(const struct probe *probe, const struct survey *seen_by_ours)
{
    struct host *host = &probe->report->host;
    AUTO_FREE struct loader *installed = host->loaders;
    const size_t count = host->loader_count;
    host->loaders = NULL;
    host->loader_count = 0;
    codec_copy(&loader_codec, APPEND(host->loaders, host->loader_count), &host->loader);
    record_view(host->loaders, seen_by_ours);
    EACH (found, installed, count) {
        struct loader view = {0};
        if (!same_file(found->path, host->loader.path))
            view = loader_examine(probe->pool, found->path);
        if (loader_works(&view))
            view_through(probe, &view, found->path);
        if (view.has_verdict)
            *APPEND(host->loaders, host->loader_count) = view;
        else
            codec_release(&loader_codec, &view);
        codec_release(&loader_codec, found);
    }
}

void try_together(struct probe *probe)
{
    struct host *host = &probe->report->host;
    host->conflicts_are_known = true;
    bool any_fault = false;
    EACH_DRIVER (driver, probe->report)
        any_fault |=
            driver_has_faulted(driver) || driver->cause == CODE_ICD_MALFORMED || driver->flaw;
    struct joint_trial all = trial_of_all(probe->report);
    if ((any_fault || drivers_load_directly()) && !all.driver_count)
        return;
    struct survey *seen = start_trial(probe, &all, environment_is_safe(probe));
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    /* A conflict takes two drivers. */
    if (all.driver_count < 2 && driver_has_faulted(seen->driver)) {
        loader_record_fault(&host->loader, &seen->driver->verdict);
        free(all.drivers);
    } else {
        conclude_trial(probe, &all, seen, false);
        host->together = xcalloc(1, sizeof all);
        *host->together = all;
        if (joint_trial_went_wrong(&all))
            find_pairs(probe, false);
        else if (!any_fault && !drivers_load_directly())
            compare_loaders(probe, seen);
    }
    survey_discard(seen, probe->pool);
}

void try_computing_together(struct probe *probe)
{
    struct joint_trial *together = probe->report->host.together;
    if (!together || joint_trial_went_wrong(together))
        return;
    struct joint_trial all = trial_of_all(probe->report);
    size_t devices = 0;
    EACH (index, all.drivers, all.driver_count)
        devices += survey_device_count(probe->surveys[*index]);
    if (all.driver_count > 1 && devices) {
        struct survey *seen = start_trial(probe, &all, environment_is_safe(probe));
        pool_run(probe->pool, ONE_JOB_PER_TEAM);
        conclude_trial(probe, &all, seen, true);
        /* The worker ends before the pairs start, since a device may admit only one process. */
        survey_discard(seen, probe->pool);
    }
    if (!joint_trial_went_wrong(&all)) {
        codec_release(&joint_trial_codec, &all);
        return;
    }
    codec_release(&joint_trial_codec, together);
    *together = all;
    find_pairs(probe, true);
}

void try_through_loader(struct probe *probe)
{
    struct host *host = &probe->report->host;
    if (!drivers_load_directly() || host->through_loader || !environment_is_safe(probe) ||
        !host->together || joint_trial_went_wrong(host->together))
        return;
    struct joint_trial all = trial_of_all(probe->report);
    struct survey *seen = start_trial_survey(probe, probe_add_team_of_sound_drivers(probe));
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    const struct retest_failure failure =
        retest_devices(probe, all.drivers, all.driver_count, seen);
    survey_discard(seen, probe->pool);
    if (!failure.device) {
        free(all.drivers);
        return;
    }
    list_add(&all.lost, failure.device);
    all.failure = failure.description;
    all.output = failure.output;
    host->through_loader = memcpy(xcalloc(1, sizeof all), &all, sizeof all);
}

void try_unloading(struct probe *probe)
{
    AUTO_FREE struct job *jobs = xcalloc(probe->report->drivers.count, sizeof *jobs);
    EACH_DRIVER (driver, probe->report) {
        if (!driver_is_sound(driver))
            continue;
        jobs[driver->index].order = order_encode("exit", NULL, NULL);
        team_submit(probe->surveys[driver->index]->team, &jobs[driver->index]);
    }
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    EACH_DRIVER (driver, probe->report) {
        struct job *job = &jobs[driver->index];
        if (job->end != JOB_EXITED || job->exit_status || !equal(job->call, "exit"))
            driver_note_fault(driver, job);
        job_free(job);
    }
}

#include "doctor/trials.h"

#include "device/layers.h"
#include "device/loader.h"
#include "doctor/retest.h"
#include "model/run.h"
#include "os/capacity.h"
#include "os/file.h"

enum { MOST_PAIRS = 66 };

/* Some drivers in one process. */
struct trial {
    struct driver *seen;
    /* Indices into the probe's drivers, in loading order. */
    size_t *members;
    size_t member_count;
    /* The devices also run the smoke test. */
    bool computes;
};

static bool takes_part(const struct driver *driver)
{
    return js_flag(driver->entry, "visible") && driver->team && !is_fault(driver->entry) &&
           !js_is(driver->entry, "status", "load_failed");
}

bool layers_are_broken(const struct probe *probe)
{
    for (size_t i = 0; i < probe->driver_count; i++)
        if (js_has(probe->drivers[i]->entry, "with_layers"))
            return true;
    return false;
}

/* Whether a loader may be left to the real environment, where a known fault would only recur. */
static bool environment_is_safe(const struct probe *probe)
{
    for (size_t i = 0; i < probe->driver_count; i++) {
        const js *entry = probe->drivers[i]->entry;
        if (is_fault(entry) || js_is(entry, "cause", "icd-malformed") ||
            js_is(entry, "cause", "not-a-driver"))
            return false;
    }
    return !*probe->settings.root;
}

struct driver *start_enumeration(const struct probe *probe, struct team *team)
{
    if (layers_are_broken(probe))
        team_without_layers(team);
    js *entry = js_object();
    js_set_text(entry, "status", "ok");
    struct driver *seen = survey_new(entry, team);
    survey_enumerate(seen);
    return seen;
}

static struct driver *enumerate_with(const struct probe *probe, struct team *team)
{
    probe_equip(probe, team);
    return start_enumeration(probe, team);
}

static void start_trial(struct probe *probe, struct trial *trial, bool as_configured)
{
    static const char label[] = "the drivers together";
    const char *loader = probe->settings.loader;
    struct list libraries = {0};
    for (size_t i = 0; i < trial->member_count; i++)
        list_add(&libraries, js_text_or(probe->drivers[trial->members[i]]->entry, "library", ""));
    trial->seen = enumerate_with(
        probe, as_configured ? pool_add_team(probe->pool, label, loader, NULL)
                             : team_for_libraries(probe->pool, loader, label, &libraries));
    list_free(&libraries);
}

static void end_trial(struct probe *probe, struct trial *trial)
{
    pool_dismiss(probe->pool, trial->seen->team);
    survey_free(trial->seen);
    free(trial->members);
}

static js *conclude_trial(const struct probe *probe, const struct trial *trial)
{
    js *result = js_object();
    js_merge(result, trial->seen->entry);
    js_remove(result, "path");
    js *members = js_set(result, "drivers", js_array());
    for (size_t i = 0; i < trial->member_count; i++)
        js_push(members, js_uint(trial->members[i]));
    js *lost = js_set(result, "lost",
                      find_lost_devices(probe, trial->members, trial->member_count, trial->seen));
    js *run = trial->computes && !js_count(lost)
                  ? retest_devices(probe, trial->members, trial->member_count, trial->seen)
                  : NULL;
    if (run) {
        struct text failure = {0};
        describe_run_failure(&failure, run);
        js_set_text(result, "failure", failure.data);
        js_set(result, "output",
               js_format("%s%s", js_text_or(run, "log", ""), js_text_or(run, "output", "")));
        js_push(lost, js_share(js_get(run, "device")));
        text_free(&failure);
    }
    js_free(run);
    return result;
}

static bool went_wrong(const js *result)
{
    return is_fault(result) || js_count(js_get(result, "lost"));
}

static bool lost_a_device(const struct driver *driver, const js *together)
{
    JS_EACH (platform, driver->platforms)
        JS_EACH (device, js_get(platform, "devices"))
            if (js_has_string(js_get(together, "lost"), id_of(device)))
                return true;
    return is_fault(together);
}

static void find_pairs(struct probe *probe, const struct trial *all, const js *together,
                       js *conflicts)
{
    struct trial *pairs = NULL;
    size_t count = 0;
    for (size_t second = 1; second < all->member_count; second++) {
        for (size_t first = 0; first < second && count < MOST_PAIRS; first++) {
            if (!lost_a_device(probe->drivers[all->members[first]], together) &&
                !lost_a_device(probe->drivers[all->members[second]], together))
                continue;
            struct trial *pair = APPEND(pairs, count);
            pair->computes = all->computes;
            *APPEND(pair->members, pair->member_count) = all->members[first];
            *APPEND(pair->members, pair->member_count) = all->members[second];
        }
    }
    /* In batches, since each pair's worker stays until its trial ends. */
    const size_t batch = size_max(4, usable_cores());
    for (size_t start = 0; start < count; start += batch) {
        const size_t end = size_min(count, start + batch);
        for (size_t i = start; i < end; i++)
            start_trial(probe, &pairs[i], false);
        pool_run(probe->pool, ONE_JOB_PER_TEAM);
        for (size_t i = start; i < end; i++) {
            js *result = conclude_trial(probe, &pairs[i]);
            if (went_wrong(result))
                js_push(conflicts, js_share(result));
            js_free(result);
            end_trial(probe, &pairs[i]);
        }
    }
    free(pairs);
}

static void record_view(js *loader, const struct driver *seen)
{
    if (is_fault(seen->entry)) {
        copy_fault(loader, seen->entry);
        return;
    }
    js_set_text(loader, "status", js_text(seen->entry, "status"));
    js *names = js_set(loader, "devices", js_array());
    JS_EACH (platform, seen->platforms)
        JS_EACH (device, js_get(platform, "devices"))
            js_push(names, js_string(name_of(device)));
}

/* Which loader a program gets depends on its run path and on the linker's order. */
static void compare_loaders(struct probe *probe, js *host, const struct driver *seen_by_ours)
{
    const js *ours = js_get(host, "loader");
    js *views = js_array();
    js *own_view = js_push(views, js_object());
    js_merge(own_view, ours);
    record_view(own_view, seen_by_ours);
    JS_EACH (found, js_get(host, "loaders")) {
        const char *path = js_text(found, "path");
        if (same_file(path, js_text(ours, "path")))
            continue;
        js *view = loader_examine(probe->pool, path);
        if (is_fault(view)) {
            js_push(views, js_share(view));
        } else if (js_text(view, "path")) {
            struct team *team = pool_add_team(probe->pool, path, path, NULL);
            char *rooted =
                xformat("%s%s/", probe->settings.root, js_text_or(view, "directory", ""));
            if (*probe->settings.root && !getenv("OCL_ICD_VENDORS"))
                team_set_variable(team, "OCL_ICD_VENDORS", rooted);
            free(rooted);
            struct driver *seen = enumerate_with(probe, team);
            pool_run(probe->pool, ONE_JOB_PER_TEAM);
            record_view(js_push(views, js_share(view)), seen);
            pool_dismiss(probe->pool, team);
            survey_free(seen);
        }
        js_free(view);
    }
    js_set(host, "loaders", views);
}

void probe_together(struct probe *probe)
{
    js *host = js_get(probe->report->json, "host");
    js *conflicts = js_set(host, "conflicts", js_array());
    struct trial all = {0};
    bool any_fault = false;
    for (size_t i = 0; i < probe->driver_count; i++) {
        any_fault |= is_fault(probe->drivers[i]->entry) ||
                     js_is(probe->drivers[i]->entry, "cause", "icd-malformed") ||
                     js_has(probe->drivers[i]->entry, "flaw");
        if (takes_part(probe->drivers[i]))
            *APPEND(all.members, all.member_count) = i;
    }
    if (any_fault && !all.member_count)
        return;
    start_trial(probe, &all, environment_is_safe(probe));
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    /* A conflict takes two. */
    if (all.member_count < 2 && is_fault(all.seen->entry)) {
        copy_fault(js_get(host, "loader"), all.seen->entry);
    } else {
        const js *together = js_set(host, "together", conclude_trial(probe, &all));
        if (went_wrong(together))
            find_pairs(probe, &all, together, conflicts);
        else if (!any_fault)
            compare_loaders(probe, host, all.seen);
    }
    end_trial(probe, &all);
}

void probe_compute_together(struct probe *probe)
{
    js *host = js_get(probe->report->json, "host");
    if (!js_get(host, "together") || went_wrong(js_get(host, "together")))
        return;
    struct trial all = {.computes = true};
    size_t with_devices = 0;
    for (size_t i = 0; i < probe->driver_count; i++) {
        if (!takes_part(probe->drivers[i]))
            continue;
        *APPEND(all.members, all.member_count) = i;
        with_devices += driver_device_count(probe->drivers[i]) > 0;
    }
    if (all.member_count < 2 || !with_devices) {
        free(all.members);
        return;
    }
    start_trial(probe, &all, environment_is_safe(probe));
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    js *together = conclude_trial(probe, &all);
    /* A device may admit only one process at a time. */
    pool_dismiss(probe->pool, all.seen->team);
    if (went_wrong(together))
        find_pairs(probe, &all, js_set(host, "together", js_share(together)),
                   js_get(host, "conflicts"));
    js_free(together);
    end_trial(probe, &all);
}

void probe_unload(struct probe *probe)
{
    struct job *jobs = xcalloc(probe->driver_count, sizeof *jobs);
    for (size_t i = 0; i < probe->driver_count; i++) {
        const struct driver *driver = probe->drivers[i];
        if (!driver->team || is_fault(driver->entry) ||
            js_is(driver->entry, "status", "load_failed"))
            continue;
        jobs[i].order = driver_order(driver, "exit", NULL, NULL);
        team_submit(driver->team, &jobs[i]);
    }
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    for (size_t i = 0; i < probe->driver_count; i++) {
        const bool clean =
            jobs[i].end == JOB_EXITED && jobs[i].exit_status == 0 && equal(jobs[i].call, "exit");
        if (jobs[i].order && !clean)
            driver_note_fault(probe->drivers[i], &jobs[i]);
        job_free(&jobs[i]);
    }
    free(jobs);
}

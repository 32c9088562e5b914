#include "device/null_platform.h"

#include "device/loader.h"
#include "model/report.h"

/* One process with all drivers, as a program has, but without those known to take it down. */
static struct team *team_of_sound_drivers(struct probe *probe)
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

js *probe_null_platform(struct probe *probe)
{
    struct job job = {.order = js_object()};
    js_set_text(job.order, "op", "null-platform");
    team_submit(team_of_sound_drivers(probe), &job);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    js *steps = js_object();
    js_merge(steps, job.answer);
    if (job.end != JOB_DONE) {
        js *fault = js_object();
        struct text reason = {0};
        js_set_text(fault, "status", job_end_name(job.end));
        js_set_text(fault, "call", job.call);
        js_set_text(fault, "detail", job.detail);
        describe_fault(&reason, fault);
        js_set_text(steps, "error", text_view(&reason));
        text_free(&reason);
        js_free(fault);
    }
    job_free(&job);
    return steps;
}

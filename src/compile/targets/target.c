#include "compile/targets/target.h"

struct target *targets_add(struct targets *targets, const struct target_facts *facts)
{
    for (size_t i = 0; i < targets->count; i++)
        if (js_is(targets->items[i].summary, "id", facts->id))
            return NULL;
    struct target *target = APPEND(targets->items, targets->count);
    *target = (struct target){
        .summary = js_object(),
        .device = {owner_new(facts->id, facts->id), owner_new(facts->id, facts->platform),
                   driver_stand_in(facts->icd)},
        .address = js_object(),
    };
    js_set_text(target->summary, "id", facts->id);
    js_set_text(target->summary, "description", facts->description);
    js_set_text(target->summary, "compiler", facts->compiler);
    js_set_text(target->summary, "version", facts->version);
    js_set(target->summary, "exact", js_bool(facts->exact));
    codec_decode(&offline_target_codec, &target->entry, target->summary);
    return target;
}

struct team *offline_team(struct probe *probe, const char *label)
{
    struct team *team = pool_add_team(probe->pool, label, probe->settings.loader, NULL);
    probe_equip(probe, team);
    return team;
}

js *offline_ask(struct probe *probe, struct team *team, js *order, struct text *error)
{
    struct job job = {.order = order};
    team_submit(team, &job);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    js *answer = job.end == JOB_DONE && !js_has(job.answer, "error") ? js_share(job.answer) : NULL;
    if (job.end != JOB_DONE)
        fail(error, "it %s in %s: %s", job.end == JOB_TIMED_OUT ? "hung" : job_end_name(job.end),
             job.call ? job.call : "start-up", job.detail);
    else if (!answer)
        fail(error, "%s", js_text_or(job.answer, "error", "it failed"));
    job_free(&job);
    return answer;
}

void targets_free(struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        struct target *target = &targets->items[i];
        codec_release(&offline_target_codec, &target->entry);
        js *const owned[] = {target->summary, target->address, target->device.entry,
                             target->device.platform};
        driver_free(target->device.driver);
        for (size_t n = 0; n < COUNT_OF(owned); n++)
            js_free(owned[n]);
    }
    free(targets->items);
    *targets = (struct targets){0};
}

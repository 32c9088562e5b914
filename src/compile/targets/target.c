/* Makes targets, and asks their compilers about themselves. */
#include "compile/targets/internal.h"

struct target *targets_add(struct targets *targets, struct team *team,
                           const struct target_facts *facts)
{
    EACH (other, targets->items, targets->count)
        if (equal(other->entry.id, facts->id))
            return NULL;
    struct target *target = APPEND(targets->items, targets->count);
    *target = (struct target){
        .entry = {xstrdup(facts->id), xstrdup(facts->description), xstrdup(facts->compiler),
                  copy_string(facts->version), facts->exact},
        .device = {owner_new(facts->id, facts->id), owner_new(facts->id, facts->platform),
                   driver_stand_in(facts->icd)},
        .team = team,
    };
    return target;
}

js *set_gpu_properties(const struct target *target, const char *vendor, unsigned vendor_id)
{
    js *properties = owner_properties(target->device.entry);
    js_push(js_set(properties, "CL_DEVICE_TYPE", js_array()), js_string("CL_DEVICE_TYPE_GPU"));
    js_set_text(properties, "CL_DEVICE_VENDOR", vendor);
    js_set_uint(properties, "CL_DEVICE_VENDOR_ID", vendor_id);
    js_set_text(properties, "CL_DEVICE_PROFILE", "FULL_PROFILE");
    js_set_uint(properties, "CL_DEVICE_ADDRESS_BITS", 64);
    js_set(properties, "CL_DEVICE_ENDIAN_LITTLE", js_bool(true));
    return properties;
}

struct team *offline_team(struct probe *probe, const char *label)
{
    struct team *team = pool_add_team(probe->pool, label, probe->settings.loader, NULL);
    probe_equip(probe, team);
    return team;
}

bool offline_ask(struct probe *probe, struct team *team, js *order, const struct codec *codec,
                 void *answer, struct text *error)
{
    AUTO(job_free) struct job job = {.order = order};
    pool_ask(probe->pool, team, &job);
    if (job.end != JOB_DONE)
        return fail(error, "it %s in %s: %s",
                    job.end == JOB_TIMED_OUT ? "hung" : outcome_name(job_outcome(&job)),
                    string_or(job.call, JOB_FIRST_STEP), job.detail);
    AUTO(order_failure_free) struct order_failure failure = job_failure(&job);
    if (failure.error)
        return fail(error, "%s", failure.error);
    codec_decode(codec, answer, job.answer);
    return true;
}

void targets_free(struct targets *targets)
{
    EACH (target, targets->items, targets->count) {
        codec_release(&offline_target_codec, &target->entry);
        js_free(target->address);
        js_free(target->device.entry);
        js_free(target->device.platform);
        driver_free(target->device.driver);
    }
    free(targets->items);
    *targets = (struct targets){0};
}

#include "device/layer_trial.h"

#include "device/layers.h"

struct suspect {
    struct driver *driver;
    /* The report's entry. The driver has another meanwhile, which takes the trial's faults. */
    js *entry;
    size_t troubles_without_layers;
    bool is_better_without;
    bool is_layers_victim;
};

struct trial {
    struct probe *probe;
    repetition *repeat;
    void *context;
    struct suspect *suspects;
    size_t count;
};

void add_trouble(js *troubles, const js *driver, bool fault, struct text *symptom)
{
    js *trouble = js_push(troubles, js_object());
    js_set(trouble, "driver", js_share(driver));
    js_set(trouble, "fault", js_bool(fault));
    js_set_text(trouble, "symptom", text_view(symptom));
    text_free(symptom);
}

size_t weigh_troubles(const js *troubles, const js *driver)
{
    enum { FAULT_WEIGHT = 1000 };
    size_t count = 0;
    JS_EACH (trouble, troubles)
        if (js_get(trouble, "driver") == driver)
            count += js_flag(trouble, "fault") ? FAULT_WEIGHT : 1;
    return count;
}

static bool has_faulted(const js *troubles, const js *driver)
{
    JS_EACH (trouble, troubles)
        if (js_get(trouble, "driver") == driver && js_flag(trouble, "fault"))
            return true;
    return false;
}

static const js *host_of(const struct trial *trial)
{
    return js_get(trial->probe->report->json, "host");
}

/* The layer counts only for LAYERS_ONE. */
static void restart(const struct trial *trial, struct team *team, enum layer_policy policy,
                    const js *layer)
{
    if (policy == LAYERS_NONE)
        team_without_layers(team);
    else if (policy == LAYERS_ONE)
        team_with_one_layer(team, layer);
    else
        team_with_all_layers(team, js_text(host_of(trial), "layer_directory"));
    pool_dismiss(trial->probe->pool, team);
    pool_forgive(trial->probe->pool);
}

static js *repeat_with(const struct trial *trial, enum layer_policy policy, const js *layer)
{
    for (size_t i = 0; i < trial->count; i++)
        restart(trial, trial->suspects[i].driver->team, policy, layer);
    return trial->repeat(trial->context);
}

/* Whether the troubles come back with this layer, or with all for NULL, and so were no chance. */
static bool breaks_a_driver(const struct trial *trial, const js *layer)
{
    js *troubles = repeat_with(trial, layer ? LAYERS_ONE : LAYERS_AS_CONFIGURED, layer);
    bool breaks = false;
    for (struct suspect *each = trial->suspects; each < trial->suspects + trial->count; each++) {
        if (each->is_better_without &&
            weigh_troubles(troubles, each->entry) > each->troubles_without_layers)
            breaks = each->is_layers_victim = true;
    }
    js_free(troubles);
    return breaks;
}

static bool any_is_better_without(const struct trial *trial, const js *first_troubles)
{
    js *troubles = repeat_with(trial, LAYERS_NONE, NULL);
    bool any = false;
    for (struct suspect *each = trial->suspects; each < trial->suspects + trial->count; each++) {
        each->troubles_without_layers = weigh_troubles(troubles, each->entry);
        each->is_better_without =
            each->troubles_without_layers < weigh_troubles(first_troubles, each->entry);
        any |= each->is_better_without;
    }
    js_free(troubles);
    return any;
}

static bool find_guilty_layers(const struct trial *trial)
{
    const js *layers = js_get(host_of(trial), "layers");
    bool found = false;
    JS_EACH (layer, layers) {
        const bool breaks = breaks_a_driver(trial, layer);
        js_set(layer, "broken", js_bool(breaks || js_flag(layer, "broken")));
        found |= breaks;
    }
    return found || (js_count(layers) > 1 && breaks_a_driver(trial, NULL));
}

static void acquit(js *driver, const js *troubles)
{
    JS_EACH (trouble, troubles)
        if (js_get(trouble, "driver") == driver && !js_has(driver, "with_layers"))
            js_set_text(driver, "with_layers", js_text(trouble, "symptom"));
    /* Its fault is then one of its own, from earlier work. */
    if (js_flag(driver, "fails_without_layers"))
        return;
    js_set_text(driver, "status", "ok");
    js_set(driver, "call", NULL);
    js_set(driver, "detail", NULL);
}

bool blame_layers(struct probe *probe, const js *troubles, repetition *repeat, void *context)
{
    struct trial trial = {probe, repeat, context};
    if (probe->settings.layers != LAYERS_AS_CONFIGURED ||
        !js_count(js_get(host_of(&trial), "layers")))
        return false;
    for (size_t i = 0; i < probe->driver_count; i++) {
        struct driver *driver = probe->drivers[i];
        if (!weigh_troubles(troubles, driver->entry) || js_has(driver->entry, "with_layers"))
            continue;
        *APPEND(trial.suspects, trial.count) = (struct suspect){driver, driver->entry};
        driver->entry = js_object();
    }
    const bool guilty =
        trial.count && any_is_better_without(&trial, troubles) && find_guilty_layers(&trial);
    for (size_t i = 0; i < trial.count; i++) {
        const struct suspect *each = &trial.suspects[i];
        js_free(each->driver->entry);
        each->driver->entry = each->entry;
        if (each->is_layers_victim)
            acquit(each->entry, troubles);
        else if (!each->is_better_without && has_faulted(troubles, each->entry))
            js_set(each->entry, "fails_without_layers", js_bool(true));
        restart(&trial, each->driver->team,
                each->is_layers_victim ? LAYERS_NONE : LAYERS_AS_CONFIGURED, NULL);
    }
    free(trial.suspects);
    probe->layer_broke_late |= guilty;
    return guilty;
}

void troubles_add(struct troubles *troubles, const driver_entry *driver, bool fault,
                  struct text *symptom)
{
    if (!troubles->list)
        troubles->list = js_array();
    add_trouble(troubles->list, driver, fault, symptom);
}

bool troubles_concern(const struct troubles *troubles, const driver_entry *driver)
{
    return weigh_troubles(troubles->list, driver);
}

void troubles_free(struct troubles *troubles)
{
    js_free(troubles->list);
    troubles->list = NULL;
}

struct bridge {
    work_repeater *repeat;
    void *context;
};

static js *repeat_bridged(void *context)
{
    const struct bridge *bridge = context;
    return bridge->repeat(bridge->context).list;
}

bool layers_are_to_blame(struct probe *probe, const struct troubles *troubles,
                         work_repeater *repeat, void *context)
{
    return blame_layers(probe, troubles->list, repeat_bridged, &(struct bridge){repeat, context});
}

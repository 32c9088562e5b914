#include "device/layer_trial.h"

#include "device/loader.h"

/* A crash or a hang outweighs the errors that it may hide. */
enum { FAULT_WEIGHT = 1000 };

/* All that has gone wrong with one driver, and the first symptom. */
struct trouble {
    const struct driver *driver;
    size_t weight;
    bool has_fault;
    char *symptom;
};

/* A driver that has had trouble, which may be a layer's doing. */
struct suspect {
    const struct survey *survey;
    struct trouble first;
    /* The driver gets this verdict back after each repetition. */
    struct verdict verdict;
    size_t weight_without_layers;
    bool is_better_without;
    bool is_layers_victim;
};

/* The repetitions of one piece of work, with one choice of layers each. */
struct layer_trial {
    struct probe *probe;
    work_repeater *repeat;
    void *context;
    struct suspect *suspects;
    size_t count;
};

static struct trouble *trouble_of(const struct troubles *troubles, const struct driver *driver)
{
    EACH (trouble, troubles->items, troubles->count)
        if (trouble->driver == driver)
            return trouble;
    return NULL;
}

void troubles_add(struct troubles *troubles, const struct driver *driver, bool fault,
                  struct text *symptom)
{
    struct trouble *trouble = trouble_of(troubles, driver);
    if (!trouble) {
        trouble = APPEND(troubles->items, troubles->count);
        *trouble = (struct trouble){driver, .symptom = text_take(symptom)};
    }
    trouble->weight += fault ? FAULT_WEIGHT : 1;
    trouble->has_fault |= fault;
    text_free(symptom);
}

bool troubles_concern(const struct troubles *troubles, const struct driver *driver)
{
    return trouble_of(troubles, driver) != NULL;
}

void troubles_free(struct troubles *troubles)
{
    EACH (trouble, troubles->items, troubles->count)
        free(trouble->symptom);
    free(troubles->items);
    *troubles = (struct troubles){0};
}

static size_t weigh(const struct troubles *troubles, const struct suspect *suspect)
{
    const struct trouble *trouble = trouble_of(troubles, suspect->survey->driver);
    return trouble ? trouble->weight : 0;
}

/* Gives the team new workers with no layers, or else with the one layer, or with all for NULL. */
static void restart(const struct probe *probe, struct team *team, bool none,
                    const struct layer *layer)
{
    if (none)
        team_without_layers(team);
    else if (layer)
        team_with_one_layer(team, layer);
    else
        team_with_all_layers(team, &probe->report->host);
    pool_dismiss(probe->pool, team);
    pool_forgive(probe->pool);
}

static struct troubles repeat_with(const struct layer_trial *trial, bool none,
                                   const struct layer *layer)
{
    EACH (suspect, trial->suspects, trial->count)
        restart(trial->probe, suspect->survey->team, none, layer);
    const struct troubles troubles = trial->repeat(trial->context);
    EACH (suspect, trial->suspects, trial->count)
        verdict_copy(&suspect->survey->driver->verdict, &suspect->verdict);
    return troubles;
}

static bool any_is_better_without(const struct layer_trial *trial)
{
    AUTO(troubles_free) struct troubles troubles = repeat_with(trial, true, NULL);
    bool any = false;
    EACH (suspect, trial->suspects, trial->count) {
        suspect->weight_without_layers = weigh(&troubles, suspect);
        suspect->is_better_without = suspect->weight_without_layers < suspect->first.weight;
        any |= suspect->is_better_without;
    }
    return any;
}

/* Whether the troubles come back with this layer, or with all for NULL, and so were no chance. */
static bool breaks_a_driver(const struct layer_trial *trial, const struct layer *layer)
{
    AUTO(troubles_free) struct troubles troubles = repeat_with(trial, false, layer);
    bool breaks = false;
    EACH (suspect, trial->suspects, trial->count)
        if (suspect->is_better_without &&
            weigh(&troubles, suspect) > suspect->weight_without_layers)
            breaks = suspect->is_layers_victim = true;
    return breaks;
}

static bool find_guilty_layers(const struct layer_trial *trial)
{
    const struct host *host = &trial->probe->report->host;
    bool found = false;
    EACH (layer, host->layers, host->layer_count) {
        const bool breaks = breaks_a_driver(trial, layer);
        layer->broken = answer_of(breaks || layer->broken == ANSWER_YES);
        found |= breaks;
    }
    return found || (host->layer_count > 1 && breaks_a_driver(trial, NULL));
}

static void judge(const struct suspect *suspect)
{
    struct driver *driver = suspect->survey->driver;
    if (suspect->is_layers_victim) {
        driver->with_layers = xstrdup(suspect->first.symptom);
        /* A driver that has failed without layers in earlier work keeps that fault. */
        if (!driver->fails_without_layers)
            verdict_free(&driver->verdict);
    } else if (!suspect->is_better_without && suspect->first.has_fault) {
        driver->fails_without_layers = true;
    }
}

bool layers_are_to_blame(struct probe *probe, const struct troubles *troubles,
                         work_repeater *repeat, void *context)
{
    if (probe->settings.layers != LAYERS_AS_CONFIGURED || !probe->report->host.layer_count)
        return false;
    struct layer_trial trial = {probe, repeat, context};
    EACH_DRIVER (driver, probe->report) {
        const struct trouble *trouble = trouble_of(troubles, driver);
        if (!trouble || driver->with_layers)
            continue;
        struct suspect *suspect = APPEND(trial.suspects, trial.count);
        *suspect = (struct suspect){probe->surveys[driver->index], *trouble};
        verdict_copy(&suspect->verdict, &driver->verdict);
    }
    const bool guilty = trial.count && any_is_better_without(&trial) && find_guilty_layers(&trial);
    EACH (suspect, trial.suspects, trial.count) {
        judge(suspect);
        restart(probe, suspect->survey->team, suspect->is_layers_victim, NULL);
        verdict_free(&suspect->verdict);
    }
    free(trial.suspects);
    probe->layer_broke_late |= guilty;
    return guilty;
}

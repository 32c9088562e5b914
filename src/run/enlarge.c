/* Gives more room to the guessed memory that a kernel has reached beyond. */
#include "run/attempt.h"

enum {
    BUFFER_STEP = 4,
    /* A crash does not tell which buffer, or how far, so it gets one large step. */
    STEP_AFTER_CRASH = 64,
    MOST_IMAGE_GROWTH = 8,
};

static bool is_resizable(const struct parameter *parameter)
{
    return parameter->guess && !parameter->expectation;
}

/* Oclgrind needs some fifty bytes for each byte that it watches for races. */
static size_t most_growth(const struct run_plan *plan, const struct parameter *parameter)
{
    const size_t bound = plan->options->check ? 16 : 64;
    return size_max(bound, bound * MIB / size_max(1, parameter->first_bytes));
}

/* More room helps only past the end of a guessed buffer, and within what a device can allocate. */
static bool wants_room(const struct run_plan *plan, const struct overrun *overrun)
{
    return is_resizable(&plan->parameters[overrun->index]) && overrun->farthest > 0 &&
           (uint64_t)overrun->farthest < plan->device_limit;
}

static bool grow(const struct run_plan *plan, struct parameter *parameter, size_t growth)
{
    AUTO(text_free) struct text error = {0};
    const size_t bytes = parameter_bytes(parameter);
    const size_t before = parameter->growth;
    parameter->growth = size_max(before, growth);
    if (!guess_value(plan, parameter, &error)) {
        text_truncate(&error, 0);
        parameter->growth = before;
        guess_value(plan, parameter, &error);
    }
    return parameter_bytes(parameter) > bytes;
}

/* A flood is slow to repeat, and was cut before it showed how far the kernel goes. */
static bool grow_past(const struct run_plan *plan, const struct overrun *overrun, bool is_flood)
{
    struct parameter *parameter = &plan->parameters[overrun->index];
    const size_t most = most_growth(plan, parameter);
    size_t growth = is_flood ? most : parameter->growth;
    while (growth < most && growth * parameter->first_bytes <= (size_t)overrun->farthest)
        growth *= BUFFER_STEP;
    return grow(plan, parameter, size_min(growth, most));
}

static bool has_reached_far(const struct launch *launch)
{
    const struct verdict *verdict = &launch->run.verdict;
    return launch->run.stage >= RUN_STAGE_LAUNCH &&
           (verdict->outcome == OUTCOME_CRASHED ||
            (verdict->outcome == OUTCOME_FAILED && equal(verdict->call, "clFinish")));
}

/* Random integers are below their count, so more of them would only be larger indices. */
static bool holds_indices(const struct parameter *parameter)
{
    return parameter->read_only && parameter->declared_type.scalar &&
           parameter->declared_type.scalar->number_class != FLOATING_POINT &&
           parameter->declared_type.scalar->size > 1;
}

/* The growth after a sign that does not tell which parameter is too small. */
static size_t growth_for_signs(const struct run_plan *plan, const struct parameter *parameter,
                               const struct launch *launch)
{
    const bool has_crashed = has_reached_far(launch);
    if (parameter->role == ROLE_LOCAL)
        return has_crashed || launch->log.kinds & REPORT_LOCAL_ACCESS ? BUFFER_STEP : 1;
    if (parameter->role == ROLE_BUFFER)
        return has_crashed && !holds_indices(parameter)
                   ? size_min(STEP_AFTER_CRASH, most_growth(plan, parameter))
                   : 1;
    if (parameter->role != ROLE_IMAGE || parameter->read_only)
        return 1;
    return has_crashed ? 2
           : launch->log.kinds & REPORT_IMAGE_ACCESS
               ? size_min(2 * parameter->growth, MOST_IMAGE_GROWTH)
               : 1;
}

static bool has_strayed(const struct launch *launch)
{
    return launch->run.overrun_count || has_reached_far(launch) ||
           launch->log.kinds & (REPORT_LOCAL_ACCESS | REPORT_ARRAY_INDEX | REPORT_GLOBAL_ACCESS);
}

static bool has_random_integers(const struct parameter *parameter)
{
    return parameter->role == ROLE_BUFFER && starts_with(parameter->guess, "random:") &&
           parameter->declared_type.scalar->number_class != FLOATING_POINT;
}

/* The kernel may take random integers for indices into a table of its own, or for lengths. */
static bool tame_integers(struct run_plan *plan)
{
    bool changed = false;
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (has_random_integers(parameter)) {
            parameter->is_tamed = changed = true;
            grow(plan, parameter, 1);
        }
    }
    return changed;
}

/* Constant memory may be too small for an element per work-item. */
static bool launch_fewer(struct run_plan *plan)
{
    if (!shrink_global(plan))
        return false;
    EACH (parameter, plan->parameters, plan->parameter_count)
        if (parameter->guess)
            grow(plan, parameter, 1);
    return true;
}

bool enlarge_guesses(struct run_plan *plan, const struct attempt *attempts)
{
    bool changed = false;
    bool lacks_room = false;
    bool strays = false;
    for (size_t t = 0; t < plan->runner_count; t++) {
        const struct launch *launch = &attempts[t].launch;
        strays |= has_strayed(launch);
        plan->has_crashed |= has_reached_far(launch);
        EACH (overrun, launch->run.overruns, launch->run.overrun_count) {
            if (!wants_room(plan, overrun))
                continue;
            changed |= grow_past(plan, overrun, launch->log.is_flood);
            lacks_room |= is_constant(&plan->parameters[overrun->index]);
        }
        EACH (parameter, plan->parameters, plan->parameter_count)
            if (is_resizable(parameter))
                changed |= grow(plan, parameter, growth_for_signs(plan, parameter, launch));
    }
    return changed || (strays && tame_integers(plan)) || (lacks_room && launch_fewer(plan));
}

void restore_guesses(struct run_plan *plan)
{
    plan->has_crashed = false;
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (!parameter->guess)
            continue;
        parameter->is_tamed = false;
        parameter->growth = 1;
        grow(plan, parameter, 1);
    }
}

static void add_name(struct text *names, const char *name)
{
    text_separate(names, ", ");
    text_put(names, name);
}

static void name_guessed_numbers(const struct run_plan *plan, struct launch *launch)
{
    AUTO(text_free) struct text names = {0};
    /* A private variable is unset whatever the sizes are. */
    const bool sizes_matter = launch->log.kinds != REPORT_UNSET_PRIVATE;
    bool has_local_memory = plan->kernel->resources[RESOURCE_LOCAL_MEMORY].value > 0;
    EACH (parameter, plan->parameters, plan->parameter_count)
        has_local_memory |= parameter->role == ROLE_LOCAL;
    if (sizes_matter && !plan->options->global.axes)
        add_name(&names, "--global");
    if (sizes_matter && plan->guesses_local && has_local_memory)
        add_name(&names, "--local");
    EACH (parameter, plan->parameters, plan->parameter_count)
        if (parameter->guess && (parameter->role == ROLE_VALUE || parameter->is_tamed))
            add_name(&names, parameter->label);
    if (names.length)
        run_warn(
            &launch->run,
            "the fault may lie in what clprobe has guessed for %s; give your application's values",
            names.data);
}

static void name_changed_guesses(const struct run_plan *plan, struct launch *launch)
{
    AUTO(text_free) struct text tamed = {0};
    AUTO(text_free) struct text enlarged = {0};
    const char *symptom = plan->has_crashed ? "crashed" : "reached beyond its memory";
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (parameter->is_tamed)
            add_name(&tamed, parameter->label);
        if (parameter_bytes(parameter) > parameter->first_bytes)
            add_name(&enlarged, parameter->label);
    }
    if (enlarged.length)
        run_warn(&launch->run,
                 "with the first guesses the launch %s, so clprobe has enlarged %s; give "
                 "your application's sizes to check for an overrun",
                 symptom, enlarged.data);
    if (tamed.length)
        run_warn(&launch->run,
                 "with random integers in %s the launch %s, so they are "
                 "all 1; give your application's values to check for an overrun",
                 tamed.data, symptom);
}

void explain_guesses(const struct run_plan *plan, struct attempt *attempt)
{
    struct launch *launch = &attempt->launch;
    EACH (overrun, launch->run.overruns, launch->run.overrun_count) {
        const struct parameter *parameter = &plan->parameters[overrun->index];
        if (!wants_room(plan, overrun))
            continue;
        AUTO_FREE char *reason =
            xformat("the kernel reaches beyond %s even as %s, the most that clprobe "
                    "will guess; give it a value, or the kernel other sizes",
                    parameter->label, parameter->guess);
        launch_refuse(launch, reason);
        return;
    }
    const enum outcome outcome = launch->run.verdict.outcome;
    if (outcome == OUTCOME_OUT_OF_BOUNDS || outcome == OUTCOME_INVALID_ACCESS ||
        outcome_is_fault(outcome))
        name_guessed_numbers(plan, launch);
    else
        name_changed_guesses(plan, launch);
}

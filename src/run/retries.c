#include "run/retries.h"

#include "run/check/check.h"
#include "run/check/simulator.h"
#include "run/check/unset.h"
#include "run/enlarge.h"
#include "run/plan/default_ranges.h"
#include "run/sweep.h"

static void judge(struct attempt *attempt, const struct run_plan *plan)
{
    simulator_judge(attempt, plan);
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        if (!parameter->expectation || !attempt_output(attempt, i))
            continue;
        report_add(attempt->launch.entry, "expected", js_string(parameter->label));
        attempt_compare(attempt, plan, i, &parameter->expected, NULL);
    }
}

static void launch_alone(struct attempt *attempt, const struct run_plan *plan,
                         const struct runner *runner)
{
    if (plan->options->check) {
        check_launch_on_simulator(attempt, plan, runner);
        return;
    }
    attempt_start(attempt, plan, runner);
    pool_run(plan->probe->pool, ONE_JOB_IN_ALL);
    attempt_collect(attempt, plan);
}

/* The first output without an expectation in which two good runs differ, or NULL. */
static const char *find_drift(const struct attempt *a, const struct attempt *b,
                              const struct run_plan *plan)
{
    if (!js_is(a->launch.entry, "status", "ok") || !js_is(b->launch.entry, "status", "ok"))
        return NULL;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        js *difference =
            plan->parameters[i].expectation
                ? NULL
                : attempt_difference(a, plan, i, attempt_output(b, i), plan->options->tolerance);
        js_free(difference);
        if (difference)
            return plan->parameters[i].label;
    }
    return NULL;
}

/* The worker keeps the program, so it is built once. */
static void sweep(struct attempt *kept, const struct run_plan *plan, const struct runner *runner)
{
    const struct sweep_sizes sizes = sweep_sizes(plan, runner);
    const char *drifting = NULL;
    js *rows = js_array();
    for (size_t i = 0; i < sizes.count && !is_fault(kept->launch.entry); i++) {
        struct run_plan sized = *plan;
        sized.local = sizes.items[i];
        struct attempt attempt;
        launch_alone(&attempt, &sized, runner);
        if (plan->options->check)
            unset_search(&attempt, &sized);
        judge(&attempt, plan);
        drifting = drifting ? drifting : find_drift(&attempt, kept, plan);
        js_push(rows, sweep_row(plan, attempt.launch.entry));
        const bool preferred = sweep_prefers(plan, attempt.launch.entry, kept->launch.entry);
        if (i)
            attempt_free(preferred ? kept : &attempt);
        if (preferred)
            *kept = attempt;
    }
    js_set(kept->launch.entry, "sweep", rows);
    if (drifting)
        launch_warn(&kept->launch,
                    "%s is not the same for all local sizes, so the fastest may be wrong; --expect "
                    "tells which are right",
                    drifting);
    free(sizes.items);
}

static void launch_all(const struct run_plan *plan, struct attempt *attempts)
{
    const struct run_options *options = plan->options;
    const bool together = !options->sweep && !options->check;
    for (size_t i = 0; i < plan->runner_count; i++)
        (together         ? attempt_start
         : options->sweep ? sweep
                          : launch_alone)(&attempts[i], plan, &plan->runners[i]);
    /* Devices that are timed take turns. */
    pool_run(plan->probe->pool, options->repeat ? ONE_JOB_IN_ALL : ONE_JOB_PER_TEAM);
    for (size_t i = 0; together && i < plan->runner_count; i++)
        attempt_collect(&attempts[i], plan);
}

static void launch_with_enough_room(struct run_plan *plan, struct attempt *attempts)
{
    for (launch_all(plan, attempts); enlarge_guesses(plan, attempts); launch_all(plan, attempts)) {
        for (size_t i = 0; i < plan->runner_count; i++) {
            /* A fault on a GPU spoils the context. */
            if (js_is(attempts[i].launch.entry, "status", "failed"))
                pool_dismiss(plan->probe->pool,
                             probe_driver(plan->probe, plan->runners[i].device->platform)->team);
            attempt_free(&attempts[i]);
        }
    }
}

/* What a kernel does that is written for work-groups of another size, from the mildest. */
enum misfit { MISFIT_NONE, MISFIT_OVERLAP, MISFIT_UNSET, MISFIT_ACCESS, MISFIT_FAILURE };

static enum misfit misfit_of(const struct attempt *attempt)
{
    const struct simulator_log *log = &attempt->launch.log;
    if (!js_is(attempt->launch.entry, "status", "ok") || log->is_fatal)
        return MISFIT_FAILURE;
    if (simulator_log_has(log, REPORT_LOCAL_ACCESS) || simulator_log_has(log, REPORT_LOCAL_CLASH))
        return MISFIT_ACCESS;
    if (simulator_log_has(log, REPORT_UNSET_LOCAL))
        return MISFIT_UNSET;
    return simulator_log_has(log, REPORT_GLOBAL_RACE) ? MISFIT_OVERLAP : MISFIT_NONE;
}

/* Keeps the first of the sizes that suit the kernel best. */
static void try_other_groups(struct run_plan *plan, struct attempt *attempt)
{
    const struct range first = plan->local;
    struct range best = first;
    for (size_t i = 0; misfit_of(attempt) && other_group(plan, &first, i, &plan->local); i++) {
        struct attempt other;
        if (!plan->local.axes)
            continue;
        check_glance(&other, plan, attempt->runner);
        const bool is_promising = misfit_of(&other) < misfit_of(attempt);
        attempt_free(&other);
        if (!is_promising)
            continue;
        launch_alone(&other, plan, attempt->runner);
        if (misfit_of(&other) < misfit_of(attempt))
            unset_search(&other, plan);
        const bool is_better = misfit_of(&other) < misfit_of(attempt);
        attempt_free(is_better ? attempt : &other);
        if (is_better) {
            *attempt = other;
            best = plan->local;
        }
    }
    plan->local = best;
    if (range_items(&best) == range_items(&first))
        return;
    struct text size = {0};
    describe_range(&size, &first);
    launch_warn(&attempt->launch,
                "the kernel misuses local memory in work-groups of %s, so another size was taken; "
                "give your application's as --local",
                size.data);
    text_free(&size);
}

void attempts_run(struct run_plan *plan, struct attempt *attempts)
{
    launch_with_enough_room(plan, attempts);
    for (size_t i = 0; !plan->options->sweep && i < plan->runner_count; i++) {
        if (plan->options->check)
            unset_search(&attempts[i], plan);
        const enum misfit misfit = misfit_of(&attempts[i]);
        /* A race in global memory is no reason to look, since another size may only hide it. */
        if (plan->guesses_local && (misfit == MISFIT_UNSET || misfit == MISFIT_ACCESS))
            try_other_groups(plan, &attempts[i]);
        judge(&attempts[i], plan);
    }
    for (size_t i = 0; i < plan->runner_count; i++)
        explain_guesses(plan, &attempts[i]);
}

/* Launches a plan until no failure is left that clprobe's own guesses may have caused. */
#include "run/check/check.h"

static void launch_all(const struct run_plan *plan, struct attempt *attempts)
{
    const struct run_options *options = plan->options;
    const bool together = !options->sweep && !options->check;
    for (size_t i = 0; i < plan->runner_count; i++) {
        if (options->sweep)
            sweep_local_sizes(&attempts[i], plan, &plan->runners[i]);
        else
            (together ? attempt_start : launch_alone)(&attempts[i], plan, &plan->runners[i]);
    }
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
            if (attempts[i].launch.run.verdict.outcome == OUTCOME_FAILED)
                pool_dismiss(plan->probe->pool, probe_team(plan->probe, plan->runners[i].device));
            attempt_free(&attempts[i]);
        }
    }
}

/* How a kernel goes wrong in work-groups that it is not written for, the mildest first. */
enum misfit { MISFIT_NONE, MISFIT_OVERLAP, MISFIT_UNSET, MISFIT_ACCESS, MISFIT_FAILURE };

static enum misfit misfit_of(const struct attempt *attempt)
{
    const struct simulator_log *log = &attempt->launch.log;
    if (!run_is_ok(&attempt->launch.run) || log->is_fatal)
        return MISFIT_FAILURE;
    if (log->kinds & (REPORT_LOCAL_ACCESS | REPORT_LOCAL_CLASH))
        return MISFIT_ACCESS;
    if (log->kinds & REPORT_UNSET_LOCAL)
        return MISFIT_UNSET;
    return log->kinds & REPORT_GLOBAL_RACE ? MISFIT_OVERLAP : MISFIT_NONE;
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
            find_unset_values(&other, plan);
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
    AUTO(text_free) struct text size = {0};
    describe_range(&size, &first);
    run_warn(&attempt->launch.run,
             "the kernel misuses local memory in work-groups of %s, so another size was taken; "
             "give your application's as --local",
             size.data);
}

void retry_until_settled(struct run_plan *plan, struct attempt *attempts)
{
    launch_with_enough_room(plan, attempts);
    for (size_t i = 0; !plan->options->sweep && i < plan->runner_count; i++) {
        find_unset_values(&attempts[i], plan);
        const enum misfit misfit = misfit_of(&attempts[i]);
        /* A race in global memory is no reason to look, since another size may only hide it. */
        if (plan->guesses_local && (misfit == MISFIT_UNSET || misfit == MISFIT_ACCESS))
            try_other_groups(plan, &attempts[i]);
        judge_attempt(&attempts[i], plan);
    }
    for (size_t i = 0; i < plan->runner_count; i++)
        explain_guesses(plan, &attempts[i]);
}

#include "run/check/check.h"

#include "device/oclgrind.h"

/* Oclgrind reports races between groups only at the end, in a time that grows with the square of
 * their number. So a launch with more work-items than this is first tried with two groups. */
enum { SMALL_LAUNCH = 1024 };

void check_switch_mode(const struct run_plan *plan, const struct runner *runner, unsigned mode)
{
    struct team *team = probe_team(plan->probe, runner->device);
    oclgrind_set_mode(team, mode);
    pool_dismiss(plan->probe->pool, team);
}

static void launch_in_mode(struct attempt *attempt, const struct run_plan *plan,
                           const struct runner *runner, unsigned mode, bool is_glance)
{
    if (plan->options->check)
        check_switch_mode(plan, runner, mode);
    attempt_start(attempt, plan, runner);
    /* A group's races come after all its other reports, so a sample for them gets longer. */
    if (mode & OCLGRIND_TWO_GROUPS)
        attempt->launch.log.patience *= is_glance ? 0.1 : 2;
    pool_run(plan->probe->pool, ONE_JOB_IN_ALL);
    attempt_collect(attempt, plan);
}

void check_glance(struct attempt *attempt, const struct run_plan *plan, const struct runner *runner)
{
    launch_in_mode(attempt, plan, runner, OCLGRIND_RACES | OCLGRIND_TWO_GROUPS, true);
}

void launch_alone(struct attempt *attempt, const struct run_plan *plan, const struct runner *runner)
{
    if (!plan->options->check) {
        launch_in_mode(attempt, plan, runner, 0, false);
        return;
    }
    struct attempt sample = {0};
    const bool is_large = range_items(&plan->global) > SMALL_LAUNCH;
    if (is_large)
        launch_in_mode(&sample, plan, runner, OCLGRIND_RACES | OCLGRIND_TWO_GROUPS, false);
    /* The whole launch would crash or hang as well. */
    if (outcome_is_fault(sample.launch.run.verdict.outcome)) {
        *attempt = sample;
        return;
    }
    bool skips_races = sample.launch.log.kinds & REPORTS_OF_RACES;
    launch_in_mode(attempt, plan, runner, skips_races ? 0 : OCLGRIND_RACES, false);
    if (attempt->is_partial && !skips_races && (attempt->launch.log.kinds & REPORTS_OF_RACES)) {
        simulator_log_merge(&attempt->launch.log, &sample.launch.log);
        attempt_free(&sample);
        sample = *attempt;
        skips_races = true;
        launch_in_mode(attempt, plan, runner, 0, false);
    } else if (attempt->is_partial && !is_large) {
        launch_in_mode(&sample, plan, runner, OCLGRIND_RACES | OCLGRIND_TWO_GROUPS, false);
    }
    simulator_log_merge(&attempt->launch.log, &sample.launch.log);
    attempt->is_partial |= skips_races;
    attempt_free(&sample);
}

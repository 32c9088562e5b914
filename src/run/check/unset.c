/* Finds the variables that a kernel reads before it sets them, by launching it with other contents
 * in them. Padding never counts, and a report means that a result has really changed. */
#include "run/check/suspects.h"

#include "device/oclgrind.h"
#include "os/system.h"
#include "run/types/types.h"

/* NaN or -1, a large positive number, and a large negative one. Each is compared with zeros. */
static const unsigned char fills[] = {0xFF, 0x44, 0xC4};

enum { MOST_CULPRITS = 8 };
/* A launch that takes this much longer than with zeros is looping on an unset value. */
enum { SPARE_SECONDS = 5, SPARE_FACTOR = 10 };

/* The search for one attempt's unset values. */
struct unset_search {
    const struct run_plan *plan;
    struct attempt *attempt;
    struct suspects suspects;
    /* The launch with zeros in all suspects. */
    struct attempt baseline;
    double time_limit;
    /* What has changed in the latest launch that differed from the baseline. */
    struct text effect;
    /* A guessed image that is taken to have one channel, or NULL. */
    const char *narrow_image;
    /* Why the search cannot go on, or NULL. */
    const char *hindrance;
};

/* The first so many suspects get the fill, and the others zeros. */
static bool launch_filled(struct unset_search *search, struct attempt *result, size_t count,
                          unsigned char fill)
{
    struct suspect *suspects = search->suspects.items;
    for (size_t i = 0; i < search->suspects.count; i++)
        suspects[i].fill = i < count && suspects[i].state != SUSPECT_CLOSED ? fill : 0;
    struct launchable program = {0};
    if (!suspects_program(&search->suspects, &program.spec, &program.bytes))
        search->hindrance = "a temporary file could not be written";
    const bool ran = !search->hindrance &&
                     attempt_run_experiment(result, search->plan, search->attempt->runner,
                                            (struct experiment){.program = &program,
                                                                .reads_all = true,
                                                                .time_limit = search->time_limit});
    program_spec_free(&program.spec);
    text_free(&program.bytes);
    if (result->launch.job.end == JOB_TIMED_OUT)
        search->hindrance = "a launch outlasted --timeout";
    else if (count && (result->launch.run.stage == RUN_STAGE_BUILD || result->launch.log.is_fatal))
        search->hindrance = "Oclgrind cannot run it with other contents in its variables";
    return ran;
}

/* A kernel that is written for images of one channel leaves the other three of a guess unset. */
static bool sets_one_channel(const struct parameter *parameter, const struct value *a,
                             const struct value *b)
{
    if (parameter->role != ROLE_IMAGE || !parameter->guess || a->type.width != 4)
        return false;
    const size_t size = a->type.scalar->size;
    for (size_t at = 0; at < a->bytes.length; at += 4 * size) {
        unsigned changed = 0;
        for (unsigned channel = 0; channel < 4; channel++)
            if (memcmp(a->bytes.data + at + channel * size, b->bytes.data + at + channel * size,
                       size) != 0)
                changed |= 1U << channel;
        if (changed && changed != 0xE)
            return false;
    }
    return true;
}

static bool describe_output_change(struct unset_search *search, const struct attempt *result)
{
    for (size_t i = 0; i < search->plan->parameter_count; i++) {
        const struct value *wanted = attempt_output(&search->baseline, i);
        AUTO(mismatch_free)
        struct mismatch mismatch =
            attempt_mismatch(result, search->plan, i, wanted, (struct tolerance){0});
        if (!mismatch.count)
            continue;
        if (sets_one_channel(&search->plan->parameters[i], attempt_output(result, i), wanted)) {
            search->narrow_image = search->plan->parameters[i].label;
            continue;
        }
        const struct wrong_number *first = mismatch.first;
        const size_t width = first->member ? 1 : wanted->type.width;
        text_truncate(&search->effect, 0);
        text_format(&search->effect, "%s[%zu]", search->plan->parameters[i].label,
                    first->index / width);
        if (first->member)
            text_format(&search->effect, ".%s", first->member);
        else if (width > 1)
            text_format(&search->effect, ".s%zx", first->index % width);
        return true;
    }
    return false;
}

static bool describe_other_change(struct unset_search *search, const struct launch *launch,
                                  bool ran)
{
    const struct launch *baseline = &search->baseline.launch;
    const char *effect = launch->log.total > baseline->log.total ? "whether an access is valid"
                         : !ran                                  ? "whether the kernel ends"
                         : !equal(launch->run.printed, baseline->run.printed)
                             ? "what the kernel prints"
                             : NULL;
    if (!effect)
        return false;
    text_truncate(&search->effect, 0);
    text_put(&search->effect, effect);
    return true;
}

static bool changes_result(struct unset_search *search, size_t count, unsigned char fill)
{
    AUTO(attempt_free) struct attempt result = {0};
    const bool ran = launch_filled(search, &result, count, fill);
    return !search->hindrance && (describe_output_change(search, &result) ||
                                  describe_other_change(search, &result.launch, ran));
}

/* All suspects together change the result. Finds one that makes the difference. */
static struct suspect *find_culprit(struct unset_search *search, unsigned char fill)
{
    size_t harmless = 0;
    size_t harmful = search->suspects.count;
    while (harmful - harmless > 1 && !search->hindrance) {
        const size_t count = (harmless + harmful) / 2;
        *(changes_result(search, count, fill) ? &harmful : &harmless) = count;
    }
    return &search->suspects.items[harmless];
}

/* Padding that is copied into a buffer of another type looks like data there. */
static bool may_be_padding(struct unset_search *search, struct suspect *suspect)
{
    const char *type = suspect->parameter ? suspect->parameter->type_name
                       : suspect->site    ? suspect->site->type
                                          : NULL;
    if (!type || suspect->state != SUSPECT_OPEN)
        return false;
    AUTO(text_free) struct text error = {0};
    suspect->state = SUSPECT_ASKED_ABOUT;
    suspect->layout = members_learn(search->plan, type, &error);
    return suspect->layout != NULL;
}

static void convict(struct unset_search *search, struct suspect *suspect)
{
    const bool is_local = suspect->parameter || (suspect->site && suspect->site->is_local);
    struct simulator_report report = {is_local ? REPORT_UNSET_LOCAL : REPORT_UNSET_PRIVATE,
                                      .count = 1};
    if (suspect->name) {
        report.message =
            xformat("Uninitialized value: '%s' is read before it is set, and %s depends on it",
                    suspect->name, search->effect.data);
        report.places[0] = suspect->place;
        report.places[0].file = xstrdup(suspect->place.file);
    } else {
        report.message = xformat("Uninitialized value: a pointer, or a variable that a macro "
                                 "declares, is read before it is set, and %s depends on it",
                                 search->effect.data);
    }
    simulator_log_keep(&search->attempt->launch.log, report);
    suspect->state = SUSPECT_CLOSED;
}

/* Local memory that a missing barrier lets be read too early has been reported as a race. */
static bool is_raced_for(const struct simulator_log *log, const char *name)
{
    EACH (report, log->reports, log->report_count) {
        if (!(report->kind & (REPORT_LOCAL_RACE | REPORT_LOCAL_CLASH)))
            continue;
        const char *source = text_view(&report->source);
        for (const char *at = strstr(source, name); at; at = strstr(at + 1, name))
            if (!is_identifier_char(at[strlen(name)]) &&
                (at == source || !is_identifier_char(at[-1])))
                return true;
    }
    return false;
}

static bool take_baseline(struct unset_search *search, bool from_text)
{
    search->suspects = suspects_find(search->plan, search->attempt->runner, from_text);
    EACH (suspect, search->suspects.items, search->suspects.count)
        if (suspect->name && (suspect->parameter || suspect->site->is_local) &&
            is_raced_for(&search->attempt->launch.log, suspect->name))
            suspect->state = SUSPECT_CLOSED;
    const double started = clock_seconds();
    search->time_limit = 0;
    const bool ran = launch_filled(search, &search->baseline, 0, 0);
    search->time_limit = SPARE_SECONDS + SPARE_FACTOR * (clock_seconds() - started);
    return ran;
}

static void drop_baseline(struct unset_search *search)
{
    attempt_free(&search->baseline);
    suspects_free(&search->suspects);
}

static void try_fills(struct unset_search *search)
{
    size_t culprits = 0;
    for (size_t i = 0; i < COUNT_OF(fills); i++) {
        /* The compiler has one fill, and it has been tried with the first of ours. */
        const size_t count = search->suspects.count - (i > 0);
        while (count && culprits < MOST_CULPRITS && changes_result(search, count, fills[i])) {
            struct suspect *culprit = find_culprit(search, fills[i]);
            if (!culprits && changes_result(search, 0, 0))
                search->hindrance = "the results vary from launch to launch";
            if (search->hindrance)
                return;
            if (!may_be_padding(search, culprit)) {
                convict(search, culprit);
                culprits++;
            }
        }
    }
}

/* A fill is part of the declaration, so a jump passes it too. */
static void warn_of_jumps(const struct unset_search *search)
{
    EACH (suspect, search->suspects.items, search->suspects.count)
        if (suspect->site && suspect->site->is_jumped_over && suspect->state != SUSPECT_CLOSED)
            run_warn(&search->attempt->launch.run,
                     "whether '%s' is read before it is set is unknown: a jump can pass its "
                     "declaration on line %zu",
                     suspect->name, suspect->place.line);
}

void find_unset_values(struct attempt *attempt, const struct run_plan *plan)
{
    struct unset_search search = {plan, attempt};
    struct run *run = &attempt->launch.run;
    if (!plan->options->check || !run_is_ok(run) || attempt->launch.log.is_fatal)
        return;
    if (attempt->runner->built->build.form != FORM_SOURCE) {
        run_warn(run, "whether the kernel reads unset values is unknown without its source");
        return;
    }
    check_switch_mode(plan, attempt->runner,
                      OCLGRIND_REPEATABLE |
                          (attempt->launch.log.is_flood ? OCLGRIND_TWO_GROUPS : 0));
    bool ran = take_baseline(&search, true);
    if (search.baseline.launch.run.stage == RUN_STAGE_BUILD) {
        drop_baseline(&search);
        ran = take_baseline(&search, false);
    }
    if (ran)
        try_fills(&search);
    else if (!search.hindrance)
        search.hindrance = "a further launch did not end well";
    if (search.hindrance)
        run_warn(run, "whether the kernel reads unset values is unknown: %s", search.hindrance);
    else if (search.suspects.misses_local_memory)
        run_warn(
            run,
            "whether the kernel reads unset local memory is unknown: macros hide its declarations");
    warn_of_jumps(&search);
    if (search.narrow_image)
        run_warn(run,
                 "the kernel sets only the first channel of %s, so that is taken to have no "
                 "other; give its pixel type to check that",
                 search.narrow_image);
    drop_baseline(&search);
    text_free(&search.effect);
}

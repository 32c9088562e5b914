/* Chooses the launches to replay, and the programs that they need. */
#include "replay/replay.h"

#include "base/suggest.h"

#include <inttypes.h>

static bool is_chosen(const struct replay *replay, uint64_t number)
{
    const struct replay_options *options = replay->options;
    bool matches = !options->kernels.count;
    EACH (pattern, options->kernels.items, options->kernels.count)
        matches |= wildcard_matches(*pattern, replay->recording.entries[number - 1].kernel);
    return matches && (!options->launch || options->launch == number);
}

static bool check_pattern(const struct recording *recording, const char *pattern,
                          struct text *error)
{
    struct suggestion suggestion = {.typed = pattern};
    AUTO(map_free) struct map seen = {0};
    EACH (entry, recording->entries, recording->count) {
        if (wildcard_matches(pattern, entry->kernel))
            return true;
        if (map_add(&seen, entry->kernel))
            suggestion_consider(&suggestion, entry->kernel);
    }
    fail(error, "-k %s matches no kernel of the recording", pattern);
    suggestion_add(error, &suggestion);
    return false;
}

bool replay_open(struct replay *replay, struct text *error)
{
    const struct recording *recording = &replay->recording;
    const struct replay_options *options = replay->options;
    if (!recording_open(&replay->recording, replay->directory, error))
        return false;
    if (options->launch > recording->count)
        return fail(error, "there is no launch %" PRIu64 "; the recording has %zu", options->launch,
                    recording->count);
    EACH (pattern, options->kernels.items, options->kernels.count)
        if (!check_pattern(recording, *pattern, error))
            return false;
    if (options->launch && !is_chosen(replay, options->launch))
        return fail(error, "launch %" PRIu64 " is of the kernel %s, which -k does not match",
                    options->launch, recording->entries[options->launch - 1].kernel);
    for (uint64_t number = 1; number <= recording->count; number++) {
        if (!is_chosen(replay, number))
            continue;
        *APPEND(replay->chosen, replay->chosen_count) = number;
        if (recording->entries[number - 1].program)
            map_add(&replay->programs, recording->entries[number - 1].program);
    }
    return true;
}

bool replay_choose_programs(struct replay *replay, struct text *error)
{
    struct recipes *recipes = &replay->batch->recipes;
    AUTO_FREE bool *wanted = xcalloc(recipes->count, sizeof *wanted);
    AUTO(map_free) struct map found = {0};
    /* A trace that was killed has a program's earlier lines too. */
    for (size_t i = recipes->count; i-- > 0;)
        wanted[i] = map_has(&replay->programs, recipes->items[i].name) &&
                    map_add(&found, recipes->items[i].name);
    MAP_EACH (program, &replay->programs)
        if (!map_has(&found, program->key))
            return fail(
                error, "the manifest in %s has no line with --name '%s', which the recording needs",
                replay->directory, program->key);
    recipes_keep(recipes, wanted);
    batch_make_requests(replay->batch);
    for (size_t i = 0; i < recipes->count; i++) {
        map_put(&replay->programs, recipes->items[i].name)->number = i;
        if (replay->batch->requests[i].refusal)
            return fail(error, "%s", replay->batch->requests[i].refusal);
    }
    return true;
}

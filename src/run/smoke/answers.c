/* What the kernels of data/abilities.cl must give. */
#include "run/smoke/ability.h"

#include <inttypes.h>

uint32_t input_word(size_t index)
{
    return (uint32_t)(index % INPUT_WORDS + 1) * 2654435761U;
}

uint64_t answer_plain(const struct ability_output *output, size_t index)
{
    (void)output;
    return input_word(index) * 3U + 7U;
}

uint64_t answer_fp64(const struct ability_output *output, size_t index)
{
    (void)output;
    return (uint64_t)input_word(index) * 1020 + 255 + (input_word(index) >> 8 | 1);
}

uint64_t answer_fp16(const struct ability_output *output, size_t index)
{
    (void)output;
    return (2 * (input_word(index) >> 27) + 1) * (input_word(index) & 30) / 2 + 3;
}

uint64_t answer_int64(const struct ability_output *output, size_t index)
{
    (void)output;
    const uint64_t x = (uint64_t)input_word(index) << 32 | input_word(index + 1);
    return x * x + x / (input_word(index) | 1) + (x >> index % 64);
}

uint64_t answer_atomics64(const struct ability_output *output, size_t index)
{
    if (index >= ATOMIC_COUNTERS)
        return index - ATOMIC_COUNTERS;
    uint64_t sum = 0;
    for (size_t i = 0; i < output->items; i++)
        sum += (uint64_t)input_word(i) * 4099;
    const uint64_t start = UINT64_MAX;
    const uint64_t counters[ATOMIC_COUNTERS] = {start + sum, start - sum, 7,
                                                7,           start - 2,   start + output->items};
    return counters[index];
}

uint64_t answer_atomics32(const struct ability_output *output, size_t index)
{
    return (uint32_t)answer_atomics64(output, index);
}

uint64_t answer_local_memory(const struct ability_output *output, size_t index)
{
    const size_t group = index / output->group;
    const size_t last = (group + 1) * output->group - 1 + group;
    return input_word(last - index % output->group) + 3U * input_word(last);
}

uint64_t answer_work_group(const struct ability_output *output, size_t index)
{
    const size_t opposite = output->group - 1 - index % output->group;
    return (uint32_t)(input_word(opposite) + opposite + output->group);
}

uint64_t answer_images(const struct ability_output *output, size_t index)
{
    (void)output;
    const size_t pixel = index / 4;
    const size_t source = pixel + (pixel % IMAGE_WIDTH < IMAGE_WIDTH - 1);
    return input_word(source * 4 + 3 - index % 4);
}

uint64_t answer_svm(const struct ability_output *output, size_t index)
{
    (void)output;
    return (uint32_t)(input_word(INPUT_WORDS / 2 + index % (INPUT_WORDS / 2)) + index);
}

enum subgroup_field { SUBGROUP, LANE, SIZE, SUM, RUNNING_SUM, OF_FIRST_LANE };

static uint32_t reported(const struct ability_output *output, size_t item,
                         enum subgroup_field field)
{
    uint32_t word = 0;
    memcpy(&word, output->bytes + (item * SUBGROUP_FIELDS + field) * sizeof word, sizeof word);
    return word;
}

/* The driver may divide a group as it likes, so its own division is taken if that is possible. */
uint64_t answer_subgroups(const struct ability_output *output, size_t index)
{
    const size_t item = index / SUBGROUP_FIELDS;
    const size_t first = item - item % output->group;
    const uint32_t subgroup = reported(output, item, SUBGROUP);
    const uint32_t lane = reported(output, item, LANE);
    uint32_t fields[SUBGROUP_FIELDS] = {0};
    uint32_t earlier_members = 0;
    bool lane_is_taken = false;
    for (size_t other = first; other < first + output->group; other++) {
        if (reported(output, other, SUBGROUP) != subgroup)
            continue;
        const uint32_t other_lane = reported(output, other, LANE);
        const uint32_t value = input_word(other) >> 8;
        earlier_members += other < item;
        lane_is_taken |= other != item && other_lane == lane;
        fields[SIZE]++;
        fields[SUM] += value;
        fields[RUNNING_SUM] += other_lane <= lane ? value : 0;
        fields[OF_FIRST_LANE] += other_lane == 0 ? value : 0;
    }
    fields[SUBGROUP] = subgroup < output->group ? subgroup : 0;
    fields[LANE] = lane < fields[SIZE] && !lane_is_taken ? lane : earlier_members;
    return fields[index % SUBGROUP_FIELDS];
}

bool printed_rightly(const struct launch *launch, struct text *reason)
{
    enum { MOST_QUOTED = 60 };
    const uint32_t small = input_word(0) & 15;
    AUTO_FREE char *line =
        xformat("clprobe -%" PRIu32 " %#" PRIx32 " %" PRIu32 ".25 %" PRIu32 ",%" PRIu32 "\n", small,
                input_word(0), small, small, input_word(1) & 15);
    const char *printed = launch->run.printed;
    /* The driver may print things of its own. */
    const char *found = strstr(printed, line);
    const char *quoted = strstr(printed, "clprobe") ? strstr(printed, "clprobe") : printed;
    if (!*printed)
        return fail(reason, "it printed nothing");
    if (!found)
        return fail(reason, "it printed '%.*s', not '%.*s'",
                    (int)size_min(MOST_QUOTED, strcspn(quoted, "\n")), quoted,
                    (int)strlen(line) - 1, line);
    return !strstr(found + 1, line) || fail(reason, "it printed its line more than once");
}

static double seconds_between(uint64_t start, uint64_t end)
{
    return (end >= start ? (double)(end - start) : -(double)(start - end)) / 1e9;
}

static bool stamps_are_ordered(const uint64_t *stamps, struct text *reason)
{
    static const char *const names[] = {[STAMP_QUEUED] = "queued", "submit", "start", "end"};
    for (enum stamp stamp = STAMP_SUBMIT; stamp <= STAMP_END; stamp++)
        if (stamps[stamp] < stamps[stamp - 1])
            return fail(reason, "a launch's %s time is before its %s time", names[stamp],
                        names[stamp - 1]);
    return true;
}

/*
 * The host's pause lies within the device's, and the device's two launches within the host's.
 * That holds however busy the machine is.
 */
bool clock_keeps_time(const struct launch *launch, struct text *reason)
{
    const double tolerated_ratio = 1.5;
    const double slack =
        1e-3 + 2e-9 * (double)property_uint(launch->device.entry,
                                            "CL_DEVICE_PROFILING_TIMER_RESOLUTION", 0);
    const uint64_t *first = launch->stamps[0];
    const uint64_t *second = launch->stamps[1];
    if (!stamps_are_ordered(first, reason) || !stamps_are_ordered(second, reason))
        return false;
    const double span = seconds_between(first[STAMP_START], second[STAMP_END]);
    const double host_span = seconds_between(first[STAMP_BEFORE], second[STAMP_AFTER]);
    if (span > host_span * tolerated_ratio + slack)
        return fail(reason, "the clock counted %.3g s for launches that took at most %.3g s", span,
                    host_span);
    const double pause = seconds_between(first[STAMP_END], second[STAMP_START]);
    const double host_pause = seconds_between(first[STAMP_AFTER], second[STAMP_BEFORE]);
    if (pause < host_pause / tolerated_ratio - slack)
        return fail(reason, "the clock counted %.0f ns in a pause of %.0f ms", pause * 1e9,
                    host_pause * 1e3);
    return true;
}

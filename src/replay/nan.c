/* Finds the launches that make a NaN or an infinity, as opposed to those that pass one on. */
#include "replay/bench.h"

/* Among fewer reals than this, a NaN in bytes without a type may be anything. */
enum { LEAST_GUESSED_REALS = 16 };

static struct reading reals_of(size_t size)
{
    return (struct reading){scalar_type_of(FLOATING_POINT, size)};
}

static bool has_nonfinite(struct reading reading, const char *bytes, size_t size)
{
    return find_nonfinite(&reading, bytes, size, 0) != SIZE_MAX;
}

/* The high half of a double that is not finite is no finite float either. */
static bool may_have_nonfinite(const struct bench *bench, const char *bytes, size_t size)
{
    return has_nonfinite(reals_of(sizeof(float)), bytes, size) ||
           (has_nonfinite(reals_of(2), bytes, size) &&
            program_mentions(bench->plan.program, "half"));
}

/* A reading that finds no NaN, unless the output has one. */
static struct reading read_output(struct bench *bench, const struct launch_output *output,
                                  const char *replayed)
{
    const struct parameter *parameter = output->parameter;
    if (bench_lacks_type(bench, parameter) && may_have_nonfinite(bench, replayed, output->size))
        bench_learn_types(bench);
    const struct reading reading = reading_of(parameter);
    return reading.is_bytes && has_nonfinite(reals_of(sizeof(float)), replayed, output->size)
               ? reading_guess(reading, output->before, replayed, output->size, LEAST_GUESSED_REALS)
               : reading;
}

/* Gives the copy ones in place of the numbers that are not finite. It has no bytes if all are. */
static void make_finite(const struct parameter *parameter, const struct reading *reading,
                        struct value *copy)
{
    const struct text *bytes = &parameter->value.bytes;
    for (size_t i = 0; (i = find_nonfinite(reading, bytes->data, bytes->length, i)) != SIZE_MAX;
         i++) {
        const struct read_number number = reading_at(reading, i);
        if (!copy->bytes.length) {
            *copy = parameter->value;
            copy->bytes = (struct text){0};
            text_add(&copy->bytes, bytes->data, bytes->length);
        }
        number_store(number.type, number_from_integer(1), copy->bytes.data + number.offset);
    }
}

/* Bytes without a type are taken for the same reals as the output, if they look like any. */
static struct reading read_input(const struct parameter *parameter,
                                 const struct launch_output *output,
                                 const struct reading *of_output, size_t index)
{
    const struct text *bytes = &parameter->value.bytes;
    const struct reading reading = reading_of(parameter);
    if (!reading.is_bytes)
        return reading;
    return index == output->owner && of_output->is_guessed
               ? *of_output
               : reading_guess(reading, bytes->data, bytes->data, bytes->length, 0);
}

/*
 * A buffer that is only written may hold anything before. So if some inputs are not finite, the
 * kernel runs again without those, and only a number that is then still not finite counts.
 */
static size_t confirm(struct bench *bench, const struct launch_output *output,
                      const struct reading *reading, const char *replayed, size_t first)
{
    const struct run_plan *plan = &bench->plan;
    AUTO_FREE struct value *values = xcalloc(plan->parameter_count, sizeof *values);
    AUTO(attempt_free) struct attempt again = {0};
    bool has_replaced = false;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        if (!parameter->value.bytes.length)
            continue;
        const struct reading of_input = read_input(parameter, output, reading, i);
        make_finite(parameter, &of_input, &values[i]);
        has_replaced |= values[i].bytes.length > 0;
    }
    if (!has_replaced)
        return first;
    attempt_run_experiment(&again, plan, plan->runners,
                           (struct experiment){.values = values, .reads_all = true});
    EACH (value, values, plan->parameter_count)
        value_free(value);
    const char *finite = replayed_bytes(&again, output);
    size_t found = finite ? first : SIZE_MAX;
    for (size_t other = 0; found != SIZE_MAX;) {
        other = find_nonfinite(reading, finite, output->size, found);
        if (other == found || other == SIZE_MAX)
            return other;
        found = find_nonfinite(reading, replayed, output->size, other);
    }
    return SIZE_MAX;
}

bool find_new_nan(struct bench *bench, const struct attempt *attempt, struct text *description)
{
    EACH (output, bench->outputs, bench->output_count) {
        const char *replayed = replayed_bytes(attempt, output);
        if (!replayed || memcmp(replayed, output->before, output->size) == 0)
            continue;
        struct reading reading = read_output(bench, output, replayed);
        size_t index = find_nonfinite(&reading, replayed, output->size, 0);
        if (index == SIZE_MAX)
            continue;
        /* The inputs need their types too, and learning them renews the layouts. */
        bench_learn_types(bench);
        reading = read_output(bench, output, replayed);
        index = confirm(bench, output, &reading, replayed, index);
        if (index == SIZE_MAX)
            continue;
        const struct read_number number = reading_at(&reading, index);
        AUTO_JS js *value = number_to_js(number.type, replayed + number.offset);
        describe_read_number(description, &reading, output->parameter->label, index);
        text_put(description, " is ");
        js_join(description, value, "");
        if (reading.is_guessed)
            text_format(description, ", read as %s", reading.scalar->name);
        return true;
    }
    return false;
}

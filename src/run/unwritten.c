/* Finds the elements of an output that a kernel never writes. A new buffer need not hold zeros. */
#include "run/attempt.h"

#include "run/types/types.h"

#include <math.h>

/* An output's elements, one per work-item, and which numbers in them the kernel has left alone. */
struct watched_output {
    const struct value *given;
    const struct layout *layout;
    size_t stride;
    /* The numbers in an element. */
    size_t width;
    size_t first;
    size_t total;
    /* By number. NULL if the parameter is not watched. */
    bool *kept;
};

static struct component number_at(const struct watched_output *watch, size_t index)
{
    const struct scalar_type *type = watch->given->type.scalar;
    struct component number =
        watch->layout ? watch->layout->components[index % watch->width]
                      : (struct component){NULL, index % watch->width * type->size, type};
    number.offset += (watch->first + index / watch->width) * watch->stride;
    return number;
}

static struct watched_output watch_of(const struct run_plan *plan,
                                      const struct parameter *parameter)
{
    const struct value *given = &parameter->value;
    const struct range *offset = &plan->options->offset;
    const bool is_image = parameter->role == ROLE_IMAGE;
    struct watched_output watch = {given, is_image ? NULL : layout_for(parameter, given),
                                   .first = offset->sizes[0]};
    const size_t elements = is_image ? value_elements(given) : elements_of(parameter, given);
    /* In these cases, the work-items' elements are not one stretch. */
    if ((offset->axes > 1 && (offset->sizes[0] || offset->sizes[1] || offset->sizes[2])) ||
        (is_image && parameter->growth > 1) || elements <= watch.first)
        return watch;
    watch.width = watch.layout ? watch.layout->count : given->count / elements;
    watch.stride = watch.layout ? watch.layout->whole.size : watch.width * given->type.scalar->size;
    watch.total = size_min(range_items(&plan->global), elements - watch.first);
    if (watch.stride * elements > given->count * given->type.scalar->size)
        return watch;
    watch.kept = xcalloc(watch.total * watch.width, sizeof *watch.kept);
    for (size_t i = 0; i < watch.total * watch.width; i++)
        watch.kept[i] = !number_at(&watch, i).is_optional;
    return watch;
}

/* Forgets the numbers that the launch has changed. Returns how many are left. */
static size_t drop_changed(const struct watched_output *watch, const struct value *before,
                           const struct value *after)
{
    size_t left = 0;
    for (size_t i = 0; i < watch->total * watch->width; i++) {
        const struct component number = number_at(watch, i);
        for (size_t at = number.offset; watch->kept[i] && at < number.offset + number.type->size;
             at++)
            watch->kept[i] = after->bytes.data[at] == before->bytes.data[at % before->bytes.length];
        left += watch->kept[i];
    }
    return left;
}

/* A number that is written back as it was, as by a clamp, changes with one of two markers. Neither
 * is so large that an index would leave the guard zones. */
static struct number marker(const struct scalar_type *type, bool high)
{
    const bool is_signed = type->number_class == SIGNED_INTEGER;
    if (type->number_class == FLOATING_POINT)
        return (struct number){.real = high ? 1000.5 : -1000.5};
    return (struct number){.real = high        ? fmin(70000, (double)largest_integer(type))
                                   : is_signed ? -1
                                               : 1};
}

static struct value marked(const struct watched_output *watch, bool high)
{
    const struct text *pattern = &watch->given->bytes;
    struct value value = *watch->given;
    const size_t size = value.count * value.type.scalar->size;
    value.bytes = (struct text){0};
    while (value.bytes.length < size)
        text_add(&value.bytes, pattern->data, size_min(pattern->length, size - value.bytes.length));
    for (size_t i = 0; i < watch->total * watch->width; i++) {
        const struct component number = number_at(watch, i);
        if (watch->kept[i])
            number_store(number.type, marker(number.type, high), value.bytes.data + number.offset);
    }
    return value;
}

static void stop_watching(struct watched_output *watch)
{
    free(watch->kept);
    watch->kept = NULL;
}

/* False if the launch has failed, which says nothing against the kernel. */
static bool launch_marked(const struct attempt *attempt, const struct run_plan *plan,
                          struct watched_output *watches, bool high)
{
    AUTO_FREE struct value *values = xcalloc(plan->parameter_count, sizeof *values);
    bool is_needed = false;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        if (watches[i].kept)
            values[i] = marked(&watches[i], high);
        is_needed |= watches[i].kept != NULL;
    }
    struct attempt again = {0};
    const bool ran = !is_needed || attempt_run_experiment(&again, plan, attempt->runner,
                                                          (struct experiment){.values = values});
    for (size_t i = 0; i < plan->parameter_count; i++) {
        if (watches[i].kept && (!ran || !attempt_output(&again, i) ||
                                !drop_changed(&watches[i], &values[i], attempt_output(&again, i))))
            stop_watching(&watches[i]);
        value_free(&values[i]);
    }
    attempt_free(&again);
    return ran;
}

static size_t kept_in(const struct watched_output *watch, size_t element)
{
    size_t kept = 0;
    for (size_t i = 0; i < watch->width; i++)
        kept += watch->kept[element * watch->width + i];
    return kept;
}

static void report(struct run *run, const struct watched_output *watch, const char *label)
{
    size_t count = 0;
    size_t first = 0;
    for (size_t i = 0; i < watch->total; i++)
        if (kept_in(watch, i) && !count++)
            first = i;
    *APPEND(run->unwritten, run->unwritten_count) =
        (struct unwritten){xstrdup(label), count, watch->total, watch->first + first,
                           kept_in(watch, first) < watch->width};
}

static bool is_asked_for(const struct run_plan *plan, const struct parameter *parameter)
{
    const struct list *lists[] = {&plan->options->expectations, &plan->options->prints,
                                  &plan->options->saves};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            if (run_plan_find(plan, lists[i]->items[j]) == parameter)
                return true;
    return parameter->declaration->access_qualifier == ACCESS_WRITE_ONLY;
}

void find_unwritten(struct attempt *attempt, const struct run_plan *plan)
{
    AUTO_FREE struct watched_output *watches = xcalloc(plan->parameter_count, sizeof *watches);
    size_t writable = 0;
    EACH (parameter, plan->parameters, plan->parameter_count)
        writable += is_writable_data(parameter);
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        struct watched_output *watch = &watches[i];
        if (is_watched_output(plan, parameter) && attempt_output(attempt, i))
            *watch = watch_of(plan, parameter);
        const size_t left =
            watch->kept ? drop_changed(watch, watch->given, attempt_output(attempt, i)) : 0;
        /* Many inputs lack a const, so a buffer that is wholly unchanged may be taken for one. */
        if (!left ||
            (left == watch->total * watch->width && writable > 1 && !is_asked_for(plan, parameter)))
            stop_watching(watch);
    }
    attempt->launch.run.unwritten_is_known = true;
    if (!launch_marked(attempt, plan, watches, false) ||
        !launch_marked(attempt, plan, watches, true))
        run_warn(&attempt->launch.run,
                 "whether the outputs are written whole is unknown: with other "
                 "contents in them, the launch fails");
    for (size_t i = 0; i < plan->parameter_count; i++) {
        if (watches[i].kept)
            report(&attempt->launch.run, &watches[i], plan->parameters[i].label);
        stop_watching(&watches[i]);
    }
}

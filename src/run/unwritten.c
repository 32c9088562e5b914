#include "run/unwritten.h"

#include "run/plan/plan.h"
#include "run/types/types.h"

#include <math.h>

/* An output's elements, one per work-item, and the numbers in them that have kept what they held.
 */
struct watch {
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

static struct component number_at(const struct watch *watch, size_t index)
{
    const struct scalar_type *type = watch->given->type.scalar;
    struct component number =
        watch->layout ? watch->layout->components[index % watch->width]
                      : (struct component){NULL, index % watch->width * type->size, type};
    number.offset += (watch->first + index / watch->width) * watch->stride;
    return number;
}

static struct watch watch_of(const struct run_plan *plan, const struct parameter *parameter)
{
    const struct value *given = &parameter->value;
    const struct range *offset = &plan->options->offset;
    const bool is_image = parameter->role == ROLE_IMAGE;
    struct watch watch = {given, is_image ? NULL : layout_for(parameter, given),
                          .first = offset->sizes[0]};
    const size_t elements = is_image ? value_elements(given) : elements_of(parameter, given);
    /* In these, the work-items' elements are not one stretch. */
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
static size_t drop_changed(const struct watch *watch, const struct value *before,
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

/* A number that is written back as it was, as by a clamp, changes with one of the two. Neither is
 * so large that an index would leave the guard zones. */
static struct number marker(const struct scalar_type *type, bool high)
{
    const bool is_signed = type->number_class == SIGNED_INTEGER;
    if (type->number_class == FLOATING_POINT)
        return (struct number){.real = high ? 1000.5 : -1000.5};
    return (struct number){.real = high ? fmin(70000, ldexp(1, 8 * (int)type->size - is_signed) - 1)
                                   : is_signed ? -1
                                               : 1};
}

static struct value marked(const struct watch *watch, bool high)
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

static void stop_watching(struct watch *watch)
{
    free(watch->kept);
    watch->kept = NULL;
}

/* False if the launch has failed, which says nothing against the kernel. */
static bool launch_marked(const struct attempt *attempt, const struct run_plan *plan,
                          struct watch *watches, bool high)
{
    struct value *values = xcalloc(plan->parameter_count, sizeof *values);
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
    free(values);
    return ran;
}

static size_t kept_in(const struct watch *watch, size_t element)
{
    size_t kept = 0;
    for (size_t i = 0; i < watch->width; i++)
        kept += watch->kept[element * watch->width + i];
    return kept;
}

static void report(struct launch *launch, const struct watch *watch, const char *label)
{
    size_t count = 0;
    size_t first = 0;
    for (size_t i = 0; i < watch->total; i++)
        if (kept_in(watch, i) && !count++)
            first = i;
    js *entry = js_push(js_get(launch->entry, "unwritten"), js_object());
    js_set_text(entry, "argument", label);
    js_set_uint(entry, "count", count);
    js_set_uint(entry, "total", watch->total);
    js_set_uint(entry, "first", watch->first + first);
    if (kept_in(watch, first) < watch->width)
        js_set(entry, "partly", js_bool(true));
}

static bool is_asked_for(const struct run_plan *plan, const struct parameter *parameter)
{
    const struct list *lists[] = {&plan->options->expectations, &plan->options->prints,
                                  &plan->options->saves};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            if (run_plan_find(plan, lists[i]->items[j]) == parameter)
                return true;
    return equal(parameter->declaration->access, "write_only");
}

void unwritten_report(struct attempt *attempt, const struct run_plan *plan)
{
    struct watch *watches = xcalloc(plan->parameter_count, sizeof *watches);
    size_t writable = 0;
    for (size_t i = 0; i < plan->parameter_count; i++)
        writable += is_writable_data(&plan->parameters[i]);
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        struct watch *watch = &watches[i];
        if (is_watched_output(plan, parameter) && attempt_output(attempt, i))
            *watch = watch_of(plan, parameter);
        const size_t left =
            watch->kept ? drop_changed(watch, watch->given, attempt_output(attempt, i)) : 0;
        /* Many inputs lack a const. One that is wholly unchanged is taken for such, if it can be.
         */
        if (!left ||
            (left == watch->total * watch->width && writable > 1 && !is_asked_for(plan, parameter)))
            stop_watching(watch);
    }
    js_set(attempt->launch.entry, "unwritten", js_array());
    if (!launch_marked(attempt, plan, watches, false) ||
        !launch_marked(attempt, plan, watches, true))
        launch_warn(&attempt->launch,
                    "whether the outputs are written whole is unknown: with other "
                    "contents in them, the launch fails");
    for (size_t i = 0; i < plan->parameter_count; i++) {
        if (watches[i].kept)
            report(&attempt->launch, &watches[i], plan->parameters[i].label);
        stop_watching(&watches[i]);
    }
    free(watches);
}

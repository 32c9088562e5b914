/* The devices that a kernel runs on, and the signature that they must share. */
#include "run/plan/steps.h"

#include "base/suggest.h"
#include "os/system.h"

void runners_gather(struct run_plan *plan, const struct batch *batch)
{
    /* A value is held here, in the order, in the worker and, on a CPU, by the device. */
    enum { COPIES_OF_A_VALUE = 6 };
    uint64_t largest = 0;
    for (size_t i = 0; !batch->refusal && i < batch->compilers->count; i++) {
        const struct device *device = &batch->compilers->items[i].device;
        const struct result *built = batch_result(batch, 0, i);
        const uint64_t limit =
            property_uint(device->entry, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", SIZE_MAX);
        largest = limit > largest ? limit : largest;
        if (built && built->build.verdict.outcome == OUTCOME_OK)
            *APPEND(plan->runners, plan->runner_count) = (struct runner){device, built};
    }
    const uint64_t share = usable_memory() / COPIES_OF_A_VALUE;
    plan->program = plan->runner_count ? &batch->requests[0].program : NULL;
    plan->device_limit = largest < SIZE_MAX / 2 ? (size_t)largest : SIZE_MAX / 2;
    plan->host_limit = share < SIZE_MAX / 4 ? (size_t)share : SIZE_MAX / 4;
}

static bool explain_choice(const struct map *names, const char *wanted, struct text *error)
{
    enum { NAMES_LISTED = 20 };
    if (!map_count(names))
        return fail(error, "the program has no kernels");
    struct suggestion suggestion = {.typed = string_or(wanted, "")};
    if (wanted)
        fail(error, "there is no kernel '%s'; the program has", wanted);
    else
        fail(error, "choose a kernel with -k; the program has");
    size_t listed = 0;
    MAP_EACH (name, names) {
        if (listed <= NAMES_LISTED)
            text_format(error, "%s %s", listed ? "," : "",
                        listed < NAMES_LISTED ? name->key : "...");
        listed++;
        if (wanted)
            suggestion_consider(&suggestion, name->key);
    }
    suggestion_add(error, &suggestion);
    return false;
}

/* Drivers spell one type in several ways, as with `unsigned int *` and `uint*`. */
static char *plain_type(const char *type)
{
    struct text plain = {0};
    AUTO(list_free) struct list words = {0};
    list_split(&words, type, " *");
    for (size_t i = 0; i < words.count; i++)
        if (!has_word("struct union enum signed const volatile restrict", words.items[i]))
            text_put(&plain, equal(words.items[i], "unsigned") ? "u" : words.items[i]);
    text_put(&plain, strchr(type, '*') ? "*" : "");
    return text_take(&plain);
}

static bool differ(const char *a, const char *b)
{
    return a && b && !equal(a, b);
}

static bool arguments_differ(const struct kernel_argument *a, const struct kernel_argument *b)
{
    if (!a->type || !b->type)
        return differ(a->name, b->name);
    AUTO_FREE char *type = plain_type(a->type);
    AUTO_FREE char *other = plain_type(b->type);
    return differ(type, other) || differ(a->name, b->name) ||
           (ends_with(type, "*") && a->space && b->space && a->space != b->space) ||
           (starts_with(type, "image") && a->access_qualifier && b->access_qualifier &&
            a->access_qualifier != b->access_qualifier);
}

static void describe_argument(struct text *text, const struct runner *runner, size_t index)
{
    const struct kernel_argument *argument = &runner->kernel->arguments[index];
    const char *qualifier = starts_with(argument->type, "image")
                                ? access_qualifier_name(argument->access_qualifier)
                            : contains(argument->type, "*") ? address_space_name(argument->space)
                                                            : NULL;
    const char *const words[] = {qualifier, argument->type, argument->name};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i])
            text_format(text, " %s", words[i]);
    text_format(text, " on %s", id_of(runner->device->entry));
}

static bool check_alike(const struct runner *a, const struct runner *b, struct text *error)
{
    const size_t arity = (size_t)a->kernel->arity.value;
    if (arity != b->kernel->arity.value)
        return fail(error,
                    "%s is not the same on all devices: it has %zu parameter%s on %s and %zu on "
                    "%s; run on one at a time",
                    a->kernel->name, arity, plural(arity), id_of(a->device->entry),
                    (size_t)b->kernel->arity.value, id_of(b->device->entry));
    for (size_t i = 0; i < size_min(a->kernel->argument_count, b->kernel->argument_count); i++) {
        if (!arguments_differ(&a->kernel->arguments[i], &b->kernel->arguments[i]))
            continue;
        fail(error, "parameter %zu of %s is not the same on all devices:", i, a->kernel->name);
        describe_argument(error, a, i);
        text_put(error, " and");
        describe_argument(error, b, i);
        return fail(error, "; run on one at a time");
    }
    return true;
}

static size_t typed_arguments(const struct kernel *kernel)
{
    size_t count = 0;
    for (size_t i = 0; i < kernel->argument_count; i++)
        count += kernel->arguments[i].type != NULL;
    return kernel->arguments_known + count;
}

bool runners_choose_kernel(struct run_plan *plan, struct text *error)
{
    AUTO(map_free) struct map names = {0};
    EACH (runner, plan->runners, plan->runner_count)
        EACH (kernel, runner->built->build.kernels.items, runner->built->build.kernels.count)
            if (kernel->name)
                map_add(&names, kernel->name);
    const char *wanted = plan->options->kernel;
    const char *name = !wanted && map_count(&names) == 1 ? map_first(&names)->key : wanted;
    const struct runner *fullest = NULL;
    EACH (runner, plan->runners, name ? plan->runner_count : 0) {
        runner->kernel = kernels_find(&runner->built->build.kernels, name);
        if (runner->kernel &&
            (!fullest || typed_arguments(runner->kernel) > typed_arguments(fullest->kernel)))
            fullest = runner;
    }
    if (!fullest)
        return explain_choice(&names, wanted, error);
    plan->kernel = fullest->kernel;
    EACH (runner, plan->runners, plan->runner_count)
        if (runner->kernel && !check_alike(fullest, runner, error))
            return false;
    return true;
}

size_t runners_least(const struct run_plan *plan, const char *name, size_t bound)
{
    EACH (runner, plan->runners, plan->runner_count) {
        const uint64_t value = property_uint(runner->device->entry, name, bound);
        bound = value < bound ? (size_t)value : bound;
    }
    return bound;
}

struct range runner_local_size(const struct run_plan *plan, const struct runner *runner)
{
    if (plan->local.axes || !runner->kernel || !runner->kernel->required_group[0])
        return plan->local;
    struct range local = {.axes = plan->global.axes};
    memcpy(local.sizes, runner->kernel->required_group, sizeof local.sizes);
    return local;
}

#include "run/plan/runners.h"

#include "base/suggest.h"
#include "compile/batch.h"

void runners_gather(struct run_plan *plan)
{
    const struct compilers *compilers = plan->batch->compilers;
    for (size_t i = 0; !plan->batch->refusal && i < compilers->count; i++) {
        const struct result *built = batch_result(plan->batch, 0, i);
        if (built && built->outcome == OUTCOME_OK)
            *APPEND(plan->runners, plan->runner_count) =
                (struct runner){&compilers->items[i].device, built};
    }
}

static bool explain_choice(const struct list *names, const char *wanted, struct text *error)
{
    enum { NAMES_LISTED = 20 };
    if (!names->count)
        return fail(error, "the program has no kernels");
    struct suggestion suggestion = {.typed = wanted ? wanted : ""};
    if (wanted)
        fail(error, "there is no kernel '%s'; the program has", wanted);
    else
        fail(error, "choose a kernel with -k; the program has");
    for (size_t i = 0; i < names->count; i++) {
        if (i <= NAMES_LISTED)
            text_format(error, "%s %s", i ? "," : "", i < NAMES_LISTED ? names->items[i] : "...");
        if (wanted)
            suggestion_consider(&suggestion, names->items[i]);
    }
    suggestion_add(error, &suggestion);
    return false;
}

/* Drivers spell one type in several ways, as with `unsigned int *` and `uint*`. */
static char *plain_type(const char *type)
{
    struct text plain = {0};
    struct list words = {0};
    list_split(&words, type, " *");
    for (size_t i = 0; i < words.count; i++)
        if (!has_word("struct union enum signed const volatile restrict", words.items[i]))
            text_put(&plain, equal(words.items[i], "unsigned") ? "u" : words.items[i]);
    text_put(&plain, strchr(type, '*') ? "*" : "");
    list_free(&words);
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
    char *types[] = {plain_type(a->type), plain_type(b->type)};
    const bool is_pointer = ends_with(types[0], "*");
    const bool different = differ(types[0], types[1]) || differ(a->name, b->name) ||
                           (is_pointer && differ(a->address_space, b->address_space)) ||
                           (starts_with(types[0], "image") && differ(a->access, b->access));
    free(types[0]);
    free(types[1]);
    return different;
}

static void describe_argument(struct text *text, const struct runner *runner, size_t index)
{
    const struct kernel_argument *argument = &runner->kernel->arguments[index];
    const char *qualifier = starts_with(argument->type, "image") ? argument->access
                            : contains(argument->type, "*")      ? argument->address_space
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
    struct list names = {0};
    for (size_t i = 0; i < plan->runner_count; i++) {
        const struct kernels *kernels = &plan->runners[i].built->kernels;
        for (size_t k = 0; k < kernels->count; k++)
            if (kernels->items[k].name)
                (i ? list_add_once : list_add)(&names, kernels->items[k].name);
    }
    const char *wanted = plan->options->kernel;
    const char *name = !wanted && names.count == 1 ? names.items[0] : wanted;
    const struct runner *fullest = NULL;
    for (size_t i = 0; name && i < plan->runner_count; i++) {
        struct runner *runner = &plan->runners[i];
        runner->kernel = kernels_find(&runner->built->kernels, name);
        if (runner->kernel &&
            (!fullest || typed_arguments(runner->kernel) > typed_arguments(fullest->kernel)))
            fullest = runner;
    }
    if (!fullest)
        explain_choice(&names, wanted, error);
    list_free(&names);
    for (size_t i = 0; fullest && i < plan->runner_count; i++)
        if (plan->runners[i].kernel && !check_alike(fullest, &plan->runners[i], error))
            return false;
    plan->kernel = fullest ? fullest->kernel : NULL;
    return fullest != NULL;
}

size_t runners_least(const struct run_plan *plan, const char *name, size_t bound)
{
    for (size_t i = 0; i < plan->runner_count; i++) {
        const uint64_t value = property_uint(plan->runners[i].device->entry, name, bound);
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

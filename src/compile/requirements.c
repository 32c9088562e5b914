#include "compile/requirements.h"

#include "base/suggest.h"
#include "device/condition.h"

#include <inttypes.h>

bool check_condition(const char *text, struct text *error)
{
    AUTO(condition_free) struct condition condition = {0};
    AUTO(text_free) struct text reason = {0};
    return condition_parse(&condition, text, &reason) ||
           fail(error, "--when: %s", text_view(&reason));
}

bool check_expected_kernel(const char *text, struct text *error)
{
    const size_t length = strcspn(text, "/ ,()");
    uint64_t arity = 0;
    return (length && (!text[length] ||
                       (text[length] == '/' && parse_unsigned(text + length + 1, &arity)))) ||
           fail(error, "--expect-kernel takes NAME or NAME/ARITY, not '%s'", text);
}

static bool check_spelling(const char *text, const struct devices *devices, struct text *error)
{
    AUTO(condition_free) struct condition condition = {0};
    return condition_parse(&condition, text, error) &&
           condition_check_spelling(&condition, devices, error);
}

char *find_misspelt_condition(const struct recipes *recipes, const struct compilers *compilers)
{
    AUTO_FREE struct device *all = xcalloc(compilers->count, sizeof *all);
    for (size_t i = 0; i < compilers->count; i++)
        all[i] = compilers->items[i].device;
    const struct devices devices = {all, compilers->count};
    AUTO(map_free) struct map checked = {0};
    AUTO(text_free) struct text error = {0};
    EACH (recipe, recipes->items, recipes->count)
        EACH (text, recipe->requirements.conditions.items, recipe->requirements.conditions.count)
            if (map_add(&checked, *text) && !check_spelling(*text, &devices, &error))
                return recipe->manifest ? xformat("%s:%zu: --when: %s", recipe->manifest,
                                                  recipe->line, error.data)
                                        : xformat("--when: %s", error.data);
    return NULL;
}

/* A program is built unless it is known not to be for the device, so that no error is missed. */
static bool rules_out(const char *text, const struct device *device)
{
    AUTO(condition_free) struct condition condition = {0};
    AUTO(text_free) struct text error = {0};
    AUTO_JS js *actual = NULL;
    return condition_parse(&condition, text, &error) &&
           !condition_holds(&condition, device, &actual) &&
           condition_is_decidable(&condition, device);
}

struct result *result_if_skipped(const struct recipe *recipe, const struct compiler *compiler)
{
    EACH (text, recipe->requirements.conditions.items, recipe->requirements.conditions.count) {
        if (!rules_out(*text, &compiler->device))
            continue;
        struct result *result = result_new(recipe, compiler);
        result->build.options = xstrdup("");
        result->build.verdict =
            (struct verdict){OUTCOME_SKIPPED, .detail = xformat("needs %s", *text)};
        return result;
    }
    return NULL;
}

static char *describe_absence(const char *name, const struct kernels *kernels)
{
    struct text sentence = {0};
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < kernels->count; i++)
        suggestion_consider(&suggestion, kernels->items[i].name);
    text_format(&sentence, "the expected kernel '%s' is not in the program", name);
    suggestion_add(&sentence, &suggestion);
    return text_take(&sentence);
}

/* NULL if the expectation is met. */
static char *describe_unmet(const char *expected, const struct kernels *kernels)
{
    AUTO_FREE char *name = xstrndup(expected, strcspn(expected, "/"));
    const struct kernel *kernel = kernels_find(kernels, name);
    uint64_t arity = 0;
    if (!kernel)
        return describe_absence(name, kernels);
    if (!expected[strlen(name)] || !parse_unsigned(expected + strlen(name) + 1, &arity))
        return NULL;
    if (!kernel->arity.known)
        return xformat("the driver does not say how many arguments kernel '%s' takes", name);
    if (kernel->arity.value == arity)
        return NULL;
    return xformat("kernel '%s' takes %" PRIu64 " argument%s, not the expected %" PRIu64, name,
                   kernel->arity.value, plural(kernel->arity.value), arity);
}

void check_expected_kernels(struct build *build, const struct recipe *recipe)
{
    if (build->verdict.outcome != OUTCOME_OK)
        return;
    EACH (expected, recipe->requirements.kernels.items, recipe->requirements.kernels.count) {
        AUTO_FREE char *sentence = describe_unmet(*expected, &build->kernels);
        if (!sentence)
            continue;
        build_add_own_error(build, recipe->manifest, recipe->line, sentence);
        verdict_set(&build->verdict, OUTCOME_FAILED, NULL, "--expect-kernel is not met");
    }
}

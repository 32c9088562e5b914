#include "compile/requirements.h"

#include "base/suggest.h"
#include "device/condition.h"

#include <inttypes.h>

bool check_condition(const char *text, struct text *error)
{
    struct condition condition;
    struct text reason = {0};
    const bool good =
        condition_parse(&condition, text, &reason) || fail(error, "--when: %s", text_view(&reason));
    condition_free(&condition);
    text_free(&reason);
    return good;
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
    struct condition condition;
    const bool good = condition_parse(&condition, text, error) &&
                      condition_check_spelling(&condition, devices, error);
    condition_free(&condition);
    return good;
}

char *find_misspelt_condition(const struct recipes *recipes, const struct compilers *compilers)
{
    struct devices devices = {0};
    for (size_t i = 0; i < compilers->count; i++)
        *APPEND(devices.items, devices.count) = compilers->items[i].device;
    js *checked = js_object();
    struct text error = {0};
    char *refusal = NULL;
    for (size_t r = 0; !refusal && r < recipes->count; r++) {
        const struct recipe *recipe = &recipes->items[r];
        for (size_t i = 0; !refusal && i < recipe->requirements.conditions.count; i++) {
            const char *text = recipe->requirements.conditions.items[i];
            if (!js_has(checked, text) && !check_spelling(text, &devices, &error))
                refusal = recipe->manifest ? xformat("%s:%zu: --when: %s", recipe->manifest,
                                                     recipe->line, error.data)
                                           : xformat("--when: %s", error.data);
            js_set(checked, text, NULL);
        }
    }
    text_free(&error);
    js_free(checked);
    free(devices.items);
    return refusal;
}

/* A program is built unless it is known not to be for the device, so that no error is missed. */
static bool rules_out(const char *text, const struct device *device)
{
    struct condition condition;
    struct text error = {0};
    js *actual = NULL;
    const bool is_unmet = condition_parse(&condition, text, &error) &&
                          !condition_holds(&condition, device, &actual) &&
                          condition_is_decidable(&condition, device);
    js_free(actual);
    condition_free(&condition);
    text_free(&error);
    return is_unmet;
}

struct result *result_if_skipped(const struct recipe *recipe, const struct compiler *compiler)
{
    const struct list *conditions = &recipe->requirements.conditions;
    char *detail = NULL;
    for (size_t i = 0; !detail && i < conditions->count; i++)
        if (rules_out(conditions->items[i], &compiler->device))
            detail = xformat("needs %s", conditions->items[i]);
    if (!detail)
        return NULL;
    struct result *result = xcalloc(1, sizeof *result);
    *result = (struct result){.device = xstrdup(id_of(compiler->device.entry)),
                              .verbatim = recipe->options.verbatim,
                              .options = xstrdup(""),
                              .outcome = OUTCOME_SKIPPED,
                              .detail = detail,
                              .seconds = -1};
    list_extend(&result->identical_devices, &compiler->identical);
    list_extend(&result->files, &recipe->files);
    return result;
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
    char *name = xstrndup(expected, strcspn(expected, "/"));
    const struct kernel *kernel = kernels_find(kernels, name);
    uint64_t arity = 0;
    const bool counts = strchr(expected, '/') && parse_unsigned(strchr(expected, '/') + 1, &arity);
    char *sentence = NULL;
    if (!kernel)
        sentence = describe_absence(name, kernels);
    else if (counts && !kernel->arity.known)
        sentence = xformat("the driver does not say how many arguments kernel '%s' takes", name);
    else if (counts && kernel->arity.value != arity)
        sentence = xformat("kernel '%s' takes %" PRIu64 " argument%s, not the expected %" PRIu64,
                           name, kernel->arity.value, plural(kernel->arity.value), arity);
    free(name);
    return sentence;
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

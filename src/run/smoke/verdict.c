#include "run/smoke/verdict.h"

#include "run/values/compare.h"
#include "run/values/number.h"

static size_t product(const js *sizes)
{
    return js_size_at(sizes, 0, 1) * js_size_at(sizes, 1, 1) * js_size_at(sizes, 2, 1);
}

static void compare(const struct ability *ability, struct launch *launch,
                    const struct scalar_type *type, const struct ability_output *outcome)
{
    const size_t total = ability_elements(ability, outcome->items);
    size_t wrong = 0;
    js *comparison = js_object();
    js *first = js_set(comparison, "first", js_array());
    for (size_t index = 0; index < total; index++) {
        const char *actual = outcome->bytes + index * type->size;
        uint64_t expected = 0;
        number_store(type, number_from_integer(ability->answer(outcome, index)), &expected);
        if (memcmp(actual, &expected, type->size) != 0 && wrong++ < DIFFERENCES_LISTED)
            list_difference(first, index, type, actual, &expected);
    }
    js_set_uint(comparison, "count", wrong);
    js_set_uint(comparison, "total", total);
    if (wrong)
        launch_note_mismatch(launch, "out", NULL, comparison);
    else
        js_free(comparison);
}

void ability_judge(const struct ability *ability, struct launch *launch, const struct text *output)
{
    js *entry = launch->entry;
    if (js_has(launch->job.answer, "local")) {
        js_set(entry, "global", js_share(js_get(launch->job.answer, "global")));
        js_set(entry, "local", js_share(js_get(launch->job.answer, "local")));
    }
    if (!js_is(entry, "status", "ok"))
        return;
    const struct scalar_type *type = data_type_named(ability->type, strlen(ability->type)).scalar;
    const struct ability_output outcome = {product(js_get(entry, "global")),
                                           product(js_get(entry, "local")), output->data};
    struct text reason = {0};
    if (output->length < ability_elements(ability, outcome.items) * type->size)
        fail(&reason, "not all of the result came back");
    else if (!ability->also_holds ||
             ability->also_holds(&launch->job, launch->device.entry, &reason))
        compare(ability, launch, type, &outcome);
    if (reason.length) {
        js_set_text(entry, "status", "wrong_result");
        js_set_text(entry, "stage", "compare");
        js_set_text(entry, "detail", reason.data);
    }
    text_free(&reason);
}

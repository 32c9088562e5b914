#include "run/smoke/layers.h"

#include "device/layer_trial.h"
#include "model/build.h"
#include "model/run.h"

struct testing {
    struct probe *probe;
    device_test *test;
    struct devices devices;
    uint32_t size;
    /* The report's runs from before the test. */
    const js *earlier;
};

/* Leaves the report with the earlier runs and the new ones, and returns the troubles of the new. */
static js *run_test(const struct testing *testing)
{
    struct report *report = testing->probe->report;
    js_extend(js_set(report->json, "runs", js_array()), testing->earlier);
    testing->test(testing->probe, &testing->devices, testing->size);
    js *troubles = js_array();
    JS_EACH (run, js_get(report->json, "runs")) {
        if (run_index < js_count(testing->earlier) || !has_failed(run) ||
            js_is(run, "stage", "check"))
            continue;
        struct text symptom = {0};
        text_put(&symptom, "did not compute: ");
        describe_run_failure(&symptom, run);
        add_trouble(troubles, report_device(report, js_text(run, "device")).driver, is_fault(run),
                    &symptom);
    }
    return troubles;
}

static js *repeat_test(void *context)
{
    const struct testing *testing = context;
    js *kept = js_share(js_get(testing->probe->report->json, "runs"));
    js *troubles = run_test(testing);
    js_set(testing->probe->report->json, "runs", kept);
    return troubles;
}

void test_past_layers(struct probe *probe, device_test *test, const struct devices *devices,
                      uint32_t size)
{
    js *earlier = js_share(js_get(probe->report->json, "runs"));
    const struct testing all = {probe, test, *devices, size, earlier};
    js *troubles = run_test(&all);
    struct testing troubled = {probe, test, {0}, size, earlier};
    for (size_t i = 0; i < devices->count; i++)
        if (weigh_troubles(troubles, devices->items[i].driver))
            *APPEND(troubled.devices.items, troubled.devices.count) = devices->items[i];
    if (blame_layers(probe, troubles, repeat_test, &troubled))
        js_free(run_test(&all));
    runs_from_json(probe->report);
    free(troubled.devices.items);
    js_free(troubles);
    js_free(earlier);
}

/* Keeps a broken layer's faults out of the results of clprobe's own kernels. */
#include "run/smoke/ability.h"

#include "device/layer_trial.h"

/* A test, with all that it needs to be done again. */
struct repeated_test {
    struct probe *probe;
    device_test *test;
    struct devices devices;
    uint32_t size;
};

static struct troubles troubles_of(const struct report *report, const struct runs *runs)
{
    struct troubles troubles = {0};
    EACH (run, runs->items, runs->count) {
        if (!run_is_broken(run))
            continue;
        struct text symptom = {0};
        text_put(&symptom, "did not compute: ");
        run_describe_failure(&symptom, run);
        troubles_add(&troubles, report_device(report, run->device).driver,
                     outcome_is_fault(run->verdict.outcome), &symptom);
    }
    return troubles;
}

static struct troubles repeat_test(void *context)
{
    const struct repeated_test *again = context;
    AUTO(runs_free) struct runs runs = again->test(again->probe, &again->devices, again->size);
    return troubles_of(again->probe->report, &runs);
}

struct runs test_past_layers(struct probe *probe, device_test *test, const struct devices *devices,
                             uint32_t size)
{
    struct runs runs = test(probe, devices, size);
    AUTO(troubles_free) struct troubles troubles = troubles_of(probe->report, &runs);
    struct repeated_test again = {probe, test, .size = size};
    EACH (device, devices->items, devices->count)
        if (troubles_concern(&troubles, device->driver))
            *APPEND(again.devices.items, again.devices.count) = *device;
    if (layers_are_to_blame(probe, &troubles, repeat_test, &again)) {
        runs_free(&runs);
        runs = test(probe, devices, size);
    }
    devices_free(&again.devices);
    return runs;
}

#include "run/smoke/smoke.h"

#include "os/clock.h"
#include "os/system.h"
#include "run/launch.h"
#include "run/smoke/layers.h"
#include "run/values/compare.h"
#include "run/values/number.h"

/* The lengths are prime, so no work-group size divides them. */
enum { VECTOR_LENGTH = 10007, BYTE_COUNT = 1021, GRID_WIDTH = 37, GRID_HEIGHT = 23 };
/* The inputs repeat with these periods. Their sums are exact in a float, and distinct up to 2^24.
 */
enum { PERIOD_A = 4093, PERIOD_B = 4091, STRIDE_B = 4096, PERIOD_BYTES = 251 };
enum { POISON = 0xFF, TIMED_RUNS = 5, ROUND_GROUPS = 1024 };

struct smoke;

struct test {
    const char *kernel;
    const char *output;
    const char *output_type;
    void (*set_up)(struct smoke *smoke, struct launch *launch);
    /* Writes what the output's element must be. */
    void (*expect)(size_t index, void *element);
};

/* The tests of one device. */
struct smoke {
    struct probe *probe;
    struct device device;
    uint32_t size;
    const char *options;
    struct launch launches[3];
    size_t started;
    /* For the test under way. */
    size_t elements;
    size_t right;
    js *first_differences;
};

static void add_output(struct smoke *smoke, struct launch *launch, const char *name,
                       size_t elements, size_t element_size)
{
    const unsigned char poison[] = {POISON, POISON, POISON, POISON};
    smoke->elements = elements;
    js_set(
        launch_add_argument(launch, name, "buffer", elements * element_size, poison, sizeof poison),
        "read", js_bool(true));
}

static void add_ramp(struct launch *launch, const char *name, size_t elements, size_t period,
                     size_t stride)
{
    float *ramp = xcalloc(period, sizeof *ramp);
    for (size_t i = 0; i < period; i++)
        ramp[i] = (float)(i * stride);
    js_set(launch_add_argument(launch, name, "buffer", elements * sizeof *ramp, ramp,
                               period * sizeof *ramp),
           "unchanging", js_bool(true));
    free(ramp);
}

static void set_up_vecadd(struct smoke *smoke, struct launch *launch)
{
    const uint32_t length = smoke->size ? smoke->size : VECTOR_LENGTH;
    add_ramp(launch, "a", length, PERIOD_A, 1);
    add_ramp(launch, "b", length, PERIOD_B, STRIDE_B);
    add_output(smoke, launch, "c", length, sizeof(float));
    launch_add_argument(launch, "n", "value", sizeof length, &length, sizeof length);
    /* A measurement must not depend on how well the driver can divide an odd size. */
    const size_t items =
        smoke->size ? ((size_t)length / 4 / ROUND_GROUPS + 1) * ROUND_GROUPS : length;
    launch_set_range(launch, "global", &items, 1);
    js_set_uint(launch->entry, "size", length);
    js_set_uint(launch->job.order, "repeat", smoke->size ? TIMED_RUNS : 0);
}

static void expect_vecadd(size_t index, void *element)
{
    const float sum = (float)(index % PERIOD_A + index % PERIOD_B * STRIDE_B);
    memcpy(element, &sum, sizeof sum);
}

static void set_up_bytes(struct smoke *smoke, struct launch *launch)
{
    const size_t items = BYTE_COUNT;
    unsigned char ramp[PERIOD_BYTES];
    for (size_t i = 0; i < sizeof ramp; i++)
        ramp[i] = (unsigned char)i;
    launch_add_argument(launch, "in", "buffer", items, ramp, sizeof ramp);
    add_output(smoke, launch, "out", items, 1);
    launch_set_range(launch, "global", &items, 1);
}

static void expect_bytes(size_t index, void *element)
{
    *(unsigned char *)element = (unsigned char)(index % PERIOD_BYTES + 1);
}

static void set_up_grid(struct smoke *smoke, struct launch *launch)
{
    const size_t items[] = {GRID_WIDTH, GRID_HEIGHT};
    add_output(smoke, launch, "out", items[0] * items[1], sizeof(uint32_t));
    launch_set_range(launch, "global", items, COUNT_OF(items));
}

static void expect_grid(size_t index, void *element)
{
    const uint32_t place = (uint32_t)(index / GRID_WIDTH * 1000 + index % GRID_WIDTH);
    memcpy(element, &place, sizeof place);
}

static const struct test tests[] = {
    {"vecadd", "c", "float", set_up_vecadd, expect_vecadd},
    {"bytes", "out", "uchar", set_up_bytes, expect_bytes},
    {"grid", "out", "uint", set_up_grid, expect_grid},
};

/* Pieces are checked as they come, so a large vector is never held here. */
static void check_piece(struct launch *launch, size_t argument, size_t at, const char *bytes,
                        size_t length)
{
    (void)argument;
    struct smoke *smoke = launch->context;
    const struct test *test = &tests[launch - smoke->launches];
    const struct scalar_type *type =
        data_type_named(test->output_type, strlen(test->output_type)).scalar;
    for (size_t offset = 0, index = at / type->size; offset + type->size <= length;
         offset += type->size, index++) {
        uint32_t expected = 0;
        test->expect(index, &expected);
        if (memcmp(bytes + offset, &expected, type->size) == 0) {
            smoke->right++;
        } else if (js_count(smoke->first_differences) < DIFFERENCES_LISTED) {
            list_difference(smoke->first_differences, index, type, bytes + offset, &expected);
        }
    }
}

static void start_next(struct smoke *smoke);

static void conclude(struct launch *launch)
{
    struct smoke *smoke = launch->context;
    const bool ran = js_is(launch->entry, "status", "ok");
    if (ran && smoke->right != smoke->elements) {
        js *comparison = js_object();
        js_set_uint(comparison, "count", smoke->elements - smoke->right);
        js_set_uint(comparison, "total", smoke->elements);
        js_set(comparison, "first", js_share(smoke->first_differences));
        launch_note_mismatch(launch, tests[launch - smoke->launches].output, NULL, comparison);
    }
    js_free(smoke->first_differences);
    const double seconds = js_real_or(launch->entry, "kernel_seconds", 0);
    if (smoke->size && launch == smoke->launches && js_is(launch->entry, "status", "ok") &&
        seconds > 0)
        js_set(launch->entry, "gigabytes_per_second",
               js_real(3.0 * sizeof(float) * smoke->size / seconds / 1e9, 4));
    /* What stopped this kernel would stop the others, perhaps at the cost of a timeout each. */
    if (ran && smoke->started < COUNT_OF(tests))
        start_next(smoke);
}

static void start_next(struct smoke *smoke)
{
    const struct test *test = &tests[smoke->started];
    struct launch *launch = &smoke->launches[smoke->started++];
    js *program = js_object();
    js_set_text(program, "form", "source");
    js_set_text(program, "key", "smoke");
    js_set_text(program, "options", smoke->options);
    js_set_uint(js_push(js_set(program, "parts", js_array()), js_object()), "length",
                smoke_source_length);
    launch_init(launch, smoke->probe, &smoke->device, test->kernel, program,
                (const char *)smoke_source, smoke_source_length);
    launch->on_output = check_piece;
    launch->on_done = conclude;
    launch->context = smoke;
    test->set_up(smoke, launch);

    const uint64_t bytes = (uint64_t)smoke->size * sizeof(float);
    const uint64_t largest =
        property_uint(smoke->device.entry, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", UINT64_MAX);
    const uint64_t third =
        property_uint(smoke->device.entry, "CL_DEVICE_GLOBAL_MEM_SIZE", UINT64_MAX) / 3;
    if (bytes > largest || bytes > third) {
        char *reason =
            xformat("--size is more than the device can allocate; the most is %llu",
                    (unsigned long long)((largest < third ? largest : third) / sizeof(float)));
        launch_refuse(launch, reason);
        free(reason);
        return;
    }
    smoke->right = 0;
    smoke->first_differences = js_array();
    launch_submit(launch);
}

static void test_devices(struct probe *probe, const struct devices *devices, uint32_t size,
                         const char *options)
{
    struct smoke *smokes = xcalloc(devices->count, sizeof *smokes);
    for (size_t i = 0; i < devices->count; i++) {
        smokes[i] = (struct smoke){
            .probe = probe, .device = devices->items[i], .size = size, .options = options};
        start_next(&smokes[i]);
        /* Devices that are measured take turns, since they may share memory. */
        if (size ||
            (i + 1 < devices->count && devices->items[i + 1].driver == devices->items[i].driver))
            pool_run(probe->pool, ONE_JOB_PER_TEAM);
    }
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    for (size_t i = 0; i < devices->count; i++) {
        for (size_t t = 0; t < smokes[i].started; t++) {
            report_add(probe->report->json, "runs", js_share(smokes[i].launches[t].entry));
            launch_free(&smokes[i].launches[t]);
        }
    }
    free(smokes);
    runs_from_json(probe->report);
}

void smoke_as_loaded(struct probe *probe, const struct devices *devices, uint32_t size)
{
    /* A cached build would hide a broken compiler, and the options are part of a cache's key. */
    char *options = xformat("-DUNIQUE_%lu_%.0f", process_id(), clock_seconds() * 1e6);
    test_devices(probe, devices, size, options);
    free(options);
}

void smoke_devices(struct probe *probe, const struct devices *devices, uint32_t size)
{
    test_past_layers(probe, smoke_as_loaded, devices, size);
}

bool smoke_blames_layers(struct probe *probe)
{
    js *runs = js_share(js_get(probe->report->json, "runs"));
    struct devices faulted = {0};
    JS_EACH (run, js_count(js_get(js_get(probe->report->json, "host"), "layers")) ? runs : NULL) {
        const struct device device = report_device(probe->report, js_text(run, "device"));
        if (is_fault(run) && !js_has(device.driver, "with_layers"))
            *APPEND(faulted.items, faulted.count) = device;
    }
    smoke_devices(probe, &faulted, 0);
    bool blames = false;
    for (size_t i = 0; i < faulted.count; i++)
        blames |= js_has(faulted.items[i].driver, "with_layers");
    js_set(probe->report->json, "runs", runs);
    if (blames)
        js_set(probe->report->json, "runs", js_array());
    runs_from_json(probe->report);
    free(faulted.items);
    return blames;
}

/* The smoke test: a vector addition, stores of single bytes, and a 2-D grid. */
#include "run/smoke/ability.h"

#include "os/system.h"
#include "run/values/value.h"

/* The lengths are prime, so no work-group size divides them. */
enum { VECTOR_LENGTH = 10007, BYTE_COUNT = 1021, GRID_WIDTH = 37, GRID_HEIGHT = 23 };
/* The periods of the inputs, whose sums are exact in a float and distinct up to 2^24. */
enum { PERIOD_A = 4093, PERIOD_B = 4091, STRIDE_B = 4096, PERIOD_BYTES = 251 };
enum { POISON = 0xFF, TIMED_RUNS = 5, ROUND_GROUPS = 1024 };

/* One kernel of the smoke test.  */
struct smoke_test {
    const char *kernel;
    const char *output;
    const char *output_type;
    /* Gives the launch its arguments and its range, and returns the length of the output. */
    size_t (*set_up)(struct launch *launch, uint32_t size);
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
    /* For the test under way: the length of its output, and how that compares so far. */
    size_t elements;
    struct mismatch mismatch;
};

static void add_output(struct launch *launch, const char *name, size_t size)
{
    const unsigned char poison[] = {POISON, POISON, POISON, POISON};
    launch_add_argument(launch, name, ARGUMENT_BUFFER, size, poison, sizeof poison)->read_back =
        true;
}

static void add_ramp(struct launch *launch, const char *name, size_t elements, size_t period,
                     size_t stride)
{
    AUTO_FREE float *ramp = xcalloc(period, sizeof *ramp);
    for (size_t i = 0; i < period; i++)
        ramp[i] = (float)(i * stride);
    launch_add_argument(launch, name, ARGUMENT_BUFFER, elements * sizeof *ramp, ramp,
                        period * sizeof *ramp)
        ->unchanging = true;
}

static size_t set_up_vecadd(struct launch *launch, uint32_t size)
{
    const uint32_t length = size ? size : VECTOR_LENGTH;
    add_ramp(launch, "a", length, PERIOD_A, 1);
    add_ramp(launch, "b", length, PERIOD_B, STRIDE_B);
    add_output(launch, "c", length * sizeof(float));
    launch_add_argument(launch, "n", ARGUMENT_VALUE, sizeof length, &length, sizeof length);
    /* A measurement must not depend on how well the driver can divide an odd size. */
    const size_t items = size ? ((size_t)length / 4 / ROUND_GROUPS + 1) * ROUND_GROUPS : length;
    launch->order.global = (struct range){{items}, 1};
    launch->order.repeat = size ? TIMED_RUNS : 0;
    launch->run.size = length;
    return length;
}

static void expect_vecadd(size_t index, void *element)
{
    const float sum = (float)(index % PERIOD_A + index % PERIOD_B * STRIDE_B);
    memcpy(element, &sum, sizeof sum);
}

static size_t set_up_bytes(struct launch *launch, uint32_t size)
{
    (void)size;
    unsigned char ramp[PERIOD_BYTES];
    for (size_t i = 0; i < sizeof ramp; i++)
        ramp[i] = (unsigned char)i;
    launch_add_argument(launch, "in", ARGUMENT_BUFFER, BYTE_COUNT, ramp, sizeof ramp);
    add_output(launch, "out", BYTE_COUNT);
    launch->order.global = (struct range){{BYTE_COUNT}, 1};
    return BYTE_COUNT;
}

static void expect_bytes(size_t index, void *element)
{
    *(unsigned char *)element = (unsigned char)(index % PERIOD_BYTES + 1);
}

static size_t set_up_grid(struct launch *launch, uint32_t size)
{
    (void)size;
    launch->order.global = (struct range){{GRID_WIDTH, GRID_HEIGHT}, 2};
    add_output(launch, "out", range_items(&launch->order.global) * sizeof(uint32_t));
    return range_items(&launch->order.global);
}

static void expect_grid(size_t index, void *element)
{
    const uint32_t place = (uint32_t)(index / GRID_WIDTH * 1000 + index % GRID_WIDTH);
    memcpy(element, &place, sizeof place);
}

static const struct smoke_test tests[] = {
    {"vecadd", "c", "float", set_up_vecadd, expect_vecadd},
    {"bytes", "out", "uchar", set_up_bytes, expect_bytes},
    {"grid", "out", "uint", set_up_grid, expect_grid},
};

/* Pieces are checked as they come, so a large vector is never held here. */
static void check_piece(struct launch *launch, const char *bytes, size_t length)
{
    struct smoke *smoke = launch->context;
    const struct smoke_test *test = &tests[launch - smoke->launches];
    const struct scalar_type *type = data_type_of(test->output_type).scalar;
    for (size_t offset = 0; offset + type->size <= length; offset += type->size) {
        uint32_t expected = 0;
        test->expect(smoke->mismatch.total, &expected);
        compare_exactly(&smoke->mismatch, type, bytes + offset, &expected);
    }
}

static void start_next(struct smoke *smoke);

static void conclude(struct launch *launch)
{
    struct smoke *smoke = launch->context;
    struct run *run = &launch->run;
    const bool ran = run_is_ok(run);
    /* The elements that never came back are wrong too. */
    smoke->mismatch.count += smoke->elements - smoke->mismatch.total;
    smoke->mismatch.total = smoke->elements;
    if (ran)
        run_add_mismatch(run, &smoke->mismatch, tests[launch - smoke->launches].output, NULL);
    mismatch_free(&smoke->mismatch);
    if (run->repeats && run_is_ok(run))
        run->gigabytes_per_second = 3.0 * sizeof(float) * smoke->size / run->kernel_seconds / 1e9;
    /* What stopped this kernel would stop the others, perhaps at the cost of a timeout each. */
    if (ran && smoke->started < COUNT_OF(tests))
        start_next(smoke);
}

static void start_next(struct smoke *smoke)
{
    const struct smoke_test *test = &tests[smoke->started];
    struct launch *launch = &smoke->launches[smoke->started++];
    struct program_spec *program = &launch->order.program;
    launch_init(launch, smoke->probe, &smoke->device, test->kernel);
    *program = (struct program_spec){.options = xstrdup(smoke->options), .key = xstrdup("smoke")};
    program_spec_add_part(program, &launch->job.data, smoke_source, smoke_source_length);
    launch->on_output = check_piece;
    launch->on_done = conclude;
    launch->context = smoke;
    smoke->elements = test->set_up(launch, smoke->size);

    const uint64_t bytes = (uint64_t)smoke->size * sizeof(float);
    const uint64_t largest =
        property_uint(smoke->device.entry, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", UINT64_MAX);
    const uint64_t third =
        property_uint(smoke->device.entry, "CL_DEVICE_GLOBAL_MEM_SIZE", UINT64_MAX) / 3;
    if (bytes > largest || bytes > third) {
        AUTO_FREE char *reason =
            xformat("--size is more than the device can allocate; the most is %llu",
                    (unsigned long long)((largest < third ? largest : third) / sizeof(float)));
        launch_refuse(launch, reason);
        return;
    }
    launch_submit(launch);
}

static struct runs test_devices(struct probe *probe, const struct devices *devices, uint32_t size)
{
    /* A cached build would hide a broken compiler, and the options are part of a cache's key. */
    AUTO_FREE char *options = xformat("-DUNIQUE_%lu_%.0f", process_id(), clock_seconds() * 1e6);
    AUTO_FREE struct smoke *smokes = xcalloc(devices->count, sizeof *smokes);
    for (size_t i = 0; i < devices->count; i++) {
        smokes[i] = (struct smoke){probe, devices->items[i], size, options};
        start_next(&smokes[i]);
        /* Devices that are measured take turns, since they may share memory. */
        if (size ||
            (i + 1 < devices->count && devices->items[i + 1].driver == devices->items[i].driver))
            pool_run(probe->pool, ONE_JOB_PER_TEAM);
    }
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
    struct runs runs = {0};
    EACH (smoke, smokes, devices->count) {
        EACH (launch, smoke->launches, smoke->started) {
            runs_add(&runs, &launch->run);
            launch_free(launch);
        }
    }
    return runs;
}

void smoke_as_loaded(struct probe *probe, const struct devices *devices, uint32_t size)
{
    struct runs runs = test_devices(probe, devices, size);
    runs_extend(probe->report->runs, &runs);
}

void smoke_devices(struct probe *probe, const struct devices *devices, uint32_t size)
{
    struct runs runs = test_past_layers(probe, test_devices, devices, size);
    runs_extend(probe->report->runs, &runs);
}

bool smoke_blames_layers(struct probe *probe, const struct runs *runs)
{
    AUTO(devices_free) struct devices faulted = {0};
    EACH (run, runs->items, probe->report->host.layer_count ? runs->count : 0) {
        const struct device device = report_device(probe->report, run->device);
        if (outcome_is_fault(run->verdict.outcome) && !driver_is_layers_victim(device.driver))
            *APPEND(faulted.items, faulted.count) = device;
    }
    struct runs tests_run = test_past_layers(probe, test_devices, &faulted, 0);
    runs_free(&tests_run);
    EACH (device, faulted.items, faulted.count)
        if (driver_is_layers_victim(device->driver))
            return true;
    return false;
}

#include "device/survey.h"

/* Each fault costs a restart, or a whole timeout, so a driver gets only so many. */
enum { MOST_CRASHES = 24, MOST_TIMEOUTS = 3, MOST_FAULTS_PER_PROPERTY = 2, KEPT_OUTPUT = 1 << 16 };

/* One job of a survey, which frees itself when it is done. */
struct survey_job {
    struct job job;
    struct survey *survey;
    js *platform;
    js *device;
    /* For a query: the properties that are wanted. */
    struct list names;
};

void survey_free(struct survey *survey)
{
    js_free(survey->platforms);
    js_free(survey->devices);
    map_free(&survey->property_faults);
    js_free(survey->fatal_order);
    free(survey);
}

void survey_discard(struct survey *survey, struct pool *pool)
{
    if (survey->team)
        pool_dismiss(pool, survey->team);
    driver_free(survey->driver);
    survey_free(survey);
}

size_t survey_device_count(const struct survey *survey)
{
    size_t count = 0;
    JS_EACH (devices, survey->devices)
        count += js_count(devices);
    return count;
}

void survey_add_devices(const struct survey *survey, struct devices *devices)
{
    JS_EACH (platform, survey->platforms)
        JS_EACH (entry, js_at(survey->devices, platform_index))
            *APPEND(devices->items, devices->count) =
                (struct device){entry, platform, survey->driver};
}

static size_t position_in(const js *array, const js *wanted)
{
    const size_t index = js_index_of(array, wanted);
    return index < js_count(array) ? index : 0;
}

struct device_address survey_address(const struct survey *survey, const js *platform,
                                     const js *device)
{
    const size_t position = position_in(survey->platforms, platform);
    return (struct device_address){position, position_in(js_at(survey->devices, position), device)};
}

void survey_forget_faults(struct survey *survey)
{
    survey->crashes = survey->timeouts = 0;
    map_free(&survey->property_faults);
    /* A platform without devices keeps the error that says why it has none. */
    AUTO(devices_free) struct devices devices = {0};
    survey_add_devices(survey, &devices);
    EACH (device, devices.items, devices.count) {
        forget_query_errors(device->platform);
        forget_query_errors(device->entry);
    }
}

void driver_note_fault(struct driver *driver, const struct job *job)
{
    if (!driver_has_faulted(driver))
        job_note_fault(job, &driver->verdict);
}

static bool is_spent(const struct survey *survey)
{
    return survey->crashes >= MOST_CRASHES || survey->timeouts >= MOST_TIMEOUTS;
}

/* Keeps what the driver printed and counts its fault, if any. True if the driver answered. */
static bool settle(struct survey *survey, const struct job *job)
{
    struct driver *driver = survey->driver;
    if (driver->output.length < KEPT_OUTPUT)
        text_format(&driver->output, "%.*s%s", KEPT_OUTPUT, text_view(&job->output),
                    text_view(&job->errors));
    if (job->end == JOB_DONE || job->end == JOB_CANCELLED)
        return job->end == JOB_DONE;
    if (!driver_has_faulted(driver) && !survey->fatal_order)
        survey->fatal_order = js_share(job->order);
    driver_note_fault(driver, job);
    ++*(job->end == JOB_TIMED_OUT ? &survey->timeouts : &survey->crashes);
    return false;
}

/* Why a job has left something unanswered, or NULL if it gave no reason. */
static char *reason_of(const struct job *job, const struct driver_answer *answer)
{
    if (job->end == JOB_DONE)
        return copy_string(answer->error);
    if (!job->detail)
        return xstrdup("not asked: the driver had faulted too often");
    return xformat("the driver %s: %s",
                   job->end == JOB_TIMED_OUT ? "hung" : outcome_name(job_outcome(job)),
                   job->detail);
}

static void submit(struct survey_job model)
{
    struct survey_job *own = xcalloc(1, sizeof *own);
    *own = model;
    own->job.context = own;
    team_submit(own->survey->team, &own->job);
}

static void finish(struct survey_job *own)
{
    job_free(&own->job);
    list_free(&own->names);
    free(own);
}

static js *owner_of(const struct survey_job *own)
{
    return own->device ? own->device : own->platform;
}

static bool is_settled(const js *owner, const char *name)
{
    return js_has(owner_properties(owner), name) || query_has_failed(owner, name);
}

static bool prepare_query(struct job *job)
{
    const struct survey_job *own = job->context;
    AUTO(query_order_free)
    struct query_order order = {survey_address(own->survey, own->platform, own->device),
                                own->device != NULL};
    EACH (name, own->names.items, own->names.count) {
        if (is_settled(owner_of(own), *name))
            continue;
        if (map_number(&own->survey->property_faults, *name, 0) < MOST_FAULTS_PER_PROPERTY)
            list_add(&order.names, *name);
        else
            set_query_error(owner_of(own), *name,
                            "not asked: the driver faulted on it for other devices");
    }
    js_free(job->order);
    job->order = order_encode("query", &query_order_codec, &order);
    return !is_spent(own->survey);
}

static bool take_answer(struct job *job, const js *json, const char *data, size_t length)
{
    (void)data;
    (void)length;
    js *owner = owner_of(job->context);
    AUTO(query_record_free) struct query_record record = {0};
    codec_decode(&query_record_codec, &record, json);
    if (!record.property)
        return false;
    if (record.error)
        set_query_error(owner, record.property, record.error);
    else
        set_property(owner, record.property, js_share(record.value));
    if (record.packed)
        js_set(owner, "packed_ip_version", js_share(record.packed));
    return true;
}

static void query_done(struct job *job)
{
    struct survey_job *own = job->context;
    const bool answered = settle(own->survey, job);
    AUTO(driver_answer_free) struct driver_answer answer = driver_answer_decode(job->answer);
    AUTO_FREE char *reason = reason_of(job, &answer);
    EACH (name, own->names.items, own->names.count) {
        if (is_settled(owner_of(own), *name))
            continue;
        set_query_error(owner_of(own), *name, reason);
        /* Answers come in order, so the first one missing is the guilty one: go on after it. */
        if (!answered && contains(job->call, *name)) {
            map_put(&own->survey->property_faults, *name)->number++;
            team_submit_first(own->survey->team, job);
            return;
        }
    }
    finish(own);
}

void survey_ask(struct survey *survey, js *platform, js *device, enum query_level level,
                bool ungated)
{
    const js *owner = device ? device : platform;
    const unsigned version =
        version_in(property_text(owner, device ? "CL_DEVICE_VERSION" : "CL_PLATFORM_VERSION"));
    const char *extensions =
        property_text(owner, device ? "CL_DEVICE_EXTENSIONS" : "CL_PLATFORM_EXTENSIONS");
    struct list names = {0};
    for (const struct query *query = queries; query < queries + query_count; query++)
        if ((query->group == GROUP_PLATFORM) == !device && query->level >= level &&
            !is_settled(owner, query->name) &&
            (ungated || query_is_offered(query, version, extensions)))
            list_add(&names, query->name);
    const struct job job = {
        .prepare = prepare_query, .on_record = take_answer, .on_done = query_done};
    if (names.count)
        submit((struct survey_job){job, survey, platform, device, names});
}

static bool prepare_devices(struct job *job)
{
    const struct survey_job *own = job->context;
    const struct device_address address = survey_address(own->survey, own->platform, NULL);
    job->order = order_encode("devices", &device_address_codec, &address);
    return !is_spent(own->survey);
}

static void devices_done(struct job *job)
{
    struct survey_job *own = job->context;
    settle(own->survey, job);
    AUTO(driver_answer_free) struct driver_answer answer = driver_answer_decode(job->answer);
    AUTO_FREE char *reason = reason_of(job, &answer);
    if (reason)
        set_query_error(own->platform, "clGetDeviceIDs", reason);
    for (size_t i = 0; i < answer.count; i++)
        survey_ask(own->survey, own->platform,
                   platform_add_device(own->platform, owner_new(NULL, NULL)), LEVEL_BASIC, false);
    finish(own);
}

static void platforms_done(struct job *job)
{
    struct survey *survey = ((struct survey_job *)job->context)->survey;
    struct driver *driver = survey->driver;
    AUTO(driver_answer_free) struct driver_answer answer = driver_answer_decode(job->answer);
    if (settle(survey, job) && !answer.count) {
        verdict_set(&driver->verdict, answer.cause ? OUTCOME_LOAD_FAILED : OUTCOME_NO_PLATFORMS,
                    NULL, string_or(answer.detail, answer.error));
        driver->cause = answer.cause;
    }
    set_string(&driver->path, answer.path);
    for (size_t i = 0; i < answer.count; i++) {
        /* The id counts within the driver until the platforms are put in order. */
        AUTO_FREE char *id = xformat("%zu", i);
        js *platform = js_push(survey->platforms, owner_new(id, NULL));
        platform_set_devices(platform, js_share(js_push(survey->devices, js_array())));
        survey_ask(survey, platform, NULL, LEVEL_BASIC, false);
        submit((struct survey_job){
            {.prepare = prepare_devices, .on_done = devices_done}, survey, platform});
    }
    finish(job->context);
}

struct survey *survey_start(struct driver *driver, struct team *team)
{
    struct survey *survey = xcalloc(1, sizeof *survey);
    *survey = (struct survey){driver, team, js_array(), js_array()};
    if (team)
        submit((struct survey_job){
            {order_encode("platforms", NULL, NULL), .on_done = platforms_done}, survey});
    return survey;
}

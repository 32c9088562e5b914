#include "device/survey.h"

#include "model/report.h"

/* Each fault costs a restart, or a whole timeout, so a driver gets only so many. */
enum { MOST_CRASHES = 24, MOST_TIMEOUTS = 3, MOST_FAULTS_PER_PROPERTY = 2, KEPT_OUTPUT = 1 << 16 };

struct question {
    struct job job;
    struct driver *driver;
    js *platform;
    js *device;
    js *names;
};

struct driver *survey_new(js *entry, struct team *team)
{
    struct driver *driver = xcalloc(1, sizeof *driver);
    *driver = (struct driver){.entry = entry,
                              .team = team,
                              .platforms = js_array(),
                              .devices = js_array(),
                              .property_faults = js_object()};
    return driver;
}

void survey_free(struct driver *driver)
{
    js_free(driver->entry);
    js_free(driver->platforms);
    js_free(driver->devices);
    js_free(driver->property_faults);
    js_free(driver->fatal_order);
    free(driver);
}

size_t driver_device_count(const struct driver *driver)
{
    size_t count = 0;
    JS_EACH (devices, driver->devices)
        count += js_count(devices);
    return count;
}

void driver_note_fault(struct driver *driver, const struct job *job)
{
    record_fault(driver->entry, job_end_name(job->end), job->call, job->detail);
}

js *driver_order(const struct driver *driver, const char *operation, const js *platform,
                 const js *device)
{
    js *order = js_object();
    js_set_text(order, "op", operation);
    JS_EACH (own, driver->platforms) {
        if (own != platform)
            continue;
        js_set_uint(order, "platform", own_index);
        JS_EACH (sibling, js_at(driver->devices, own_index))
            if (sibling == device)
                js_set_uint(order, "device", sibling_index);
    }
    return order;
}

void driver_forget_faults(struct driver *driver)
{
    driver->crashes = driver->timeouts = 0;
    js_free(driver->property_faults);
    driver->property_faults = js_object();
    JS_EACH (platform, driver->platforms) {
        JS_EACH (device, js_at(driver->devices, platform_index)) {
            js_set(platform, "errors", js_object());
            js_set(device, "errors", js_object());
        }
    }
}

static bool is_spent(const struct driver *driver)
{
    return driver->crashes >= MOST_CRASHES || driver->timeouts >= MOST_TIMEOUTS;
}

/* Keeps what the driver printed and counts its fault, if any. True if it answered. */
static bool settle(struct driver *driver, const struct job *job)
{
    const char *before = js_text_or(driver->entry, "output", "");
    if ((job->output.length || job->errors.length) && strlen(before) < KEPT_OUTPUT)
        js_set(driver->entry, "output",
               js_format("%s%.*s%s", before, KEPT_OUTPUT, text_view(&job->output),
                         text_view(&job->errors)));
    if (job->end == JOB_DONE || job->end == JOB_CANCELLED)
        return job->end == JOB_DONE;
    if (!is_fault(driver->entry) && !driver->fatal_order)
        driver->fatal_order = js_share(job->order);
    driver_note_fault(driver, job);
    ++*(job->end == JOB_TIMED_OUT ? &driver->timeouts : &driver->crashes);
    return false;
}

static js *fault_reason(const struct job *job)
{
    if (!job->detail)
        return js_string("not asked: the driver had faulted too often");
    return js_format("the driver %s: %s",
                     job->end == JOB_TIMED_OUT ? "hung" : job_end_name(job->end), job->detail);
}

static struct question *new_question(struct driver *driver, js *platform, js *device,
                                     void (*on_done)(struct job *))
{
    struct question *question = xcalloc(1, sizeof *question);
    *question = (struct question){
        {.context = question, .on_done = on_done}, driver, platform, device, NULL};
    return question;
}

static void free_question(struct question *question)
{
    job_free(&question->job);
    js_free(question->names);
    free(question);
}

static js *owner_of(const struct question *question)
{
    return question->device ? question->device : question->platform;
}

static bool is_settled(const js *owner, const char *name)
{
    return js_has(js_get(owner, "properties"), name) || js_has(js_get(owner, "errors"), name);
}

static bool prepare_query(struct job *job)
{
    struct question *question = job->context;
    js *owner = owner_of(question);
    js_free(job->order);
    job->order = driver_order(question->driver, "query", question->platform, question->device);
    js *wanted = js_set(job->order, "names", js_array());
    JS_EACH (item, question->names) {
        const char *name = js_as_text(item);
        if (is_settled(owner, name))
            continue;
        if (js_uint_or(question->driver->property_faults, name, 0) < MOST_FAULTS_PER_PROPERTY)
            js_push(wanted, js_share(item));
        else
            js_set_text(js_get(owner, "errors"), name,
                        "not asked: the driver faulted on it for other devices");
    }
    return !is_spent(question->driver);
}

static bool take_answer(struct job *job, const js *record, const char *data, size_t length)
{
    (void)data;
    (void)length;
    js *owner = owner_of(job->context);
    const char *name = js_text(record, "property");
    if (!name)
        return false;
    const bool failed = js_has(record, "error");
    js *value = js_set(js_get(owner, failed ? "errors" : "properties"), name,
                       js_share(js_get(record, failed ? "error" : "value")));
    if (js_has(record, "packed"))
        js_set(owner, "packed_ip_version", js_share(js_get(record, "packed")));
    if (!failed && (equal(name, "CL_DEVICE_NAME") || equal(name, "CL_PLATFORM_NAME")))
        js_set(owner, "name", js_share(value));
    return true;
}

static void query_done(struct job *job)
{
    struct question *question = job->context;
    struct driver *driver = question->driver;
    js *owner = owner_of(question);
    const bool answered = settle(driver, job);
    JS_EACH (item, question->names) {
        const char *name = js_as_text(item);
        if (is_settled(owner, name))
            continue;
        js_set(js_get(owner, "errors"), name,
               answered ? js_share(js_get(job->answer, "error")) : fault_reason(job));
        /* Answers come in order, so the first one missing is the guilty one: go on after it. */
        if (!answered && contains(job->call, name)) {
            js_add_to(driver->property_faults, name, 1);
            team_submit_first(driver->team, job);
            return;
        }
    }
    free_question(question);
}

void survey_ask(struct driver *driver, js *platform, js *device, enum query_level level,
                bool ungated)
{
    struct question *question = new_question(driver, platform, device, query_done);
    const js *owner = owner_of(question);
    const unsigned version =
        version_in(property_text(owner, device ? "CL_DEVICE_VERSION" : "CL_PLATFORM_VERSION"));
    const char *extensions =
        property_text(owner, device ? "CL_DEVICE_EXTENSIONS" : "CL_PLATFORM_EXTENSIONS");
    question->names = js_array();
    for (size_t i = 0; i < query_count; i++) {
        const struct query *query = &queries[i];
        if ((query->group == GROUP_PLATFORM) == !device && query->level >= level &&
            !is_settled(owner, query->name) &&
            (ungated || query_is_offered(query, version, extensions)))
            js_push(question->names, js_string(query->name));
    }
    question->job.prepare = prepare_query;
    question->job.on_record = take_answer;
    if (js_count(question->names))
        team_submit(driver->team, &question->job);
    else
        free_question(question);
}

/* The id counts within the driver until the platforms are put in order. */
static js *new_owner(js *id)
{
    js *owner = js_object();
    js_set(owner, "id", id);
    js_set(owner, "name", NULL);
    js_set(owner, "properties", js_object());
    js_set(owner, "errors", js_object());
    return owner;
}

static bool prepare_devices(struct job *job)
{
    const struct question *question = job->context;
    job->order = driver_order(question->driver, "devices", question->platform, NULL);
    return !is_spent(question->driver);
}

static void devices_done(struct job *job)
{
    struct question *question = job->context;
    js *platform = question->platform;
    if (!settle(question->driver, job))
        js_set(js_get(platform, "errors"), "clGetDeviceIDs", fault_reason(job));
    else if (js_has(job->answer, "error"))
        js_set(js_get(platform, "errors"), "clGetDeviceIDs",
               js_share(js_get(job->answer, "error")));
    for (size_t i = 0; i < js_uint_or(job->answer, "count", 0); i++) {
        js *device = js_push(js_get(platform, "devices"),
                             new_owner(js_format("%s:%zu", id_of(platform), i)));
        survey_ask(question->driver, platform, device, LEVEL_BASIC, false);
    }
    free_question(question);
}

static void platforms_done(struct job *job)
{
    struct question *question = job->context;
    struct driver *driver = question->driver;
    const uint64_t count = js_uint_or(job->answer, "count", 0);
    if (settle(driver, job) && !count) {
        js_set_text(driver->entry, "status",
                    js_has(job->answer, "cause") ? "load_failed" : "no_platforms");
        js_set_text(driver->entry, "cause", js_text(job->answer, "cause"));
        js_set_text(driver->entry, "detail",
                    js_text_or(job->answer, "detail", js_text(job->answer, "error")));
    }
    js_set_text(driver->entry, "path", js_text(job->answer, "path"));
    for (size_t i = 0; i < count; i++) {
        js *platform = js_push(driver->platforms, new_owner(js_format("%zu", i)));
        js_set(platform, "devices", js_share(js_push(driver->devices, js_array())));
        survey_ask(driver, platform, NULL, LEVEL_BASIC, false);
        struct question *next = new_question(driver, platform, NULL, devices_done);
        next->job.prepare = prepare_devices;
        team_submit(driver->team, &next->job);
    }
    free_question(question);
}

void survey_enumerate(struct driver *driver)
{
    struct question *question = new_question(driver, NULL, NULL, platforms_done);
    question->job.order = driver_order(driver, "platforms", NULL, NULL);
    team_submit(driver->team, &question->job);
}

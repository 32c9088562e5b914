#include "trace/tracer/recorder.h"

#include "trace/tracer/activity.h"
#include "trace/tracer/basics.h"
#include "trace/tracer/handles.h"
#include "trace/tracer/locks.h"
#include "trace/tracer/pending_launches.h"
#include "trace/tracer/settings.h"
#include "trace/tracer/system.h"
#include "trace/tracer/waiting.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The launches that are yet to be told hold no more bytes than this, unless there is only one. */
enum { LARGEST_BACKLOG = 64 << 20, BACKLOG_GRACE_MS = 2000 };
enum { STAND_IN_COUNT = 1024 };

/* A launch that has not been told to its end. */
struct capture {
    struct capture *next;
    uint64_t id;
    cl_command_queue queue;
    struct launch_survey survey;
    struct snapshot inputs;
    bool are_inputs_told;
    /* The driver's answer, and the launch's event or NULL. */
    cl_int status;
    cl_event event;
    struct snapshot outputs;
};

/* It is held from capture_begin to capture_end, so that launches do not mix their memory. */
static pthread_mutex_t lock;
static int holders_cancel_state;
/* The oldest comes first. */
static struct capture *_Atomic backlog;
/* A wait for the backlog has been in vain, and nothing has come of it since. */
static bool is_stalled;
static atomic_bool has_stopped;

/* Both events are held, until a newer pair takes their place. */
static struct stand_in {
    _Atomic(cl_event) stand_in;
    _Atomic(cl_event) launch;
} stand_ins[STAND_IN_COUNT];
static atomic_size_t stand_in_count;

static void start_afresh(void)
{
    renew_lock(&lock);
    backlog = NULL;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    start_afresh();
    pthread_atfork(NULL, NULL, start_afresh);
}

/* A thread that was cancelled in a wait would keep the lock for ever. */
static bool take_lock(int (*take)(pthread_mutex_t *mutex))
{
    if (take(&lock) != 0)
        return false;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &holders_cancel_state);
    return true;
}

static void unlock(void)
{
    int state = holders_cancel_state;
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(state, &state);
}

static void release_event(cl_event event)
{
    if (event)
        next_for(event)->clReleaseEvent(event);
}

static void capture_free(struct capture *capture)
{
    release_event(capture->event);
    survey_free(&capture->survey);
    free(capture);
}

static void tell_snapshot(struct capture *capture, struct snapshot *snapshot, enum event_kind kind,
                          cl_int status)
{
    const struct trace_event event = {.kind = kind, .arguments = {capture->id}, .status = status};
    if (snapshot_tell(snapshot, &capture->survey, event) == STOP_RECORDING)
        has_stopped = true;
}

static bool is_over(cl_event event)
{
    return event_state(event) <= CL_COMPLETE;
}

static void tell_inputs_if_read(struct capture *capture)
{
    if (capture->are_inputs_told || !is_over(capture->inputs.event))
        return;
    tell_snapshot(capture, &capture->inputs, EVENT_INPUTS, CL_SUCCESS);
    capture->are_inputs_told = true;
}

/* Returns whether the capture is told to its end. */
static bool advance(struct capture *capture)
{
    tell_inputs_if_read(capture);
    if (!capture->are_inputs_told || !is_over(capture->event) || !is_over(capture->outputs.event))
        return false;
    tell_snapshot(capture, &capture->outputs, EVENT_OUTPUTS,
                  capture->status != CL_SUCCESS ? capture->status : event_state(capture->event));
    return true;
}

static void advance_backlog(void)
{
    struct capture *first = backlog;
    for (struct capture **link = &first; *link;) {
        struct capture *capture = *link;
        if (!advance(capture)) {
            link = &capture->next;
            continue;
        }
        *link = capture->next;
        capture_free(capture);
        is_stalled = false;
    }
    backlog = first;
}

void recorder_catch_up(void)
{
    if (!backlog || !take_lock(pthread_mutex_trylock))
        return;
    advance_backlog();
    unlock();
}

static void leave_in_backlog(struct capture *capture)
{
    static bool catches_up_at_exit;
    if (!catches_up_at_exit)
        catches_up_at_exit = call_at_exit(recorder_catch_up);
    struct capture *last = backlog;
    while (last && last->next)
        last = last->next;
    if (last)
        last->next = capture;
    else
        backlog = capture;
}

static bool await_end(const struct capture *capture, unsigned grace_ms)
{
    return await_event(capture->outputs.event ? capture->outputs.event : capture->event, grace_ms);
}

static bool backlog_can_take(const struct capture *capture)
{
    /* Each is looked at again and again, so even the smallest counts for something. */
    enum { LEAST_SHARE = LARGEST_BACKLOG / 1024 };
    uint64_t size = snapshot_size(&capture->survey, false);
    for (const struct capture *held = backlog; held; held = held->next)
        size += LEAST_SHARE + held->inputs.room.size + held->outputs.room.size;
    return !backlog || size <= LARGEST_BACKLOG;
}

static bool make_room(const struct capture *capture)
{
    advance_backlog();
    while (!backlog_can_take(capture) && !is_stalled) {
        await_end(backlog, BACKLOG_GRACE_MS);
        is_stalled = true;
        advance_backlog();
    }
    return backlog_can_take(capture);
}

/* Returns whether clprobe wants the launch's memory. */
static bool announce(struct capture *capture, struct captured_launch *launch)
{
    struct launch_survey *survey = &capture->survey;
    enum obstacle obstacle = survey_launch(survey, pointer_from(launch->kernel));
    /* Such a kernel can wait for the host, or for a kernel that is launched later. */
    if (obstacle == OBSTACLE_SVM || obstacle == OBSTACLE_PIPE ||
        obstacle == OBSTACLE_UNSEEN_ARGUMENT)
        waiting_note_unseen_dependency();
    if (!obstacle && !make_room(capture))
        obstacle = OBSTACLE_BACKLOG;
    launch->obstacle = obstacle;
    launch->arguments = (uintptr_t)survey->arguments;
    launch->argument_count = obstacle ? 0 : survey->argument_count;
    launch->memories = (uintptr_t)survey->memories;
    launch->memory_count = obstacle ? 0 : survey->memory_count;
    launch->values = (uintptr_t)survey->values;
    launch->value_bytes = survey->value_bytes;
    const enum instruction instruction = tell(
        &(struct trace_event){.kind = EVENT_LAUNCH, .arguments = {capture->id, (uintptr_t)launch}});
    if (instruction == STOP_RECORDING)
        has_stopped = true;
    return instruction == RECORD_MEMORY;
}

/* A call that the driver is sure to refuse is no launch, and its handles may be no objects. */
static bool is_wanted(const struct launch_call *call, char name[KERNEL_NAME_ROOM])
{
    if (has_stopped || !call->global || call->dimensions < 1 || call->dimensions > 3 ||
        !call->kernel || handle_state(HANDLE_KERNEL, call->kernel) == HANDLE_RELEASED ||
        !call->queue || handle_state(HANDLE_QUEUE, call->queue) == HANDLE_RELEASED)
        return false;
    ask_kernel_name(call->kernel, name);
    return settings_want_kernel(name);
}

static void describe_call(struct captured_launch *launch, const struct launch_call *call)
{
    cl_program program = NULL;
    cl_device_id device = NULL;
    next_for(call->kernel)
        ->clGetKernelInfo(call->kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    next_for(call->queue)
        ->clGetCommandQueueInfo(call->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    launch->kernel = (uintptr_t)call->kernel;
    launch->program = (uintptr_t)program;
    launch->device = (uintptr_t)device;
    launch->has_local = call->local != NULL;
    launch->has_offset = call->offset != NULL;
    for (size_t i = 0; call->offset && i < call->dimensions; i++)
        launch->offset[i] = call->offset[i];
}

struct capture *capture_begin(struct launch_call *call, const struct launch_sizes *sizes)
{
    static uint64_t last_id;
    struct captured_launch launch = {.sizes = *sizes};
    if (!is_wanted(call, launch.name))
        return NULL;
    describe_call(&launch, call);
    struct capture *capture = calloc(1, sizeof *capture);
    /* The lock is this thread's already if a driver has run a callback within a wait. */
    if (!capture || !take_lock(pthread_mutex_lock)) {
        own_activity()->losses++;
        free(capture);
        return NULL;
    }
    *capture = (struct capture){.id = ++last_id, .queue = call->queue};
    if (!announce(capture, &launch)) {
        capture_free(capture);
        unlock();
        return NULL;
    }
    snapshot_start(&capture->inputs, &capture->survey, false, call->queue, call->waits);
    await_event(capture->inputs.event, 0);
    tell_inputs_if_read(capture);
    if (!capture->are_inputs_told && !capture->inputs.obstacle)
        call->waits = (struct wait_list){1, &capture->inputs.event};
    return capture;
}

/* Whatever the application does after the launch must also come after the reads of its outputs. */
static void give_stand_in(const struct capture *capture, cl_event *event)
{
    struct stand_in *pair = &stand_ins[stand_in_count % STAND_IN_COUNT];
    const cl_icd_dispatch *next = next_for(capture->event);
    release_event(atomic_exchange(&pair->stand_in, NULL));
    release_event(atomic_exchange(&pair->launch, *event));
    pair->stand_in = *event = capture->outputs.event;
    next->clRetainEvent(*event);
    next->clRetainEvent(*event);
    stand_in_count++;
}

cl_event event_behind(cl_event event)
{
    for (size_t i = 0; event && i < stand_in_count && i < STAND_IN_COUNT; i++)
        if (stand_ins[i].stand_in == event)
            return stand_ins[i].launch;
    return event;
}

bool capture_end(struct capture *capture, cl_int status, cl_event *event, bool is_applications)
{
    capture->status = status;
    if (status == CL_SUCCESS) {
        capture->event = *event;
        next_for(*event)->clRetainEvent(*event);
        if (has_stopped)
            capture->outputs.obstacle = OBSTACLE_NO_ROOM;
        else
            snapshot_start(&capture->outputs, &capture->survey, true, capture->queue,
                           (struct wait_list){1, &capture->event});
    }
    if (capture->are_inputs_told)
        await_end(capture, 0);
    const bool is_told = advance(capture);
    if (!is_told && is_applications && capture->outputs.event)
        give_stand_in(capture, event);
    (is_told ? capture_free : leave_in_backlog)(capture);
    unlock();
    return is_told && status == CL_SUCCESS;
}

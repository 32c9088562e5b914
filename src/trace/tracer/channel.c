#include "trace/tracer/channel.h"

#include "trace/tracer/posix/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

/* The wait is counted in slices, so that time spent stopped with Ctrl-Z does not use it up. */
enum { SLICE_MS = 100, PATIENT_SLICES = 300 };

static struct sockaddr_un address;
static uint64_t load_time;
/* clprobe has kept this process waiting, so it gets no more time until it has caught up. */
static atomic_bool stalled;

bool channel_prepare(void)
{
    const char *path = getuid() == geteuid() ? getenv(TRACE_SOCKET_VARIABLE) : NULL;
    struct timespec now;
    if (address.sun_family)
        return true;
    if (!path || strlen(path) >= sizeof address.sun_path)
        return false;
    clock_gettime(CLOCK_MONOTONIC, &now);
    load_time = (uint64_t)now.tv_nsec;
    memcpy(address.sun_path, path, strlen(path));
    address.sun_family = AF_UNIX;
    return true;
}

static uint64_t this_process(void)
{
    return load_time << 32 | (uint32_t)getpid();
}

int channel_open_file(enum channel_file file, int flags)
{
    char path[sizeof address.sun_path + 32];
    snprintf(path, sizeof path,
             file == CHANNEL_ACTIVITY ? TRACE_ACTIVITY_FORMAT : TRACE_OPENS_FORMAT,
             address.sun_path, (unsigned long long)this_process());
    return address.sun_family ? open(path, flags | O_CLOEXEC) : -1;
}

/* How long clprobe has shown no sign of life during one wait. */
struct patience {
    int idle_slices;
    time_t last_sign;
};

/* clprobe touches its socket whenever it takes an event, so a long queue uses up no patience. */
static bool has_patience(struct patience *patience)
{
    struct stat status;
    if (stalled || stat(address.sun_path, &status) != 0)
        return false;
    if (status.st_mtime != patience->last_sign)
        *patience = (struct patience){0, status.st_mtime};
    if (++patience->idle_slices > PATIENT_SLICES)
        stalled = true;
    return !stalled;
}

static bool await(int channel, short events)
{
    struct patience patience = {0};
    for (;;) {
        const int ready = poll(&(struct pollfd){.fd = channel, .events = events}, 1, SLICE_MS);
        if (ready > 0)
            return true;
        if ((ready == 0 || errno != EINTR) && !has_patience(&patience))
            return false;
    }
}

static bool may_try_again(int channel, short events)
{
    return errno == EINTR || (errno == EAGAIN && await(channel, events));
}

static bool send_all(int channel, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count =
            send(channel, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
        if (count < 0 && !may_try_again(channel, POLLOUT))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool receive_all(int channel, void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count = recv(channel, (char *)bytes + done, length - done, 0);
        if (count == 0 || (count < 0 && !may_try_again(channel, POLLIN)))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* clprobe takes one event at a time anyway, so a process needs only one descriptor for it. */
static pthread_mutex_t turn;

static void renew_turn(void)
{
    renew_lock(&turn);
}

__attribute__((constructor)) static void prepare_turn(void)
{
    renew_turn();
    pthread_atfork(NULL, NULL, renew_turn);
}

/* Returns 0 or an errno, which is EDEADLK if this thread has the turn already. */
static int take_turn(void)
{
    struct patience patience = {0};
    int problem = pthread_mutex_trylock(&turn);
    while ((problem == EBUSY || problem == ETIMEDOUT) && has_patience(&patience)) {
        const struct timespec deadline = deadline_in(SLICE_MS);
        problem = pthread_mutex_timedlock(&turn, &deadline);
    }
    return problem;
}

static int open_socket(void)
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static bool reach_clprobe(int channel)
{
    struct patience patience = {0};
    while (connect(channel, (const struct sockaddr *)&address, sizeof address) != 0) {
        if (errno != EAGAIN || !has_patience(&patience))
            return false;
        poll(NULL, 0, SLICE_MS);
    }
    return true;
}

static bool answer(int channel, const struct trace_question *question, struct loans *loans)
{
    const void *bytes = NULL;
    char *input = question->length ? malloc((size_t)question->length) : NULL;
    if (question->length && (!input || !receive_all(channel, input, (size_t)question->length))) {
        free(input);
        return false;
    }
    const struct trace_answer reply = answer_question(question, input, loans, &bytes);
    free(input);
    return send_all(channel, &reply, sizeof reply) &&
           send_all(channel, bytes, (size_t)reply.length);
}

static bool converse(const struct trace_event *event, enum instruction *instruction)
{
    const int channel = open_socket();
    if (channel < 0)
        return false;
    struct loans loans = {0};
    struct trace_question question = {.kind = ASK_BYTES};
    bool good = reach_clprobe(channel) && send_all(channel, event, sizeof *event);
    while (good && (good = receive_all(channel, &question, sizeof question)) &&
           question.kind != ASK_NOTHING)
        good = answer(channel, &question, &loans);
    loans_return(&loans);
    close(channel);
    if (good)
        *instruction = question.code;
    return good;
}

/* A stalled clprobe is offered one short wait per second, to learn whether it is back. */
static bool is_worth_trying(void)
{
    static _Atomic time_t last_try;
    const time_t now = time(NULL);
    const struct trace_event hello = {
        .magic = TRACE_MAGIC, .kind = EVENT_HELLO, .process = this_process()};
    if (!stalled || atomic_exchange(&last_try, now) == now)
        return !stalled;
    const int channel = open_socket();
    if (channel >= 0 && reach_clprobe(channel) && send_all(channel, &hello, sizeof hello) &&
        poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1, SLICE_MS) > 0)
        stalled = false;
    if (channel >= 0)
        close(channel);
    return !stalled;
}

bool channel_tell(struct trace_event *event, enum instruction *instruction)
{
    const int problem = errno;
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    event->magic = TRACE_MAGIC;
    event->process = this_process();
    const int refusal = address.sun_family && is_worth_trying() ? take_turn() : ENOTCONN;
    /* A driver may call itself for an answer, and such a call is none of the application's. */
    bool is_told = refusal == EDEADLK;
    if (!refusal) {
        is_told = converse(event, instruction);
        pthread_mutex_unlock(&turn);
    }
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = problem;
    return is_told;
}

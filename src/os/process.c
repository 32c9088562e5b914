#include "os/process.h"

#include "os/file.h"
#include "os/loop.h"
#include "os/parent.h"
#include "os/requests.h"

#define SUBPROCESS_OUTPUT_LIMIT (512 * MIB)

struct process {
    /* NULL once the process has ended. A killed process keeps its handle until it is reaped. */
    uv_process_t *handle;
    struct ending ending;
    struct byte_stream *streams[PROCESS_STREAM_COUNT];
};

static void on_child_ended(uv_process_t *handle, int64_t status, int signal_number)
{
    struct process *process = handle->data;
    if (process) {
        process->handle = NULL;
        process->ending = ending_of(status, signal_number);
        loop_note_news();
    }
    loop_release(handle);
}

static void on_worker_ended(uv_process_t *handle, int64_t status, int signal_number)
{
    /* libuv has reaped the worker, so its id may soon be another process's. */
    group_remove(handle->pid);
    on_child_ended(handle, status, signal_number);
}

static void process_free(struct process *process)
{
    const int problem = errno;
    if (process->handle)
        process->handle->data = NULL;
    for (size_t i = 0; i < PROCESS_STREAM_COUNT; i++)
        stream_close(process->streams[i]);
    free(process);
    errno = problem;
}

/* libuv's own choice is a socket, which a child could not open again as /dev/stderr. */
static bool connect_output(struct byte_stream *stream, uv_stdio_container_t *child_end)
{
    uv_file ends[2];
    if (!libuv_succeeded(uv_pipe(ends, UV_NONBLOCK_PIPE, 0)))
        return false;
    *child_end = (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = ends[1]};
    if (libuv_succeeded(uv_pipe_open(stream_handle(stream), ends[0])))
        return true;
    FS(close, ends[0]);
    return false;
}

/* An array that ends in NULL, and borrows its strings. */
static char **as_array(const struct list *list)
{
    char **array = xcalloc(list->count + 1, sizeof *array);
    for (size_t i = 0; i < list->count; i++)
        array[i] = list->items[i];
    return array;
}

/* The channel becomes the child's descriptor of that number. NULL, with errno set, on failure. */
static struct process *spawn(uv_process_options_t options, int channel)
{
    enum { OUTPUT = 1, ERRORS = 2 };
    uv_loop_t *loop = loop_get();
    if (!loop)
        return NULL;
    struct process *process = xcalloc(1, sizeof *process);
    for (size_t i = 0; i < PROCESS_STREAM_COUNT; i++)
        process->streams[i] = stream_new(loop);
    uv_stdio_container_t ends[PARENT_DESCRIPTOR + 1] = {{UV_IGNORE}};
    ends[channel].flags = UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE;
    ends[channel].data.stream = (uv_stream_t *)stream_handle(process->streams[PROCESS_CHANNEL]);
    options.stdio = ends;
    options.stdio_count = COUNT_OF(ends);

    if (connect_output(process->streams[PROCESS_OUTPUT], &ends[OUTPUT]) &&
        connect_output(process->streams[PROCESS_ERRORS], &ends[ERRORS])) {
        uv_process_t *handle = xcalloc(1, sizeof *handle);
        if (libuv_succeeded(uv_spawn(loop, handle, &options)))
            process->handle = handle;
        else
            loop_release(handle);
    }
    for (int i = OUTPUT; i <= ERRORS; i++)
        if (ends[i].flags == UV_INHERIT_FD)
            FS(close, ends[i].data.fd);
    if (!process->handle) {
        process_free(process);
        return NULL;
    }
    process->handle->data = process;
    for (size_t i = 0; i < PROCESS_STREAM_COUNT; i++)
        stream_start(process->streams[i]);
    return process;
}

static void add_environment(struct list *settings, const struct map *changes)
{
    uv_env_item_t *inherited = NULL;
    int count = 0;
    if (uv_os_environ(&inherited, &count) < 0)
        must_exist(NULL);
    EACH (variable, inherited, count)
        if (!map_has(changes, variable->name))
            list_add_owned(settings, xformat("%s=%s", variable->name, variable->value));
    uv_os_free_environ(inherited, count);
    MAP_EACH (change, changes)
        if (change->text)
            list_add_owned(settings, xformat("%s=%s", change->key, change->text));
}

struct process *process_start(const struct list *arguments, const struct map *changes)
{
    AUTO(list_free) struct list words = {0};
    AUTO(list_free) struct list settings = {0};
    list_add(&words, "clprobe");
    list_extend(&words, arguments);
    add_environment(&settings, changes);
    AUTO_FREE char *file = worker_executable();
    AUTO_FREE char **argv = as_array(&words);
    AUTO_FREE char **environment = as_array(&settings);

    /* The worker makes its own group. A detached one would also get a session, to which Linux
     * gives a share of the processor that `nice` does not lower. */
    signals_hold();
    struct process *process =
        spawn((uv_process_options_t){on_worker_ended, file, argv, environment}, PARENT_DESCRIPTOR);
    if (process)
        group_add(process->handle->pid);
    signals_release();
    return process;
}

void process_send(struct process *process, const void *bytes, size_t length)
{
    stream_send(process->streams[PROCESS_CHANNEL], bytes, length);
}

void process_kill(struct process *process)
{
    if (process->handle)
        group_kill(process->handle->pid);
    process_free(process);
}

void processes_await(int milliseconds)
{
    loop_wait(milliseconds);
}

void processes_catch_up(void)
{
    loop_catch_up();
}

const char *process_take(struct process *process, enum process_stream stream, size_t *length)
{
    return stream_take(process->streams[stream], SIZE_MAX, length);
}

const struct ending *process_ending(const struct process *process)
{
    return process->handle ? NULL : &process->ending;
}

static void close_stream(struct byte_stream **stream)
{
    stream_close(*stream);
    *stream = NULL;
}

/* False once the stream is closed, at its end or at the limit. */
static bool collect(struct byte_stream **stream, struct text *text)
{
    if (!*stream)
        return false;
    size_t length = 0;
    const char *bytes = stream_take(*stream, SIZE_MAX, &length);
    text_add(text, bytes, length);
    if (stream_has_ended(*stream) || text->length > SUBPROCESS_OUTPUT_LIMIT)
        close_stream(stream);
    return *stream != NULL;
}

/* Windows's programs end their lines with CR and LF. */
static void drop_carriage_returns(struct text *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++)
        if (!starts_with(text->data + i, "\r\n"))
            text->data[kept++] = text->data[i];
    text_truncate(text, kept);
}

bool subprocess_run(const struct list *words, const char *input, size_t length,
                    struct subprocess *result)
{
    *result = (struct subprocess){0};
    ignore_broken_pipes();
    AUTO_FREE char **argv = as_array(words);
    struct process *process = spawn((uv_process_options_t){on_child_ended, argv[0], argv}, 0);
    if (!process)
        return false;
    process_send(process, input, length);
    for (struct byte_stream **streams = process->streams;; loop_wait(INT_MAX)) {
        if (streams[PROCESS_CHANNEL] && !stream_is_sending(streams[PROCESS_CHANNEL]))
            close_stream(&streams[PROCESS_CHANNEL]);
        const bool has_output = collect(&streams[PROCESS_OUTPUT], &result->output);
        const bool has_errors = collect(&streams[PROCESS_ERRORS], &result->errors);
        if (!has_output && !has_errors && process_ending(process))
            break;
    }
    if (ON_WINDOWS) {
        drop_carriage_returns(&result->output);
        drop_carriage_returns(&result->errors);
    }
    result->ending = process->ending;
    process_free(process);
    return true;
}

void subprocess_free(struct subprocess *result)
{
    text_free(&result->output);
    text_free(&result->errors);
}

char *find_program(const char *name)
{
    AUTO(list_free) struct list directories = {0};
    const bool lacks_ending = ON_WINDOWS && !strchr(path_base(name), '.');
    AUTO_FREE char *file = xformat("%s%s", name, lacks_ending ? ".exe" : "");
    path_list_split(&directories, path_has_directory(name) ? "." : getenv("PATH"));
    EACH (listed, directories.items, directories.count) {
        AUTO_FREE char *directory = path_resolve(*listed);
        char *path = path_join(directory, file);
        if (is_regular_file(path) && FS(access, path, X_OK))
            return path;
        free(path);
    }
    return NULL;
}

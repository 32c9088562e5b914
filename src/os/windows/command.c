/* The command shares the console, which sends it Ctrl-C itself. It ends if this process is killed.
 */
#include "os/command.h"

#include "base/path.h"
#include "os/loop.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdatomic.h>

static uv_process_t command;
static bool has_ended;
static struct ending its_ending;
static atomic_int interruptions;

/* Windows has no handling of signals that a command could inherit, and no signal for a pipe. */
void command_note_inheritance(void)
{
}

void command_restore_pipe_signal(void)
{
}

bool is_interruption(int number)
{
    return (DWORD)number == STATUS_CONTROL_C_EXIT;
}

int command_interruptions(void)
{
    return interruptions;
}

/* A console that closes ends this process as soon as this returns, so the trace gets its time. */
static BOOL WINAPI on_console_event(DWORD event)
{
    interruptions++;
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return true;
}

static void on_command_ended(uv_process_t *handle, int64_t status, int signal_number)
{
    (void)handle;
    its_ending = ending_of(status, signal_number);
    has_ended = true;
    /* The console may tell the command first. */
    interruptions += is_interruption(its_ending.number);
    loop_note_news();
}

static void apply(const char *setting)
{
    AUTO_FREE char *name = xstrndup(setting, strcspn(setting, "="));
    set_variable(name, setting + strlen(name) + 1);
}

int command_start(const struct list *words, const struct list *settings, bool diverts_output)
{
    uv_stdio_container_t streams[] = {{UV_INHERIT_FD, .data.fd = 0},
                                      {UV_INHERIT_FD, .data.fd = diverts_output ? 2 : 1},
                                      {UV_INHERIT_FD, .data.fd = 2}};
    AUTO_FREE char **argv = xcalloc(words->count + 1, sizeof *argv);
    memcpy(argv, words->items, words->count * sizeof *argv);
    /* cmd.exe would take a slash in a batch file's path for an option. */
    AUTO_FREE char *program = *argv = path_with_own_separators(*argv);
    const uv_process_options_t options = {.exit_cb = on_command_ended,
                                          .file = program,
                                          .args = argv,
                                          .stdio_count = COUNT_OF(streams),
                                          .stdio = streams};
    uv_loop_t *loop = loop_get();
    if (!loop)
        return errno;
    EACH (setting, settings->items, settings->count)
        apply(*setting);
    /* The command inherits this, so that a crash of it waits for no click. */
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetConsoleCtrlHandler(on_console_event, true);
    if (libuv_succeeded(uv_spawn(loop, &command, &options)))
        return 0;
    /* libuv has no number for a file that is no program. */
    return errno == EIO ? ENOEXEC : errno;
}

unsigned long command_process(void)
{
    return (unsigned long)command.pid;
}

bool command_ended(struct ending *ending)
{
    loop_catch_up();
    if (has_ended)
        *ending = its_ending;
    return has_ended;
}

int command_status(struct ending ending)
{
    return ending.number;
}

int ending_signal(struct ending ending)
{
    return ending.signalled ? ending.number : 0;
}

/* The status tells of Ctrl-C already. */
void command_share_interrupt(struct ending ending)
{
    (void)ending;
}

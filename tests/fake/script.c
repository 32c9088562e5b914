/* Reads LIBRARY.conf, so that copies of the library can play different parts side by side. */
#include "fake.h"
#include "system.h"

#include <signal.h>
#include <unistd.h>

enum { MOST_LINES = 512, LONGEST_LINE = 1 << 22 };

static char *lines[MOST_LINES];

static void refuse_if_wrong(const char *line, size_t index)
{
    const char *error = index + 1 < MOST_LINES ? fake_directive_error(line) : "too many lines";
    if (!error)
        return;
    fprintf(stderr, "the fake driver refuses '%s': %s\n", line, error);
    abort();
}

static void read_script(void)
{
    static char line[LONGEST_LINE];
    snprintf(line, sizeof line, "%s.conf", library_holding(lines));
    FILE *file = fopen(line, "r");
    for (size_t i = 0; file && fgets(line, sizeof line, file); i++) {
        line[strcspn(line, "\n")] = '\0';
        refuse_if_wrong(line, i);
        lines[i] = strdup(line);
    }
    if (file)
        fclose(file);
}

const char *setting(const char *key)
{
    for (char **line = lines; *line; line++)
        if (after(*line, key))
            return after(*line, key);
    return NULL;
}

const char *setting_for(const char *key, cl_uint code)
{
    char both[32];
    snprintf(both, sizeof both, "%s 0x%04x", key, code);
    return setting(both);
}

const char *setting_or(const char *key, const char *fallback)
{
    return setting(key) ? setting(key) : fallback;
}

long number_setting(const char *key, long fallback)
{
    return setting(key) ? strtol(setting(key), NULL, 0) : fallback;
}

bool is_afraid(void)
{
    return setting("fears") && getenv(setting("fears"));
}

static void scribble(void)
{
    static const char noise[] = "this is no frame, and no JSON either\n";
    for (int descriptor = 3; descriptor < 128; descriptor++)
        if (write(descriptor, noise, sizeof noise) < 0)
            continue;
}

static cl_int act(const char *action)
{
    if (after(action, "crash"))
        crash(false);
    if (after(action, "bus"))
        crash(true);
    if (after(action, "abort"))
        abort();
    if (after(action, "exit"))
        exit((int)strtol(after(action, "exit"), NULL, 0));
    if (after(action, "scribble"))
        scribble();
    if (after(action, "sleep"))
        sleep((unsigned)strtoul(after(action, "sleep"), NULL, 0));
    if (after(action, "print")) {
        puts("\033[2J{ noise from the driver");
        fputs("complaint from the driver\n", stderr);
    }
    /* A helper process of the driver's, and a driver that only SIGKILL can end. */
    if (after(action, "fork") && !start_helper())
        abort();
    if (after(action, "hang") || after(action, "fork")) {
        signal(SIGTERM, SIG_IGN);
        signal(SIGINT, SIG_IGN);
        for (;;)
            sleep(1);
    }
    while (after(action, "flood"))
        puts("the same line again and again");
    return after(action, "error") ? (cl_int)strtol(after(action, "error"), NULL, 0) : CL_SUCCESS;
}

cl_int enter(const char *call, const char *subject)
{
    FILE *trace = setting("trace") ? fopen(setting("trace"), "a") : NULL;
    if (trace) {
        fprintf(trace, "%ld %s\n", (long)getpid(), call);
        fclose(trace);
    }
    /* fault CALL TEXT ACTION, where * stands for any subject */
    for (char **line = lines; *line; line++) {
        const char *fault = after(*line, "fault");
        const char *text = fault ? after(fault, call) : NULL;
        const size_t length = text ? strcspn(text, " ") : 0;
        for (const char *at = subject; text; at++) {
            if (*text == '*' || strncmp(at, text, length) == 0)
                return act(text + length + 1);
            if (!*at)
                break;
        }
    }
    return CL_SUCCESS;
}

__attribute__((constructor)) static void on_load(void)
{
    read_script();
    enter("load", "");
    /* Copies notice each other through the environment, as real drivers do through symbols. */
    if (setting("marks"))
        set_mark(setting("marks"));
}

__attribute__((destructor)) static void on_unload(void)
{
    enter("unload", "");
}

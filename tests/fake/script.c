/* Reads LIBRARY.conf, so that copies of the library can play different parts side by side. */
#include "fake.h"

#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

enum { MOST_LINES = 512 };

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
    Dl_info self;
    char *path = NULL;
    if (!dladdr(lines, &self) || asprintf(&path, "%s.conf", self.dli_fname) < 0)
        abort();
    FILE *file = fopen(path, "r");
    free(path);
    for (size_t i = 0; file; i++) {
        char *line = NULL;
        size_t room = 0;
        if (getline(&line, &room, file) < 0) {
            free(line);
            break;
        }
        line[strcspn(line, "\n")] = '\0';
        refuse_if_wrong(line, i);
        lines[i] = line;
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
        raise(SIGSEGV);
    if (after(action, "bus"))
        raise(SIGBUS);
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
    if (after(action, "fork") && fork() < 0)
        abort();
    if (after(action, "hang") || after(action, "fork")) {
        signal(SIGTERM, SIG_IGN);
        signal(SIGINT, SIG_IGN);
        for (;;)
            pause();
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
        if (text && (*text == '*' || memmem(subject, strlen(subject), text, length)))
            return act(text + length + 1);
    }
    return CL_SUCCESS;
}

__attribute__((constructor)) static void on_load(void)
{
    read_script();
    enter("load", "");
    /* Copies notice each other through the environment, as real drivers do through symbols. */
    if (setting("marks"))
        setenv(setting("marks"), "1", 1);
}

__attribute__((destructor)) static void on_unload(void)
{
    enter("unload", "");
}

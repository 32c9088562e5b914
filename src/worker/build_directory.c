#include "worker/build_directory.h"

#include "opencl/build_options.h"
#include "os/file.h"
#include "os/opens.h"
#include "os/system.h"
#include "worker/channel.h"

/* clang searches its directories after those of -I. */
#define SEARCH_VARIABLE "CPATH"

static char *users_search;

static void extend_search(const char *directories)
{
    const char *before = getenv(SEARCH_VARIABLE);
    users_search = before ? xstrdup(before) : NULL;
    char *search = before && *before ? xformat("%s:%s", directories, before) : xstrdup(directories);
    set_variable(SEARCH_VARIABLE, search);
    free(search);
}

/* NULL is the directory in which the worker started. */
static void go_to(const char *directory)
{
    if (!directory_leave())
        die("cannot return to the working directory");
    if (directory && !directory_enter(directory))
        die("cannot enter %s", directory);
}

void build_directory_move(const js *program, const js *compilation)
{
    go_to(js_text_or(compilation, "directory", js_text(program, "directory")));
}

char *compilation_options(const js *program, const js *compilation)
{
    return options_join(js_text_or(compilation, "options", ""), js_text_or(program, "options", ""));
}

void build_directory_enter(const js *program)
{
    go_to(js_text(program, "directory"));
    if (js_text(program, "search"))
        extend_search(js_text(program, "search"));
    opens_start();
}

/* From each path to its stamp when it was first tried. */
static void send_opens(void)
{
    js *opened = js_object();
    uint64_t position = 0;
    uint64_t stamp = 0;
    for (const char *path = NULL; (path = opens_next(&position, &stamp));)
        if (!js_has(opened, path))
            js_set_uint(opened, path, stamp);
    send_field("opens_complete", js_bool(opens_are_complete()));
    send_field("opened", opened);
}

void build_directory_leave(const js *program)
{
    opens_stop();
    send_opens();
    if (js_text(program, "search")) {
        set_variable(SEARCH_VARIABLE, users_search);
        free(users_search);
    }
    go_to(NULL);
}

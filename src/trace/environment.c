#include "trace/environment.h"

#include "os/command.h"
#include "os/file.h"
#include "os/scratch.h"
#include "trace/tracer/protocol.h"

#include <errno.h>

#define TRACER "libclprobe-trace.so"
#define PRELOAD "libclprobe-preload.so"

/* In the build tree, in an installation that has been moved, and where it was installed. */
static char *find_library(const char *name)
{
    static const char *const places[] = {"", "../lib/clprobe/", "../lib64/clprobe/", PKGLIBDIR "/"};
    char *executable = own_executable();
    char *beside = path_directory(executable ? executable : "/");
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(places); i++) {
        char *path = xformat("%s%s%s", *places[i] == '/' ? "" : beside, places[i], name);
        found = is_regular_file(path) ? path_resolve(path) : NULL;
        free(path);
    }
    free(beside);
    free(executable);
    return found;
}

/* A list of paths cannot hold one with a separator. */
static char *listable(char *path, const char *separators)
{
    if (!strpbrk(path, separators))
        return path;
    char *link = path_join(scratch_directory(), path_base(path));
    if (!make_link(path, link))
        die("cannot create %s: %s", link, strerror(errno));
    free(path);
    return link;
}

static void set_list(struct list *settings, const char *name, const char *first, const char *second)
{
    const bool has_both = first && *first && second && *second;
    list_add_owned(settings, xformat("%s=%s%s%s", name, first ? first : "", has_both ? ":" : "",
                                     second ? second : ""));
}

/* It comes last, since a library such as a sanitizer's may need to be first. */
static void add_preload(struct list *settings)
{
    char *preload = find_library(PRELOAD);
    if (!preload)
        return;
    preload = listable(preload, ": ");
    set_list(settings, "LD_PRELOAD", getenv("LD_PRELOAD"), preload);
    set_list(settings, "ASAN_OPTIONS", getenv("ASAN_OPTIONS"), TRACE_SANITIZER_OPTIONS);
    free(preload);
}

bool trace_environment(struct list *settings, const char *socket_path, const struct list *options,
                       struct text *error)
{
    char *tracer = find_library(TRACER);
    if (!tracer)
        return fail(error,
                    "trace needs " TRACER ", which is neither beside clprobe nor in " PKGLIBDIR);
    tracer = listable(tracer, ":");
    char *addition = list_join(options, " ");
    list_add_owned(settings, xformat(TRACE_SOCKET_VARIABLE "=%s", socket_path));
    list_add_owned(settings, xformat(TRACE_LIBRARY_VARIABLE "=%s", tracer));
    list_add_owned(settings, xformat(TRACE_OPTIONS_VARIABLE "=%s", addition));
    /* The first layer is the one nearest to the driver, so the user's own have had their say. */
    set_list(settings, "OPENCL_LAYERS", tracer, getenv("OPENCL_LAYERS"));
    /* A trace within a trace finds it there already. */
    if (!starts_with(getenv("OCL_ICD_FILENAMES"), tracer))
        set_list(settings, "OCL_ICD_FILENAMES", tracer, getenv("OCL_ICD_FILENAMES"));
    add_preload(settings);
    free(addition);
    free(tracer);
    return true;
}

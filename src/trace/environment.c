/* The variables that make an application load the tracer. */
#include "trace/trace.h"

#include "os/file.h"
#include "os/scratch.h"
#include "os/system.h"

#define TRACER BY_SYSTEM("libclprobe-trace.so", "libclprobe-trace.dll")
#define PRELOAD "libclprobe-preload.so"
#define PLACES BY_SYSTEM("neither beside clprobe nor in " PKGLIBDIR, "not beside clprobe.exe")

/* Looks in the build tree, in an installation that has been moved, and where it was installed. */
static char *find_library(const char *name)
{
    static const char *const places[] = {"", "../lib/clprobe", "../lib64/clprobe", PKGLIBDIR};
    AUTO_FREE char *executable = own_executable();
    AUTO_FREE char *beside = path_directory(string_or(executable, "/"));
    for (size_t i = 0; i < BY_SYSTEM(COUNT_OF(places), 1); i++) {
        AUTO_FREE char *directory = path_join(beside, places[i]);
        AUTO_FREE char *path = path_join(directory, name);
        if (is_regular_file(path))
            return path_resolve(path);
    }
    return NULL;
}

/* On Windows, a loader reads the list in its application's code page. */
static bool is_listable(const char *path, const char *separators)
{
    for (const char *at = path; *at; at++)
        if (strchr(separators, *at) || (ON_WINDOWS && (unsigned char)*at > '~'))
            return false;
    return true;
}

/* A library whose path cannot be in a variable's list is copied. */
static void make_listable(char **path, const char *separators)
{
    if (is_listable(*path, separators))
        return;
    AUTO(text_free) struct text bytes = {0};
    AUTO(text_free) struct text error = {0};
    AUTO_FREE char *original = *path;
    *path = path_join(scratch_directory(), path_base(original));
    /* On a file system that runs no code, a copy could not be loaded. */
    if (!directory_allows_execution(scratch_directory()) && make_link(original, *path))
        return;
    if (!file_read(original, 64 * MIB, &bytes, &error) ||
        !file_replace(*path, bytes.data, bytes.length, &error))
        die("cannot copy %s: %s", original, text_view(&error));
}

static void set_list(struct list *settings, const char *name, const char *first, const char *second)
{
    const char *separator = first && *first && second && *second ? PATH_LIST_SEPARATOR : "";
    list_add_owned(settings, xformat("%s=%s%s%s", name, string_or(first, ""), separator,
                                     string_or(second, "")));
}

/* The library comes last, since another, such as a sanitizer's, may need to be first. */
static void add_preload(struct list *settings)
{
    AUTO_FREE char *preload = find_library(PRELOAD);
    if (!preload)
        return;
    make_listable(&preload, PATH_LIST_SEPARATOR " ");
    set_list(settings, "LD_PRELOAD", getenv("LD_PRELOAD"), preload);
    set_list(settings, "ASAN_OPTIONS", getenv("ASAN_OPTIONS"), TRACE_SANITIZER_OPTIONS);
}

/* For the loaders that take no layer. */
static void add_other_ways(struct list *settings, const char *tracer)
{
    list_add_owned(settings, xformat(TRACE_LIBRARY_VARIABLE "=%s", tracer));
    /* A trace within a trace finds the tracer in this list already. */
    if (!starts_with(getenv("OCL_ICD_FILENAMES"), tracer))
        set_list(settings, "OCL_ICD_FILENAMES", tracer, getenv("OCL_ICD_FILENAMES"));
    add_preload(settings);
}

bool trace_environment(struct trace *trace, struct list *settings, struct text *error)
{
    const struct trace_request *request = &trace->request;
    AUTO_FREE char *found = find_library(TRACER);
    if (!found)
        return fail(error, "trace needs " TRACER ", which is " PLACES);
    /* Khronos's loader loads a DLL in a way that is not defined for a path with slashes. */
    trace->tracer = path_with_own_separators(found);
    make_listable(&found, PATH_LIST_SEPARATOR);
    AUTO_FREE char *tracer = path_with_own_separators(found);
    AUTO_FREE char *addition = list_join(request->options, " ");
    AUTO_FREE char *patterns = list_join(request->launches, " ");
    list_add_owned(settings, xformat(TRACE_SOCKET_VARIABLE "=%s", trace->processes.socket_path));
    list_add_owned(settings, xformat(TRACE_OPTIONS_VARIABLE "=%s", addition));
    list_add_owned(settings, xformat(TRACE_LAUNCHES_VARIABLE "=%s", patterns));
    list_add_owned(settings, xformat(TRACE_PROFILE_VARIABLE "=%s", request->profiles ? "1" : ""));
    /* The first layer is the one nearest to the driver, so the user's own have had their say. */
    set_list(settings, "OPENCL_LAYERS", tracer, getenv("OPENCL_LAYERS"));
    if (!ON_WINDOWS)
        add_other_ways(settings, tracer);
    return true;
}

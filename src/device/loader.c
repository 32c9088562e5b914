#include "device/loader.h"

#include "base/unicode.h"
#include "device/layers.h"
#include "model/report.h"
#include "os/file.h"
#include "os/scratch.h"

#include <errno.h>
#include <stdio.h>

static bool holds(const struct text *image, const char *string)
{
    return image->length && find_bytes(image->data, image->length, string, strlen(string) + 1);
}

/* Whether the string ends in the name, with or without a slash after it. */
static bool names_directory(const char *string, const char *name)
{
    const size_t length = strlen(string) - ends_with(string, "/");
    return length >= strlen(name) && starts_with(string + length - strlen(name), name);
}

/* The directory is compiled in: conda's loader, for one, reads its own prefix. */
static js *compiled_in_directory(const struct text *image, const char *name)
{
    for (size_t at = 0; at < image->length; at += strlen(image->data + at) + 1) {
        const char *string = image->data + at;
        if (!names_directory(string, name))
            continue;
        /* In CUDA's loader, other data runs straight into the string. */
        const char *start = string + strlen(string);
        while (start > string && (is_identifier_char(start[-1]) || strchr("/.-+@ ", start[-1])))
            start--;
        return js_string(utf8_valid(string, strlen(string)) && *string == '/' ? string
                                                                              : strchr(start, '/'));
    }
    return js_format("/etc/OpenCL%s", name);
}

/* Old loaders do not say who they are, but each holds the names of the variables that it reads. */
static void add_habits(js *loader)
{
    static const char *const variables[] = {
        "OCL_ICD_VENDORS",       "OCL_ICD_FILENAMES",        "OPENCL_VENDOR_PATH",
        "OCL_ICD_PLATFORM_SORT", "OCL_ICD_DEFAULT_PLATFORM", "OPENCL_LAYERS",
        "OPENCL_LAYER_PATH",
    };
    struct text image = {0};
    struct text error = {0};
    file_read(js_text(loader, "path"), 16 * MIB, &image, &error);
    js *reads = js_set(loader, "variables", js_array());
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (holds(&image, variables[i]))
            js_push(reads, js_string(variables[i]));
    const bool ocl_icd =
        js_has_string(reads, "OPENCL_VENDOR_PATH") || js_has_string(reads, "OCL_ICD_PLATFORM_SORT");
    const bool narrows =
        js_has_string(reads, "OCL_ICD_VENDORS") || js_has_string(reads, "OCL_ICD_FILENAMES");
    js_set_text(loader, "family", ocl_icd ? "ocl-icd" : narrows ? "khronos" : "vendor");
    js_set(loader, "directory",
           ocl_icd || narrows ? compiled_in_directory(&image, "/vendors") : NULL);
    if (js_has_string(reads, "OPENCL_LAYER_PATH"))
        js_set(loader, "layer_directory", compiled_in_directory(&image, "/layers"));
    text_free(&image);
    text_free(&error);
}

static void ask(struct pool *pool, struct team *team, struct job *job, const char *operation)
{
    job_free(job);
    *job = (struct job){.order = js_object()};
    js_set_text(job->order, "op", operation);
    team_submit(team, job);
    pool_run(pool, ONE_JOB_PER_TEAM);
}

/* The worker ended before it touched the loader, so its first words are the best clue. */
static js *worker_error(const struct job *job)
{
    const char *said = text_view(&job->errors);
    return js_format("%s%s%.*s", job->detail, *said ? ", after: " : "",
                     (int)size_min(strcspn(said, "\n"), 400), said);
}

static void examine(struct pool *pool, struct team *team, js *loader, struct job *job)
{
    static const char *const fields[] = {"path",   "name",           "version",
                                         "vendor", "opencl_version", "error"};
    ask(pool, team, job, "loader");
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        js_set(loader, fields[i], js_share(js_get(job->answer, fields[i])));
    if (job->end != JOB_DONE && equal(job->call, JOB_FIRST_STEP)) {
        js_set(loader, "worker_error", worker_error(job));
        return;
    }
    if (js_text(loader, "path")) {
        add_habits(loader);
        /* The drivers that it loaded all the same may be to blame, and get their own turn. */
        if (!js_has_string(js_get(loader, "variables"), "OCL_ICD_VENDORS"))
            return;
        /* Few programs ask a loader its name, but all ask for the platforms. */
        if (job->end != JOB_TIMED_OUT)
            ask(pool, team, job, "platforms");
    }
    if (job->end != JOB_DONE)
        record_fault(loader, job_end_name(job->end), job->call, job->detail);
}

js *loader_examine(struct pool *pool, const char *name)
{
    struct team *team = pool_add_team(pool, name, name, NULL);
    /* Asking a loader its name loads every driver, so it is shown none. */
    team_set_variable(team, "OCL_ICD_VENDORS", "/dev/null/none/");
    team_set_variable(team, "OCL_ICD_FILENAMES", NULL);
    team_without_layers(team);
    js *loader = js_object();
    js_set(loader, "path", NULL);
    struct job job = {0};
    if (pool_start_worker(pool, team))
        examine(pool, team, loader, &job);
    else
        js_set_text(loader, "worker_error", strerror(errno));
    if (is_fault(loader) && !js_text(loader, "path"))
        js_set_text(loader, "requested", name);
    pool_dismiss(pool, team);
    job_free(&job);
    return loader;
}

/* Loaders follow readdir, so the files are made first and then filled in the order it gives. */
static char *write_vendor_directory(const struct list *libraries)
{
    char *directory = scratch_path(".vendors/");
    struct list names = {0};
    bool written = make_directory(directory);
    for (size_t i = 0; i < libraries->count; i++) {
        char *path = xformat("%s%zu.icd", directory, i);
        FILE *file = fopen(path, "w");
        written = file && fclose(file) == 0 && written;
        free(path);
    }
    written = written && directory_list(directory, &names) && names.count == libraries->count;
    for (size_t i = 0; written && i < names.count; i++) {
        char *path = path_join(directory, names.items[i]);
        FILE *file = fopen(path, "w");
        if (file)
            fprintf(file, "%s\n", libraries->items[i]);
        written = file && fclose(file) == 0;
        free(path);
    }
    if (!written)
        die("cannot write in %s: %s", directory, strerror(errno));
    list_free(&names);
    return directory;
}

static void use_directory(struct team *team, const struct list *libraries)
{
    char *directory = write_vendor_directory(libraries);
    team_set_variable(team, "OCL_ICD_VENDORS", directory);
    team_set_variable(team, "OCL_ICD_FILENAMES", NULL);
    free(directory);
}

struct team *team_for_driver(struct pool *pool, const char *loader, const char *label,
                             const char *library)
{
    struct team *team = pool_add_team(pool, label, loader, library);
    team_set_variable(team, "OCL_ICD_DEFAULT_PLATFORM", NULL);
    team_set_variable(team, "OCL_ICD_PLATFORM_SORT", "none");
    /* A loader would split such a name, or take it for something other than a library. */
    if (strchr(library, ':') || ends_with(library, ".icd") || is_directory(library)) {
        struct list alone = {0};
        list_add(&alone, library);
        use_directory(team, &alone);
        list_free(&alone);
    } else {
        team_set_variable(team, "OCL_ICD_VENDORS", library);
        team_set_variable(team, "OCL_ICD_FILENAMES", library);
    }
    return team;
}

struct team *team_for_libraries(struct pool *pool, const char *loader, const char *label,
                                const struct list *libraries)
{
    struct team *team = pool_add_team(pool, label, loader, NULL);
    use_directory(team, libraries);
    return team;
}

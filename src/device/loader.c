#include "device/loader.h"

#include "base/unicode.h"
#include "model/driver_order.h"
#include "os/file.h"
#include "os/registry.h"
#include "os/scratch.h"
#include "pool/protocol.h"

#include <errno.h>
#include <stdio.h>

static bool holds(const struct text *image, const char *string)
{
    return image->length && find_bytes(image->data, image->length, string, strlen(string) + 1);
}

/* Whether the string ends in the name, with or without a slash after it. */
static bool names_directory(const char *string, const char *name)
{
    const size_t length = strlen(string) - path_ends_in_separator(string);
    return length >= strlen(name) && starts_with(string + length - strlen(name), name);
}

/* The directory is compiled in: conda's loader, for one, reads its own prefix. */
static char *compiled_in_directory(const struct text *image, const char *name)
{
    for (size_t at = 0; at < image->length; at += strlen(image->data + at) + 1) {
        const char *string = image->data + at;
        if (!names_directory(string, name))
            continue;
        /* In CUDA's loader, other data runs straight into the string. */
        const char *start = string + strlen(string);
        while (start > string && (is_identifier_char(start[-1]) || strchr("/.-+@ ", start[-1])))
            start--;
        return xstrdup(utf8_valid(string, strlen(string)) && path_is_absolute(string)
                           ? string
                           : strpbrk(start, PATH_SEPARATORS));
    }
    return xformat(USUAL_REGISTRY "%s", name);
}

/* Old loaders do not say who they are, but each holds the names of the variables that it reads. */
void loader_read_file(struct loader *loader)
{
    static const char *const variables[] = {
        "OCL_ICD_VENDORS",       "OCL_ICD_FILENAMES",        "OPENCL_VENDOR_PATH",
        "OCL_ICD_PLATFORM_SORT", "OCL_ICD_DEFAULT_PLATFORM", "OPENCL_LAYERS",
        "OPENCL_LAYER_PATH",
    };
    AUTO(text_free) struct text image = {0};
    file_read(loader->path, 16 * MIB, &image, NULL);
    loader->was_read = true;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (holds(&image, variables[i]))
            list_add(&loader->variables, variables[i]);
    if (ON_WINDOWS) {
        loader->family = holds(&image, VENDORS_KEY) ? LOADER_KHRONOS : LOADER_VENDOR;
        loader->reads_adapters = answer_of(holds(&image, ADAPTER_VALUE));
        return;
    }
    if (loader_reads(loader, "OPENCL_VENDOR_PATH") || loader_reads(loader, "OCL_ICD_PLATFORM_SORT"))
        loader->family = LOADER_OCL_ICD;
    else if (loader_reads(loader, "OCL_ICD_VENDORS") || loader_reads(loader, "OCL_ICD_FILENAMES"))
        loader->family = LOADER_KHRONOS;
    else
        loader->family = LOADER_VENDOR;
    if (loader->family != LOADER_VENDOR)
        loader->directory = compiled_in_directory(&image, "/vendors");
    if (loader_reads(loader, "OPENCL_LAYER_PATH"))
        loader->layer_directory = compiled_in_directory(&image, "/layers");
}

static void ask(struct pool *pool, struct team *team, struct job *job, const char *operation)
{
    job_free(job);
    *job = (struct job){.order = order_encode(operation, NULL, NULL)};
    pool_ask(pool, team, job);
}

static void ask_name(struct pool *pool, struct team *team, struct job *job, struct loader *loader)
{
    ask(pool, team, job, "loader-name");
    AUTO(driver_answer_free) struct driver_answer answer = driver_answer_decode(job->answer);
    set_string(&loader->name, answer.name);
    set_string(&loader->version, answer.version);
    set_string(&loader->vendor, answer.vendor);
    set_string(&loader->opencl_version, answer.opencl_version);
}

void loader_ask_name(struct pool *pool, struct team *team, struct loader *loader)
{
    AUTO(job_free) struct job job = {0};
    ask_name(pool, team, &job, loader);
}

bool drivers_load_directly(void)
{
    return ON_WINDOWS || variable_value("CLPROBE_LOAD_DIRECTLY");
}

static void examine(struct pool *pool, struct team *team, struct loader *loader)
{
    AUTO(job_free) struct job job = {0};
    ask(pool, team, &job, "loader");
    AUTO(driver_answer_free) struct driver_answer answer = driver_answer_decode(job.answer);
    loader->was_asked = true;
    loader->path = copy_string(answer.path);
    loader->error = copy_string(answer.error);
    if (job.end != JOB_DONE && equal(job.call, JOB_FIRST_STEP)) {
        /* The worker ended before it touched the loader, so its first words are the best clue. */
        const char *said = text_view(&job.errors);
        loader->worker_error = xformat("%s%s%.*s", job.detail, *said ? ", after: " : "",
                                       (int)size_min(strcspn(said, "\n"), 400), said);
        return;
    }
    if (loader->path) {
        loader_read_file(loader);
        if (drivers_load_directly())
            return;
        ask_name(pool, team, &job, loader);
        /* Such a loader has loaded its drivers, which may be to blame and get their own turn. */
        if (!loader_reads(loader, "OCL_ICD_VENDORS"))
            return;
        /* Few programs ask a loader its name, but all ask for the platforms. */
        if (job.end != JOB_TIMED_OUT)
            ask(pool, team, &job, "platforms");
    }
    job_note_fault(&job, &loader->verdict);
    loader->has_verdict = outcome_is_fault(loader->verdict.outcome);
}

struct loader loader_examine(struct pool *pool, const char *name)
{
    struct team *team = pool_add_team(pool, name, name, NULL);
    /* Asking a loader its name loads every driver, so it is shown none. */
    team_set_variable(team, "OCL_ICD_VENDORS", "/dev/null/none/");
    team_set_variable(team, "OCL_ICD_FILENAMES", NULL);
    team_without_layers(team);
    struct loader loader = {.was_tried = true};
    if (pool_start_worker(pool, team))
        examine(pool, team, &loader);
    else
        loader.worker_error = xstrdup(strerror(errno));
    if (loader.has_verdict && !loader.path)
        loader.requested = xstrdup(name);
    pool_dismiss(pool, team);
    return loader;
}

const char *loader_directory(const struct loader *loader)
{
    return string_or(loader->directory, USUAL_REGISTRY "/vendors");
}

/* Writes in place, since a rename could change the order of the directory. */
static bool write_line(const char *directory, const char *name, const char *line)
{
    AUTO_FREE char *path = path_join(directory, name);
    FILE *file = fopen(path, "w");
    if (file)
        fprintf(file, "%s\n", line);
    return file && fclose(file) == 0;
}

/* Loaders follow readdir, so the files are made first and then filled in the order it gives. */
static void use_directory(struct team *team, const struct list *libraries)
{
    AUTO_FREE char *directory = scratch_path(".vendors/");
    AUTO(list_free) struct list names = {0};
    bool written = make_directory(directory);
    for (size_t i = 0; written && i < libraries->count; i++) {
        AUTO_FREE char *name = xformat("%zu.icd", i);
        written = write_line(directory, name, "");
    }
    written = written && directory_list(directory, &names) && names.count == libraries->count;
    for (size_t i = 0; written && i < names.count; i++)
        written = write_line(directory, names.items[i], libraries->items[i]);
    if (!written)
        die("cannot write in %s: %s", directory, strerror(errno));
    team_set_variable(team, "OCL_ICD_VENDORS", directory);
    team_set_variable(team, "OCL_ICD_FILENAMES", NULL);
}

struct team *team_for_driver(struct pool *pool, const char *loader, const char *label,
                             const char *library)
{
    if (drivers_load_directly())
        return pool_add_team(pool, label, NO_LOADER, library);
    struct team *team = pool_add_team(pool, label, loader, library);
    team_set_variable(team, "OCL_ICD_DEFAULT_PLATFORM", NULL);
    team_set_variable(team, "OCL_ICD_PLATFORM_SORT", "none");
    /* A loader would split such a name, or take it for something other than a library. */
    if (!path_fits_list(library) || ends_with(library, ".icd") || is_directory(library)) {
        AUTO(list_free) struct list alone = {0};
        list_add(&alone, library);
        use_directory(team, &alone);
    } else {
        team_set_variable(team, "OCL_ICD_VENDORS", library);
        team_set_variable(team, "OCL_ICD_FILENAMES", library);
    }
    return team;
}

struct team *team_for_libraries(struct pool *pool, const char *loader, const char *label,
                                const struct list *libraries)
{
    if (drivers_load_directly()) {
        struct team *direct = pool_add_team(pool, label, NO_LOADER, NULL);
        EACH (library, libraries->items, libraries->count)
            team_add_library(direct, *library);
        return direct;
    }
    struct team *team = pool_add_team(pool, label, loader, NULL);
    use_directory(team, libraries);
    return team;
}

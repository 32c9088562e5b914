#include "replay/export/parts.h"

#include "os/file.h"

#include <errno.h>
#include <inttypes.h>

bool export_check_directory(const char *directory, struct text *error)
{
    AUTO(list_free) struct list names = {0};
    if (!path_exists(directory))
        return directory_can_be_filled(directory) ||
               fail(error, "--export: cannot create %s", directory);
    if (!directory_list(directory, &names))
        return fail(error, "--export: cannot use %s: %s", directory, strerror(errno));
    return !names.count ||
           fail(error, "--export: %s is not empty; choose another directory", directory);
}

static void put_preface(struct text *code, const struct loaded_launch *loaded)
{
    const struct recorded_launch *launch = &loaded->launch;
    text_format(code, "/*\n * Launch %" PRIu64 " of an application, alone: the kernel ",
                launch->number);
    put_literal(code, launch->kernel);
    text_put(code, ".\n * It was recorded on ");
    put_literal(code, string_or(launch->device_name, "?"));
    text_put(code, ", with the driver ");
    put_literal(code, string_or(launch->driver_version, "?"));
    text_put(code, ".\n *\n * In this directory, run:\n *\n"
                   " *     cc repro.c -lOpenCL -o repro\n"
                   " *     ./repro [PLATFORM:DEVICE]\n *\n");
    text_put(code,
             loaded->without_result
                 ? " * The recording has no result for it, so this shows only whether it runs.\n"
                 : " * It exits with 1 if the result differs from the recorded one by more than "
                   "rounding.\n");
    text_put(
        code,
        " * It exits with 2 if a call fails. The launch itself is in main, at the end.\n */\n");
}

static void make_parents(const char *directory)
{
    AUTO_FREE char *parent = path_parent(directory);
    if (!*directory || path_exists(directory))
        return;
    make_parents(parent);
    make_directory(directory);
}

static bool write_export(const struct exported_launch *launch, const char *trace,
                         const char *directory, struct text *error)
{
    struct export_job job = {*launch, directory, path_resolve(trace), .error = error};
    create_privately();
    make_parents(directory);
    put_preface(&job.code, launch->loaded);
    text_add(&job.code, repro_helpers, repro_helpers_length);
    export_program(&job);
    export_main(&job);
    export_add_file(&job, "repro.c", job.code.data, job.code.length);
    export_pictures(&job);
    text_free(&job.code);
    free(job.trace);
    return !error->length;
}

bool export_launch(const struct exported_launch *launch, const char *trace, const char *directory,
                   const struct run_options *options, struct text *error)
{
    if (!export_check_directory(directory, error))
        return false;
    if (launch->bench) {
        bench_learn_types(launch->bench);
        return write_export(launch, trace, directory, error);
    }
    /* Without a build, nothing is known of the kernel but what the recording says. */
    const struct recorded_launch *recorded = &launch->loaded->launch;
    const struct kernel kernel = {recorded->kernel,
                                  .arity = known_figure(recorded->argument_count)};
    const struct runner runner = {launch->runner->device, launch->runner->built, &kernel};
    AUTO(bench_close) struct bench bench = {0};
    struct exported_launch described = *launch;
    described.bench = &bench;
    bench_open(&bench, NULL, &runner, launch->program, options);
    return bench_load(&bench, launch->loaded, error) &&
           write_export(&described, trace, directory, error);
}

#include "cli/outputs.h"

#include "cli/output_conflicts.h"
#include "compile/compile_commands.h"
#include "os/destination.h"
#include "os/file.h"
#include "os/stamp.h"
#include "render/formats/depfile.h"
#include "render/formats/sarif.h"
#include "render/terminal/terminal.h"

/* The paths of all files and headers, as keys. */
static js *dependencies_of(const struct batch *batch)
{
    js *paths = js_object();
    for (size_t r = 0; r < batch->recipes.count; r++) {
        const struct program *program = &batch->requests[r].program;
        for (size_t i = 0; i < program->file_count; i++)
            if (program->files[i]->text->location)
                js_set(paths, program->files[i]->path, NULL);
    }
    for (size_t i = 0; i < batch->recipes.sources.count; i++)
        if (is_regular_file(batch->recipes.sources.items[i]))
            js_set(paths, batch->recipes.sources.items[i], NULL);
    batch_add_observed(batch, false, paths);
    return paths;
}

static bool names_stream(const char *path)
{
    struct destination destination = destination_of(path);
    destination_free(&destination);
    return destination.names_descriptor;
}

static char *with_suffix(const char *path, const char *old, const char *new)
{
    const size_t stem = strlen(path) - (ends_with(path, old) ? strlen(old) : 0);
    return xformat("%.*s%s", (int)stem, path, new);
}

/* A stream's name is no target, so the last resort is a stamp named after the first operand. */
static char *depfile_target(const struct options *options)
{
    if (options->output && !names_stream(options->output))
        return xstrdup(options->output);
    if (!names_stream(options->depfile))
        return with_suffix(options->depfile, ".d", "");
    char *operand = with_suffix(options_subject(options), "/", "");
    char *target = with_suffix(equal(operand, "-") ? "stdin" : operand, ".cl", ".ok");
    free(operand);
    return target;
}

void outputs_claim_stdout(const struct options *options)
{
    if (!options->json && output_conflicts_with_stdout(options))
        terminal_divert_output();
}

bool outputs_check(const struct options *options, const struct batch *batch, struct text *error)
{
    js *dependencies = dependencies_of(batch);
    char *target = options->depfile ? depfile_target(options) : NULL;
    const bool good = output_conflicts_check(options, batch, dependencies, NULL, error) &&
                      (!target || depfile_check(target, dependencies, error));
    free(target);
    js_free(dependencies);
    return good;
}

static bool write_output(struct invocation *invocation, const char *path,
                         const struct text *content)
{
    struct text error = {0};
    struct destination destination = destination_of(path);
    /* What has been said so far may be going to the same stream. */
    terminal_flush();
    const bool written = destination_write(&destination, content, &error);
    if (error.length)
        complain("%s", error.data);
    if (!written)
        invocation_fail(invocation, STATUS_USAGE);
    destination_free(&destination);
    text_free(&error);
    return written;
}

/* Also after a refusal, lest an older report pass for this one; unless the file is at fault. */
static void write_sarif(struct invocation *invocation, const struct batch *batch)
{
    const struct options *options = invocation->options;
    struct text content = {0};
    struct text already_told = {0};
    js *dependencies = dependencies_of(batch);
    if (output_conflicts_check(options, batch, dependencies, "--sarif", &already_told)) {
        sarif_write(&content, invocation->report);
        write_output(invocation, options->sarif, &content);
    }
    js_free(dependencies);
    text_free(&already_told);
    text_free(&content);
}

static bool write_depfile(struct invocation *invocation, const struct batch *batch)
{
    char *target = depfile_target(invocation->options);
    js *paths = dependencies_of(batch);
    struct text content = {0};
    if (js_has(paths, target))
        put_line(ERR, PLAIN,
                 "clprobe: note: the depfile's target is %s, which it also depends on; for make, "
                 "name the depfile after a stamp, as in %s.ok.d",
                 target, target);
    depfile_write(&content, target, paths);
    const bool written = write_output(invocation, invocation->options->depfile, &content);
    text_free(&content);
    js_free(paths);
    free(target);
    return written;
}

static void write_compile_commands(struct invocation *invocation, const struct batch *batch)
{
    js *entries = compile_commands(batch->requests, batch->recipes.count);
    struct text content = {0};
    js_print(&content, entries, true);
    write_output(invocation, invocation->options->compile_commands, &content);
    text_free(&content);
    js_free(entries);
}

/* A build takes time, and can reveal more headers. */
static bool check_again(struct invocation *invocation, const struct batch *batch)
{
    struct text error = {0};
    const bool good = outputs_check(invocation->options, batch, &error);
    if (!good) {
        complain("%s", error.data);
        report_add_finding(invocation->report, "input-refused", "error",
                           options_subject(invocation->options), error.data);
        invocation_fail(invocation, STATUS_USAGE);
    }
    text_free(&error);
    return good;
}

static void note_stale(const char *path)
{
    if (path && is_regular_file(path))
        put_line(ERR, PLAIN, "clprobe: note: nothing was saved, so %s is as it was before", path);
}

void outputs_write(struct invocation *invocation, const struct batch *batch)
{
    const struct options *options = invocation->options;
    bool good = !batch->refusal && check_again(invocation, batch);
    if (options->sarif)
        write_sarif(invocation, batch);
    if (good && options->compile_commands)
        write_compile_commands(invocation, batch);
    /* Without its depfile, make would take a new binary for up to date ever after. */
    if (good && options->depfile)
        good = write_depfile(invocation, batch);
    const js *build = js_at(js_get(invocation->report->json, "builds"), 0);
    /* The status is then 0, so nothing else would show that these files are old. */
    if (js_is(build, "status", "skipped")) {
        note_stale(options->output);
        note_stale(options->assembly);
    }
    if (!good || !js_is(build, "status", "ok"))
        return;
    if (options->output)
        write_output(invocation, options->output, &batch_result(batch, 0, 0)->binary);
    if (options->assembly)
        write_output(invocation, options->assembly, &batch_result(batch, 0, 0)->assembly);
}

bool outputs_were_refused(const struct invocation *invocation)
{
    return js_find(js_get(invocation->report->json, "findings"), "code", "input-refused") != NULL;
}

/* --watch must not take clprobe's own update of an -a file for a reason to run again. */
static void save(struct invocation *invocation, struct batch *batch, const char *path,
                 const struct text *content)
{
    struct list updated = {0};
    JS_MEMBERS (data, batch->data_stamps)
        if (same_file(data.key, path))
            list_add(&updated, data.key);
    if (write_output(invocation, path, content))
        for (size_t i = 0; i < updated.count; i++)
            js_set_uint(batch->data_stamps, updated.items[i], file_stamp(updated.items[i]));
    list_free(&updated);
}

void outputs_save(struct invocation *invocation, struct batch *batch, const struct text *contents)
{
    const struct list *saves = &invocation->options->run.saves;
    if (!saves->count || (contents && !check_again(invocation, batch)))
        return;
    for (size_t i = 0; i < saves->count; i++) {
        const char *path = strchr(saves->items[i], '=') + 1;
        if (contents && contents[i].length)
            save(invocation, batch, path, &contents[i]);
        else
            note_stale(path);
    }
}

#include "cli/outputs.h"

#include "cli/output_conflicts.h"
#include "model/finding.h"
#include "os/destination.h"
#include "os/file.h"
#include "render/formats/formats.h"
#include "render/terminal/terminal.h"

/* The set of the paths of all files and headers. */
static struct map dependencies_of(const struct batch *batch)
{
    struct map paths = {0};
    EACH (request, batch->requests, batch->recipes.count)
        for (size_t i = 0; i < request->program.file_count; i++)
            if (request->program.files[i]->text->location)
                map_add(&paths, request->program.files[i]->path);
    EACH (source, batch->recipes.sources.items, batch->recipes.sources.count)
        if (is_regular_file(*source))
            map_add(&paths, *source);
    batch_list_observed(batch, false, &paths);
    return paths;
}

static bool names_stream(const char *path)
{
    AUTO(destination_free) struct destination destination = destination_of(path);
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
    const char *subject = options_subject(options);
    AUTO_FREE char *operand = xstrndup(subject, path_trimmed_length(subject));
    return with_suffix(equal(operand, "-") ? "stdin" : operand, ".cl", ".ok");
}

void outputs_claim_stdout(const struct options *options)
{
    if (!options->json && output_conflicts_with_stdout(options))
        terminal_divert_output();
}

bool outputs_check(const struct options *options, const struct batch *batch, struct text *error)
{
    AUTO(map_free) struct map dependencies = dependencies_of(batch);
    AUTO_FREE char *target = options->depfile ? depfile_target(options) : NULL;
    return output_conflicts_check(options, batch, &dependencies, NULL, error) &&
           (!target || depfile_accepts(target, &dependencies, error));
}

static bool write_output(struct invocation *invocation, const char *path,
                         const struct text *content)
{
    AUTO(text_free) struct text error = {0};
    AUTO(destination_free) struct destination destination = destination_of(path);
    /* What has been said so far may be going to the same stream. */
    terminal_flush();
    const bool written = destination_write(&destination, content, &error);
    if (error.length)
        complain("%s", error.data);
    if (!written)
        invocation_fail(invocation, STATUS_USAGE);
    return written;
}

/* Writes the SARIF file after a refusal too, so that an old one is not taken for this run's. */
static void write_sarif(struct invocation *invocation, const struct batch *batch)
{
    AUTO(text_free) struct text content = {0};
    AUTO(text_free) struct text already_told = {0};
    AUTO(map_free) struct map dependencies = dependencies_of(batch);
    if (!output_conflicts_check(invocation->options, batch, &dependencies, "--sarif",
                                &already_told))
        return;
    sarif_write(&content, invocation->report);
    write_output(invocation, invocation->options->sarif, &content);
}

static bool write_depfile(struct invocation *invocation, const struct batch *batch)
{
    AUTO_FREE char *target = depfile_target(invocation->options);
    AUTO(map_free) struct map paths = dependencies_of(batch);
    AUTO(text_free) struct text content = {0};
    if (map_has(&paths, target))
        put_line(ERR, PLAIN,
                 "clprobe: note: the depfile's target is %s, which it also depends on; for make, "
                 "name the depfile after a stamp, as in %s.ok.d",
                 target, target);
    depfile_add(&content, target, &paths);
    return write_output(invocation, invocation->options->depfile, &content);
}

static void write_compile_commands(struct invocation *invocation, const struct batch *batch)
{
    AUTO_JS js *entries = compile_commands(batch->requests, batch->recipes.count);
    AUTO(text_free) struct text content = {0};
    js_print(&content, entries, true);
    write_output(invocation, invocation->options->compile_commands, &content);
}

void refuse_input(struct invocation *invocation, const char *subject, const char *reason)
{
    complain("%s", reason);
    finding_add(invocation->report, CODE_INPUT_REFUSED, SEVERITY_ERROR, subject, "%s", reason);
    invocation_fail(invocation, STATUS_USAGE);
}

/* A build takes time, and can reveal more headers. */
static bool check_again(struct invocation *invocation, const struct batch *batch)
{
    AUTO(text_free) struct text error = {0};
    const bool good = outputs_check(invocation->options, batch, &error);
    if (!good)
        refuse_input(invocation, options_subject(invocation->options), error.data);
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
    const struct builds *builds = invocation->report->builds;
    const enum outcome outcome = builds->count ? builds->items->verdict.outcome : OUTCOME_FAILED;
    /* The status is then 0, so nothing else would show that these files are old. */
    if (outcome == OUTCOME_SKIPPED) {
        note_stale(options->output);
        note_stale(options->assembly);
    }
    if (!good || outcome != OUTCOME_OK)
        return;
    if (options->output)
        write_output(invocation, options->output, &batch_result(batch, 0, 0)->binary);
    if (options->assembly)
        write_output(invocation, options->assembly, &batch_result(batch, 0, 0)->assembly);
}

bool outputs_were_refused(const struct invocation *invocation)
{
    return finding_with_code(invocation->report, CODE_INPUT_REFUSED) != NULL;
}

/* --watch must not take clprobe's own update of an -a file for a reason to run again. */
static void save(struct invocation *invocation, struct batch *batch, const char *path,
                 const struct text *content)
{
    AUTO(list_free) struct list updated = {0};
    MAP_EACH (file, &batch->data_files)
        if (same_file(file->key, path))
            list_add(&updated, file->key);
    if (write_output(invocation, path, content))
        EACH (name, updated.items, updated.count)
            map_put(&batch->data_files, *name)->number = file_stamp(*name);
}

void outputs_save(struct invocation *invocation, struct batch *batch, const struct text *contents)
{
    const struct list *saves = &invocation->options->run.saves;
    if (!saves->count || (contents && !check_again(invocation, batch)))
        return;
    for (size_t i = 0; i < saves->count; i++) {
        const char *path = assigned_value(saves->items[i]);
        if (contents && contents[i].length)
            save(invocation, batch, path, &contents[i]);
        else
            note_stale(path);
    }
}

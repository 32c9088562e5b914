#include "cli/output_conflicts.h"

#include "os/destination.h"
#include "os/file.h"
#include "run/options.h"

/* A file or a stream that an option writes. */
struct output {
    const char *option;
    bool is_binary;
    struct destination destination;
};

struct outputs {
    struct output *items;
    size_t count;
};

/* The paths that a command reads. */
struct inputs {
    struct list files;
    /* Those of -a, which --save may update. */
    struct list arguments;
};

static void add_output(struct outputs *outputs, const char *option, const char *path,
                       bool is_binary)
{
    if (path)
        *APPEND(outputs->items, outputs->count) =
            (struct output){option, is_binary, destination_of(path)};
}

static struct outputs outputs_of(const struct options *options)
{
    struct outputs outputs = {0};
    add_output(&outputs, "--json", options->json ? "-" : NULL, false);
    add_output(&outputs, "--sarif", options->sarif, false);
    add_output(&outputs, "--depfile", options->depfile, false);
    add_output(&outputs, "--compile-commands", options->compile_commands, false);
    add_output(&outputs, "--asm", options->assembly, false);
    add_output(&outputs, "-o", options->output, true);
    for (size_t i = 0; i < options->run.saves.count; i++)
        add_output(&outputs, "--save", assigned_value(options->run.saves.items[i]), true);
    return outputs;
}

static void outputs_free(struct outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        destination_free(&outputs->items[i].destination);
    free(outputs->items);
}

static struct inputs inputs_of(const struct options *options, const struct batch *batch,
                               const struct map *dependencies)
{
    struct inputs inputs = {0};
    data_files_of(&options->run.arguments, &inputs.arguments);
    data_files_of(&options->run.expectations, &inputs.files);
    list_extend(&inputs.files, &options->operands);
    list_extend(&inputs.files, &options->response_files);
    list_extend(&inputs.files, &options->manifests);
    for (size_t i = 0; i < options->targets.count; i++)
        list_add_owned(&inputs.files, xstrndup(options->targets.items[i],
                                               report_path_length(options->targets.items[i])));
    if (path_has_directory(options->loader))
        list_add(&inputs.files, options->loader);
    MAP_EACH (path, dependencies)
        list_add(&inputs.files, path->key);
    /* These add the files that were refused, and the places where a header would be found. */
    MAP_EACH (path, &batch->snapshot->noted_paths)
        if (!map_has(dependencies, path->key) && !list_has(&inputs.arguments, path->key))
            list_add(&inputs.files, path->key);
    return inputs;
}

static const char *shown_path(const struct output *output)
{
    return equal(output->destination.path, "-") ? "standard output" : output->destination.path;
}

static bool check_spares_inputs(const struct output *output, const struct list *inputs,
                                struct text *error)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const char *input = equal(inputs->items[i], "-") ? "standard input" : inputs->items[i];
        if (!destination_changes(&output->destination, inputs->items[i]))
            continue;
        fail(error, "%s is an input, and would be overwritten by %s", input, output->option);
        if (!equal(input, shown_path(output)))
            text_format(error, ": %s is the same file", shown_path(output));
        return false;
    }
    return true;
}

static bool check_alone(const struct output *output, const struct outputs *outputs,
                        struct text *error)
{
    EACH (other, outputs->items, outputs->count) {
        if (other == output || !destinations_collide(&output->destination, &other->destination))
            continue;
        fail(error, "%s and %s would both write to %s", output->option, other->option,
             shown_path(output));
        if (!equal(shown_path(output), shown_path(other)))
            text_format(error, ": %s is the same file", shown_path(other));
        return false;
    }
    return true;
}

/* Binaries have a NUL, but for NVIDIA's, which are PTX. */
static bool holds_binary(const char *path)
{
    AUTO(text_free) struct text content = {0};
    return !file_read(path, SOURCE_LIMIT, &content, NULL) ||
           strlen(text_view(&content)) < content.length ||
           contains(text_view(&content), "\n.target ");
}

/* In "--sarif *.cl", the first source is taken for the output's name. */
static bool check_is_no_source(const struct output *output, struct text *error)
{
    const char *path = output->destination.path;
    return !ends_with(path, ".cl") || !is_regular_file(path) ||
           (output->is_binary && holds_binary(path)) ||
           fail(error, "%s looks like a source, and would be overwritten by %s", path,
                output->option);
}

static bool check_output(const struct output *output, const struct inputs *inputs,
                         struct text *error)
{
    const struct destination *destination = &output->destination;
    const bool may_update = equal(output->option, "--save") && destination->descriptor < 0 &&
                            !destination->names_descriptor;
    if (output->is_binary && destination_is_terminal(destination))
        return fail(error, "%s writes binary data, and %s is a terminal", output->option,
                    shown_path(output));
    return destination_check(destination, error) &&
           check_spares_inputs(output, &inputs->files, error) &&
           (may_update || check_spares_inputs(output, &inputs->arguments, error)) &&
           check_is_no_source(output, error);
}

bool output_conflicts_check(const struct options *options, const struct batch *batch,
                            const struct map *dependencies, const char *only, struct text *error)
{
    AUTO(outputs_free) struct outputs outputs = outputs_of(options);
    struct inputs inputs = inputs_of(options, batch, dependencies);
    bool good = true;
    for (size_t i = 0; good && i < outputs.count; i++) {
        const struct output *output = &outputs.items[i];
        if (!only || equal(only, output->option))
            good = check_alone(output, &outputs, error) && check_output(output, &inputs, error);
    }
    list_free(&inputs.files);
    list_free(&inputs.arguments);
    return good;
}

bool output_conflicts_are_possible(const struct options *options)
{
    AUTO(outputs_free) struct outputs outputs = outputs_of(options);
    return outputs.count > (options->json ? 1U : 0U);
}

bool output_conflicts_with_stdout(const struct options *options)
{
    AUTO(outputs_free) struct outputs outputs = outputs_of(options);
    AUTO(destination_free) struct destination standard = destination_of("-");
    EACH (output, outputs.items, outputs.count)
        if (destinations_collide(&output->destination, &standard))
            return true;
    return false;
}

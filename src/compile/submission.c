#include "compile/submission.h"

#include "device/quirks.h"
#include "model/device.h"
#include "os/file.h"
#include "os/system.h"

#include <time.h>

/* Text that never repeats defeats the cache. It takes no line, so __LINE__ stays as it is. */
static void add_stamp(struct text *text)
{
    static unsigned long serial;
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    text_format(text, "/* clprobe %lld.%ld %lu %lu */", (long long)now.tv_sec, now.tv_nsec,
                process_id(), ++serial);
}

static void advance_span(struct span *span, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const bool ends_line = line_ending(bytes + i) == 1;
        span->line += ends_line;
        span->column = ends_line ? 1 : span->column + 1;
    }
}

/* The place that the data has reached, and how much of the data that accounts for. */
struct position {
    struct span next;
    size_t counted;
};

static void add_input(struct submission *submission, const struct program *program, size_t index,
                      struct position *position)
{
    struct text *data = &submission->data;
    const struct source_file *file = program->inputs[index];
    advance_span(&position->next, text_view(data) + position->counted,
                 data->length - position->counted);
    position->counted = data->length;
    struct span *span = APPEND(submission->spans, submission->span_count);
    *span = position->next;
    span->file = file;
    if (!submission->routes.copies) {
        text_add(data, file->text->bytes.data, file->text->bytes.length);
    } else if (header_routes_refer_to_input(&submission->routes, file, data)) {
        span->file = NULL;
    } else {
        header_routes_add_input(&submission->routes, file, data);
        if (file->text->scan.ends_open && index + 1 < program->input_count &&
            !program->options->link)
            text_char(data, '\n');
    }
}

static void add_texts(struct submission *submission, const struct program *program,
                      const struct text *prelude, bool stamped)
{
    struct position position = {0};
    for (size_t i = 0; i < program->input_count; i++) {
        const size_t start = submission->data.length;
        if (!i || program->options->link) {
            position = (struct position){{.compilation = i, .line = 1, .column = 1}, start};
            if (stamped)
                add_stamp(&submission->data);
            text_put(&submission->data, text_view(prelude));
        }
        add_input(submission, program, i, &position);
        /* rusticl 22 cannot compile an empty text. */
        if (program->options->link && submission->data.length == start &&
            !compile_options_are_exact(program->options))
            text_char(&submission->data, '\n');
        *APPEND(submission->spec.parts, submission->spec.part_count) =
            (struct slice){start, submission->data.length - start};
    }
}

static void add_directories(struct submission *submission, const struct device *device,
                            bool by_variable, struct text *string)
{
    const struct program *program = submission->routes.program;
    struct list *directories = &submission->routes.directories;
    const bool flags_have_one =
        program->search_path.count > program->options->include_directories.count;
    if (!directories->count && !flags_have_one && program_may_include(program) &&
        quirk_of(device, QUIRK_CACHE_MISSES_HEADERS))
        list_add(directories, empty_directory());
    if (by_variable && directories->count)
        submission->spec.search = path_list_join(directories);
    for (size_t i = 0; !by_variable && i < directories->count; i++)
        add_search_option(string, directories->items[i]);
}

/* Adds each file's name below the compilation's header directory, with its absolute path. */
static void list_embedded(struct compilation *compilation, const char *below)
{
    AUTO(list_free) struct list names = {0};
    AUTO_FREE char *path = path_join(compilation->header_directory, below);
    directory_list(path, &names);
    list_sort(&names, 0);
    EACH (entry, names.items, names.count) {
        AUTO_FREE char *name = path_join(below, *entry);
        AUTO_FREE char *file = path_join(compilation->header_directory, name);
        if (is_real_directory(file))
            list_embedded(compilation, name);
        else if (is_regular_file(file))
            map_put(&compilation->headers, name)->text = xstrdup(file);
    }
}

static enum program_form form_for(enum form form, const struct device *device)
{
    if (form == FORM_SPIRV)
        return device_version(device->entry) >= 201 ? PROGRAM_IL : PROGRAM_IL_KHR;
    return form == FORM_SOURCE ? PROGRAM_SOURCE : PROGRAM_BINARY;
}

/* For one input of a linked program. */
static void add_compilation(struct submission *submission, const struct program *program,
                            size_t index, const struct device *device)
{
    static const struct compile_options none;
    const struct compile_options *whole = program->options;
    const struct compile_options *part = index < whole->part_count ? &whole->parts[index] : &none;
    const char *embedded = string_or(part->embedded_directory, whole->embedded_directory);
    struct text string = {0};
    add_verbatim_options(&string, program, part, device);
    struct compilation *compilation =
        APPEND(submission->spec.compilations, submission->spec.compilation_count);
    *compilation = (struct compilation){.form = form_for(input_form(program, index), device),
                                        .options = text_take(&string),
                                        .directory = copy_string(part->directory)};
    if (embedded) {
        compilation->header_directory = path_resolve(embedded);
        list_embedded(compilation, "");
        map_extend(&submission->embedded_headers, &compilation->headers);
    }
    EACH (library, part->libraries, part->library_count)
        *APPEND(compilation->libraries, compilation->library_count) =
            (struct library_step){library->input_count, copy_string(library->options)};
}

void submission_prepare(struct submission *submission, const struct program *program,
                        const struct device *device, enum delivery delivery)
{
    const struct compile_options *options = program->options;
    const bool helped = program->form == FORM_SOURCE && delivery != DELIVER_VERBATIM;
    struct program_spec *spec = &submission->spec;
    AUTO(text_free) struct text prelude = {0};
    struct text string = {0};
    *submission = (struct submission){.spec = {.form = form_for(program->form, device),
                                               .link = options->link,
                                               .compile_only = options->compile_only}};
    if (helped) {
        const bool avoids_option =
            delivery == DELIVER_PLAINLY && quirk_of(device, QUIRK_WARNS_OF_SEARCH_OPTION);
        compile_options_place_macros(options, &string, &prelude);
        header_routes_plan(&submission->routes, program,
                           delivery == DELIVER_EXPLICITLY || avoids_option);
        add_directories(submission, device, avoids_option, &string);
        if (program->preamble)
            header_routes_add_input(&submission->routes, program->preamble, &prelude);
        add_users_flags(&string, options, device);
    } else {
        add_verbatim_options(&string, program, options, device);
    }
    spec->options = text_take(&string);
    spec->link_options = options->link_flags.count ? list_join(&options->link_flags, " ") : NULL;
    spec->directory =
        copy_string(string_or(submission->routes.working_directory, options->directory));
    for (size_t i = 0; options->link && i < program->input_count; i++)
        add_compilation(submission, program, i, device);
    if (prelude.length && program_mentions(program, "__LINE__"))
        text_put(&prelude, "#line 1 \"" RENUMBERED_TEXT "\"\n");
    add_texts(submission, program, &prelude, helped && quirk_of(device, QUIRK_CACHE_LOSES_LOG));
}

void submission_free(struct submission *submission)
{
    header_routes_free(&submission->routes);
    text_free(&submission->data);
    program_spec_free(&submission->spec);
    map_free(&submission->embedded_headers);
    free(submission->spans);
    *submission = (struct submission){0};
}

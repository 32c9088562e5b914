#include "build/submission.h"

#include "device/quirks.h"
#include "os/file.h"
#include "os/private.h"
#include "os/system.h"
#include "report/device.h"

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
    } else if (header_routes_refer_to_input(&submission->routes, program, file, data)) {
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
        js *part = js_push(submission->parts, js_object());
        js_set_uint(part, "offset", start);
        js_set_uint(part, "length", submission->data.length - start);
    }
}

static bool may_include(const struct program *program)
{
    for (size_t i = 0; i < program->input_count; i++)
        if (program->inputs[i]->text->scan.include_count)
            return true;
    return program->computes_includes || program->preamble;
}

static void add_directories(struct submission *submission, const struct program *program,
                            const struct device *device, bool by_variable)
{
    struct list *directories = &submission->routes.directories;
    const bool flags_have_one =
        program->search_path.count > program->options->include_directories.count;
    if (!directories->count && !flags_have_one && may_include(program) &&
        quirk_of(device, QUIRK_CACHE_MISSES_HEADERS))
        list_add(directories, empty_directory());
    for (size_t i = 0; i < directories->count; i++) {
        struct text *text = by_variable ? &submission->search_variable : &submission->options;
        text_separate(text, by_variable ? ":" : " ");
        text_format(text, "%s%s", by_variable ? "" : "-I ", directories->items[i]);
    }
}

static void add_users_flags(struct text *string, const struct compile_options *options,
                            const struct device *device)
{
    for (size_t i = 0; i < options->flags.count; i++) {
        text_separate(string, " ");
        text_put(string, options->flags.items[i]);
    }
    for (size_t i = 0; i < options->platform_flags.count; i++) {
        const char *flag = options->platform_flags.items[i];
        char *name = xstrndup(flag, strcspn(flag, "="));
        if (device_answers_to(device, name)) {
            text_separate(string, " ");
            text_put(string, flag + strlen(name) + 1);
        }
        free(name);
    }
}

static bool gets_whole_string(const struct compile_options *options, const struct device *device)
{
    for (size_t i = 0; i < options->exact_platforms.count; i++)
        if (device_answers_to(device, options->exact_platforms.items[i]))
            return true;
    return !options->exact_platforms.count;
}

static void add_exact_options(struct text *string, const struct compile_options *options,
                              const struct device *device)
{
    if (options->exact && gets_whole_string(options, device)) {
        text_separate(string, " ");
        text_put(string, options->exact);
        return;
    }
    struct build_options parsed = build_options_parse(options->exact);
    for (size_t i = 0; i < parsed.count; i++) {
        if (!is_vendors_option(&parsed.items[i])) {
            text_separate(string, " ");
            text_put(string, parsed.items[i].spelling);
        }
    }
    build_options_free(&parsed);
}

void add_all_flags(struct text *string, const struct compile_options *options,
                   const struct device *device)
{
    for (size_t i = 0; i < options->part_count; i++)
        add_all_flags(string, &options->parts[i], device);
    add_exact_options(string, options, device);
    add_users_flags(string, options, device);
}

static void add_verbatim_options(struct text *string, const struct program *program,
                                 const struct compile_options *options, const struct device *device)
{
    bool is_elsewhere = *program_directory(program);
    for (size_t i = 0; i < program->options->part_count; i++)
        is_elsewhere = is_elsewhere || *input_directory(program, i);
    /* An application's build is repeated to try fixes, which a cache must not hide. */
    if (options->exact && !options_have(options->exact, "-I") && may_include(program) &&
        quirk_of(device, QUIRK_CACHE_MISSES_HEADERS))
        text_format(string, "-I %s", empty_directory());
    add_exact_options(string, options, device);
    if (program->form == FORM_SOURCE)
        compile_options_spell(options, is_elsewhere, string);
    add_users_flags(string, options, device);
}

/* From each name below the directory to its absolute path. */
static void list_embedded(js *headers, const char *directory, const char *below)
{
    struct list names = {0};
    char *path = path_join(directory, below);
    directory_list(path, &names);
    list_sort(&names, 0);
    for (size_t i = 0; i < names.count; i++) {
        char *name = path_join(below, names.items[i]);
        char *file = path_join(directory, name);
        if (is_real_directory(file))
            list_embedded(headers, directory, name);
        else if (is_regular_file(file))
            js_set_text(headers, name, file);
        free(file);
        free(name);
    }
    free(path);
    list_free(&names);
}

static void add_embedded(struct submission *submission, js *compilation, const char *directory)
{
    char *whole = path_resolve(directory);
    js *headers = js_set(compilation, "headers", js_object());
    list_embedded(headers, whole, "");
    js_merge(submission->embedded, headers);
    js_set_text(compilation, "header_directory", whole);
    free(whole);
}

static void add_compilation(struct submission *submission, const struct program *program,
                            size_t index, const struct device *device)
{
    static const struct compile_options none;
    const struct compile_options *whole = program->options;
    const struct compile_options *part = index < whole->part_count ? &whole->parts[index] : &none;
    js *compilation = js_push(submission->compilations, js_object());
    struct text string = {0};
    add_verbatim_options(&string, program, part, device);
    js_set_text(compilation, "options", text_view(&string));
    js_set_text(compilation, "form", form_for(input_form(program, index), device));
    js_set_text(compilation, "directory", part->directory);
    if (part->embedded_directory || whole->embedded_directory)
        add_embedded(submission, compilation,
                     part->embedded_directory ? part->embedded_directory
                                              : whole->embedded_directory);
    js *libraries = js_set(compilation, "libraries", js_array());
    for (size_t i = 0; i < part->library_count; i++) {
        js *library = js_push(libraries, js_object());
        js_set_uint(library, "inputs", part->libraries[i].input_count);
        js_set_text(library, "options", part->libraries[i].options);
    }
    text_free(&string);
}

const char *form_for(enum form form, const struct device *device)
{
    const bool has_core_il = device_version(device->entry) >= 201;
    const char *const forms[] = {"source", has_core_il ? "il" : "il_khr", "binary"};
    return forms[form];
}

void submission_prepare(struct submission *submission, const struct program *program,
                        const struct device *device, enum delivery delivery)
{
    const struct compile_options *options = program->options;
    const bool helped = program->form == FORM_SOURCE && delivery != DELIVER_VERBATIM;
    struct text prelude = {0};
    *submission = (struct submission){
        .parts = js_array(), .compilations = js_array(), .embedded = js_object()};
    if (helped) {
        const bool avoids_option =
            delivery == DELIVER_PLAINLY && quirk_of(device, QUIRK_WARNS_OF_SEARCH_OPTION);
        compile_options_place_macros(options, &submission->options, &prelude);
        header_routes_plan(&submission->routes, program,
                           delivery == DELIVER_EXPLICITLY || avoids_option);
        add_directories(submission, program, device, avoids_option);
        if (program->preamble)
            header_routes_add_input(&submission->routes, program->preamble, &prelude);
        add_users_flags(&submission->options, options, device);
    } else {
        add_verbatim_options(&submission->options, program, options, device);
    }
    for (size_t i = 0; options->link && i < program->input_count; i++)
        add_compilation(submission, program, i, device);
    if (prelude.length && program_mentions(program, "__LINE__"))
        text_put(&prelude, "#line 1 \"" RENUMBERED_TEXT "\"\n");
    add_texts(submission, program, &prelude, helped && quirk_of(device, QUIRK_CACHE_LOSES_LOG));
    text_free(&prelude);
}

void submission_free(struct submission *submission)
{
    header_routes_free(&submission->routes);
    text_free(&submission->data);
    text_free(&submission->options);
    text_free(&submission->search_variable);
    js_free(submission->parts);
    js_free(submission->compilations);
    js_free(submission->embedded);
    free(submission->spans);
    *submission = (struct submission){0};
}

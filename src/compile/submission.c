#include "compile/submission.h"

#include "compile/compilations.h"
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

static void add_directories(struct submission *submission, const struct program *program,
                            const struct device *device, bool by_variable)
{
    struct list *directories = &submission->routes.directories;
    const bool flags_have_one =
        program->search_path.count > program->options->include_directories.count;
    if (!directories->count && !flags_have_one && program_may_include(program) &&
        quirk_of(device, QUIRK_CACHE_MISSES_HEADERS))
        list_add(directories, empty_directory());
    for (size_t i = 0; i < directories->count; i++) {
        struct text *text = by_variable ? &submission->search_variable : &submission->options;
        text_separate(text, by_variable ? ":" : " ");
        text_format(text, "%s%s", by_variable ? "" : "-I ", directories->items[i]);
    }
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
        js_push(submission->compilations,
                describe_compilation(program, i, device, submission->embedded));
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

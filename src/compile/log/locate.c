/* Turns the places of a driver's log into the user's paths, lines and source text. */
#include "base/unicode.h"
#include "compile/log/files.h"
#include "source/scan/scan.h"

const struct source_file *file_at_path(const struct program *program, const char *path)
{
    for (size_t i = 0; i < program->file_count; i++)
        if (equal(path, program->files[i]->path))
            return program->files[i];
    return NULL;
}

size_t program_order(const struct source_file *file, size_t line)
{
    size_t low = 0;
    size_t high = file->text->scan.include_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (file->text->scan.includes[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return file->lines_before + line + (low ? file->inclusions[low - 1].added_lines : 0);
}

/* What the place means if no #line of the user's is in force. */
static struct spot plain_spot(struct log_files *files, size_t compilation,
                              const struct place *place)
{
    /* Every compilation starts with the same lines of clprobe's. */
    if (equal(place->file, RENUMBERED_TEXT) && files->submission->span_count)
        return submitted_spot(files->submission, compilation,
                              place->line + files->submission->spans[0].line - 1, place->column);
    if (!*place->file)
        return submitted_spot(files->submission, compilation, place->line, place->column);
    struct spot spot = {log_files_find(files, place->file), place->line, place->column};
    if (spot.file && spot.file->text->repairs.leading_bom && spot.line == 1 &&
        spot.column > strlen(UTF8_BOM))
        spot.column -= strlen(UTF8_BOM);
    return spot;
}

static void move_to(const struct log_files *files, struct place *place, const struct spot *spot,
                    bool with_excerpt)
{
    set_string(&place->file, spot->file->path);
    place->line = spot->line;
    place->column = spot->column;
    if (with_excerpt)
        excerpt_line(&files->items[spot->file->index].lines, &spot->file->text->bytes, place);
}

/* The spot's file is NULL if the place is in no file. */
static struct spot locate_place(struct log_files *files, size_t compilation, struct place *place,
                                const char *message)
{
    if (!place->file)
        return (struct spot){0};
    const struct spot plain = plain_spot(files, compilation, place);
    const struct reading reading = undo_renumbering(files, compilation, place, message, plain);
    if (reading.spot.file)
        move_to(files, place, &reading.spot, !reading.doubtful && !equal(message, INCLUDED_FROM));
    /* Generated code points to its origin with #line, and that is the file to edit. */
    if (reading.renamed && plain.file)
        move_to(files, place, &plain, false);
    if (!reading.spot.file &&
        (is_in_submitted_text(place) || equal(place->file, "<command line>"))) {
        set_string(&place->file, COMMAND_LINE);
        place->line = place->column = 0;
    }
    return reading.spot;
}

/* True if one of the notes says how the header was reached. */
static bool locate_notes(struct log_files *files, struct diagnostic *diagnostic)
{
    bool has_includer = false;
    size_t kept = 0;
    EACH (note, diagnostic->notes, diagnostic->note_count) {
        locate_place(files, diagnostic->compilation, &note->place, note->message);
        const bool is_includer = equal(note->message, INCLUDED_FROM);
        /* clprobe's own #include lines are none of the user's business. */
        if (is_includer && equal(note->place.file, COMMAND_LINE)) {
            note_free(note);
            continue;
        }
        has_includer |= is_includer;
        diagnostic->notes[kept++] = *note;
    }
    diagnostic->note_count = kept;
    return has_includer;
}

/* PoCL never says how a header was reached, and clang says it once per header. */
static void add_include_notes(struct diagnostics *list, struct diagnostic *diagnostic,
                              const struct source_file *file)
{
    for (; file && file->parent && file->parent_line && file->inclusion_count == 1;
         file = file->parent) {
        const struct place place = {.file = file->parent->path, .line = file->parent_line};
        diagnostics_add_note(list, diagnostic, &place, INCLUDED_FROM);
    }
}

/* The first place where the name stands before a parenthesis. */
static struct spot first_use(const struct program *program, const char *name)
{
    for (size_t i = 0; i < program->file_count; i++) {
        const char *text = text_view(&program->files[i]->text->bytes);
        struct lexer lexer = lexer_open(contains(text, name) ? text : "");
        for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;) {
            const struct token word = token;
            token = lexer_next(&lexer);
            if (token.mark != '(' || !token_is(&word, name))
                continue;
            const char *start = word.start;
            while (start > text && !line_ending(start - 1))
                start--;
            return (struct spot){program->files[i], word.line, (size_t)(word.start - start) + 1};
        }
    }
    return (struct spot){0};
}

/* A linker knows the function that it lacks, but not where the user wrote it. */
static struct spot locate_symbol(const struct log_files *files, struct diagnostic *diagnostic)
{
    struct unknown_name unknown = unknown_name_in(diagnostic->message);
    const struct spot spot =
        unknown.is_function ? first_use(files->program, unknown.name) : (struct spot){0};
    diagnostic->from_linker = unknown.is_function;
    if (spot.file)
        move_to(files, &diagnostic->place, &spot, true);
    free(unknown.name);
    return spot;
}

static void locate_diagnostics(struct diagnostics *diagnostics, struct log_files *files)
{
    enum { MOST_SYMBOLS = 200 };
    size_t symbols = 0;
    EACH (diagnostic, diagnostics->items, diagnostics->count) {
        struct spot spot =
            locate_place(files, diagnostic->compilation, &diagnostic->place, diagnostic->message);
        if (!diagnostic->place.file && symbols++ < MOST_SYMBOLS)
            spot = locate_symbol(files, diagnostic);
        if (spot.file)
            diagnostic->order = program_order(spot.file, spot.line);
        else if (equal(diagnostic->place.file, COMMAND_LINE))
            diagnostic->order = 0;
        if (!locate_notes(files, diagnostic))
            add_include_notes(diagnostics, diagnostic, spot.file);
    }
}

void read_logs(const struct logs *logs, const struct program *program,
               const struct submission *submission, struct diagnostics *diagnostics,
               struct other_lines *other_lines)
{
    if (!logs->text->length)
        return;
    struct log_files files = log_files_open(program, submission);
    AUTO(map_free) struct map quotable = {0};
    find_literal_lines(program, &quotable);
    for (size_t i = 0; i < logs->count; i++) {
        const size_t start = logs->parts[i].offset;
        const size_t end = i + 1 < logs->count ? logs->parts[i + 1].offset : logs->text->length;
        const struct log_context context = {logs->parts[i].compilation, &quotable, log_files_has,
                                            &files};
        AUTO_FREE char *log = xstrndup(logs->text->data + start, end - start);
        log_parse(log, &context, diagnostics, other_lines);
    }
    locate_diagnostics(diagnostics, &files);
    log_files_close(&files);
}

#include "compile/log/files.h"

#include "os/file.h"

struct log_files log_files_open(const struct program *program, const struct submission *submission)
{
    struct log_files files = {.program = program,
                              .submission = submission,
                              .late_texts = snapshot_new(),
                              .by_path = js_object()};
    for (size_t i = 0; i < program->file_count; i++) {
        APPEND(files.items, files.count)->file = program->files[i];
        if (program->files[i]->text->location)
            js_set_uint(files.by_path, program->files[i]->text->location, i);
        if (submission->routes.copies && submission->routes.copies[i])
            js_set_uint(files.by_path, submission->routes.copies[i], i);
    }
    return files;
}

static size_t adopt(struct log_files *files, const char *path)
{
    const struct program *program = files->program;
    const struct source_text *text =
        snapshot_read(files->late_texts, path, program->options->verbatim);
    struct source_file *file = xcalloc(1, sizeof *file);
    *file = (struct source_file){
        .path = program_path_for(program, path),
        .text = text,
        .index = files->count,
        .inclusions = xcalloc(text->scan.include_count, sizeof *file->inclusions),
        .lines_before = program->total_lines,
    };
    APPEND(files->items, files->count)->file = file;
    return file->index;
}

/* Drivers put an embedded header in a place of their own, and only its name stays. */
static const char *embedded_copy(const struct log_files *files, const char *path)
{
    for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
        if (js_text(files->submission->embedded, tail))
            return js_text(files->submission->embedded, tail);
    return path;
}

static char *path_for_compiler(const struct program *program, const char *path)
{
    for (size_t i = 0; i < program->options->part_count; i++) {
        char *whole = path_join(input_directory(program, i), path);
        if (is_regular_file(whole))
            return whole;
        free(whole);
    }
    return path_join(program_directory(program), path);
}

const struct source_file *log_files_find(struct log_files *files, const char *path)
{
    path = embedded_copy(files, path);
    /* In the empty directory, a relative path is one of the driver's built-in headers. */
    if (*path != '/' && files->submission->routes.working_directory)
        return NULL;
    if (!js_has(files->by_path, path)) {
        char *whole = path_for_compiler(files->program, path);
        char *location = location_of(whole);
        if (!js_has(files->by_path, location))
            js_set(files->by_path, location,
                   is_regular_file(whole) ? js_uint(adopt(files, whole)) : NULL);
        free(whole);
        js_set(files->by_path, path, js_share(js_get(files->by_path, location)));
        free(location);
    }
    uint64_t index = 0;
    const bool found = js_as_uint(js_get(files->by_path, path), &index) && index < files->count;
    return found ? files->items[index].file : NULL;
}

bool log_files_has(struct log_files *files, const char *path)
{
    const struct source_file *file = log_files_find(files, path);
    /* The driver's own temporary file may still be there, but not among the user's. */
    return file && (file->index < files->program->file_count || *file->path != '/');
}

struct spot submitted_spot(const struct submission *submission, size_t compilation, size_t line,
                           size_t column)
{
    for (size_t i = submission->span_count; i-- > 0;) {
        const struct span *span = &submission->spans[i];
        const bool on_first_line = span->line == line && column;
        if (span->compilation != compilation || span->line > line ||
            (on_first_line && span->column > column))
            continue;
        return (struct spot){span->file, line - (span->line - 1),
                             on_first_line ? column - (span->column - 1) : column};
    }
    return (struct spot){0};
}

const char *log_files_line(const struct log_files *files, const struct spot *spot, size_t *length)
{
    return line_of_text(&files->items[spot->file->index].lines, &spot->file->text->bytes,
                        spot->line, length);
}

void log_files_close(const struct log_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        line_index_free(&files->items[i].lines);
        if (i >= files->program->file_count)
            source_file_free((struct source_file *)files->items[i].file);
    }
    free(files->items);
    snapshot_free(files->late_texts);
    js_free(files->by_path);
}

bool is_in_submitted_text(const struct place *place)
{
    return !*place->file || equal(place->file, RENUMBERED_TEXT);
}

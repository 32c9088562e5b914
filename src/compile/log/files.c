#include "compile/log/files.h"

#include "os/file.h"

static void add_file(struct log_files *files, const struct source_file *file, const char *location)
{
    APPEND(files->items, files->count)->file = file;
    if (location)
        map_put(&files->by_path, location)->pointer = (void *)file;
}

struct log_files log_files_open(const struct program *program, const struct submission *submission)
{
    struct log_files files = {
        .program = program, .submission = submission, .late_texts = snapshot_new()};
    for (size_t i = 0; i < program->file_count; i++) {
        add_file(&files, program->files[i], program->files[i]->text->location);
        if (submission->routes.copies && submission->routes.copies[i])
            map_put(&files.by_path, submission->routes.copies[i])->pointer = program->files[i];
    }
    return files;
}

/* Reads a header that only the compiler has found. */
static void adopt(struct log_files *files, const char *path, const char *location)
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
    add_file(files, file, location);
}

/* Drivers put an embedded header in a place of their own, and only its name stays. */
static const char *embedded_copy(const struct log_files *files, const char *path)
{
    for (const char *tail = path; tail; tail = path_next_tail(tail))
        if (map_has(&files->submission->embedded_headers, tail))
            return map_text(&files->submission->embedded_headers, tail);
    return path;
}

static char *path_for_compiler(const struct program *program, const char *path)
{
    for (size_t i = 0; i < program->options->part_count; i++) {
        AUTO_FREE char *whole = path_join(input_directory(program, i), path);
        if (is_regular_file(whole))
            return xstrdup(whole);
    }
    return path_join(program_directory(program), path);
}

const struct source_file *log_files_find(struct log_files *files, const char *path)
{
    path = embedded_copy(files, path);
    /* In the empty directory, a relative path is one of the driver's built-in headers. */
    if (!path_is_absolute(path) && files->submission->routes.working_directory)
        return NULL;
    if (!map_has(&files->by_path, path)) {
        AUTO_FREE char *whole = path_for_compiler(files->program, path);
        AUTO_FREE char *location = location_of(whole);
        if (!map_has(&files->by_path, location) && is_regular_file(whole))
            adopt(files, whole, location);
        map_put(&files->by_path, path)->pointer = map_pointer(&files->by_path, location);
    }
    return map_pointer(&files->by_path, path);
}

bool log_files_has(void *log_files, const char *path)
{
    struct log_files *files = log_files;
    const struct source_file *file = log_files_find(files, path);
    /* The driver's own temporary file may still be there, but not among the user's. */
    return file && (file->index < files->program->file_count || !path_is_absolute(file->path));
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

void log_files_close(struct log_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        line_index_free(&files->items[i].lines);
        if (i >= files->program->file_count)
            source_file_free((struct source_file *)files->items[i].file);
    }
    free(files->items);
    snapshot_free(files->late_texts);
    map_free(&files->by_path);
}

bool is_in_submitted_text(const struct place *place)
{
    return !*place->file || equal(place->file, RENUMBERED_TEXT);
}

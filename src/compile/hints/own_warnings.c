/* The warnings that come from clprobe, and not from a compiler. */
#include "compile/hints/rules.h"
#include "compile/kernels/kernels.h"

void warn_of_pitfalls(const struct evidence *evidence)
{
    AUTO(pitfalls_free) struct pitfalls pitfalls = find_pitfalls(evidence->program);
    EACH (pitfall, pitfalls.items, pitfalls.count) {
        const struct diagnostic warning = {
            .place = {.file = pitfall->file->path, .line = pitfall->line, .column = 1},
            .severity = SEVERITY_WARNING,
            .message = pitfall->message,
            .is_own = true,
            .order = pitfall->file->lines_before + pitfall->line,
        };
        diagnostics_add(&evidence->build->diagnostics, &warning);
    }
}

/* There is one index for each of the program's files. The caller frees the place's source. */
static void place_at_kernel(struct diagnostic *warning, const struct kernel *kernel,
                            const struct program *program, struct line_index *indexes)
{
    const struct source_file *file = file_at_path(program, kernel->file);
    size_t length = 0;
    const char *line =
        file ? line_of_text(&indexes[file->index], &file->text->bytes, kernel->line, &length)
             : NULL;
    if (!line)
        return;
    const size_t start = (size_t)(line - file->text->bytes.data);
    warning->place = (struct place){
        .file = file->path, .line = kernel->line, .column = kernel->offset - start + 1};
    warning->order = program_order(file, kernel->line);
    excerpt_line(&indexes[file->index], &file->text->bytes, &warning->place);
}

void warn_of_excesses(const struct evidence *evidence)
{
    const struct program *program = evidence->program;
    struct build *build = evidence->build;
    AUTO(excesses_free)
    struct excesses excesses = find_excesses(&build->kernels, program, evidence->device);
    if (!excesses.count)
        return;
    find_places_in_text(&build->kernels, program);
    AUTO_FREE struct line_index *indexes = xcalloc(program->file_count, sizeof *indexes);
    EACH (excess, excesses.items, excesses.count) {
        struct diagnostic warning = {.severity = SEVERITY_WARNING,
                                     .message = excess->message,
                                     .is_own = true,
                                     .code = excess->code,
                                     .order = NO_ORDER};
        place_at_kernel(&warning, excess->kernel, program, indexes);
        diagnostics_add(&build->diagnostics, &warning);
        free(warning.place.source);
    }
    EACH (index, indexes, program->file_count)
        line_index_free(index);
}

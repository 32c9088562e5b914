#include "compile/own_warnings.h"

#include "compile/from_text.h"
#include "compile/log/excerpt.h"
#include "compile/log/locate.h"
#include "compile/kernels/kernels.h"
#include "source/files/portability.h"

void warn_of_pitfalls(struct result *result, const struct program *program)
{
    struct pitfalls pitfalls = find_pitfalls(program);
    for (size_t i = 0; i < pitfalls.count; i++) {
        const struct pitfall *pitfall = &pitfalls.items[i];
        const struct diagnostic warning = {
            .place = {.file = pitfall->file->path, .line = pitfall->line, .column = 1},
            .severity = SEVERITY_WARNING,
            .message = pitfall->message,
            .is_own = true,
            .order = pitfall->file->lines_before + pitfall->line,
        };
        diagnostics_add(&result->diagnostics, &warning);
    }
    pitfalls_free(&pitfalls);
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

void warn_of_excesses(struct result *result, const struct program *program,
                      const struct device *device)
{
    struct excesses excesses = find_excesses(&result->kernels, program, device);
    if (!excesses.count)
        return;
    find_places_in_text(&result->kernels, program);
    struct line_index *indexes = xcalloc(program->file_count, sizeof *indexes);
    for (size_t i = 0; i < excesses.count; i++) {
        const struct excess *excess = &excesses.items[i];
        struct diagnostic warning = {.severity = SEVERITY_WARNING,
                                     .message = excess->message,
                                     .is_own = true,
                                     .code = bridge_code(excess->code),
                                     .order = NO_ORDER};
        place_at_kernel(&warning, excess->kernel, program, indexes);
        diagnostics_add(&result->diagnostics, &warning);
        free(warning.place.source);
    }
    for (size_t i = 0; i < program->file_count; i++)
        line_index_free(&indexes[i]);
    free(indexes);
    excesses_free(&excesses);
}

void fail_on_own_warnings(struct result *result)
{
    struct diagnostics *list = &result->diagnostics;
    if (result->outcome != OUTCOME_OK)
        return;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].is_own)
            diagnostics_set_severity(list, &list->items[i], SEVERITY_ERROR);
    if (list->kept[SEVERITY_ERROR])
        result_fail(result, OUTCOME_FAILED, NULL, NULL, "-Werror, on a warning of clprobe's");
}

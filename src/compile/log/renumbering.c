/*
 * Undoes #line. Drivers differ in whether they heed it, conditions may skip it, and numbers may
 * repeat, so each line that a place could mean is weighed against what the compiler said.
 */
#include "compile/log/files.h"

/* What speaks for a line; each outweighs all that follow it. */
enum { FITS_ECHO = 16, FITS_NAME = 8, FITS_COLUMN = 4, IS_IN_RANGE = 2, EXISTS = 1 };

/* The weighing for one place. */
struct search {
    const struct log_files *files;
    size_t compilation;
    const struct place *place;
    const char *message;
    struct reading best;
    unsigned best_score;
    bool any_marks;
};

static bool starts_or_ends_token(const char *line, size_t length, size_t offset)
{
    if (offset > length || !length)
        return false;
    const bool after_blank = !offset || line[offset - 1] == ' ' || line[offset - 1] == '\t';
    if (offset == length || line[offset] == ' ' || line[offset] == '\t')
        return !after_blank;
    return after_blank || !is_identifier_char(line[offset - 1]) ||
           !is_identifier_char(line[offset]);
}

static bool is_quoted_in(const char *message, const char *word, size_t room)
{
    size_t length = 0;
    while (length < room && is_identifier_char(word[length]))
        length++;
    AUTO_FREE char *quoted = xformat("'%.*s'", (int)length, word);
    return length && contains(message, quoted);
}

static unsigned score_of(const struct search *search, const struct spot *spot)
{
    size_t length = 0;
    const char *line = spot->file ? log_files_line(search->files, spot, &length) : NULL;
    if (!line)
        return 0;
    unsigned score = EXISTS;
    if (search->place->echo && echo_hash(line, length) == search->place->echo)
        score |= FITS_ECHO;
    if (!spot->column || !starts_or_ends_token(line, length, spot->column - 1))
        return score;
    const size_t offset = spot->column - 1;
    return score | FITS_COLUMN |
           (is_quoted_in(search->message, line + offset, length - offset) ? FITS_NAME : 0);
}

static void consider(struct search *search, struct spot spot, bool in_range, bool renamed)
{
    unsigned score = score_of(search, &spot);
    score |= score && in_range ? IS_IN_RANGE : 0;
    if (score > search->best_score) {
        search->best = (struct reading){spot, renamed, false};
        search->best_score = score;
    } else if (score && score == search->best_score) {
        search->best.doubtful |=
            spot.file != search->best.spot.file || spot.line != search->best.spot.line;
    }
}

/*
 * `span` is where the file starts in the submitted text, or NULL for a header. `name` is the one
 * that the last #line gave, and carries over to the next input.
 */
static void consider_marks(struct search *search, const struct source_file *file,
                           const struct span *span, bool is_named, const char **name)
{
    const struct include_scan *scan = &file->text->scan;
    const struct place *place = search->place;
    for (size_t i = 0; i < scan->line_mark_count; i++) {
        const struct line_mark *mark = &scan->line_marks[i];
        if (mark->file)
            *name = mark->file;
        const bool renamed = *name && equal(*name, place->file);
        search->any_marks |= renamed || is_named;
        if (!mark->number || place->line < mark->number || !(renamed || (is_named && !mark->file)))
            continue;
        const size_t line = mark->next_line + (place->line - mark->number);
        const bool in_range =
            (renamed || !*name) && (i + 1 == scan->line_mark_count || line + 1 < mark[1].next_line);
        consider(search,
                 span ? submitted_spot(search->files->submission, search->compilation,
                                       line + span->line - 1, place->column)
                      : (struct spot){file, line, place->column},
                 in_range, renamed);
    }
}

static bool follows_a_mark(const struct spot *spot)
{
    const struct include_scan *scan = spot->file ? &spot->file->text->scan : NULL;
    return scan && scan->line_mark_count && spot->line >= scan->line_marks[0].next_line;
}

struct reading undo_renumbering(const struct log_files *files, size_t compilation,
                                const struct place *place, const char *message, struct spot plain)
{
    const struct submission *submission = files->submission;
    struct search search = {
        .files = files, .compilation = compilation, .place = place, .message = message};
    const char *name = NULL;
    EACH (span, submission->spans, submission->span_count) {
        if (span->file && span->compilation == compilation)
            consider_marks(&search, span->file, span, is_in_submitted_text(place), &name);
    }
    for (size_t i = 0; i < files->count; i++) {
        const struct source_file *file = files->items[i].file;
        name = NULL;
        if (!file->is_input || file->inclusion_count)
            consider_marks(&search, file, NULL, !is_in_submitted_text(place) && file == plain.file,
                           &name);
    }
    if (!search.any_marks)
        return (struct reading){.spot = plain};
    if (!search.best.renamed)
        consider(&search, plain, !follows_a_mark(&plain), false);
    if (!search.best_score)
        return (struct reading){.spot = plain, .doubtful = true};
    search.best.doubtful |= plain.column && search.best_score < FITS_COLUMN;
    return search.best;
}

#include "render/build/matrix.h"

#include "render/build/verdicts.h"
#include "render/terminal/layout.h"

enum { INDENT = 2 };

struct row {
    size_t first_build;
    size_t build_count;
    char *name;
    char *label;
};

/* From the roomiest to the tightest. */
enum density { WORDS, MARKS, NUMBERED_MARKS };

struct matrix {
    const js *builds;
    const struct columns *columns;
    const char *noun;
    struct row *rows;
    size_t row_count;
    /* By row, then by column; NULL where nothing was built. */
    const struct outcome_look **cells;

    enum density density;
    size_t gap;
    /* Of each column, with the gap before it. */
    size_t *widths;
    size_t name_width;
};

static void add_row(struct matrix *matrix, size_t first, size_t count, const js *name_counts)
{
    const js *build = js_at(matrix->builds, first);
    const bool has_namesake = js_uint_or(name_counts, build_name(build), 0) > 1;
    *APPEND(matrix->rows, matrix->row_count) = (struct row){
        .first_build = first,
        .build_count = count,
        .name = has_namesake && js_text(build, "origin")
                    ? xformat("%s (%s)", build_name(build), js_text(build, "origin"))
                    : xstrdup(build_name(build)),
    };
}

static void gather_rows(struct matrix *matrix, bool failures_only)
{
    const js *builds = matrix->builds;
    js *name_counts = js_object();
    for (size_t first = 0; first < js_count(builds); first += builds_of_one_program(builds, first))
        js_add_to(name_counts, build_name(js_at(builds, first)), 1);
    for (size_t first = 0, count = 0; first < js_count(builds); first += count) {
        count = builds_of_one_program(builds, first);
        bool wanted = !failures_only;
        for (size_t i = first; i < first + count; i++)
            wanted |= has_failed(js_at(builds, i));
        if (wanted)
            add_row(matrix, first, count, name_counts);
    }
    js_free(name_counts);
}

static const struct outcome_look **cell_at(const struct matrix *matrix, size_t row, size_t column)
{
    return &matrix->cells[row * matrix->columns->count + column];
}

static void gather_cells(struct matrix *matrix)
{
    matrix->cells =
        xcalloc(matrix->row_count * matrix->columns->count, sizeof(const struct outcome_look *));
    for (size_t r = 0; r < matrix->row_count; r++) {
        for (size_t i = 0; i < matrix->rows[r].build_count; i++) {
            const js *build = js_at(matrix->builds, matrix->rows[r].first_build + i);
            *cell_at(matrix, r, column_position(matrix->columns, build)) = outcome_look_of(build);
        }
    }
}

static const char *cell_text(const struct matrix *matrix, const struct outcome_look *look)
{
    return !look ? "" : matrix->density == WORDS ? look->word : look->mark;
}

static char *heading_of(const struct matrix *matrix, size_t column)
{
    return matrix->density == NUMBERED_MARKS ? xformat("#%zu", column + 1)
                                             : xstrdup(matrix->columns->items[column].id);
}

/* Gives the width of all columns together. */
static size_t measure_columns(struct matrix *matrix, enum density density)
{
    size_t total = 0;
    matrix->density = density;
    matrix->gap = density == NUMBERED_MARKS ? 1 : 2;
    for (size_t c = 0; c < matrix->columns->count; c++) {
        char *heading = heading_of(matrix, c);
        size_t width = text_width(heading);
        for (size_t r = 0; r < matrix->row_count; r++)
            width = size_max(width, strlen(cell_text(matrix, *cell_at(matrix, r, c))));
        total += matrix->widths[c] = matrix->gap + width;
        free(heading);
    }
    return total;
}

static size_t longest_name(const struct matrix *matrix)
{
    size_t longest = strlen(matrix->noun);
    for (size_t r = 0; r < matrix->row_count; r++)
        longest = size_max(longest, text_width(matrix->rows[r].name));
    return longest;
}

static void drop_shared_directory(const struct matrix *matrix)
{
    const char *first = matrix->row_count ? matrix->rows[0].name : "";
    const char *options = strstr(first, " -");
    size_t shared = options ? (size_t)(options - first) : strlen(first);
    for (size_t r = 1; r < matrix->row_count; r++)
        while (strncmp(first, matrix->rows[r].name, shared) != 0)
            shared--;
    while (shared && first[shared - 1] != '/')
        shared--;
    for (size_t r = 0; shared > strlen(".../") && r < matrix->row_count; r++) {
        char *name = xformat(".../%s", matrix->rows[r].name + shared);
        free(matrix->rows[r].name);
        matrix->rows[r].name = name;
    }
}

static void choose_layout(struct matrix *matrix)
{
    const size_t width = terminal_width(OUT);
    matrix->widths = xcalloc(matrix->columns->count, sizeof *matrix->widths);
    size_t total = measure_columns(matrix, WORDS);
    if (longest_name(matrix) + total > width)
        drop_shared_directory(matrix);
    const size_t longest = longest_name(matrix);
    const size_t least = size_min(longest, size_max(strlen(matrix->noun), width / 3));
    if (least + total > width)
        total = measure_columns(matrix, MARKS);
    if (least + total > width)
        total = measure_columns(matrix, NUMBERED_MARKS);
    matrix->name_width = least + total > width ? least : size_min(longest, width - total);
}

/* Leading directories say least, and then the middle of what is left. */
static char *label_for(const char *name, size_t width)
{
    if (text_width(name) <= width)
        return xstrdup(name);
    const char *options = strstr(name, " -");
    const char *rest = name;
    for (const char *slash = strchr(name + 1, '/'); slash && (!options || slash < options);
         slash = strchr(slash + 1, '/')) {
        rest = slash;
        if (strlen("...") + text_width(rest) <= width)
            break;
    }
    char *without_directories = xformat("%s%s", rest == name ? "" : "...", rest);
    char *label = shortened(without_directories, width, width / 2);
    free(without_directories);
    return label;
}

/* A row that would look like another keeps its whole name, on lines of its own. */
static void label_rows(const struct matrix *matrix)
{
    js *counts = js_object();
    for (size_t r = 0; r < matrix->row_count; r++) {
        matrix->rows[r].label = label_for(matrix->rows[r].name, matrix->name_width);
        js_add_to(counts, matrix->rows[r].label, 1);
    }
    for (size_t r = 0; r < matrix->row_count; r++) {
        struct row *row = &matrix->rows[r];
        if (js_uint_or(counts, row->label, 0) > 1) {
            free(row->label);
            row->label = xstrdup(row->name);
        }
    }
    js_free(counts);
}

static void render_row(const struct matrix *matrix, size_t row, size_t first, size_t end)
{
    put_folded(OUT, PLAIN, INDENT, matrix->rows[row].label);
    if (current_column(OUT) > matrix->name_width)
        end_line(OUT);
    for (size_t c = first, at = matrix->name_width; c < end; at += matrix->widths[c++]) {
        const struct outcome_look *look = *cell_at(matrix, row, c);
        if (look) {
            pad_to(OUT, at + matrix->gap, 0);
            put(OUT, look->style, "%s", cell_text(matrix, look));
        }
    }
    end_line(OUT);
}

/* Shows as many columns from the first on as fit, and gives the next. */
static size_t render_band(const struct matrix *matrix, size_t first)
{
    size_t end = first;
    put(OUT, BOLD, "%s", matrix->noun);
    for (size_t at = matrix->name_width;
         end < matrix->columns->count &&
         (end == first || at + matrix->widths[end] <= terminal_width(OUT));
         at += matrix->widths[end++]) {
        char *heading = heading_of(matrix, end);
        pad_to(OUT, at + matrix->gap, 0);
        put(OUT, BOLD, "%s", heading);
        free(heading);
    }
    end_line(OUT);
    for (size_t r = 0; r < matrix->row_count; r++)
        render_row(matrix, r, first, end);
    end_line(OUT);
    return end;
}

static void render_key(const struct matrix *matrix)
{
    for (const struct outcome_look *look = outcome_looks; look->word; look++) {
        bool used = false;
        for (size_t i = 0; !used && i < matrix->row_count * matrix->columns->count; i++)
            used = matrix->cells[i] == look;
        if (used && !equal(look->mark, look->word)) {
            char *entry = xformat("%s = %s", look->mark, look->word);
            put_phrase(OUT, look->style, current_column(OUT) ? 3 : 0, 0, entry);
            free(entry);
        }
    }
    if (current_column(OUT))
        end_line(OUT);
}

static void render_legend(const struct matrix *matrix)
{
    for (size_t c = 0; c < matrix->columns->count; c++) {
        const struct column *column = &matrix->columns->items[c];
        char *label = xformat("%s, %s", column->name, column->driver);
        if (matrix->density == NUMBERED_MARKS) {
            put(OUT, BOLD, "#%zu", c + 1);
            pad_to(OUT, matrix->widths[matrix->columns->count - 1], 1);
        }
        put_column_id(matrix->columns, column);
        put_phrase(OUT, PLAIN, 2, 2 * (size_t)INDENT, label);
        if (column->twins)
            put_phrase(OUT, DIM, 1, 2 * (size_t)INDENT, column->twins);
        end_line(OUT);
        free(label);
    }
}

void render_matrix(const js *builds, const struct columns *columns, const char *noun,
                   bool failures_only)
{
    struct matrix matrix = {.builds = builds, .columns = columns, .noun = noun};
    gather_rows(&matrix, failures_only);
    gather_cells(&matrix);
    choose_layout(&matrix);
    label_rows(&matrix);
    for (size_t first = 0; first < columns->count;)
        first = render_band(&matrix, first);
    if (matrix.density != WORDS)
        render_key(&matrix);
    render_legend(&matrix);
    for (size_t r = 0; r < matrix.row_count; r++) {
        free(matrix.rows[r].name);
        free(matrix.rows[r].label);
    }
    free(matrix.rows);
    free(matrix.cells);
    free(matrix.widths);
}

/* Fits the table of programs by devices to the terminal. */
#include "base/path.h"
#include "render/build/summary.h"
#include "render/terminal/table.h"

/* One program's line of the matrix. */
struct row {
    struct builds program;
    char *name;
    /* The name as it fits; NULL until the room for it is known. */
    char *short_name;
};

/* From the roomiest to the tightest. */
enum density { WORDS, MARKS, NUMBERED_MARKS };

/* A matrix in the making. */
struct matrix {
    const struct device_labels *labels;
    const char *noun;
    struct row *rows;
    size_t row_count;
    enum density density;
    /* A bit for each of outcome_looks that a cell has. */
    unsigned looks_used;
    struct table table;
};

static void gather_rows(struct matrix *matrix, const struct builds *builds, bool failures_only)
{
    AUTO(map_free) struct map uses = {0};
    EACH_PROGRAM (program, builds)
        map_put(&uses, build_name(program.items))->number++;
    EACH_PROGRAM (program, builds) {
        const char *name = build_name(program.items);
        const char *origin = map_number(&uses, name, 0) > 1 ? program.items->origin : NULL;
        if (!failures_only || builds_exit_status(&program) != STATUS_OK)
            *APPEND(matrix->rows, matrix->row_count) =
                (struct row){program, origin ? xformat("%s (%s)", name, origin) : xstrdup(name)};
    }
}

/* Fills the table afresh. Until the names are shortened, the width is that of the cells alone. */
static size_t fill_table(struct matrix *matrix, enum density density)
{
    struct table *table = &matrix->table;
    table_free(table);
    matrix->density = density;
    table->gap = density == NUMBERED_MARKS ? 1 : 2;
    table_add_row(table);
    table_set(table, 0, BOLD, "%s", matrix->noun)->loose = true;
    for (size_t c = 1; c < table->column_count; c++) {
        if (density == NUMBERED_MARKS)
            table_set(table, c, BOLD, "#%zu", c);
        else
            table_set(table, c, BOLD, "%s", matrix->labels->items[c - 1].id);
    }
    EACH (row, matrix->rows, matrix->row_count) {
        table_add_row(table);
        if (row->short_name)
            table_set(table, 0, PLAIN, "%s", row->short_name);
        EACH (build, row->program.items, row->program.count) {
            const struct outcome_look *look = outcome_look_of(build);
            matrix->looks_used |= 1U << (look - outcome_looks);
            table_set(table, 1 + label_position(matrix->labels, build->device), look->style, "%s",
                      density == WORDS ? look->word : look->mark);
        }
    }
    return table_width(table);
}

static size_t longest_name(const struct matrix *matrix)
{
    size_t longest = strlen(matrix->noun);
    EACH (row, matrix->rows, matrix->row_count)
        longest = size_max(longest, text_width(row->name));
    return longest;
}

static void drop_shared_directory(const struct matrix *matrix)
{
    const char *first = matrix->row_count ? matrix->rows[0].name : "";
    size_t shared = length_before_options(first);
    EACH (row, matrix->rows, matrix->row_count)
        while (strncmp(first, row->name, shared) != 0)
            shared--;
    while (shared && !is_path_separator(first[shared - 1]))
        shared--;
    EACH (row, matrix->rows, shared > strlen(".../") ? matrix->row_count : 0) {
        AUTO_FREE char *whole = row->name;
        row->name = xformat(".../%s", whole + shared);
    }
}

/* Chooses the density, and gives the width that is left for the names. */
static size_t choose_layout(struct matrix *matrix)
{
    const size_t width = terminal_width(OUT);
    size_t cells = fill_table(matrix, WORDS);
    if (longest_name(matrix) + cells > width)
        drop_shared_directory(matrix);
    const size_t longest = longest_name(matrix);
    const size_t least = size_min(longest, size_max(strlen(matrix->noun), width / 3));
    while (least + cells > width && matrix->density < NUMBERED_MARKS)
        cells = fill_table(matrix, matrix->density + 1);
    return least + cells > width ? least : size_min(longest, width - cells);
}

/* Leading directories say least, and then the middle of what is left. */
static char *shortened_name(const char *name, size_t width)
{
    if (text_width(name) <= width)
        return xstrdup(name);
    const char *options = name + length_before_options(name);
    const char *rest = name;
    for (const char *tail = path_next_tail(name + 1); tail && tail <= options;
         tail = path_next_tail(tail)) {
        rest = tail - 1;
        if (strlen("...") + text_width(rest) <= width)
            break;
    }
    AUTO_FREE char *without_directories = xformat("%s%s", rest == name ? "" : "...", rest);
    return shortened(without_directories, width, width / 2);
}

/* A row that would look like another keeps its whole name, on lines of its own. */
static void shorten_names(const struct matrix *matrix, size_t width)
{
    AUTO(map_free) struct map uses = {0};
    EACH (row, matrix->rows, matrix->row_count) {
        row->short_name = shortened_name(row->name, width);
        map_put(&uses, row->short_name)->number++;
    }
    EACH (row, matrix->rows, matrix->row_count)
        if (map_number(&uses, row->short_name, 0) > 1)
            set_string(&row->short_name, row->name);
}

static void put_key(unsigned looks_used)
{
    for (const struct outcome_look *look = outcome_looks; look->word; look++) {
        AUTO_FREE char *entry = xformat("%s = %s", look->mark, look->word);
        if (looks_used & 1U << (look - outcome_looks) && !equal(look->mark, look->word))
            put_phrase(OUT, look->style, current_column(OUT) ? 3 : 0, 0, entry);
    }
    if (current_column(OUT))
        end_line(OUT);
}

static void put_legend(const struct device_labels *labels, bool numbered)
{
    AUTO_FREE char *widest = xformat("#%zu ", labels->count);
    for (size_t i = 0; i < labels->count; i++) {
        if (numbered) {
            put(OUT, BOLD, "#%zu", i + 1);
            pad_to(OUT, strlen(widest), 1);
        }
        put_label_line(labels, &labels->items[i]);
    }
}

void render_matrix(const struct builds *builds, const struct device_labels *labels,
                   const char *noun, bool failures_only)
{
    struct matrix matrix = {labels, noun, .table = {1 + labels->count, .banded = true}};
    gather_rows(&matrix, builds, failures_only);
    const size_t name_width = choose_layout(&matrix);
    shorten_names(&matrix, name_width);
    matrix.table.limits[0] = (struct table_column){name_width, name_width, OVERFLOW_FOLD};
    fill_table(&matrix, matrix.density);
    table_put(&matrix.table);
    if (matrix.density != WORDS)
        put_key(matrix.looks_used);
    put_legend(labels, matrix.density == NUMBERED_MARKS);
    EACH (row, matrix.rows, matrix.row_count) {
        free(row->name);
        free(row->short_name);
    }
    free(matrix.rows);
    table_free(&matrix.table);
}

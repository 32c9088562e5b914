#include "render/terminal/table.h"

enum { FOLD_INDENT = 2 };

void table_add_row(struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        *APPEND(table->cells, table->cell_count) = (struct cell){0};
}

struct cell *table_set(struct table *table, size_t column, enum style style, const char *format,
                       ...)
{
    struct cell *cell = &table->cells[table->cell_count - table->column_count + column];
    va_list arguments;
    va_start(arguments, format);
    free(cell->text);
    *cell = (struct cell){xvformat(format, arguments), style};
    va_end(arguments);
    return cell;
}

static struct table_column limits_of(const struct table *table, size_t column)
{
    return column < COUNT_OF(table->limits) ? table->limits[column] : (struct table_column){0};
}

static size_t column_width(const struct table *table, size_t column)
{
    const struct table_column limits = limits_of(table, column);
    size_t width = limits.least;
    for (size_t i = column; i < table->cell_count; i += table->column_count)
        if (table->cells[i].text && !table->cells[i].loose)
            width = size_max(width, text_width(table->cells[i].text));
    return limits.most ? size_min(width, limits.most) : width;
}

size_t table_width(const struct table *table)
{
    size_t width = table->indent;
    for (size_t c = 0; c < table->column_count; c++)
        width += (c ? table->gap : 0) + column_width(table, c);
    return width;
}

/* Puts the row's first cell, and those from `first` to before `end`. */
static void put_row(const struct table *table, const struct cell *row, const size_t *widths,
                    size_t first, size_t end)
{
    const enum stream stream = table->stream;
    bool line_ended = false;
    for (size_t c = 0, at = table->indent; c < end;
         at += widths[c] + table->gap, c = c ? c + 1 : first) {
        const enum overflow overflow = limits_of(table, c).overflow;
        if (!row[c].text)
            continue;
        pad_to(stream, at, c ? table->gap : 0);
        line_ended = overflow == OVERFLOW_WRAP &&
                     (c + 1 == table->column_count || text_width(row[c].text) > widths[c]);
        if (line_ended)
            put_wrapped(stream, at, row[c].text);
        else if (overflow == OVERFLOW_FOLD)
            put_folded(stream, row[c].style, at + FOLD_INDENT, row[c].text);
        else
            put(stream, row[c].style, "%s", row[c].text);
        if (overflow == OVERFLOW_FOLD && current_column(stream) > at + widths[c])
            end_line(stream);
    }
    if (!line_ended)
        end_line(stream);
}

/* The column after the last one of the band that starts with `first`. A band has at least one. */
static size_t band_end(const struct table *table, const size_t *widths, size_t first)
{
    const size_t room = table->banded ? terminal_width(table->stream) : SIZE_MAX;
    size_t end = first;
    for (size_t used = table->indent + widths[0]; end < table->column_count; end++) {
        used += table->gap + widths[end];
        if (used > room && end > first)
            break;
    }
    return end;
}

void table_put(const struct table *table)
{
    AUTO_FREE size_t *widths = xcalloc(table->column_count, sizeof *widths);
    for (size_t c = 0; c < table->column_count; c++)
        widths[c] = column_width(table, c);
    for (size_t first = 1, end = 0; first < table->column_count; first = end) {
        end = band_end(table, widths, first);
        for (size_t i = 0; i < table->cell_count; i += table->column_count)
            put_row(table, &table->cells[i], widths, first, end);
        if (table->banded)
            end_line(table->stream);
    }
}

void table_free(struct table *table)
{
    EACH (cell, table->cells, table->cell_count)
        free(cell->text);
    free(table->cells);
    table->cells = NULL;
    table->cell_count = 0;
}

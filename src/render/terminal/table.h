/* The one renderer of tables: fill one row by row, and put it. */
#ifndef CLPROBE_RENDER_TERMINAL_TABLE_H
#define CLPROBE_RENDER_TERMINAL_TABLE_H

#include "render/terminal/terminal.h"

/* What becomes of a cell that is wider than its column. */
enum overflow {
    /* It moves the next cell to the right. */
    OVERFLOW_PUSH,
    /* It is folded at the terminal's edge, and the next cell starts a new line. */
    OVERFLOW_FOLD,
    /* It is wrapped between words, under its own start. The last column always wraps. */
    OVERFLOW_WRAP,
};

/* The limits of a column, which otherwise is as wide as its widest cell. */
struct table_column {
    size_t least;
    /* 0 means no limit. */
    size_t most;
    enum overflow overflow;
};

/* One field of a table. Without a text it is empty, and takes no padding. */
struct cell {
    char *text;
    enum style style;
    /* It does not widen its column. */
    bool loose;
};

/* A table of two columns or more. Its user sets the members down to `banded`; a heading is a row
 * like any other. */
struct table {
    size_t column_count;
    /* Those of the first columns; the others have none. */
    struct table_column limits[8];
    enum stream stream;
    size_t indent;
    /* The least space between two cells. */
    size_t gap;
    /* Columns that do not fit the terminal go into further tables, which repeat the first column.
     * An empty line follows each table. */
    bool banded;

    /* Row by row. */
    struct cell *cells;
    size_t cell_count;
};

void table_add_row(struct table *table);
/* Sets a cell of the last row. The result is valid until the next row is added. */
struct cell *table_set(struct table *table, size_t column, enum style style, const char *format,
                       ...) PRINTF_LIKE(4, 5) NEVER_NULL;
/* Of all columns side by side. */
size_t table_width(const struct table *table);
void table_put(const struct table *table);
/* Removes the rows, so that the table can be filled again. */
void table_free(struct table *table);

#endif

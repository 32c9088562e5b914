/*
 * All output for people goes through here. Whatever is formatted has its control characters
 * escaped, newlines included, so text from files and drivers cannot steer the terminal.
 */
#ifndef CLPROBE_RENDER_TERMINAL_TERMINAL_H
#define CLPROBE_RENDER_TERMINAL_TERMINAL_H

#include "model/report.h"

enum stream { OUT, ERR };
enum style { PLAIN, BOLD, DIM, RED, GREEN, YELLOW, CYAN };
enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* Makes a failed write an error to report rather than a signal. */
void terminal_open(void);
void terminal_set_color(enum color_mode mode);
/* Leaves standard output to a document: from now on, OUT is standard error too. */
void terminal_divert_output(void);
/* While they are joined, ERR goes where OUT goes. */
void terminal_join_streams(bool joined);
/* False if standard output could not be written. It complains of that, unless a pipe closed. */
bool terminal_flush(void);
bool is_terminal(enum stream stream);
size_t terminal_width(enum stream stream);

size_t text_width(const char *string);
/* A copy of at most that width, with "..." for what is cut before the last `tail` columns. */
char *shortened(const char *string, size_t width, size_t tail) NEVER_NULL;

void put(enum stream stream, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
void put_line(enum stream stream, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
void end_line(enum stream stream);
size_t current_column(enum stream stream);
/* Pads to the column, with at least `gap` spaces. */
void pad_to(enum stream stream, size_t column, size_t gap);
/* Ends the line too. Breaks at spaces, and indents later lines. */
void put_wrapped(enum stream stream, size_t indent, const char *words);
/* The same, but only after commas. */
void put_wrapped_items(enum stream stream, size_t indent, const char *items);
/* Whole lines of foreign text, with their tabs, each after the prefix. */
void put_block(enum stream stream, const char *prefix, const char *lines);
/* Goes on in indented lines when the line is full, breaking at a space if there is one. */
void put_folded(enum stream stream, enum style style, size_t indent, const char *string);
/* The same after a gap, but the phrase starts a new line rather than be broken. */
void put_phrase(enum stream stream, enum style style, size_t gap, size_t indent,
                const char *phrase);
void put_json(const js *document, bool pretty);
void put_report(const struct report *report, bool pretty);

/* "clprobe: error: ..." on standard error. */
void complain(const char *format, ...) PRINTF_LIKE(1, 2);
void put_warning(const char *format, ...) PRINTF_LIKE(1, 2);
/* "note: ..." on standard error, wrapped. */
void put_note(const char *format, ...) PRINTF_LIKE(1, 2);
/* A line on a terminal that the next output replaces; "" clears it. */
void show_progress(const char *line);

/* What the progress line says of the builds from now on. A total of 0 means none are under way. */
void progress_count_builds(size_t done, size_t total, double seconds_left);
/* The same for launches. It draws the line, which then stays between the waits. */
void progress_count_launches(size_t done, size_t total, double seconds_left);
/* Draws the progress line, and names the call once it has kept the user waiting. */
void progress_show(const char *driver, const char *call, double seconds_waited);
void progress_clear(void);

#endif

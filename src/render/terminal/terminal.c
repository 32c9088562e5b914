#include "render/terminal/terminal.h"

#include "base/js_sequence.h"
#include "base/unicode.h"
#include "os/console.h"

#include <errno.h>
#include <stdio.h>

enum { NARROWEST_TERMINAL = 20 };

/* The state of the two streams. The arrays go by enum stream. */
static struct {
    bool colored[2];
    size_t column[2];
    enum stream last_used;
    bool output_diverted;
    bool streams_joined;
    bool progress_shown;
    int write_error;
    bool write_error_told;
} terminal;

static FILE *file_of(enum stream stream)
{
    return (stream == OUT || terminal.streams_joined) && !terminal.output_diverted ? stdout
                                                                                   : stderr;
}

static void flush(enum stream stream)
{
    if (!console_flush(file_of(stream)) && file_of(stream) == stdout && !terminal.write_error)
        terminal.write_error = errno;
}

static void emit(enum stream stream, const char *bytes, size_t length)
{
    show_progress("");
    /* Both streams are buffered, and often share one terminal. */
    if (stream != terminal.last_used)
        flush(terminal.last_used);
    terminal.last_used = stream;
    if (!console_write(file_of(stream), bytes, length) && file_of(stream) == stdout &&
        !terminal.write_error)
        terminal.write_error = errno;
}

void terminal_open(void)
{
    console_prepare();
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    terminal_set_color(COLOR_AUTO);
}

bool is_terminal(enum stream stream)
{
    return console_is_terminal(file_of(stream));
}

static bool takes_escapes(enum stream stream)
{
    return console_takes_escapes(file_of(stream)) && !equal(getenv("TERM"), "dumb");
}

void terminal_set_color(enum color_mode mode)
{
    const bool automatic = mode == COLOR_AUTO && !variable_value("NO_COLOR");
    terminal.colored[OUT] = mode == COLOR_ALWAYS || (automatic && takes_escapes(OUT));
    terminal.colored[ERR] = mode == COLOR_ALWAYS || (automatic && takes_escapes(ERR));
}

void terminal_divert_output(void)
{
    flush(OUT);
    terminal.output_diverted = true;
    terminal.colored[OUT] = terminal.colored[ERR];
}

void terminal_join_streams(bool joined)
{
    flush(ERR);
    terminal.streams_joined = joined;
}

bool terminal_flush(void)
{
    flush(OUT);
    /* A reader that has seen enough, such as head, wants no complaint. */
    if (terminal.write_error && terminal.write_error != EPIPE && !terminal.write_error_told) {
        terminal.write_error_told = true;
        complain("cannot write to standard output: %s", strerror(terminal.write_error));
    }
    flush(ERR);
    return !terminal.write_error;
}

size_t terminal_width(enum stream stream)
{
    const size_t columns = console_columns(file_of(stream));
    return columns ? size_max(columns, NARROWEST_TERMINAL) : 80;
}

static void put_bytes(enum stream stream, enum style style, const char *bytes, size_t length)
{
    static const char *const codes[] = {
        [BOLD] = "1", [DIM] = "2", [RED] = "1;31", [GREEN] = "32", [YELLOW] = "1;33", [CYAN] = "36",
    };
    const bool styled = style != PLAIN && terminal.colored[terminal.streams_joined ? OUT : stream];
    AUTO(text_free) struct text text = {0};
    if (styled)
        text_format(&text, "\033[%sm", codes[style]);
    text_printable(&text, bytes, length);
    if (styled)
        text_put(&text, "\033[0m");
    emit(stream, text_view(&text), text.length);
    terminal.column[stream] += display_width(bytes, length);
}

PRINTF_LIKE(3, 0)
static void vput(enum stream stream, enum style style, const char *format, va_list arguments)
{
    AUTO_FREE char *string = xvformat(format, arguments);
    put_bytes(stream, style, string, strlen(string));
}

void put(enum stream stream, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vput(stream, style, format, arguments);
    va_end(arguments);
}

void put_line(enum stream stream, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vput(stream, style, format, arguments);
    va_end(arguments);
    end_line(stream);
}

void end_line(enum stream stream)
{
    emit(stream, "\n", 1);
    terminal.column[stream] = 0;
}

size_t current_column(enum stream stream)
{
    return terminal.column[stream];
}

void pad_to(enum stream stream, size_t column, size_t gap)
{
    const size_t now = terminal.column[stream];
    put(stream, PLAIN, "%*s", (int)(size_max(column, now + gap) - now), "");
}

/* Lines break only at the space with which the separator ends. */
static void put_broken_at(enum stream stream, size_t indent, const char *words,
                          const char *separator)
{
    const size_t width = terminal_width(stream);
    for (bool first = true; *(words += strspn(words, " ")); first = false) {
        const char *end = strstr(words, separator);
        const size_t length = end ? (size_t)(end - words) + strlen(separator) - 1 : strlen(words);
        if (!first && terminal.column[stream] + 1 + display_width(words, length) > width) {
            end_line(stream);
            pad_to(stream, indent, 0);
        } else if (!first) {
            pad_to(stream, 0, 1);
        }
        put_bytes(stream, PLAIN, words, length);
        words += length;
    }
    end_line(stream);
}

void put_wrapped(enum stream stream, size_t indent, const char *words)
{
    put_broken_at(stream, indent, words, " ");
}

void put_wrapped_items(enum stream stream, size_t indent, const char *items)
{
    put_broken_at(stream, indent, items, ", ");
}

/* The bytes up to a tab or the line's end. A long line goes in pieces, cut between characters. */
static size_t next_piece(const char *text)
{
    enum { PIECE_BYTES = 65536, LONGEST_CHARACTER = 4 };
    size_t length = 0;
    while (!strchr("\t\r\n", text[length]) && length < PIECE_BYTES + LONGEST_CHARACTER &&
           (length < PIECE_BYTES || ((unsigned char)text[length] & 0xC0U) == 0x80))
        length++;
    return length;
}

void put_block(enum stream stream, const char *prefix, const char *lines)
{
    while (lines && *lines) {
        put(stream, PLAIN, "%s", prefix);
        while (*lines && *lines != '\n') {
            const size_t length = size_max(1, next_piece(lines));
            if (*lines == '\t')
                emit(stream, "\t", 1);
            else if (!starts_with(lines, "\r\n"))
                put_bytes(stream, PLAIN, lines, length);
            lines += length;
        }
        end_line(stream);
        lines += *lines == '\n';
    }
}

static void emit_document(const char *bytes, size_t length)
{
    emit(OUT, bytes, length);
}

void put_report(const struct report *report, bool pretty)
{
    AUTO_JS js *document = report_encode(report);
    put_json(document, pretty);
}

void put_json(const js *document, bool pretty)
{
    js_stream(document, pretty, emit_document);
}

PRINTF_LIKE(3, 0)
static void put_message(enum style style, const char *severity, const char *format,
                        va_list arguments)
{
    put(ERR, PLAIN, "clprobe: ");
    put(ERR, style, "%s: ", severity);
    vput(ERR, PLAIN, format, arguments);
    end_line(ERR);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_message(RED, "error", format, arguments);
    va_end(arguments);
}

void put_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_message(YELLOW, "warning", format, arguments);
    va_end(arguments);
}

void put_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *words = xvformat(format, arguments);
    va_end(arguments);
    put(ERR, CYAN, "note: ");
    put_wrapped(ERR, 2, words);
}

void show_progress(const char *line)
{
    if ((!*line && !terminal.progress_shown) || !takes_escapes(ERR))
        return;
    AUTO(text_free) struct text text = {0};
    text_printable(&text, line, strlen(line));
    /* A line that wrapped could not be erased. */
    size_t length = size_min(text.length, terminal_width(ERR) - 1);
    while (length && !utf8_valid(text.data, length))
        length--;
    flush(OUT);
    AUTO_FREE char *shown = xformat("\r\033[K%.*s", (int)length, text_view(&text));
    console_write(stderr, shown, strlen(shown));
    flush(ERR);
    terminal.progress_shown = *line != '\0';
}

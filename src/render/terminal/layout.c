/* Fits text to a width. */
#include "base/unicode.h"
#include "render/terminal/terminal.h"

size_t text_width(const char *string)
{
    return display_width(string, strlen(string));
}

static size_t character_length(const char *bytes, size_t available)
{
    uint32_t code = 0;
    return size_max(1, utf8_decode(bytes, available, &code));
}

/* The bytes of the longest start that fits. */
static size_t fitting_length(const char *bytes, size_t length, size_t width)
{
    size_t at = 0;
    for (size_t used = 0; at < length;) {
        const size_t step = character_length(bytes + at, length - at);
        used += display_width(bytes + at, step);
        if (used > width)
            break;
        at += step;
    }
    return at;
}

char *shortened(const char *string, size_t width, size_t tail)
{
    const size_t length = strlen(string);
    const size_t whole = display_width(string, length);
    if (whole <= width)
        return xstrdup(string);
    const size_t room = width - size_min(width, strlen("..."));
    tail = size_min(tail, room);
    size_t resumed = fitting_length(string, length, whole - tail);
    if (text_width(string + resumed) > tail)
        resumed += character_length(string + resumed, length - resumed);
    return xformat("%.*s...%s", (int)fitting_length(string, length, room - tail), string,
                   string + resumed);
}

static void start_line(enum stream stream, size_t indent)
{
    end_line(stream);
    pad_to(stream, indent, 0);
}

void put_folded(enum stream stream, enum style style, size_t indent, const char *string)
{
    const size_t width = terminal_width(stream);
    indent = size_min(indent, width / 2);
    for (size_t left = strlen(string); left;) {
        const size_t fitting =
            fitting_length(string, left, width - size_min(width, current_column(stream)));
        size_t space = fitting;
        while (fitting < left && space && string[space] != ' ')
            space--;
        size_t taken = space ? space : fitting;
        put(stream, style, "%.*s", (int)taken, string);
        taken += string[taken] == ' ';
        string += taken;
        left -= taken;
        if (left)
            start_line(stream, indent);
    }
}

void put_phrase(enum stream stream, enum style style, size_t gap, size_t indent, const char *phrase)
{
    const size_t width = terminal_width(stream);
    indent = size_min(indent, width / 2);
    if (current_column(stream) + gap + text_width(phrase) > width &&
        current_column(stream) > indent)
        start_line(stream, indent);
    else
        pad_to(stream, 0, gap);
    put_folded(stream, style, indent, phrase);
}

/* Parses the build logs of all known drivers. */
#include "base/path.h"
#include "compile/log/log.h"
#include "compile/log/phrases.h"

enum { LOOKAHEAD = 2, MOST_OTHER_LINES = 100000, DEEPEST_INCLUDE = 200 };

/* A place within a line of the log. */
struct mention {
    const char *file;
    size_t file_length;
    uint64_t line;
    uint64_t column;
    uint64_t echo;
};

/* The reading of one log. */
struct parser {
    /* The line in hand, the next ones, and the log after those. */
    struct text line;
    struct text ahead[LOOKAHEAD];
    const char *rest;
    const struct log_context *context;
    struct diagnostics *diagnostics;
    /* Whether a diagnostic has been seen, and that one if it was kept: notes belong to it. */
    bool any_seen;
    struct diagnostic *last;
    /* "In file included from" lines, which come before their diagnostic. */
    struct place includers[DEEPEST_INCLUDE];
    size_t includer_count;
};

/* Reads the next line that is not empty. It is empty only at the end. */
static void take_line(const char **cursor, struct text *line)
{
    *cursor += strspn(*cursor, "\r\n");
    const size_t length = strcspn(*cursor, "\r\n");
    text_truncate(line, 0);
    text_add(line, *cursor, length);
    *cursor += length;
}

static const char *peek(const struct parser *parser, size_t ahead)
{
    return text_view(&parser->ahead[ahead]);
}

static void skip_lines(struct parser *parser, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct text spare = parser->ahead[0];
        parser->ahead[0] = parser->ahead[1];
        parser->ahead[1] = spare;
        take_line(&parser->rest, &parser->ahead[1]);
    }
}

/* Remarks are progress reports, and go nowhere. */
enum level { LEVEL_ERROR = SEVERITY_ERROR, LEVEL_WARNING, LEVEL_NOTE, LEVEL_REMARK, LEVEL_NONE };

/* Reads "error: " and the like. */
static enum level take_level(const char **cursor)
{
    static const struct {
        const char *word;
        enum level level;
    } words[] = {
        {"error", LEVEL_ERROR},
        {"fatal error", LEVEL_ERROR},
        {"catastrophic error", LEVEL_ERROR},
        {"Error", LEVEL_ERROR},
        {"fatal", LEVEL_ERROR},
        {"warning", LEVEL_WARNING},
        {"Warning", LEVEL_WARNING},
        {"note", LEVEL_NOTE},
        {"remark", LEVEL_REMARK},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!starts_with(*cursor, words[i].word))
            continue;
        const char *after = *cursor + strlen(words[i].word);
        after += strspn(after, " ");
        if (*after == ':') {
            *cursor = after + 1 + strspn(after + 1, " ");
            return words[i].level;
        }
    }
    return LEVEL_NONE;
}

/* Finds the next ":LINE" or ":LINE:COLUMN" from `from`, in a path that begins at `start`. */
static const char *find_place(const char *start, const char *from, struct mention *place)
{
    for (const char *colon = strchr(from, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *end = colon + 1;
        *place = (struct mention){start, (size_t)(colon - start), 0, 0};
        if (!scan_unsigned(&end, &place->line))
            continue;
        const char *column = end + 1;
        return *end == ':' && scan_unsigned(&column, &place->column) ? column : end;
    }
    return NULL;
}

static bool is_users_file(const struct parser *parser, const struct mention *mention)
{
    const struct log_context *context = parser->context;
    AUTO_FREE char *file = xstrndup(mention->file, mention->file_length);
    /* Compilers name a header by a path, and the submitted text often by a bare name. */
    return context->is_users_file && path_has_directory(file) &&
           context->is_users_file(context->files, file);
}

/* A path may itself hold ":1:2", so a longer reading wins if it names a file of the user's. */
static const char *extend_place(const struct parser *parser, const char *end, struct mention *place)
{
    enum { MOST_READINGS = 4 };
    struct mention longer;
    const char *next = end;
    for (int i = 0; i < MOST_READINGS && (next = find_place(place->file, next, &longer)); i++) {
        if (is_users_file(parser, &longer)) {
            *place = longer;
            return next;
        }
    }
    return end;
}

static const char *take_place(const struct parser *parser, const char *start, struct mention *place)
{
    const char *end = find_place(start, start, place);
    return end ? extend_place(parser, end, place) : NULL;
}

/* The caller frees the place's file. */
static struct place place_of(const struct parser *parser, const struct mention *mention)
{
    if (!mention)
        return (struct place){0};
    char *file = xstrndup(mention->file, mention->file_length);
    if (names_submitted_text(file) && !is_users_file(parser, mention))
        *file = '\0';
    return (struct place){.file = file,
                          .line = (size_t)mention->line,
                          .column = (size_t)mention->column,
                          .echo = mention->echo};
}

static void add_diagnostic(struct parser *parser, const struct place *place, enum severity severity,
                           const char *message)
{
    /* Only some drivers name the warning's option, and the same message must compare equal. */
    const char *flag = ends_with(message, "]") ? strstr(message, " [-W") : NULL;
    const struct diagnostic model = {
        .place = *place,
        .severity = severity,
        .message = xstrndup(message, flag ? (size_t)(flag - message) : strlen(message)),
        .flag = flag ? xstrndup(flag + 2, strlen(flag) - 3) : NULL,
        .compilation = parser->context->compilation,
        .order = NO_ORDER,
    };
    parser->any_seen = true;
    parser->last = diagnostics_add(parser->diagnostics, &model);
    for (size_t i = parser->includer_count; parser->last && i-- > 0;)
        diagnostics_add_note(parser->diagnostics, parser->last, &parser->includers[i],
                             INCLUDED_FROM);
    free(model.message);
    free(model.flag);
}

static void forget_includers(struct parser *parser)
{
    while (parser->includer_count)
        free(parser->includers[--parser->includer_count].file);
}

static void emit(struct parser *parser, const struct mention *mention, enum level level,
                 const char *message)
{
    const struct place place = place_of(parser, mention);
    const bool continues = level == LEVEL_NOTE && parser->any_seen;
    if (continues && parser->last)
        diagnostics_add_note(parser->diagnostics, parser->last, &place, message);
    else if (!continues && level != LEVEL_REMARK)
        add_diagnostic(parser, &place, (enum severity)level, message);
    forget_includers(parser);
    free(place.file);
}

static bool has_gutter(const char *line)
{
    const char *bar = line + strspn(line, " 0123456789");
    return bar != line && *bar == '|' && bar[-1] == ' ';
}

static bool is_caret_line(const char *line)
{
    return !line[strspn(line, " \t~^")] && strchr(line, '^');
}

/*
 * The echoed source is shown anew from the file, and may look like a diagnostic itself. Returns its
 * echo_hash, or 0.
 */
static uint64_t skip_echo(struct parser *parser)
{
    const char *shown = has_gutter(peek(parser, 0))      ? strchr(peek(parser, 0), '|') + 1
                        : is_caret_line(peek(parser, 1)) ? peek(parser, 0)
                                                         : NULL;
    const uint64_t hash = shown ? echo_hash(shown, strlen(shown)) : 0;
    while (has_gutter(peek(parser, 0)))
        skip_lines(parser, 1);
    const size_t echo = is_caret_line(peek(parser, 0)) ? 1 : is_caret_line(peek(parser, 1)) ? 2 : 0;
    skip_lines(parser, echo);
    const bool fix_follows = echo && *peek(parser, 0) == ' ' && !contains(peek(parser, 0), ": ");
    skip_lines(parser, fix_follows);
    return hash;
}

/* Whether the line is from one of the program's strings, but for what a compiler puts after one. */
static bool is_quotation(const struct parser *parser, const char *line)
{
    const char *flag = ends_with(line, "]") ? strstr(line, " [-W") : NULL;
    const size_t length = flag ? (size_t)(flag - line) : strlen(line);
    AUTO_FREE char *quoted = xstrndup(line, length);
    if (flag == line || map_has(parser->context->quotable, quoted))
        return true;
    if (!length || !strchr("'\"", quoted[length - 1]))
        return false;
    quoted[length - 1] = '\0';
    return map_has(parser->context->quotable, quoted);
}

/* A message that quotes a string goes on past the string's line breaks. */
static char *take_message(struct parser *parser, const char *start)
{
    struct text message = {0};
    text_put(&message, start);
    for (; *peek(parser, 0) && is_quotation(parser, peek(parser, 0)); skip_lines(parser, 1))
        text_format(&message, "%s%s", *peek(parser, 0) == ' ' ? "" : " ", peek(parser, 0));
    return text_take(&message);
}

/* path:7:12: error: message */
static bool parse_clang(struct parser *parser, const char *line)
{
    struct mention place;
    for (const char *end = take_place(parser, line, &place); end;
         end = find_place(line, end, &place)) {
        const char *start = end + strspn(end, ": ");
        const enum level level = *end == ':' ? take_level(&start) : LEVEL_NONE;
        if (level != LEVEL_NONE) {
            AUTO_FREE char *message = take_message(parser, start);
            place.echo = skip_echo(parser);
            emit(parser, &place, level, message);
            return true;
        }
    }
    return false;
}

/* error: path:7:12 <Spelling=path:1:24>: message */
static bool parse_pocl(struct parser *parser, const char *line)
{
    static const char spelling_mark[] = " <Spelling=";
    const enum level level = take_level(&line);
    struct mention place;
    const char *end = level != LEVEL_NONE ? take_place(parser, line, &place) : NULL;
    if (!end || !place.column)
        return false;
    struct mention spelling = {0};
    if (starts_with(end, spelling_mark)) {
        end += strlen(spelling_mark);
        end = take_place(parser, end, &spelling);
        end = end && *end == '>' ? end + 1 : NULL;
    }
    if (!end || *end != ':')
        return false;
    AUTO_FREE char *message = take_message(parser, end + 1 + (end[1] == ' '));
    emit(parser, &place, level, message);
    if (spelling.file && !starts_with(spelling.file, "<scratch space>"))
        emit(parser, &spelling, LEVEL_NOTE, "expanded from a macro here");
    return true;
}

/* "path", line 7: error: message, wrapped onto indented lines, then the source and a caret */
static bool parse_edg(struct parser *parser, const char *line)
{
    static const char line_mark[] = "\", line ";
    const char *cursor = *line == '"' ? strstr(line + 1, line_mark) : NULL;
    if (!cursor)
        return false;
    struct mention place = {line + 1, (size_t)(cursor - line - 1), 0, 0};
    cursor += strlen(line_mark);
    if (!scan_unsigned(&cursor, &place.line) || *cursor != ':')
        return false;
    cursor += strspn(cursor, ": ");
    const enum level level = take_level(&cursor);
    if (level == LEVEL_NONE)
        return false;
    AUTO(text_free) struct text message = {0};
    text_put(&message, cursor);
    for (; *peek(parser, 0) == ' ' && !is_caret_line(peek(parser, 0)) &&
           !is_caret_line(peek(parser, 1));
         skip_lines(parser, 1)) {
        text_separate(&message, " ");
        text_put(&message, peek(parser, 0) + strspn(peek(parser, 0), " "));
    }
    place.echo = skip_echo(parser);
    emit(parser, &place, level, text_view(&message));
    return true;
}

/* (7:0) : error : message */
static bool parse_vivante(struct parser *parser, const char *line)
{
    struct mention place = {"", 0, 0, 0};
    if (*line++ != '(' || !scan_unsigned(&line, &place.line) || *line++ != ':' ||
        !scan_unsigned(&line, &place.column) || *line++ != ')')
        return false;
    line += strspn(line, ": ");
    const enum level level = take_level(&line);
    if (level != LEVEL_NONE)
        emit(parser, &place, level, line);
    return level != LEVEL_NONE;
}

static bool parse_includer(struct parser *parser, const char *line)
{
    static const char mark[] = "In file included from ";
    struct mention place;
    if (!starts_with(line, mark) || !take_place(parser, line + strlen(mark), &place))
        return false;
    if (!starts_with(place.file, "<built-in>") && parser->includer_count < DEEPEST_INCLUDE)
        parser->includers[parser->includer_count++] = place_of(parser, &place);
    return true;
}

/* Errors of linkers, assemblers and option parsers, which know no place in the source. */
static bool parse_placeless(struct parser *parser, const char *line)
{
    static const char *const whole[] = {
        "Cannot find symbol *", "Invalid build option*", "Unrecognized build options: *",
        "Build option -cl-std specified *", "Error in processing command line: *"};
    static const char *const after_colon[] = {"(file=*): *", "[[]Error] At word No.*: *",
                                              "ERROR: Linking globals *"};
    static const char *const tools[] = {"", "ptxas ", "lld: ", "ld.lld: ", "(): ", "JIT session "};
    const char *colon = strstr(line, ": ");
    if (matches_any(line, whole, COUNT_OF(whole))) {
        emit(parser, NULL, LEVEL_ERROR, line);
        return true;
    }
    if (colon && matches_any(line, after_colon, COUNT_OF(after_colon))) {
        const bool quoted = colon[2] == '"' && ends_with(colon + 3, "\"");
        AUTO_FREE char *message =
            xstrndup(colon + 2 + quoted, strlen(colon + 2) - (quoted ? 2 : 0));
        emit(parser, NULL, LEVEL_ERROR, message);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (!starts_with(line, tools[i]))
            continue;
        const char *message = starts_with(line, "ptxas application") && contains(line, "; ")
                                  ? strstr(line, "; ") + 2
                                  : line + strlen(tools[i]);
        const enum level level = take_level(&message);
        if (level != LEVEL_NONE) {
            emit(parser, NULL, level, message);
            return true;
        }
    }
    return false;
}

static bool parse_line(struct parser *parser, const char *line)
{
    if (parser->diagnostics->kept[SEVERITY_ERROR] && is_closing_line(line))
        return true;
    return parse_includer(parser, line) || parse_pocl(parser, line) || parse_clang(parser, line) ||
           parse_edg(parser, line) || parse_vivante(parser, line) || is_chatter(line) ||
           parse_placeless(parser, line);
}

void log_parse(const char *log, const struct log_context *context, struct diagnostics *diagnostics,
               struct other_lines *other_lines)
{
    struct parser parser = {.rest = log, .context = context, .diagnostics = diagnostics};
    for (skip_lines(&parser, LOOKAHEAD); *peek(&parser, 0);) {
        text_truncate(&parser.line, 0);
        text_put(&parser.line, peek(&parser, 0));
        skip_lines(&parser, 1);
        const char *line = text_view(&parser.line);
        /* PoCL glues the first line of the log to its own verdict. */
        if (starts_with(line, "Device ") && contains(line, " the program, log: "))
            line = strstr(line, ", log: ") + strlen(", log: ");
        if (parse_line(&parser, line))
            continue;
        if (other_lines->kept.count < MOST_OTHER_LINES)
            list_add(&other_lines->kept, line);
        else
            other_lines->omitted++;
    }
    diagnostics_recount(diagnostics);
    forget_includers(&parser);
    text_free(&parser.line);
    for (size_t i = 0; i < LOOKAHEAD; i++)
        text_free(&parser.ahead[i]);
}

/* Sets a figure to the number that stands before the phrase, if the line has it. */
static void take_figure(struct figure *figure, const char *line, const char *phrase)
{
    const char *start = strstr(line, phrase);
    while (start && start > line && is_digit(start[-1]))
        start--;
    if (start && scan_unsigned(&start, &figure->value))
        figure->asked = figure->known = true;
}

void log_add_resources(const char *log, const struct kernels *kernels)
{
    static const char mark[] = "Function properties for ";
    struct kernel *kernel = NULL;
    AUTO(text_free) struct text text = {0};
    for (take_line(&log, &text); text.length; take_line(&log, &text)) {
        const char *line = text_view(&text);
        if (contains(line, mark))
            kernel = kernels_find(kernels, strstr(line, mark) + strlen(mark));
        if (!kernel || !starts_with(line, "ptxas"))
            continue;
        take_figure(&kernel->resources[RESOURCE_REGISTERS], line, " registers");
        take_figure(&kernel->resources[RESOURCE_SPILL_STORES], line, " bytes spill stores");
        take_figure(&kernel->resources[RESOURCE_SPILL_LOADS], line, " bytes spill loads");
    }
}

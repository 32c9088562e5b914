#include "source/files/raw_string.h"

#include "source/scan/lexer.h"

enum { LONGEST_DELIMITER = 16 };

/* The contents of one string, as offsets in the text. */
struct part {
    size_t start;
    size_t end;
    /* A comma or a semicolon comes before it, so C++ does not join it to the last. */
    bool is_separate;
};

struct parts {
    struct part *items;
    size_t count;
};

/* The first token that is not a line's end. */
static struct token next_token(struct lexer *lexer)
{
    struct token token = lexer_next(lexer);
    while (token.kind == TOKEN_NEWLINE)
        token = lexer_next(lexer);
    return token;
}

/* The length of `R"delimiter(`, or 0 if the token starts no raw string. */
static size_t opening_length(const struct token *token)
{
    const char *quote = token->start + token->length;
    if (!(token_is(token, "R") || token_is(token, "u8R")) || *quote != '"')
        return 0;
    const size_t length = strcspn(quote + 1, "()\\ \t\r\n");
    return length <= LONGEST_DELIMITER && quote[1 + length] == '(' ? token->length + length + 2 : 0;
}

bool is_raw_string(const char *text)
{
    struct lexer lexer = lexer_open(text);
    const struct token first = next_token(&lexer);
    return opening_length(&first) > 0;
}

static void blank(struct text *text, const char *from, const char *to)
{
    for (char *at = text->data + (from - text->data); at < to; at++)
        if (*at != '\r' && *at != '\n')
            *at = ' ';
}

/* Where the contents end, or NULL. Moves the lexer past the string. */
static const char *skip_string(struct lexer *lexer, const struct token *opening)
{
    const size_t length = opening_length(opening) - opening->length - 2;
    char *closing = xformat(")%.*s\"", (int)length, opening->start + opening->length + 1);
    const char *end = strstr(opening->start + opening_length(opening), closing);
    for (const char *at = lexer->at; end && at < end; at++)
        lexer->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (end)
        lexer->at = end + strlen(closing);
    free(closing);
    return end;
}

static bool find_parts(const char *text, struct parts *parts, struct text *error)
{
    struct lexer lexer = lexer_open(text);
    bool is_separate = false;
    for (struct token token = next_token(&lexer); token.kind != TOKEN_END;
         token = next_token(&lexer)) {
        if (token.mark == ',' || token.mark == ';') {
            is_separate = true;
            continue;
        }
        if (!opening_length(&token))
            return fail(error, "line %zu is outside the C++ raw string that wraps the rest",
                        token.line);
        const char *contents = token.start + opening_length(&token);
        const char *end = skip_string(&lexer, &token);
        if (!end)
            return fail(error, "the C++ raw string that starts on line %zu is not closed",
                        token.line);
        *APPEND(parts->items, parts->count) =
            (struct part){(size_t)(contents - text), (size_t)(end - text), is_separate};
        is_separate = false;
    }
    return true;
}

static bool ends_in(const struct text *text, char character)
{
    return text->length && text->data[text->length - 1] == character;
}

/* Joins the parts of a blanked text. The lines between them stay, as continued ones. */
static struct text join_parts(const struct text *text, const struct parts *parts, bool separate_too)
{
    struct text joined = {0};
    size_t owed = 0;
    size_t at = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const struct part *part = &parts->items[i];
        if (i && (separate_too || !part->is_separate)) {
            /* A lone CR must not pair up with the next part's LF. */
            text_put(&joined, ends_in(&joined, '\r') ? "\n" : "");
            for (; at < part->start; at++)
                owed += line_ending(text->data + at) == 1;
        }
        for (; at < part->end; at++) {
            /* Neither a CRLF nor a backslash and its newline may be parted. */
            for (; owed && !ends_in(&joined, '\\') && !ends_in(&joined, '\r'); owed--)
                text_put(&joined, "\\\n");
            text_char(&joined, text->data[at]);
        }
    }
    text_put(&joined, text->data + at);
    for (; owed; owed--)
        text_put(&joined, " \n");
    return joined;
}

/* The tokens that mean something to a compiler: a line's end does only in a directive. */
struct reading {
    struct lexer lexer;
    struct token token;
    bool in_directive;
    /* The token touches the last, where a blank could change what the two mean. */
    bool is_fused;
};

static bool stands_alone(const struct token *token)
{
    return token_ends_line(token) || (token->mark && strchr(",;()[]{}", token->mark));
}

static void read_on(struct reading *reading)
{
    const struct token last = reading->token;
    const struct token token =
        reading->in_directive ? lexer_next(&reading->lexer) : next_token(&reading->lexer);
    const bool may_open_parameters =
        reading->in_directive && last.kind == TOKEN_WORD && token.mark == '(';
    reading->is_fused = !token.spaced && !token.first_on_line &&
                        (may_open_parameters || (!stands_alone(&last) && !stands_alone(&token)));
    reading->in_directive = !token_ends_line(&token) &&
                            (reading->in_directive || (token.mark == '#' && token.first_on_line));
    reading->token = token;
}

static bool read_alike(const struct reading *a, const struct reading *b)
{
    if (token_ends_line(&a->token) || token_ends_line(&b->token))
        return token_ends_line(&a->token) && token_ends_line(&b->token);
    char *first = token_spelling(&a->token);
    char *second = token_spelling(&b->token);
    const bool alike =
        equal(first, second) && a->in_directive == b->in_directive && a->is_fused == b->is_fused;
    free(first);
    free(second);
    return alike;
}

/* The line of the first text from which a compiler would read the two differently, or 0. */
static size_t first_difference(const struct text *first, const struct text *second)
{
    struct reading a = {lexer_open(text_view(first))};
    struct reading b = {lexer_open(text_view(second))};
    do {
        read_on(&a);
        read_on(&b);
        if (!read_alike(&a, &b))
            return a.token.line;
    } while (a.token.kind != TOKEN_END || b.token.kind != TOKEN_END);
    return 0;
}

/* Blanks keep every column, so they stay wherever they mean the same as a join. */
static void settle_seams(struct text *text, const struct parts *parts, struct repairs *repairs)
{
    struct text joined = join_parts(text, parts, false);
    struct text all = join_parts(text, parts, true);
    repairs->joined_string_line = first_difference(text, &joined);
    repairs->open_string_line = first_difference(&joined, &all);
    if (repairs->joined_string_line) {
        text_truncate(text, 0);
        text_add(text, joined.data, joined.length);
    }
    text_free(&joined);
    text_free(&all);
}

bool unwrap_raw_strings(struct text *text, struct repairs *repairs, struct text *error)
{
    struct parts parts = {0};
    const bool found = find_parts(text->data, &parts, error);
    for (size_t i = 0; found && i <= parts.count; i++)
        blank(text, text->data + (i ? parts.items[i - 1].end : 0),
              text->data + (i < parts.count ? parts.items[i].start : text->length));
    if (found && parts.count > 1)
        settle_seams(text, &parts, repairs);
    free(parts.items);
    return found;
}

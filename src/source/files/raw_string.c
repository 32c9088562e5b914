#include "source/files/content.h"

#include "source/files/includes.h"
#include "source/scan/lexer.h"

enum { LONGEST_DELIMITER = 16 };

/* The state of the unwrapping of one text. */
struct unwrapper {
    struct lexer lexer;
    struct text result;
    /* Where the last string's contents start in the result, and where they end in the text. */
    size_t last_start;
    const char *last_end;
};

/* The length of `R"delimiter(`, or 0 if the token starts no raw string. */
static size_t opening_length(const struct token *token)
{
    const char *quote = token->start + token->length;
    if (!(token_is(token, "R") || token_is(token, "u8R")) || *quote != '"')
        return 0;
    const size_t length = strcspn(quote + 1, "()\\ \t\r\n");
    return length <= LONGEST_DELIMITER && quote[1 + length] == '(' ? token->length + length + 2 : 0;
}

static void add_blanks(struct text *result, const char *from, const char *to)
{
    for (; from < to; from++)
        text_char(result, (char)(line_ending(from) ? *from : ' '));
}

static size_t count_line_endings(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += line_ending(from) == 1;
    return count;
}

/* Where the backslash is that only blanks follow in the first so many bytes; else that length. */
static size_t final_backslash(const char *text, size_t length)
{
    size_t end = length;
    while (end && (text[end - 1] == ' ' || text[end - 1] == '\t'))
        end--;
    if (end >= 3 && starts_with(text + end - 3, "?\?/"))
        return end - 3;
    return end && text[end - 1] == '\\' ? end - 1 : length;
}

/* Whether the two meet at the end of a line, where blanks and empty lines change nothing. */
static bool meet_between_lines(const struct text *before, const char *next)
{
    size_t length = before->length;
    length -= length && before->data[length - 1] == '\n';
    length -= length && before->data[length - 1] == '\r';
    const bool ends_line = length < before->length;
    if (final_backslash(before->data, length) < length)
        return ends_line && line_ending(next);
    return ends_line || line_ending(next);
}

/* Whether a word, a comment or a directive of the last string would go on in the next. */
static bool runs_on(const struct unwrapper *unwrapper, const char *next)
{
    const char *last = unwrapper->result.data + unwrapper->last_start;
    AUTO(include_scan_free) struct include_scan scan = {0};
    scan_includes(last, &scan);
    return scan.ends_open ||
           (*last && is_identifier_char(unwrapper->last_end[-1]) && is_identifier_char(*next));
}

/* Adds continued lines, which a compiler drops. A final backslash stays next to what follows it. */
static void add_continuations(struct text *result, size_t count)
{
    const size_t backslash = final_backslash(result->data, result->length);
    AUTO_FREE char *tail = xstrdup(result->data + backslash);
    text_truncate(result, backslash);
    while (count--)
        text_put(result, "\\\n");
    text_put(result, tail);
}

/* Adds what stands for the text between two strings. C++ joins them unless they are separate. */
static void add_seam(struct unwrapper *unwrapper, const char *next, bool are_separate,
                     struct repairs *repairs)
{
    struct text *result = &unwrapper->result;
    const bool is_harmless = meet_between_lines(result, next);
    size_t *line = are_separate ? &repairs->open_string_line : &repairs->joined_string_line;
    if (!is_harmless && !*line && runs_on(unwrapper, next))
        *line = line_at(result, result->length);
    if (is_harmless || are_separate)
        add_blanks(result, unwrapper->last_end, next);
    else
        add_continuations(result, count_line_endings(unwrapper->last_end, next));
}

/* Adds the contents of the string that the token opens, and moves past the string. */
static bool add_string(struct unwrapper *unwrapper, const struct token *opening, struct text *error)
{
    const char *delimiter = opening->start + opening->length + 1;
    const char *contents = opening->start + opening_length(opening);
    AUTO_FREE char *closing = xformat(")%.*s\"", (int)(contents - 1 - delimiter), delimiter);
    const char *end = strstr(contents, closing);
    if (!end)
        return fail(error, "the C++ raw string that starts on line %zu is not closed",
                    opening->line);
    unwrapper->last_start = unwrapper->result.length;
    unwrapper->last_end = end;
    text_add(&unwrapper->result, contents, (size_t)(end - contents));
    unwrapper->lexer.line += count_line_endings(contents, end);
    unwrapper->lexer.at = end + strlen(closing);
    return true;
}

static bool add_strings(struct unwrapper *unwrapper, struct token token, struct repairs *repairs,
                        struct text *error)
{
    for (bool are_separate = false; token.kind != TOKEN_END;
         token = lexer_next_on_any_line(&unwrapper->lexer)) {
        if (is_mark_among(&token, ",;")) {
            are_separate = true;
            continue;
        }
        if (!opening_length(&token))
            return fail(error, "line %zu is outside the C++ raw string that wraps the rest",
                        token.line);
        if (unwrapper->last_end)
            add_seam(unwrapper, token.start + opening_length(&token), are_separate, repairs);
        if (!add_string(unwrapper, &token, error))
            return false;
        are_separate = false;
    }
    add_blanks(&unwrapper->result, unwrapper->last_end, token.start);
    return true;
}

bool unwrap_raw_strings(struct text *text, struct repairs *repairs, struct text *error)
{
    struct unwrapper unwrapper = {lexer_open(text->data)};
    const struct token first = lexer_next_on_any_line(&unwrapper.lexer);
    repairs->raw_string = opening_length(&first) > 0;
    if (!repairs->raw_string)
        return true;
    add_blanks(&unwrapper.result, text->data, first.start + opening_length(&first));
    const bool unwrapped = add_strings(&unwrapper, first, repairs, error);
    text_free(text);
    *text = unwrapper.result;
    return unwrapped;
}

#include "source/scan/lexer.h"

#include "base/unicode.h"

/* The character at this place, and how many bytes spell it. */
static char character_at(const char *at, size_t *width)
{
    static const char trigraphs[] = "=/'()!<>-";
    static const char meanings[] = "#\\^[]|{}~";
    const char *trigraph = at[0] == '?' && at[1] == '?' && at[2] ? strchr(trigraphs, at[2]) : NULL;
    *width = trigraph ? 3 : *at != '\0';
    if (trigraph)
        return meanings[trigraph - trigraphs];
    return *at;
}

static char peek_past_continuations(struct lexer *lexer)
{
    for (;;) {
        size_t width = 0;
        const char character = character_at(lexer->at, &width);
        if (character != '\\')
            return character;
        /* Compilers forgive blanks after the backslash. */
        const char *after = lexer->at + width + strspn(lexer->at + width, " \t");
        if (!line_ending(after))
            return character;
        lexer->at = after + line_ending(after);
        lexer->line++;
    }
}

/* The next character, after moving past any backslashes that continue the line. */
static inline char peek(struct lexer *lexer)
{
    if (*lexer->at == '\\' || *lexer->at == '?')
        return peek_past_continuations(lexer);
    return *lexer->at;
}

static char take(struct lexer *lexer)
{
    const char character = peek(lexer);
    size_t width = line_ending(lexer->at);
    if (width)
        lexer->line++;
    else
        character_at(lexer->at, &width);
    lexer->at += width;
    return character;
}

static bool take_pair(struct lexer *lexer, const char *pair)
{
    struct lexer ahead = *lexer;
    if (take(&ahead) != pair[0] || take(&ahead) != pair[1])
        return false;
    *lexer = ahead;
    return true;
}

static bool ends_line(char character)
{
    return !character || character == '\n' || character == '\r';
}

struct lexer lexer_open(const char *text)
{
    return (struct lexer){.at = text, .line = 1};
}

void lexer_skip_raw(struct lexer *lexer, const char *stops)
{
    while (!ends_line(peek(lexer)) && !strchr(stops, peek(lexer)))
        take(lexer);
}

static void skip_block_comment(struct lexer *lexer)
{
    char previous = '\0';
    for (char character = take(lexer); character; character = take(lexer)) {
        if (previous == '*' && character == '/')
            return;
        previous = character;
    }
}

static void skip_blanks(struct lexer *lexer)
{
    lexer->line_comment = NULL;
    for (char next = peek(lexer);; next = peek(lexer)) {
        if (next == ' ' || next == '\t' || next == '\f' || next == '\v') {
            lexer->at++;
        } else if (next == *UTF8_BOM && starts_with(lexer->at, UTF8_BOM)) {
            /* Joining files leaves these. A compiler complains, but they hide no kernel here. */
            lexer->at += strlen(UTF8_BOM);
        } else if (next == *NO_BREAK_SPACE && starts_with(lexer->at, NO_BREAK_SPACE)) {
            /* The same holds for these, which text from a web page has. */
            lexer->at += strlen(NO_BREAK_SPACE);
        } else if (next == '/' && take_pair(lexer, "/*")) {
            skip_block_comment(lexer);
        } else if (next == '/' && take_pair(lexer, "//")) {
            lexer->line_comment = lexer->at;
            lexer_skip_raw(lexer, "");
        } else {
            return;
        }
    }
}

static void skip_literal(struct lexer *lexer)
{
    const char quote = take(lexer);
    while (!ends_line(peek(lexer))) {
        const char character = take(lexer);
        if (character == quote)
            return;
        if (character == '\\' && !ends_line(peek(lexer)))
            take(lexer);
    }
}

/* clang also takes dollars and all that is not ASCII. */
static bool is_word_character(char character)
{
    return is_identifier_char(character) || character == '$' || (unsigned char)character >= 0x80;
}

static bool continues_word(const char *at)
{
    return is_word_character(*at) && !(*at == *NO_BREAK_SPACE && starts_with(at, NO_BREAK_SPACE));
}

static void skip_word(struct lexer *lexer)
{
    for (struct lexer ahead = *lexer; peek(&ahead) && continues_word(ahead.at); *lexer = ahead)
        while (continues_word(ahead.at))
            ahead.at++;
}

static char take_mark(struct lexer *lexer)
{
    static const char *const digraphs[] = {"%:#", "<%{", "%>}", "<:[", ":>]"};
    for (size_t i = 0; i < COUNT_OF(digraphs); i++)
        if (*lexer->at == *digraphs[i] && take_pair(lexer, digraphs[i]))
            return digraphs[i][2];
    return take(lexer);
}

struct token lexer_next(struct lexer *lexer)
{
    peek(lexer);
    const char *before = lexer->at;
    skip_blanks(lexer);
    struct token token = {.start = lexer->at,
                          .line = lexer->line,
                          .first_on_line = !lexer->line_has_token,
                          .spaced = lexer->at != before};
    const char first = peek(lexer);
    if (ends_line(first)) {
        token.kind = take(lexer) ? TOKEN_NEWLINE : TOKEN_END;
    } else if (first == '"' || first == '\'') {
        token.kind = first == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        skip_literal(lexer);
    } else if (is_word_character(first)) {
        token.kind = TOKEN_WORD;
        skip_word(lexer);
    } else {
        token.kind = TOKEN_MARK;
        token.mark = take_mark(lexer);
    }
    token.length = (size_t)(lexer->at - token.start);
    lexer->line_has_token = token.kind != TOKEN_NEWLINE;
    return token;
}

struct token lexer_next_on_any_line(struct lexer *lexer)
{
    struct token token = lexer_next(lexer);
    while (token.kind == TOKEN_NEWLINE)
        token = lexer_next(lexer);
    return token;
}

bool token_ends_line(const struct token *token)
{
    return token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE;
}

bool starts_directive(const struct token *token)
{
    return token->mark == '#' && token->first_on_line;
}

bool is_mark_among(const struct token *token, const char *marks)
{
    return token->mark && strchr(marks, token->mark);
}

static bool is_spelled(const struct token *token, const char *word, const char *end)
{
    struct lexer reader = lexer_open(token->start);
    while (word < end && take(&reader) == *word)
        word++;
    return word == end && reader.at == token->start + token->length;
}

bool token_is(const struct token *token, const char *word)
{
    return token->kind == TOKEN_WORD && *token->start == *word &&
           is_spelled(token, word, word + strlen(word));
}

void spell_source(struct text *text, const char *start, size_t length)
{
    struct lexer reader = lexer_open(start);
    while (peek(&reader) && reader.at < start + length)
        text_char(text, take(&reader));
}

char *token_spelling(const struct token *token)
{
    struct text spelling = {0};
    spell_source(&spelling, token->start, token->length);
    return text_take(&spelling);
}

/* Reads what follows a backslash. */
static char take_escape(const char **cursor)
{
    static const char letters[] = "abefnrtv";
    static const char meanings[] = "\a\b\033\f\n\r\t\v";
    const bool hexadecimal = **cursor == 'x';
    const char *digits = *cursor + hexadecimal;
    const size_t count = hexadecimal ? strspn(digits, "0123456789abcdefABCDEF")
                                     : size_min(3, strspn(digits, "01234567"));
    if (count) {
        AUTO_FREE char *number = xstrndup(digits, count);
        *cursor = digits + count;
        return (char)strtoul(number, NULL, hexadecimal ? 16 : 8);
    }
    const char *letter = strchr(letters, *(*cursor)++);
    if (letter)
        return meanings[letter - letters];
    return (*cursor)[-1];
}

void token_decode_string(struct text *text, const struct token *token)
{
    AUTO_FREE char *spelling = token_spelling(token);
    for (const char *at = spelling + (*spelling != '\0'); *at && *at != '"';) {
        char character = *at++;
        if (character == '\\' && *at)
            character = take_escape(&at);
        text_char(text, character);
    }
}

bool token_among(const struct token *token, const char *words)
{
    for (const char *at = words; token->kind == TOKEN_WORD && *at; at += *at == ' ') {
        const char *start = at;
        while (*at && *at != ' ')
            at++;
        if (*start == *token->start && is_spelled(token, start, at))
            return true;
    }
    return false;
}

bool is_kernel_keyword(const struct token *token)
{
    return token_is(token, "kernel") || token_is(token, "__kernel");
}

bool is_record_keyword(const struct token *token)
{
    return token_among(token, "struct union enum");
}

bool is_type_qualifier(const struct token *token)
{
    return token_among(
        token, "const volatile restrict __restrict __restrict__ global __global local __local "
               "constant __constant private __private read_only __read_only write_only "
               "__write_only read_write __read_write __const __volatile pipe struct union enum");
}

bool is_integer_word(const struct token *token)
{
    return token_among(token, "unsigned signed long short int char");
}

bool is_attribute_keyword(const struct token *token)
{
    return *token->start == '_' &&
           token_among(token, "__attribute__ __attribute __declspec _Pragma");
}

void spell_token(struct text *text, const struct token *token)
{
    const int last = text->length ? text->data[text->length - 1] : '(';
    const bool apart = token->spaced || token->first_on_line || last == ',';
    if (apart && last != '(' && token->mark != ')' && token->mark != ',')
        text_char(text, ' ');
    spell_source(text, token->start, token->length);
}

void skip_line(struct lexer *lexer)
{
    for (bool more = lexer->line_has_token; more;) {
        const struct token token = lexer_next(lexer);
        more = !token_ends_line(&token);
    }
}

void skip_directive(struct lexer *lexer)
{
    const struct token name = lexer_next(lexer);
    /* In a message or a header's name, nothing starts a comment. */
    if (token_among(&name, "error warning"))
        lexer_skip_raw(lexer, "");
    else if (token_among(&name, "include include_next import") && lexer_next(lexer).mark == '<')
        lexer_skip_raw(lexer, ">");
    skip_line(lexer);
}

#include "source/files/includes.h"

#include "base/path.h"
#include "source/scan/lexer.h"

/* The state of a search for #include lines, with the token in hand. */
struct scanner {
    const char *text;
    struct lexer lexer;
    struct token token;
    struct include_scan *scan;
};

static void advance(struct scanner *scanner)
{
    scanner->token = lexer_next(&scanner->lexer);
}

static bool is_path_part(const struct token *token)
{
    return token->kind == TOKEN_WORD || is_mark_among(token, ".-+" PATH_SEPARATORS);
}

/* Reads a string, or tokens that would make a path if they were turned into one. */
static char *take_path(struct scanner *scanner)
{
    const struct token first = scanner->token;
    struct text path = {0};
    if (first.kind == TOKEN_STRING && first.length > 2)
        spell_source(&path, first.start + 1, first.length - 2);
    do {
        if (is_path_part(&scanner->token))
            spell_source(&path, scanner->token.start, scanner->token.length);
        advance(scanner);
    } while (is_path_part(&first) && is_path_part(&scanner->token) && !scanner->token.spaced);
    return text_take(&path);
}

/* "0.5f" has a dot too, but is a number. */
static bool could_name_file(const char *path)
{
    return path[strspn(path, "0123456789.+-eEfF")] && strpbrk(path, "." PATH_SEPARATORS);
}

/* Reads the rest of a line that may name headers. If the macro is given, this is its body. */
static void take_possible_names(struct scanner *scanner, const char *macro)
{
    for (bool first = true; !token_ends_line(&scanner->token); first = false) {
        const bool quoted = scanner->token.kind == TOKEN_STRING;
        scanner->scan->computes_includes |=
            token_among(&scanner->token, "__has_include __has_include_next");
        AUTO_FREE char *path = take_path(scanner);
        if (macro && first && *path && token_ends_line(&scanner->token))
            list_add_owned(&scanner->scan->path_macros, xformat("%s=%s", macro, path));
        if (*path && (quoted || could_name_file(path)))
            list_add(&scanner->scan->possible_names, path);
    }
}

static void scan_definition(struct scanner *scanner)
{
    advance(scanner);
    if (scanner->token.kind != TOKEN_WORD)
        return;
    AUTO_FREE char *macro = token_spelling(&scanner->token);
    advance(scanner);
    take_possible_names(scanner, macro);
}

static void scan_inclusion(struct scanner *scanner, bool is_plain_include)
{
    struct include_scan *scan = scanner->scan;
    struct lexer reader = scanner->lexer;
    const struct token opening = lexer_next(&reader);
    const bool angled = opening.mark && *opening.start == '<';
    reader = (struct lexer){opening.start + 1, opening.line, true};
    if (angled || opening.kind == TOKEN_STRING)
        lexer_skip_raw(&reader, angled ? ">" : "\"");
    if ((!angled && opening.kind != TOKEN_STRING) || *reader.at != (angled ? '>' : '"')) {
        scan->computes_includes = true;
        advance(scanner);
        take_possible_names(scanner, NULL);
        return;
    }
    const size_t length = (size_t)(reader.at++ - opening.start) - 1;
    AUTO(text_free) struct text name = {0};
    spell_source(&name, opening.start + 1, length);
    if (length && is_plain_include && name.length == length) {
        *APPEND(scan->includes, scan->include_count) = (struct directive){
            opening.line, (size_t)(opening.start + 1 - scanner->text), length, angled};
    } else if (name.length) {
        scan->computes_includes = true;
        list_add(&scan->possible_names, name.data);
    }
    scanner->lexer = reader;
}

static void scan_line_mark(struct scanner *scanner)
{
    AUTO_FREE char *digits = token_spelling(&scanner->token);
    uint64_t number = 0;
    struct line_mark mark = {.number = parse_unsigned(digits, &number) ? (size_t)number : 0};
    for (; !token_ends_line(&scanner->token); advance(scanner)) {
        if (scanner->token.kind == TOKEN_STRING && !mark.file) {
            struct text file = {0};
            token_decode_string(&file, &scanner->token);
            mark.file = text_take(&file);
        }
    }
    mark.next_line = scanner->token.line + 1;
    *APPEND(scanner->scan->line_marks, scanner->scan->line_mark_count) = mark;
}

static void scan_directive(struct scanner *scanner)
{
    advance(scanner);
    const struct token name = scanner->token;
    if (token_among(&name, "include import include_next")) {
        scan_inclusion(scanner, !token_is(&name, "include_next"));
    } else if (token_is(&name, "define")) {
        scan_definition(scanner);
    } else if (token_among(&name, "if elif")) {
        advance(scanner);
        take_possible_names(scanner, NULL);
    } else if (token_among(&name, "warning error")) {
        /* The message is plain text, in which nothing starts a comment. */
        lexer_skip_raw(&scanner->lexer, "");
    } else if (name.kind == TOKEN_WORD && (is_digit(*name.start) || token_is(&name, "line"))) {
        if (!is_digit(*name.start))
            advance(scanner);
        scan_line_mark(scanner);
    }
}

void scan_includes(const char *text, struct include_scan *scan)
{
    *scan = (struct include_scan){0};
    struct scanner scanner = {.text = text, .lexer = lexer_open(text), .scan = scan};
    do {
        advance(&scanner);
        const bool directive = scanner.token.mark == '#';
        scan->starts_with_directive |= directive && scanner.token.line == 1;
        if (directive)
            scan_directive(&scanner);
        while (!token_ends_line(&scanner.token))
            advance(&scanner);
        scan->ends_open = directive || scanner.lexer.line_comment;
    } while (scanner.token.kind != TOKEN_END);
    /* A text that ends in a backslash and a line ending is meant to go on. */
    if (*text && strchr("\r\n", scanner.lexer.at[-1]))
        scan->ends_open = false;
}

void include_scan_free(struct include_scan *scan)
{
    for (size_t i = 0; i < scan->line_mark_count; i++)
        free(scan->line_marks[i].file);
    free(scan->line_marks);
    free(scan->includes);
    list_free(&scan->possible_names);
    list_free(&scan->path_macros);
}

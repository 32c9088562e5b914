/* Reads the line of source that comes with a diagnostic or a note. */
#include "render/build/remarks.h"
#include "source/scan/lexer.h"

const char *source_from(const struct place *place)
{
    const char *source = string_or(place->source, "");
    const size_t offset = place->column - size_max(place->source_column, 1);
    return offset < strlen(source) ? source + offset : "";
}

size_t word_length(const char *text)
{
    struct lexer lexer = lexer_open(text);
    const struct token token = lexer_next(&lexer);
    return token.kind == TOKEN_WORD && token.start == text ? token.length : 0;
}

static bool comes_next(struct lexer ahead, const char *marks)
{
    const char mark = lexer_next(&ahead).mark;
    return mark && strchr(marks, mark);
}

static bool initialiser_comes_next(struct lexer ahead)
{
    return lexer_next(&ahead).mark == '=' && !comes_next(ahead, "=");
}

/* The next token after any stars and qualifiers. */
static struct token take_name(struct lexer *lexer)
{
    struct token token = lexer_next(lexer);
    while (token.mark == '*' || is_type_qualifier(&token))
        token = lexer_next(lexer);
    return token;
}

/* Moves behind the comma that ends a declarator; false if no other follows on the line. */
static bool skip_declarator(struct lexer *lexer)
{
    for (int depth = 0; depth >= 0;) {
        depth += comes_next(*lexer, "([{") - comes_next(*lexer, ")]}");
        const struct token token = lexer_next(lexer);
        if (token_ends_line(&token) || token.mark == ';')
            break;
        if (token.mark == ',' && !depth)
            return true;
    }
    return false;
}

void add_declared_names(struct map *names, const struct place *place, bool is_type)
{
    const char *type = source_from(place);
    struct lexer lexer = lexer_open(type + word_length(type));
    const bool may_be_product = !is_type && comes_next(lexer, "*");
    struct token name = take_name(&lexer);
    bool declares = word_length(type) && (!may_be_product || initialiser_comes_next(lexer));
    while (declares && name.kind == TOKEN_WORD) {
        AUTO_FREE char *spelling = token_spelling(&name);
        map_add(names, spelling);
        declares = skip_declarator(&lexer);
        name = take_name(&lexer);
        declares &= comes_next(lexer, "=,;[");
    }
}

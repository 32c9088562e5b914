#include "source/scan/queries.h"

enum { DEEPEST_CALL = 64 };

struct call_site call_around(const char *text, const char *character)
{
    struct call_site open[DEEPEST_CALL] = {0};
    size_t depth = 0;
    struct token previous = {0};
    struct lexer lexer = lexer_open(text);
    for (struct token token; token = lexer_next_on_any_line(&lexer),
                             token.kind != TOKEN_END && token.start < character;) {
        if (token.mark == '(')
            open[++depth % DEEPEST_CALL] = (struct call_site){previous};
        else if (token.mark == ')' && depth)
            depth--;
        else if (token.mark == ',')
            open[depth % DEEPEST_CALL].argument++;
        else if (token.mark == ';')
            depth = 0;
        previous = token;
    }
    const bool is_call = depth && depth < DEEPEST_CALL && open[depth].function.kind == TOKEN_WORD;
    return is_call ? open[depth] : (struct call_site){0};
}

size_t count_call_arguments(const char *text, size_t line, const char *function)
{
    struct lexer lexer = lexer_open(contains(text, function) ? text : "");
    size_t count = 0;
    size_t depth = 0;
    bool follows_name = false;
    for (struct token token; token = lexer_next_on_any_line(&lexer), token.kind != TOKEN_END;) {
        if (token.mark == '(' && (depth || follows_name))
            count += !depth++;
        else if (token.mark == ')' && depth && !--depth)
            return count;
        count += token.mark == ',' && depth == 1;
        follows_name = token.line >= line && token_is(&token, function);
    }
    return 0;
}

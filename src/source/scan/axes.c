#include "source/scan/queries.h"

#include "source/scan/declarators.h"

struct uses {
    bool first_axis;
    bool other_axis;
    bool second_in_body;
};

/* The tokens are a word and the three after it. */
static void note_use(struct uses *uses, const struct token *tokens, bool in_body)
{
    if (!token_among(
            tokens,
            "get_global_id get_group_id get_local_id get_global_linear_id get_local_linear_id"))
        return;
    const bool is_plain =
        tokens[1].mark == '(' && tokens[2].kind == TOKEN_WORD && tokens[3].mark == ')';
    *(is_plain && token_is(&tokens[2], "0") ? &uses->first_axis : &uses->other_axis) = true;
    uses->second_in_body |= in_body && is_plain && token_is(&tokens[2], "1");
}

static void note_macro(struct uses *uses, struct lexer rest)
{
    for (struct token token = lexer_next(&rest); !token_ends_line(&token);
         token = lexer_next(&rest)) {
        struct lexer ahead = rest;
        struct token tokens[4] = {token};
        for (size_t i = 1; i < COUNT_OF(tokens); i++)
            tokens[i] = lexer_next(&ahead);
        note_use(uses, tokens, false);
    }
}

static void note_code(struct uses *uses, const struct code *code, const char *kernel)
{
    bool in_head = false;
    bool is_named = false;
    for (const struct token *at = code->tokens; at->kind != TOKEN_END;) {
        is_named = !is_kernel_keyword(at) && (is_named || token_is(at, kernel));
        in_head = is_kernel_keyword(at) || (in_head && at->mark != ';');
        if (at->mark != '{' || !in_head) {
            note_use(uses, at++, false);
            continue;
        }
        for (const struct token *end = skip_brackets(at); at < end; at++)
            if (is_named)
                note_use(uses, at, true);
        in_head = false;
    }
    for (size_t i = 0; i < code->directive_count; i++)
        note_macro(uses, code->directives[i].rest);
}

struct axis_use find_axis_use(const struct program *program, const char *kernel)
{
    struct uses uses = {0};
    for (size_t i = 0; program->form == FORM_SOURCE && i < program->file_count; i++) {
        struct code code = code_read(text_view(&program->files[i]->text->bytes));
        note_code(&uses, &code, kernel);
        code_free(&code);
    }
    return (struct axis_use){uses.first_axis && !uses.other_axis, uses.second_in_body};
}

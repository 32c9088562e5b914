#include "source/axes.h"

#include "source/declarators.h"

struct uses {
    bool first_axis;
    bool other_axis;
};

/* The tokens are a word and the three after it. */
static void note_use(struct uses *uses, const struct token *tokens)
{
    if (!token_among(
            tokens,
            "get_global_id get_group_id get_local_id get_global_linear_id get_local_linear_id"))
        return;
    const bool is_first =
        tokens[1].mark == '(' && token_is(&tokens[2], "0") && tokens[3].mark == ')';
    *(is_first ? &uses->first_axis : &uses->other_axis) = true;
}

static void note_macro(struct uses *uses, struct lexer rest)
{
    for (struct token token = lexer_next(&rest); !token_ends_line(&token);
         token = lexer_next(&rest)) {
        struct lexer ahead = rest;
        struct token tokens[4] = {token};
        for (size_t i = 1; i < COUNT_OF(tokens); i++)
            tokens[i] = lexer_next(&ahead);
        note_use(uses, tokens);
    }
}

static void note_code(struct uses *uses, const struct code *code, const char *kernel)
{
    bool in_other_head = false;
    for (const struct token *at = code->tokens; at->kind != TOKEN_END;) {
        in_other_head =
            is_kernel_keyword(at) || (in_other_head && at->mark != ';' && !token_is(at, kernel));
        if (at->mark == '{' && in_other_head) {
            at = skip_brackets(at);
            in_other_head = false;
        } else {
            note_use(uses, at++);
        }
    }
    for (size_t i = 0; i < code->directive_count; i++)
        note_macro(uses, code->directives[i].rest);
}

bool uses_one_axis(const struct program *program, const char *kernel)
{
    struct uses uses = {0};
    for (size_t i = 0; program->form == FORM_SOURCE && i < program->file_count; i++) {
        struct code code = code_read(text_view(&program->files[i]->text->bytes));
        note_code(&uses, &code, kernel);
        code_free(&code);
    }
    return uses.first_axis && !uses.other_axis;
}

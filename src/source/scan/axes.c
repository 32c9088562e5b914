#include "source/scan/queries.h"

#include "source/scan/outline.h"

/* The axes that the calls so far have asked for. */
struct uses {
    bool first_axis;
    bool other_axis;
    bool second_in_body;
};

static void note_use(struct uses *uses, const struct token *word, struct lexer rest, bool in_body)
{
    if (!token_among(
            word,
            "get_global_id get_group_id get_local_id get_global_linear_id get_local_linear_id"))
        return;
    const bool is_call = lexer_next_on_any_line(&rest).mark == '(';
    const struct token axis = lexer_next_on_any_line(&rest);
    const bool is_plain = is_call && lexer_next_on_any_line(&rest).mark == ')';
    *(is_plain && token_is(&axis, "0") ? &uses->first_axis : &uses->other_axis) = true;
    uses->second_in_body |= in_body && is_plain && token_is(&axis, "1");
}

static void note_macros(struct uses *uses, const char *text)
{
    struct outline *outline = outline_new(text);
    EACH (definition, outline->definitions, outline->definition_count) {
        struct lexer rest = definition->rest;
        for (struct token token; token = lexer_next(&rest), !token_ends_line(&token);)
            note_use(uses, &token, rest, false);
    }
    outline_free(outline);
}

static void note_code(struct uses *uses, const char *text, const char *kernel)
{
    const struct defined_functions functions = outline_functions(text);
    struct code_walk walk = {.lexer = lexer_open(text)};
    size_t entered = 0;
    /* Where the latest body of this kernel ends, and that of any other. */
    const char *own_end = text;
    const char *other_end = text;
    for (struct token token; token = code_walk_next(&walk), token.kind != TOKEN_END;) {
        const struct defined_function *function = function_entered(&functions, &entered, &walk);
        if (function && function->is_kernel && function_mention(function, kernel).start)
            own_end = function->end;
        else if (function && function->is_kernel)
            other_end = function->end;
        if (token.start < own_end || token.start >= other_end)
            note_use(uses, &token, walk.lexer, token.start < own_end);
    }
    free(functions.items);
}

struct axis_use find_axis_use(const struct program *program, const char *kernel)
{
    struct uses uses = {0};
    for (size_t i = 0; program->form == FORM_SOURCE && i < program->file_count; i++) {
        note_code(&uses, text_view(&program->files[i]->text->bytes), kernel);
        note_macros(&uses, text_view(&program->files[i]->text->bytes));
    }
    return (struct axis_use){uses.first_axis && !uses.other_axis, uses.second_in_body};
}

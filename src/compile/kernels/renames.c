/* Undoes what a driver's macros do to names that are also those of built-in functions. */
#include "compile/kernels/kernels.h"
#include "compile/log/log.h"
#include "source/scan/lexer.h"

static bool has_token(const char *text, const char *word)
{
    struct lexer lexer = lexer_open(contains(text, word) ? text : "");
    struct token token = lexer_next(&lexer);
    while (token.kind != TOKEN_END && !token_is(&token, word))
        token = lexer_next(&lexer);
    return token.kind != TOKEN_END;
}

/* A name with the prefix may also be the user's own. */
static bool is_renamed(const char *name, const struct build *build, const struct program *program,
                       const char *prefix)
{
    if (!starts_with(name, prefix) || has_token(build->options, name))
        return false;
    for (size_t i = 0; i < program->file_count; i++)
        if (has_token(text_view(&program->files[i]->text->bytes), name))
            return false;
    return true;
}

static void cut(char *text, size_t length)
{
    memmove(text, text + length, strlen(text) - length + 1);
}

/* A note that shows the driver's macro proves that the name in the message is its work. */
static void restore_message(struct diagnostic *diagnostic, const struct program *program,
                            const char *prefix)
{
    char *name = strstr(diagnostic->message, prefix);
    for (size_t i = 0; name && i < diagnostic->note_count; i++) {
        const struct place *place = &diagnostic->notes[i].place;
        if (starts_with(place->source, "#define") && contains(place->source, prefix) &&
            !file_at_path(program, place->file)) {
            cut(name, strlen(prefix));
            diagnostic_drop_note(diagnostic, i);
            return;
        }
    }
}

void undo_renames(struct build *build, const struct program *program, const char *prefix)
{
    for (size_t i = 0; i < build->diagnostics.count; i++)
        restore_message(&build->diagnostics.items[i], program, prefix);
    EACH (kernel, build->kernels.items, build->kernels.count) {
        EACH (argument, kernel->arguments, kernel->argument_count)
            if (is_renamed(argument->name, build, program, prefix))
                cut(argument->name, strlen(prefix));
        /* A kernel whose name is pasted together from the prefix keeps it. */
        if (program->form == FORM_SOURCE && is_renamed(kernel->name, build, program, prefix) &&
            is_renamed(prefix, build, program, prefix)) {
            kernel->driver_name = xstrdup(kernel->name);
            cut(kernel->name, strlen(prefix));
        }
    }
}

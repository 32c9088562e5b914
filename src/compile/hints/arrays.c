/* A parameter that is written as an array points to private memory, in every OpenCL C. */
#include "compile/hints/rules.h"
#include "source/scan/scan.h"

/* NULL if the place is not in the program's text. `text` is then left as it is. */
static const char *character_at(const struct program *program, const struct place *place,
                                const char **text)
{
    const struct source_file *file = file_at_path(program, place->file);
    AUTO(line_index_free) struct line_index index = {0};
    size_t length = 0;
    const char *line = file ? line_of_text(&index, &file->text->bytes, place->line, &length) : NULL;
    if (!line || !place->column || place->column > length)
        return NULL;
    *text = text_view(&file->text->bytes);
    return line + place->column - 1;
}

static bool names_array_type(const struct program *program, const struct token *type)
{
    AUTO_FREE char *name = token_spelling(type);
    const struct declared_places places = find_declared(program, name);
    bool is_array = places.count != 0;
    for (size_t i = 0; i < places.count; i++)
        is_array &= lexer_next(&places.items[i].rest).mark == '[';
    free(places.items);
    return is_array;
}

/* The lexer is before a function's parentheses. NULL unless that parameter is such an array. */
static char *array_in_list(const struct program *program, struct lexer lexer, size_t wanted)
{
    size_t depth = 0;
    size_t index = 0;
    struct token type = {0};
    struct token name = {0};
    for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;
         token = lexer_next(&lexer)) {
        if (token.kind == TOKEN_NEWLINE || is_type_qualifier(&token)) {
            if (index == wanted && token_among(&token, "private __private"))
                return NULL;
            continue;
        }
        if (index == wanted && depth == 1 && token.mark && strchr("[,)", token.mark)) {
            const bool is_array =
                token.mark == '[' || (type.kind == TOKEN_WORD && names_array_type(program, &type));
            return is_array && name.kind == TOKEN_WORD ? token_spelling(&name) : NULL;
        }
        depth += token.mark == '(';
        depth -= token.mark == ')' && depth;
        index += token.mark == ',' && depth == 1;
        if (!depth)
            return NULL;
        type = name;
        name = token;
    }
    return NULL;
}

/* For a place in a call, or with `is_declaration` in the function's own list. */
static char *array_at(const struct program *program, const struct place *place, bool is_declaration)
{
    const char *text = NULL;
    const char *at = character_at(program, place, &text);
    const struct call_site site = at ? call_around(text, at) : (struct call_site){0};
    if (site.function.kind != TOKEN_WORD)
        return NULL;
    if (is_declaration)
        return array_in_list(program, lexer_open(site.function.start + site.function.length),
                             site.argument);
    AUTO_FREE char *function = token_spelling(&site.function);
    const struct declared_places places = find_declared(program, function);
    char *name = NULL;
    /* Which of several branches was compiled is not known, so all must agree. */
    for (size_t i = 0; i < places.count && (name || !i); i++) {
        free(name);
        name = array_in_list(program, places.items[i].rest, site.argument);
    }
    free(places.items);
    return name;
}

char *array_parameter_of(const struct diagnostic *error, const struct program *program)
{
    if (!contains(error->message, " to parameter of type "))
        return NULL;
    for (size_t i = 0; i < error->note_count; i++)
        if (starts_with(error->notes[i].message, "passing argument to parameter"))
            return array_at(program, &error->notes[i].place, true);
    /* PoCL gives no such note, but says where in a macro the argument is written. */
    char *name = NULL;
    for (size_t i = 0; !name && i < error->note_count; i++)
        if (starts_with(error->notes[i].message, "expanded from"))
            name = array_at(program, &error->notes[i].place, false);
    return name ? name : array_at(program, &error->place, false);
}

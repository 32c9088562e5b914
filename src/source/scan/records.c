#include "source/scan/queries.h"

#include "source/scan/declarators.h"

/* Typedefs in different branches can name each other in a circle. */
enum { DEEPEST = 32, MOST_STEPS = 20000 };

/* The state of a search for the members of one type. */
struct search {
    /* From a macro's name to its first struct definition. */
    struct map macros;
    /* The program's declarations that define a type. */
    struct declaration *definitions;
    size_t definition_count;
    size_t depth;
    size_t steps;
};

static void read_type(struct search *search, struct record_member *member,
                      const struct declaration *declaration);

static struct record_member *member_named(struct record_member *record, const struct token *name)
{
    for (size_t i = 0; name && i < record->member_count; i++)
        if (record->members[i].name && token_is(name, record->members[i].name))
            return &record->members[i];
    struct record_member *member = APPEND(record->members, record->member_count);
    member->name = name ? token_spelling(name) : NULL;
    return member;
}

static void read_declarator(struct search *search, struct record_member *member,
                            const struct declaration *declaration,
                            const struct declarator *declarator, size_t outer_dimensions)
{
    member->dimensions = outer_dimensions + declarator->dimensions;
    member->is_pointer = declarator->is_pointer;
    if (!declarator->is_pointer)
        read_type(search, member, declaration);
}

static void read_members(struct search *search, struct record_member *record,
                         const struct declaration *definition)
{
    AUTO(text_free) struct text body = {0};
    expand_macros(&body, definition->body + 1, skip_brackets(definition->body) - 1,
                  &search->macros);
    AUTO_FREE struct token *tokens = code_tokens(text_view(&body));
    record->is_union = token_is(definition->keyword, "union");
    for (const struct token *at = tokens; at->kind != TOKEN_END; at++) {
        struct declaration declaration;
        if (!declaration_read(at, &declaration))
            continue;
        if (!declaration.count && !declaration.tag &&
            !token_is(declaration.keyword ? declaration.keyword : at, "enum"))
            read_type(search, member_named(record, NULL), &declaration);
        for (size_t i = 0; i < declaration.count; i++)
            read_declarator(search, member_named(record, declaration.declarators[i].name),
                            &declaration, &declaration.declarators[i], 0);
        at = declaration.end;
        free(declaration.declarators);
    }
}

static void read_named(struct search *search, struct record_member *member, const char *name,
                       bool is_tag)
{
    const size_t dimensions = member->dimensions;
    for (size_t i = 0; i < search->definition_count; i++) {
        const struct declaration *definition = &search->definitions[i];
        if (is_tag && definition->body && definition->tag && token_is(definition->tag, name))
            read_type(search, member, definition);
        for (size_t d = 0; !is_tag && definition->is_typedef && d < definition->count; d++)
            if (token_is(definition->declarators[d].name, name))
                read_declarator(search, member, definition, &definition->declarators[d],
                                dimensions);
    }
}

static void read_type(struct search *search, struct record_member *member,
                      const struct declaration *declaration)
{
    const struct token *keyword = declaration->keyword;
    const struct token *name = keyword ? declaration->tag : declaration->type_word;
    if ((keyword && token_is(keyword, "enum")) || search->depth == DEEPEST ||
        ++search->steps > MOST_STEPS)
        return;
    search->depth++;
    if (declaration->body) {
        read_members(search, member, declaration);
    } else if (name) {
        AUTO_FREE char *spelling = token_spelling(name);
        if (!keyword && !member->type_word)
            member->type_word = xstrdup(spelling);
        read_named(search, member, spelling, keyword != NULL);
    }
    search->depth--;
}

static void find_definitions(struct search *search, const struct outline *outline,
                             const struct token *tokens)
{
    EACH (macro, outline->definitions, outline->definition_count)
        if (!macro->is_removal && !map_has(&search->macros, macro->name))
            map_put(&search->macros, macro->name)->pointer = macro;
    for (const struct token *at = tokens; at->kind != TOKEN_END; at++) {
        struct declaration declaration;
        const bool starts =
            token_is(at, "typedef") ||
            (token_among(at, "struct union") && (at == tokens || !token_is(at - 1, "typedef")));
        if (starts && declaration_read(at, &declaration))
            *APPEND(search->definitions, search->definition_count) = declaration;
    }
}

struct record_member record_outline(const struct program *program, const char *type)
{
    struct search search = {0};
    AUTO_FREE char *directives = compile_options_directives(program->options);
    const size_t count = program->file_count + 1;
    AUTO_FREE struct outline **outlines = xcalloc(count, sizeof(struct outline *));
    AUTO_FREE struct token **tokens = xcalloc(count, sizeof(struct token *));
    for (size_t i = 0; i < count; i++) {
        outlines[i] = outline_new(i ? text_view(&program->files[i - 1]->text->bytes) : directives);
        tokens[i] = code_tokens(outlines[i]->text);
        find_definitions(&search, outlines[i], tokens[i]);
    }

    struct record_member record = {0};
    const char *blank = strrchr(type, ' ');
    read_named(&search, &record, blank ? blank + 1 : type, blank != NULL);
    EACH (definition, search.definitions, search.definition_count)
        free(definition->declarators);
    for (size_t i = 0; i < count; i++) {
        outline_free(outlines[i]);
        free(tokens[i]);
    }
    free(search.definitions);
    map_free(&search.macros);
    return record;
}

void record_member_free(struct record_member *member)
{
    for (size_t i = 0; i < member->member_count; i++)
        record_member_free(&member->members[i]);
    free(member->members);
    free(member->name);
    free(member->type_word);
}

#include "source/scan/queries.h"

#include "source/scan/expansion.h"

/* Typedefs in different branches can name each other in a circle. */
enum { DEEPEST = 32, MOST_STEPS = 20000 };

struct search {
    struct code *codes;
    size_t code_count;
    /* Those of the program that define a type. */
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
    struct text body = {0};
    expand_macros(&body, definition->body + 1, skip_brackets(definition->body) - 1, search->codes,
                  search->code_count);
    struct code code = code_read(text_view(&body));
    record->is_union = token_is(definition->keyword, "union");
    for (const struct token *at = code.tokens; at->kind != TOKEN_END; at++) {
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
    code_free(&code);
    text_free(&body);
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
        char *spelling = token_spelling(name);
        if (!keyword && !member->type_word)
            member->type_word = xstrdup(spelling);
        read_named(search, member, spelling, keyword != NULL);
        free(spelling);
    }
    search->depth--;
}

static void find_definitions(struct search *search, const struct code *code)
{
    for (const struct token *at = code->tokens; at->kind != TOKEN_END; at++) {
        struct declaration declaration;
        const bool starts =
            token_is(at, "typedef") || (token_among(at, "struct union") &&
                                        (at == code->tokens || !token_is(at - 1, "typedef")));
        if (starts && declaration_read(at, &declaration))
            *APPEND(search->definitions, search->definition_count) = declaration;
    }
}

struct record_member record_outline(const struct program *program, const char *type)
{
    struct search search = {0};
    char *macros = compile_options_directives(program->options);
    *APPEND(search.codes, search.code_count) = code_read(macros);
    for (size_t i = 0; i < program->file_count; i++)
        *APPEND(search.codes, search.code_count) =
            code_read(text_view(&program->files[i]->text->bytes));
    for (size_t i = 0; i < search.code_count; i++)
        find_definitions(&search, &search.codes[i]);

    struct record_member outline = {0};
    const char *blank = strrchr(type, ' ');
    read_named(&search, &outline, blank ? blank + 1 : type, blank != NULL);
    for (size_t i = 0; i < search.definition_count; i++)
        free(search.definitions[i].declarators);
    for (size_t i = 0; i < search.code_count; i++)
        code_free(&search.codes[i]);
    free(search.definitions);
    free(search.codes);
    free(macros);
    return outline;
}

void record_member_free(struct record_member *member)
{
    for (size_t i = 0; i < member->member_count; i++)
        record_member_free(&member->members[i]);
    free(member->members);
    free(member->name);
    free(member->type_word);
}

#include "source/scan/queries.h"

#include "source/scan/outline.h"

#define PIXEL_FUNCTIONS                                 \
    "read_imagef read_imageh read_imagei read_imageui " \
    "write_imagef write_imageh write_imagei write_imageui"
#define QUERY_FUNCTIONS                                                                    \
    "get_image_width get_image_height get_image_depth get_image_dim get_image_array_size " \
    "get_image_channel_order get_image_channel_data_type"

/* The state of a search for a kernel's definition, and for what could change its meaning. */
struct search {
    const char *kernel;
    const char *parameter;
    /* The names of the program's macros. */
    struct map macros;
    /* A macro may change what the calls mean, or use the image itself. */
    bool is_obscured;
    bool pastes_tokens;
    /* How often the kernel's name occurs, in the code and in macros. */
    size_t mentions;
    size_t definitions;
    /* Just inside the last definition's body, and whether the compiler must come to it. */
    struct lexer body;
    bool is_always_compiled;
};

static void note_macro(struct search *search, const char *name, struct lexer rest)
{
    map_add(&search->macros, name);
    search->is_obscured |= equal(name, search->kernel) || equal(name, search->parameter) ||
                           has_word(PIXEL_FUNCTIONS " " QUERY_FUNCTIONS, name);
    char previous = '\0';
    for (struct token token = lexer_next(&rest); !token_ends_line(&token);
         token = lexer_next(&rest)) {
        search->is_obscured |= token_is(&token, search->parameter);
        search->mentions += token_is(&token, search->kernel);
        search->pastes_tokens |= previous == '#' && token.mark == '#';
        previous = token.mark;
    }
}

static bool adds_text(const char *options)
{
    return options_have(options, "-D") || options_have(options, "-include");
}

static void note_options(struct search *search, const struct compile_options *options)
{
    for (size_t i = 0; i < options->macros.count; i++) {
        const char *macro = options->macros.items[i] + 1;
        const size_t length = strcspn(macro, "=(");
        AUTO_FREE char *name = xstrndup(macro, length);
        note_macro(search, name, lexer_open(macro + length));
    }
    /* The macros and headers of an option string are the driver's to read. */
    search->is_obscured |= adds_text(options->exact);
    for (size_t i = 0; i < options->part_count; i++)
        note_options(search, &options->parts[i]);
    for (size_t i = 0; i < options->flags.count; i++)
        search->is_obscured |= adds_text(options->flags.items[i]);
    for (size_t i = 0; i < options->platform_flags.count; i++)
        search->is_obscured |= adds_text(strchr(options->platform_flags.items[i], '=') + 1);
}

static void note_file(struct search *search, const struct source_file *file)
{
    const char *text = text_view(&file->text->bytes);
    struct outline *outline = outline_new(text);
    EACH (definition, outline->definitions, outline->definition_count)
        note_macro(search, definition->name, definition->rest);

    const struct defined_functions functions = outline_functions(text);
    struct code_walk walk = {.lexer = lexer_open(text)};
    size_t entered = 0;
    /* The latest mention that follows `void`. A macro's argument could be any function's name. */
    struct token name = {0};
    bool follows_void = false;
    for (struct token token; token = code_walk_next(&walk), token.kind != TOKEN_END;) {
        const struct defined_function *function = function_entered(&functions, &entered, &walk);
        if (function && name.start && name.start >= function->first.start) {
            const size_t branch = outline_branch_at(outline, name.line);
            search->definitions++;
            search->body = function->body;
            search->is_always_compiled = file->is_input && !branch;
            search->is_obscured |= branch != outline_branch_at(outline, token.line);
        }
        search->mentions += token_is(&token, search->kernel);
        if (follows_void && token_is(&token, search->kernel))
            name = token;
        follows_void = token_is(&token, "void");
    }
    free(functions.items);
    outline_free(outline);
}

static bool is_macro(const struct search *search, const struct token *token)
{
    AUTO_FREE char *name = token->kind == TOKEN_WORD ? token_spelling(token) : NULL;
    return map_has(&search->macros, name);
}

/* False if the image goes anywhere else, or if the preprocessor may drop every call. */
static bool read_body(const struct search *search, struct list *calls, bool *is_handed_on)
{
    struct code_walk walk = {.lexer = search->body, .nesting.braces = 1};
    struct token function = {0};
    struct token previous = {0};
    /* The depth at which the arguments of the outermost macro lie, or 0. */
    size_t in_macro = 0;
    bool is_called = false;
    while (walk.nesting.braces) {
        const struct token token = code_walk_next(&walk);
        if (token.kind == TOKEN_END || walk.is_unsure)
            return false;
        if (walk.nesting.parentheses < in_macro)
            in_macro = 0;
        const bool is_certain = !walk.open_branches && !in_macro;
        if (token.mark == '(') {
            function = previous;
            in_macro =
                !in_macro && is_macro(search, &previous) ? walk.nesting.parentheses : in_macro;
        } else if (token_is(&token, search->parameter)) {
            if (previous.mark != '(' ||
                !token_among(&function, PIXEL_FUNCTIONS " " QUERY_FUNCTIONS)) {
                *is_handed_on = walk.nesting.parentheses && is_certain;
                return false;
            }
            if (token_among(&function, PIXEL_FUNCTIONS)) {
                AUTO_FREE char *name = token_spelling(&function);
                list_add_once(calls, name);
                is_called |= is_certain;
            }
        }
        previous = token;
    }
    return is_called;
}

bool image_calls_of(const struct program *program, const char *kernel, const char *parameter,
                    struct list *calls)
{
    if (program->form != FORM_SOURCE || program->computes_includes)
        return false;
    struct search search = {.kernel = kernel, .parameter = parameter};
    note_options(&search, program->options);
    for (size_t i = 0; i < program->file_count; i++)
        note_file(&search, program->files[i]);
    /* A definition in a branch is the one that was built only if nothing else can give the name. */
    const bool is_the_kernel =
        search.definitions == 1 &&
        (search.is_always_compiled || (search.mentions == 1 && !search.pastes_tokens));
    AUTO(list_free) struct list found = {0};
    bool is_handed_on = false;
    if (is_the_kernel && !search.is_obscured && read_body(&search, &found, &is_handed_on))
        list_extend(calls, &found);
    map_free(&search.macros);
    return is_handed_on;
}

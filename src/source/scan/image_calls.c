#include "source/scan/queries.h"

#include "source/scan/outline.h"

#define PIXEL_FUNCTIONS                                 \
    "read_imagef read_imageh read_imagei read_imageui " \
    "write_imagef write_imageh write_imagei write_imageui"
#define QUERY_FUNCTIONS                                                                    \
    "get_image_width get_image_height get_image_depth get_image_dim get_image_array_size " \
    "get_image_channel_order get_image_channel_data_type"

enum { DEEPEST_BRANCH = 16 };

struct search {
    const char *kernel;
    const char *parameter;
    /* The names of the program's macros, as keys. */
    js *macros;
    /* A macro may change what the calls mean, or use the image itself. */
    bool is_obscured;
    bool pastes_tokens;
    /* Of the kernel's name, in the code and in macros. */
    size_t mentions;
    size_t definitions;
    /* Just inside the last definition's body, and whether the compiler must come to it. */
    struct lexer body;
    bool is_always_compiled;
};

/* Goes through a text's code, and keeps track of its branches. */
struct walk {
    struct lexer lexer;
    size_t branches;
    size_t braces;
    size_t braces_at[DEEPEST_BRANCH];
    /* It passed an #include, or a branch whose braces do not pair. */
    bool is_lost;
};

static void pass_directive(struct walk *walk)
{
    struct lexer ahead = walk->lexer;
    const struct token name = lexer_next(&ahead);
    if (token_among(&name, "if ifdef ifndef")) {
        walk->braces_at[walk->branches++ % DEEPEST_BRANCH] = walk->braces;
        walk->is_lost |= walk->branches > DEEPEST_BRANCH;
    } else if (token_among(&name, "else elif elifdef elifndef endif")) {
        walk->is_lost |= !walk->branches ||
                         walk->braces_at[(walk->branches - 1) % DEEPEST_BRANCH] != walk->braces;
        walk->branches -= walk->branches && token_is(&name, "endif");
    } else {
        walk->is_lost |= token_among(&name, "include include_next import");
    }
    skip_directive(&walk->lexer);
}

static struct token next_code(struct walk *walk)
{
    for (;;) {
        const struct token token = lexer_next(&walk->lexer);
        walk->braces += token.mark == '{';
        walk->braces -= token.mark == '}' && walk->braces;
        if (token.mark == '#' && token.first_on_line)
            pass_directive(walk);
        else if (token.kind != TOKEN_NEWLINE)
            return token;
    }
}

static void note_macro(struct search *search, const char *name, struct lexer rest)
{
    js_set(search->macros, name, js_bool(true));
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
        char *name = xstrndup(macro, length);
        note_macro(search, name, lexer_open(macro + length));
        free(name);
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

/* From just after a function's name. */
static bool reach_body(struct walk *walk)
{
    struct token token = next_code(walk);
    if (token.mark != '(')
        return false;
    while (token.kind != TOKEN_END && token.mark != ';' && token.mark != '{' && token.mark != '}')
        token = next_code(walk);
    return token.mark == '{';
}

static void note_file(struct search *search, const struct source_file *file)
{
    const char *text = text_view(&file->text->bytes);
    struct outline *outline = outline_new(text);
    for (size_t i = 0; i < outline->definition_count; i++)
        note_macro(search, outline->definitions[i].name, outline->definitions[i].rest);
    outline_free(outline);

    struct walk walk = {.lexer = lexer_open(text)};
    bool follows_void = false;
    for (struct token token = next_code(&walk); token.kind != TOKEN_END; token = next_code(&walk)) {
        if (token_is(&token, search->kernel)) {
            struct walk ahead = walk;
            search->mentions++;
            if (follows_void && reach_body(&ahead)) {
                search->definitions++;
                search->body = ahead.lexer;
                search->is_always_compiled = file->is_input && !walk.branches;
                search->is_obscured |= ahead.branches != walk.branches;
            }
        }
        follows_void = token_is(&token, "void");
    }
}

static bool is_macro(const struct search *search, const struct token *token)
{
    char *name = token_spelling(token);
    const bool found = token->kind == TOKEN_WORD && js_has(search->macros, name);
    free(name);
    return found;
}

/* False if the image goes anywhere else, or if the preprocessor may drop every call. */
static bool read_body(const struct search *search, struct list *calls, bool *is_handed_on)
{
    struct walk walk = {.lexer = search->body, .braces = 1};
    struct token function = {0};
    struct token previous = {0};
    size_t parentheses = 0;
    /* The depth at which the arguments of the outermost macro lie, or 0. */
    size_t in_macro = 0;
    bool is_called = false;
    while (walk.braces) {
        const struct token token = next_code(&walk);
        if (token.kind == TOKEN_END || walk.is_lost)
            return false;
        if (token.mark == '(') {
            function = previous;
            parentheses++;
            in_macro = !in_macro && is_macro(search, &previous) ? parentheses : in_macro;
        } else if (token.mark == ')' && parentheses) {
            in_macro = in_macro == parentheses ? 0 : in_macro;
            parentheses--;
        } else if (token_is(&token, search->parameter)) {
            if (previous.mark != '(' ||
                !token_among(&function, PIXEL_FUNCTIONS " " QUERY_FUNCTIONS)) {
                *is_handed_on = parentheses && !walk.branches && !in_macro;
                return false;
            }
            if (token_among(&function, PIXEL_FUNCTIONS)) {
                char *name = token_spelling(&function);
                list_add_once(calls, name);
                free(name);
                is_called |= !walk.branches && !in_macro;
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
    struct search search = {.kernel = kernel, .parameter = parameter, .macros = js_object()};
    note_options(&search, program->options);
    for (size_t i = 0; i < program->file_count; i++)
        note_file(&search, program->files[i]);
    /* A definition in a branch is the one that was built only if nothing else can give the name. */
    const bool is_the_kernel =
        search.definitions == 1 &&
        (search.is_always_compiled || (search.mentions == 1 && !search.pastes_tokens));
    struct list found = {0};
    bool is_handed_on = false;
    if (is_the_kernel && !search.is_obscured && read_body(&search, &found, &is_handed_on))
        list_extend(calls, &found);
    list_free(&found);
    js_free(search.macros);
    return is_handed_on;
}

/* Reads parameters from a signature, and describes them as a driver would. */
#include "compile/kernels/kernels.h"
#include "source/scan/scan.h"

/* One parameter so far. */
struct declaration {
    struct kernel_argument argument;
    /* All words but the qualifiers. The last is the name. */
    struct list words;
    size_t stars;
    size_t words_before_star;
    bool is_array;
};

static void take_word(struct declaration *declaration, const struct token *token)
{
    struct kernel_argument *argument = &declaration->argument;
    AUTO_FREE char *word = token_spelling(token);
    const unsigned qualifier = type_qualifier_named(word);
    const enum address_space space = address_space_named(word);
    const enum access_qualifier access = access_qualifier_named(word);
    if (access && access != ACCESS_NONE) {
        argument->access_qualifier = access;
    } else if (!qualifier && !space) {
        list_add(&declaration->words, word);
    } else if (!declaration->stars || qualifier == QUALIFIER_RESTRICT) {
        /* After the star, any other word concerns the pointer, which is the kernel's own copy. */
        argument->type_qualifiers |= qualifier;
        argument->space = argument->space ? argument->space : space;
    }
}

static void skip_brackets(struct lexer *lexer, char opening, char closing, size_t depth)
{
    struct token token;
    do {
        token = lexer_next(lexer);
        depth += token.mark == opening;
        depth -= token.mark == closing && depth;
    } while (depth && token.kind != TOKEN_END);
}

/* Reads one parameter. Returns the token that ends it, or the first that is not understood. */
static struct token read_one(struct lexer *lexer, struct declaration *declaration)
{
    for (;;) {
        const struct token token = lexer_next(lexer);
        if (is_attribute_keyword(&token)) {
            skip_brackets(lexer, '(', ')', 0);
        } else if (token.kind == TOKEN_WORD) {
            take_word(declaration, &token);
        } else if (token.mark == '*') {
            declaration->stars++;
            declaration->words_before_star = declaration->words.count;
        } else if (token.mark == '[' && !declaration->is_array) {
            declaration->is_array = true;
            skip_brackets(lexer, '[', ']', 1);
        } else {
            return token;
        }
    }
}

static char *type_of(const struct declaration *declaration)
{
    struct text type = {0};
    AUTO_FREE char *words =
        list_join(&(struct list){declaration->words.items, declaration->words.count - 1}, " ");
    const char *rest = starts_with(words, "unsigned ") ? words + strlen("unsigned ") : "";
    if (equal(words, "unsigned"))
        text_put(&type, "uint");
    else if (*rest && !strchr(rest, ' ') && has_word("char short int long", rest))
        text_format(&type, "u%s", rest);
    else
        text_put(&type, words);
    for (size_t i = 0; i < declaration->stars + declaration->is_array; i++)
        text_char(&type, '*');
    return text_take(&type);
}

static bool is_built_in_value(const char *type)
{
    AUTO_FREE char *scalar = xstrndup(type, strcspn(type, "0123456789"));
    const char *width = type + strlen(scalar);
    return starts_with(type, "struct ") ||
           (has_word("char uchar short ushort int uint long ulong half float double sampler_t",
                     scalar) &&
            (!*width || has_word("2 3 4 8 16", width)));
}

/* What the text leaves unsaid. A typedef or a macro may be a pointer or an image. */
static void settle_defaults(struct kernel_argument *argument)
{
    const bool is_pointer = ends_with(argument->type, "*");
    const bool is_object =
        argument->type_qualifiers & QUALIFIER_PIPE || wildcard_matches("image*_t", argument->type);
    const bool is_value = !is_pointer && is_built_in_value(argument->type);
    if (!argument->space && (is_object || is_value))
        argument->space = is_object ? SPACE_GLOBAL : SPACE_PRIVATE;
    if (!argument->access_qualifier && (is_object || is_pointer || is_value))
        argument->access_qualifier = is_object ? ACCESS_READ_ONLY : ACCESS_NONE;
    if (argument->space == SPACE_CONSTANT)
        argument->type_qualifiers |= QUALIFIER_CONST;
    /* Drivers give the other qualifiers only of what is pointed to. */
    if (!is_pointer)
        argument->type_qualifiers &= QUALIFIER_PIPE;
    argument->qualifiers_known = true;
}

static bool finish(struct declaration *declaration)
{
    const struct list *words = &declaration->words;
    if (words->count < 2 ||
        (declaration->stars && declaration->words_before_star != words->count - 1))
        return false;
    declaration->argument.name = xstrdup(words->items[words->count - 1]);
    declaration->argument.type = type_of(declaration);
    settle_defaults(&declaration->argument);
    return true;
}

bool read_declarations(const char *text, struct kernel *kernel)
{
    struct lexer lexer = lexer_open(text + 1);
    struct token end = {.mark = ','};
    bool good = true;
    while (good && end.mark == ',') {
        struct declaration declaration = {0};
        end = read_one(&lexer, &declaration);
        good = (end.mark == ',' || end.mark == ')') && finish(&declaration);
        *APPEND(kernel->arguments, kernel->argument_count) = declaration.argument;
        list_free(&declaration.words);
    }
    if (!good)
        kernel_drop_arguments(kernel);
    return good;
}

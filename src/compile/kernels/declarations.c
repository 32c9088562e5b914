#include "compile/declarations.h"

#include "source/scan/outline.h"

/* One parameter so far. */
struct declaration {
    struct kernel_argument argument;
    /* All words but the qualifiers. The last is the name. */
    struct list words;
    size_t stars;
    size_t words_before_star;
    bool is_array;
};

static void set_once(char **field, const char *word)
{
    if (!*field)
        *field = xstrdup(word);
}

static void take_word(struct declaration *declaration, const struct token *token)
{
    struct kernel_argument *argument = &declaration->argument;
    char *word = token_spelling(token);
    const char *bare = word + (starts_with(word, "__") ? 2 : 0);
    if (has_word("restrict restrict__", bare)) {
        list_add_once(&argument->qualifiers, "restrict");
    } else if (has_word("const volatile pipe", bare)) {
        /* After the star it concerns the pointer, which is the kernel's own copy. */
        if (!declaration->stars)
            list_add_once(&argument->qualifiers, bare);
    } else if (has_word("global local constant private", bare)) {
        if (!declaration->stars)
            set_once(&argument->address_space, bare);
    } else if (has_word("read_only write_only read_write", bare)) {
        set_once(&argument->access, bare);
    } else {
        list_add(&declaration->words, word);
    }
    free(word);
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

/* Returns the token that ends it, or the first that is not understood. */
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
    char *words =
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
    free(words);
    return text_take(&type);
}

static bool is_built_in_value(const char *type)
{
    char *scalar = xstrndup(type, strcspn(type, "0123456789"));
    const char *width = type + strlen(scalar);
    const bool known =
        has_word("char uchar short ushort int uint long ulong half float double sampler_t",
                 scalar) &&
        (!*width || has_word("2 3 4 8 16", width));
    free(scalar);
    return known || starts_with(type, "struct ");
}

/* What the text leaves unsaid. A typedef or a macro may be a pointer or an image. */
static void settle_defaults(struct kernel_argument *argument)
{
    const bool is_pointer = ends_with(argument->type, "*");
    const bool is_pipe = list_has(&argument->qualifiers, "pipe");
    if (is_pipe || (starts_with(argument->type, "image") && ends_with(argument->type, "_t"))) {
        set_once(&argument->address_space, "global");
        set_once(&argument->access, "read_only");
    } else if (is_pointer || is_built_in_value(argument->type)) {
        set_once(&argument->access, "none");
        if (!is_pointer)
            set_once(&argument->address_space, "private");
    }
    if (equal(argument->address_space, "constant"))
        list_add_once(&argument->qualifiers, "const");
    /* Drivers give the qualifiers only of what is pointed to, and in this order. */
    static const char *const order[] = {"const", "volatile", "restrict", "pipe"};
    struct list qualifiers = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (list_has(&argument->qualifiers, order[i]) && (is_pointer || equal(order[i], "pipe")))
            list_add(&qualifiers, order[i]);
    list_free(&argument->qualifiers);
    argument->qualifiers = qualifiers;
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

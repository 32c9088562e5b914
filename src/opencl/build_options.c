#include "opencl/build_options.h"

#include "opencl/queries.h"

enum value_place { NO_VALUE, JOINED = 1, NEXT_WORD = 2 };

/* The first row that fits a word counts. */
static const struct known_option {
    const char *name;
    enum build_option_kind kind;
    /* A set of enum value_place. */
    unsigned value;
    bool matters_to_editor;
    enum path_use path_use;
} known_options[] = {
    {"-D", BUILD_OPTION_DEFINE, JOINED | NEXT_WORD, true},
    {"-U", BUILD_OPTION_UNDEFINE, JOINED | NEXT_WORD, true},
    {"-I", BUILD_OPTION_DIRECTORY, JOINED | NEXT_WORD, true, PATH_TO_DIRECTORY},
    {"-isystem", BUILD_OPTION_SYSTEM_DIRECTORY, JOINED | NEXT_WORD, true, PATH_TO_DIRECTORY},
    {"-include", BUILD_OPTION_HEADER, NEXT_WORD, true, PATH_TO_HEADER},
    {"-cl-std=", BUILD_OPTION_STANDARD, JOINED, true},
    {"-w", BUILD_OPTION_FLAG, NO_VALUE, true},
    {"-cl-fast-relaxed-math", BUILD_OPTION_FLAG, NO_VALUE, true},
    {"-cl-finite-math-only", BUILD_OPTION_FLAG, NO_VALUE, true},
    {"-cl-single-precision-constant", BUILD_OPTION_FLAG, NO_VALUE, true},
    {"-cl-opt-disable", BUILD_OPTION_FLAG, NO_VALUE, true},
    {"-Werror", BUILD_OPTION_FLAG},
    {"-g", BUILD_OPTION_FLAG},
    {"-cl-denorms-are-zero", BUILD_OPTION_FLAG},
    {"-cl-fp32-correctly-rounded-divide-sqrt", BUILD_OPTION_FLAG},
    {"-cl-kernel-arg-info", BUILD_OPTION_FLAG},
    {"-cl-mad-enable", BUILD_OPTION_FLAG},
    {"-cl-no-signed-zeros", BUILD_OPTION_FLAG},
    {"-cl-no-subgroup-ifp", BUILD_OPTION_FLAG},
    {"-cl-strict-aliasing", BUILD_OPTION_FLAG},
    {"-cl-uniform-work-group-size", BUILD_OPTION_FLAG},
    {"-cl-unsafe-math-optimizations", BUILD_OPTION_FLAG},
    {"-create-library", BUILD_OPTION_LINK_FLAG},
    {"-enable-link-options", BUILD_OPTION_LINK_FLAG},
    /* These are listed so that their values are not taken for stray words. */
    {"-iquote", BUILD_OPTION_FOREIGN, JOINED | NEXT_WORD, false, PATH_TO_DIRECTORY},
    {"-idirafter", BUILD_OPTION_FOREIGN, JOINED | NEXT_WORD, false, PATH_TO_DIRECTORY},
    {"-imacros", BUILD_OPTION_FOREIGN, JOINED | NEXT_WORD, false, PATH_TO_HEADER},
    {"-include", BUILD_OPTION_FOREIGN, JOINED, false, PATH_TO_HEADER},
    {"--include", BUILD_OPTION_FOREIGN, NEXT_WORD, false, PATH_TO_HEADER},
    {"-x", BUILD_OPTION_FOREIGN, NEXT_WORD},
    {"-o", BUILD_OPTION_FOREIGN, NEXT_WORD},
    {"-s", BUILD_OPTION_FOREIGN, NEXT_WORD},
    {"-Xclang", BUILD_OPTION_FOREIGN, NEXT_WORD},
    {"-mllvm", BUILD_OPTION_FOREIGN, NEXT_WORD},
    {"-cl-nv-arch", BUILD_OPTION_FOREIGN, NEXT_WORD},
};

static const struct known_option *find_known(const char *word)
{
    for (const struct known_option *known = known_options;
         known < known_options + COUNT_OF(known_options); known++)
        if (known->value & JOINED ? starts_with(word, known->name) : equal(word, known->name))
            return known;
    return NULL;
}

/* Adds the word at the cursor, without its quotes, and passes it. False if a quote stays open. */
static bool read_word(const char **cursor, const struct option_syntax *syntax, struct text *word)
{
    const char *at = *cursor;
    char quote = '\0';
    for (; *at && (quote || !strchr(syntax->blanks, *at)); at++) {
        if (*at == '\\' && at[1] && strchr(syntax->escaped, at[1]))
            text_char(word, *++at);
        else if (quote ? *at == quote : strchr(syntax->quotes, *at) != NULL)
            quote = (char)(quote ? '\0' : *at);
        else
            text_char(word, *at);
    }
    *cursor = at;
    return !quote;
}

struct build_option build_option_read(const char **cursor, const struct option_syntax *syntax)
{
    const char *start = *cursor;
    struct text word = {0};
    AUTO(text_free) struct text value = {0};
    bool is_whole = read_word(cursor, syntax, &word) && *text_view(&word) == '-';
    const struct known_option *known = find_known(text_view(&word));
    struct build_option option = {0};
    if (known && known->value) {
        text_put(&value, word.data + strlen(known->name));
        option.value_start = strspn(start, syntax->quotes) + strlen(known->name);
        if (!value.length && known->value & NEXT_WORD) {
            *cursor += strspn(*cursor, syntax->blanks);
            option.value_start = (size_t)(*cursor - start);
            is_whole = read_word(cursor, syntax, &value) && is_whole && value.length;
        }
    }
    option.kind = is_whole ? BUILD_OPTION_FOREIGN : BUILD_OPTION_STRAY;
    option.spelling = xstrndup(start, (size_t)(*cursor - start));
    if (known && is_whole) {
        option.kind = known->kind;
        option.matters_to_editor = known->matters_to_editor;
        option.path_use = known->path_use;
        option.value = known->value ? text_take(&value) : NULL;
        text_truncate(&word, strlen(known->name));
    }
    option.name = text_take(&word);
    return option;
}

struct build_options build_options_parse_as(const char *string, const struct option_syntax *syntax)
{
    struct build_options options = {0};
    for (const char *at = string_or(string, ""); *(at += strspn(at, syntax->blanks));)
        *APPEND(options.items, options.count) = build_option_read(&at, syntax);
    return options;
}

struct build_options build_options_parse(const char *string)
{
    static const struct option_syntax usual = {" \t\r\n", "\"", "\" \\"};
    return build_options_parse_as(string, &usual);
}

void build_option_free(const struct build_option *option)
{
    free(option->name);
    free(option->value);
    free(option->spelling);
}

void build_options_free(struct build_options *options)
{
    EACH (option, options->items, options->count)
        build_option_free(option);
    free(options->items);
    *options = (struct build_options){0};
}

bool is_vendors_option(const struct build_option *option)
{
    return option->kind == BUILD_OPTION_FOREIGN || option->kind == BUILD_OPTION_STRAY ||
           option->kind == BUILD_OPTION_SYSTEM_DIRECTORY;
}

bool has_vendors_option(const char *string)
{
    AUTO(build_options_free) struct build_options options = build_options_parse(string);
    EACH (option, options.items, options.count)
        if (is_vendors_option(option))
            return true;
    return false;
}

char *options_join(const char *own, const char *shared)
{
    return xformat("%s%s%s", own, *own && *shared ? " " : "", shared);
}

void add_search_option(struct text *string, const char *directory)
{
    /* NVIDIA's compiler takes an apostrophe for a quote too. */
    const char *quote = strpbrk(directory, " \t'") ? "\"" : "";
    text_separate(string, " ");
    text_format(string, "-I %s%s%s", quote, directory, quote);
}

bool options_have(const char *string, const char *name)
{
    AUTO(build_options_free) struct build_options options = build_options_parse(string);
    EACH (option, options.items, options.count)
        if (equal(option->name, name))
            return true;
    return false;
}

unsigned options_standard(const char *string)
{
    AUTO(build_options_free) struct build_options options = build_options_parse(string);
    const char *name = NULL;
    EACH (option, options.items, options.count)
        if (option->kind == BUILD_OPTION_STANDARD)
            name = option->value;
    if (!name)
        return 0;
    const unsigned version =
        starts_with_nocase(name, "CL") && is_digit(name[2]) ? version_in(name) : 0;
    return version ? version : OTHER_LANGUAGE;
}

bool options_allow_uneven_groups(const char *string)
{
    return options_standard(string) >= 200 && !options_have(string, "-cl-uniform-work-group-size");
}

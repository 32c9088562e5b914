#include "source/compile_options.h"

#include "os/file.h"

static bool leaves_comment_open(const char *value)
{
    char quote = '\0';
    for (const char *at = value; *at; at++) {
        if (quote && *at == '\\' && at[1]) {
            at++;
        } else if (quote || *at == '"' || *at == '\'') {
            quote = (char)(!quote ? *at : *at == quote ? '\0' : quote);
        } else if (starts_with(at, "//")) {
            break;
        } else if (starts_with(at, "/*")) {
            at = strstr(at + 2, "*/");
            if (!at++)
                return true;
        }
    }
    return false;
}

bool compile_options_add_macro(struct compile_options *options, char kind, const char *argument,
                               struct text *error)
{
    /* As in cc, a definition ends at its first newline. */
    char *macro = xformat("%c%.*s", kind, (int)strcspn(argument, "\r\n"), argument);
    const char *end = macro + 1;
    while (is_identifier_char(*end))
        end++;
    if (end == macro + 1 || is_digit(macro[1]) || (*end && (kind == 'U' || !strchr("=( ", *end))))
        fail(error, "-%c '%s': a macro's name must be an identifier", kind, argument);
    else if (leaves_comment_open(end))
        fail(error, "-%c '%s': a comment is not closed", kind, argument);
    else
        list_add(&options->macros, macro);
    free(macro);
    return !error->length;
}

void macro_as_directive(struct text *text, const char *macro)
{
    const char *name = macro + 1;
    const int length = (int)strcspn(name, "=");
    /* The empty line absorbs a backslash that ends the value. */
    if (*macro == 'U')
        text_format(text, "#undef %s\n", name);
    else
        text_format(text, "#define %.*s %s\n\n", length, name,
                    name[length] ? name + length + 1 : "1");
}

/* Drivers agree on no quoting, and OpenCL has no -U. */
static bool is_portable(const char *macro)
{
    for (const char *at = macro; *at; at++)
        if ((unsigned char)*at <= ' ' || strchr("\"'\\", *at))
            return false;
    return *macro == 'D';
}

void compile_options_place_macros(const struct compile_options *options, struct text *string,
                                  struct text *prelude)
{
    struct list in_prelude = {0};
    for (size_t i = 0; i < options->macros.count; i++) {
        const char *macro = options->macros.items[i];
        char *name = xstrndup(macro + 1, strcspn(macro + 1, "=( "));
        if (is_portable(macro) && !list_has(&in_prelude, name)) {
            text_separate(string, " ");
            /* Without a blank: rusticl 22 aborts on a word of one letter. */
            text_format(string, "-%s", macro);
        } else {
            macro_as_directive(prelude, macro);
            list_add(&in_prelude, name);
        }
        free(name);
    }
    list_free(&in_prelude);
}

static void spell(struct text *string, const char *kind, const char *name, size_t length,
                  const char *value)
{
    const char *quote = strchr(value, ' ') && !strchr(value, '"') ? "\"" : "";
    text_separate(string, " ");
    text_format(string, "-%s %.*s%s%s%s", kind, (int)length, name, quote, value, quote);
}

/* The path starts at the working directory, where the compiler may not be. */
static void spell_path(const struct compile_options *options, struct text *string, const char *kind,
                       const char *path)
{
    char *whole = options->directory ? path_resolve(path) : xstrdup(path);
    spell(string, kind, "", 0, whole);
    free(whole);
}

void compile_options_spell(const struct compile_options *options, struct text *string)
{
    for (size_t i = 0; i < options->macros.count; i++) {
        const char *macro = options->macros.items[i] + 1;
        const size_t length = size_min(strlen(macro), strcspn(macro, "=") + 1);
        spell(string, macro[-1] == 'D' ? "D" : "U", macro, length, macro + length);
    }
    for (size_t i = 0; i < options->include_directories.count; i++)
        spell_path(options, string, "I", options->include_directories.items[i]);
    for (size_t i = 0; i < options->forced_headers.count; i++)
        spell_path(options, string, "include", options->forced_headers.items[i]);
}

struct build_options compile_options_parse_flags(const struct compile_options *options)
{
    char *flags = list_join(&options->flags, " ");
    const struct build_options parsed = build_options_parse(flags);
    free(flags);
    return parsed;
}

void compile_options_flag_directories(const struct compile_options *options,
                                      struct list *directories)
{
    struct build_options flags = compile_options_parse_flags(options);
    for (size_t i = 0; i < flags.count; i++)
        if (flags.items[i].kind == BUILD_OPTION_DIRECTORY)
            list_add(directories, flags.items[i].value);
    build_options_free(&flags);
}

void compile_options_extend(struct compile_options *options, const struct compile_options *other)
{
    list_extend(&options->macros, &other->macros);
    list_extend(&options->include_directories, &other->include_directories);
    list_extend(&options->forced_headers, &other->forced_headers);
    list_extend(&options->flags, &other->flags);
    list_extend(&options->platform_flags, &other->platform_flags);
    if (other->directory && !options->directory)
        options->directory = xstrdup(other->directory);
    options->verbatim |= other->verbatim;
    options->link |= other->link;
}

void compile_options_free(struct compile_options *options)
{
    list_free(&options->macros);
    list_free(&options->include_directories);
    list_free(&options->forced_headers);
    list_free(&options->flags);
    list_free(&options->platform_flags);
    free(options->directory);
}

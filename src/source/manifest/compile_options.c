#include "source/manifest/compile_options.h"

#include "base/map.h"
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
    AUTO_FREE char *macro = xformat("%c%.*s", kind, (int)strcspn(argument, "\r\n"), argument);
    const char *end = macro + 1;
    while (is_identifier_char(*end))
        end++;
    if (end == macro + 1 || is_digit(macro[1]) || (*end && (kind == 'U' || !strchr("=( ", *end))))
        return fail(error, "-%c '%s': a macro's name must be an identifier", kind, argument);
    if (leaves_comment_open(end))
        return fail(error, "-%c '%s': a comment is not closed", kind, argument);
    list_add(&options->macros, macro);
    return true;
}

static void macro_as_directive(struct text *text, const char *macro)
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
    AUTO(map_free) struct map in_prelude = {0};
    for (size_t i = 0; i < options->macros.count; i++) {
        const char *macro = options->macros.items[i];
        AUTO_FREE char *name = xstrndup(macro + 1, strcspn(macro + 1, "=( "));
        if (is_portable(macro) && !map_has(&in_prelude, name)) {
            text_separate(string, " ");
            /* Without a blank: rusticl 22 aborts on a word of one letter. */
            text_format(string, "-%s", macro);
        } else {
            macro_as_directive(prelude, macro);
            map_add(&in_prelude, name);
        }
    }
}

static void spell(struct text *string, const char *kind, const char *name, size_t length,
                  const char *value)
{
    const char *quote = strchr(value, ' ') && !strchr(value, '"') ? "\"" : "";
    text_separate(string, " ");
    text_format(string, "-%s%.*s%s%s%s", kind, (int)length, name, quote, value, quote);
}

/* The path starts at the working directory, where the compiler may not be. */
static void spell_path(bool is_elsewhere, struct text *string, const char *kind, const char *path)
{
    AUTO_FREE char *whole = is_elsewhere ? path_resolve(path) : xstrdup(path);
    spell(string, kind, "", 0, whole);
}

void compile_options_spell(const struct compile_options *options, bool is_elsewhere,
                           struct text *string)
{
    for (size_t i = 0; i < options->macros.count; i++) {
        const char *macro = options->macros.items[i] + 1;
        const size_t length = size_min(strlen(macro), strcspn(macro, "=") + 1);
        /* Without a blank: rusticl 22 aborts on a word of one letter. */
        spell(string, macro[-1] == 'D' ? "D" : "U", macro, length, macro + length);
    }
    for (size_t i = 0; i < options->include_directories.count; i++)
        spell_path(is_elsewhere, string, "I ", options->include_directories.items[i]);
    for (size_t i = 0; i < options->forced_headers.count; i++)
        spell_path(is_elsewhere, string, "include ", options->forced_headers.items[i]);
}

struct build_options compile_options_parse_flags(const struct compile_options *options)
{
    AUTO_FREE char *flags = list_join(&options->flags, " ");
    AUTO_FREE char *string = xformat("%s %s", string_or(options->exact, ""), flags);
    return build_options_parse(string);
}

static void add_directives(struct text *lines, const struct compile_options *options)
{
    AUTO(build_options_free) struct build_options flags = compile_options_parse_flags(options);
    for (size_t i = 0; i < options->part_count; i++)
        add_directives(lines, &options->parts[i]);
    for (size_t i = 0; i < options->macros.count; i++)
        macro_as_directive(lines, options->macros.items[i]);
    EACH (flag, flags.items, flags.count) {
        if (flag->kind != BUILD_OPTION_DEFINE && flag->kind != BUILD_OPTION_UNDEFINE)
            continue;
        AUTO_FREE char *macro = xformat("%c%s", flag->name[1], flag->value);
        macro_as_directive(lines, macro);
    }
}

char *compile_options_directives(const struct compile_options *options)
{
    struct text lines = {0};
    add_directives(&lines, options);
    return text_take(&lines);
}

bool compile_options_are_exact(const struct compile_options *options)
{
    for (size_t i = 0; i < options->part_count; i++)
        if (options->parts[i].exact)
            return true;
    return options->exact != NULL;
}

void compile_options_flag_directories(const struct compile_options *options,
                                      struct list *directories)
{
    AUTO(build_options_free) struct build_options flags = compile_options_parse_flags(options);
    for (size_t i = 0; i < flags.count; i++)
        if (flags.items[i].kind == BUILD_OPTION_DIRECTORY)
            list_add(directories, flags.items[i].value);
}

static void describe_each(struct list *phrases, const char *prefix, const struct list *items)
{
    for (size_t i = 0; i < items->count; i++)
        list_add_owned(phrases, xformat("%s%s", prefix, items->items[i]));
}

static void describe_if(struct list *phrases, const char *prefix, const char *value)
{
    if (value)
        list_add_owned(phrases, xformat("%s%s", prefix, value));
}

void compile_options_describe(const struct compile_options *options, struct list *phrases)
{
    AUTO(build_options_free) struct build_options exact = build_options_parse(options->exact);
    for (size_t i = 0; i < exact.count; i++)
        list_add(phrases, exact.items[i].spelling);
    describe_each(phrases, "--exact-on ", &options->exact_platforms);
    describe_each(phrases, "-", &options->macros);
    describe_each(phrases, "-I", &options->include_directories);
    describe_each(phrases, "-include ", &options->forced_headers);
    describe_each(phrases, "", &options->flags);
    describe_each(phrases, "--options-on ", &options->platform_flags);
    describe_if(phrases, "--embed ", options->embedded_directory);
    describe_each(phrases, "--link-options ", &options->link_flags);
    describe_if(phrases, "--link", options->link ? "" : NULL);
    describe_if(phrases, "--compile-only", options->compile_only ? "" : NULL);
    describe_if(phrases, "--verbatim", options->verbatim ? "" : NULL);
    for (size_t i = 0; i < options->library_count; i++)
        list_add_owned(phrases, xformat("--library %zu=%s", options->libraries[i].input_count,
                                        options->libraries[i].options));
    for (size_t i = 0; i < options->part_count; i++)
        compile_options_describe(&options->parts[i], phrases);
}

static void copy_if_unset(char **string, const char *other)
{
    if (other && !*string)
        *string = xstrdup(other);
}

void compile_options_extend(struct compile_options *options, const struct compile_options *other)
{
    list_extend(&options->exact_platforms, &other->exact_platforms);
    list_extend(&options->macros, &other->macros);
    list_extend(&options->include_directories, &other->include_directories);
    list_extend(&options->forced_headers, &other->forced_headers);
    list_extend(&options->flags, &other->flags);
    list_extend(&options->platform_flags, &other->platform_flags);
    list_extend(&options->link_flags, &other->link_flags);
    copy_if_unset(&options->exact, other->exact);
    copy_if_unset(&options->directory, other->directory);
    copy_if_unset(&options->embedded_directory, other->embedded_directory);
    options->verbatim |= other->verbatim;
    options->link |= other->link;
    options->compile_only |= other->compile_only;
    for (size_t i = 0; i < other->part_count; i++)
        compile_options_extend(APPEND(options->parts, options->part_count), &other->parts[i]);
    for (size_t i = 0; i < other->library_count; i++)
        *APPEND(options->libraries, options->library_count) =
            (struct library){other->libraries[i].input_count, xstrdup(other->libraries[i].options)};
}

void compile_options_free(struct compile_options *options)
{
    for (size_t i = 0; i < options->part_count; i++)
        compile_options_free(&options->parts[i]);
    for (size_t i = 0; i < options->library_count; i++)
        free(options->libraries[i].options);
    free(options->parts);
    free(options->libraries);
    list_free(&options->exact_platforms);
    list_free(&options->macros);
    list_free(&options->include_directories);
    list_free(&options->forced_headers);
    list_free(&options->flags);
    list_free(&options->platform_flags);
    list_free(&options->link_flags);
    free(options->exact);
    free(options->directory);
    free(options->embedded_directory);
}

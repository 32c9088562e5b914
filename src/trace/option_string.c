#include "trace/option_string.h"

#include "os/file.h"
#include "util/shell.h"

static bool is_standard(const struct build_option *option)
{
    return option->kind == BUILD_OPTION_STANDARD || option->kind == BUILD_OPTION_FLAG;
}

static void add_path(struct list *paths, const char *directory, const char *name)
{
    char *path = path_join(directory, name);
    list_add_owned(paths, path_resolve(path));
    free(path);
}

static void add_macro(struct compile_options *options, struct list *quoted_macros,
                      const struct build_option *option)
{
    struct text error = {0};
    const char kind = option->name[1];
    const bool is_ambiguous = strchr(option->spelling, '"') && !strpbrk(option->value, " \t\r\n");
    if (is_ambiguous)
        list_add_owned(quoted_macros, xformat("%c%s", kind, option->value));
    if (is_ambiguous || !compile_options_add_macro(options, kind, option->value, &error))
        list_add(&options->flags, option->spelling);
    text_free(&error);
}

void option_string_parse(const char *string, const char *directory, const char *platform,
                         struct compile_options *options, struct list *quoted_macros)
{
    struct build_options parsed = build_options_parse(string);
    struct text own = {0};
    for (size_t i = 0; i < parsed.count; i++) {
        const struct build_option *option = &parsed.items[i];
        if (option->kind == BUILD_OPTION_DIRECTORY)
            add_path(&options->include_directories, directory, option->value);
        else if (option->kind == BUILD_OPTION_DEFINE || option->kind == BUILD_OPTION_UNDEFINE)
            add_macro(options, quoted_macros, option);
        else if (option->kind == BUILD_OPTION_HEADER)
            add_path(&options->forced_headers, directory, option->value);
        else if (is_standard(option))
            list_add(&options->flags, option->spelling);
        else
            text_format(&own, "%s%s", own.length ? " " : "", option->spelling);
    }
    if (own.length)
        list_add_owned(&options->platform_flags,
                       xformat("%.*s=%s", (int)strcspn(platform, "="), platform, own.data));
    text_free(&own);
    build_options_free(&parsed);
}

bool has_options_beyond(const char *string, const char *known)
{
    struct build_options options = build_options_parse(string);
    bool found = false;
    for (size_t i = 0; i < options.count; i++)
        found |= !has_word(known, options.items[i].name);
    build_options_free(&options);
    return found;
}

/* Whether clprobe's command line takes the flag as it is. */
static bool is_clprobes_option(const char *flag)
{
    struct build_options options = build_options_parse(flag);
    const bool is_taken =
        options.count == 1 && is_standard(&options.items[0]) && !strchr(flag, '"');
    build_options_free(&options);
    return is_taken;
}

void add_manifest_word(struct text *line, const char *word)
{
    text_separate(line, " ");
    shell_quote(line, word);
}

static void add_each(struct text *line, const char *option, const struct list *values)
{
    for (size_t i = 0; i < values->count; i++) {
        add_manifest_word(line, option);
        add_manifest_word(line, values->items[i]);
    }
}

void options_as_manifest(struct text *line, const struct compile_options *options)
{
    for (size_t i = 0; i < options->macros.count; i++) {
        char *word = xformat("-%s", options->macros.items[i]);
        add_manifest_word(line, word);
        free(word);
    }
    add_each(line, "-I", &options->include_directories);
    add_each(line, "-include", &options->forced_headers);
    for (size_t i = 0; i < options->flags.count; i++) {
        if (!is_clprobes_option(options->flags.items[i]))
            add_manifest_word(line, "--options");
        add_manifest_word(line, options->flags.items[i]);
    }
    add_each(line, "--options-on", &options->platform_flags);
    if (options->link)
        add_manifest_word(line, "--link");
    if (options->verbatim)
        add_manifest_word(line, "--verbatim");
}

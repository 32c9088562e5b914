#include "trace/option_string.h"

#include "os/file.h"
#include "util/shell.h"

#define BLANKS " \t\r\n"

/* At blanks outside double quotes, which stay in the words. */
static void split_words(const char *string, struct list *words)
{
    for (const char *at = string + strspn(string, BLANKS); *at; at += strspn(at, BLANKS)) {
        const char *start = at;
        for (bool quoted = false; *at && (quoted || !strchr(BLANKS, *at)); at++) {
            quoted ^= *at == '"';
            at += *at == '\\' && at[1];
        }
        list_add_owned(words, xstrndup(start, (size_t)(at - start)));
    }
}

static char *unquoted(const char *word)
{
    struct text plain = {0};
    for (; *word; word++) {
        if (*word == '\\' && word[1] && strchr("\" \\", word[1]))
            text_char(&plain, *++word);
        else if (*word != '"')
            text_char(&plain, *word);
    }
    return text_take(&plain);
}

static bool is_standard(const char *word)
{
    return starts_with(word, "-cl-std=") ||
           has_word("-w -Werror -g -cl-kernel-arg-info -cl-single-precision-constant "
                    "-cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable "
                    "-cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp "
                    "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations "
                    "-cl-finite-math-only -cl-fast-relaxed-math",
                    word);
}

static void add_path(struct list *paths, const char *directory, const char *word)
{
    char *plain = unquoted(word);
    char *path = path_join(directory, plain);
    list_add_owned(paths, path_resolve(path));
    free(path);
    free(plain);
}

static void add_macro(struct compile_options *options, struct list *quoted_macros, char kind,
                      const char *word)
{
    struct text error = {0};
    char *plain = unquoted(word);
    const bool is_ambiguous = strchr(word, '"') && !strpbrk(word, BLANKS);
    if (is_ambiguous)
        list_add_owned(quoted_macros, xformat("%c%s", kind, plain));
    if (is_ambiguous || !compile_options_add_macro(options, kind, plain, &error))
        list_add_owned(&options->flags, xformat("-%c %s", kind, word));
    text_free(&error);
    free(plain);
}

void option_string_parse(const char *string, const char *directory, const char *platform,
                         struct compile_options *options, struct list *quoted_macros)
{
    struct list words = {0};
    struct text own = {0};
    split_words(string, &words);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const bool has_value =
            *word == '-' && word[1] && strchr("DUI", word[1]) && (word[2] || i + 1 < words.count);
        const char *value = has_value && !word[2] ? words.items[++i] : has_value ? word + 2 : NULL;
        if (value && word[1] == 'I')
            add_path(&options->include_directories, directory, value);
        else if (value)
            add_macro(options, quoted_macros, word[1], value);
        else if (equal(word, "-include") && i + 1 < words.count)
            add_path(&options->forced_headers, directory, words.items[++i]);
        else if (is_standard(word))
            list_add(&options->flags, word);
        else
            text_format(&own, "%s%s", own.length ? " " : "", word);
    }
    if (own.length)
        list_add_owned(&options->platform_flags,
                       xformat("%.*s=%s", (int)strcspn(platform, "="), platform, own.data));
    text_free(&own);
    list_free(&words);
}

bool has_options_beyond(const char *string, const char *known)
{
    struct list words = {0};
    bool found = false;
    split_words(string ? string : "", &words);
    for (size_t i = 0; i < words.count; i++)
        found |= !has_word(known, words.items[i]);
    list_free(&words);
    return found;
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
        if (!is_standard(options->flags.items[i]))
            add_manifest_word(line, "--options");
        add_manifest_word(line, options->flags.items[i]);
    }
    add_each(line, "--options-on", &options->platform_flags);
    if (options->link)
        add_manifest_word(line, "--link");
    if (options->verbatim)
        add_manifest_word(line, "--verbatim");
}

#include "cli/options.h"

#include "base/shell.h"
#include "base/suggest.h"
#include "os/file.h"
#include "run/values/value.h"
#include "source/manifest/manifest.h"

enum { MOST_RESPONSE_FILES = 100 };

/* An option as it was given. For one without a value, the value is its name. */
struct occurrence {
    const struct option_spec *spec;
    const char *value;
};

/* The command may come after options, so they are gathered first and applied once it is known. */
struct parser {
    struct options *options;
    const struct command *commands;
    size_t next;
    struct occurrence *occurrences;
    size_t occurrence_count;
    /* The directory of the manifest whose line is parsed; NULL for the command line. */
    const char *directory;
    struct text *error;
};

static const struct command *find_command(const struct command *table, const char *name)
{
    for (const struct command *command = table; command->name; command++)
        if (equal(name, command->name))
            return command;
    return NULL;
}

static bool expand_response_file(struct parser *parser, const char *name)
{
    struct list *words = &parser->options->words;
    AUTO(text_free) struct text content = {0};
    AUTO(text_free) struct text reason = {0};
    struct list expanded = {0};
    char *path = path_join(parser->directory ? parser->directory : "", name);
    list_add_owned(&parser->options->response_files, path);
    const bool good =
        (parser->options->response_files.count <= MOST_RESPONSE_FILES ||
         fail(&reason, "response files name each other without end")) &&
        read_saved_words(path, &content, &reason) &&
        shell_split(text_view(&content),
                    &(struct path_origin){string_or(parser->directory, ""), path_exists}, &expanded,
                    &reason);
    if (!good)
        fail(parser->error, "cannot read @%s: %s", path, text_view(&reason));

    const size_t rest = words->count - parser->next;
    for (size_t i = 0; i < expanded.count; i++)
        list_add_owned(words, NULL);
    memmove(words->items + parser->next + expanded.count, words->items + parser->next,
            rest * sizeof(char *));
    for (size_t i = 0; i < expanded.count; i++)
        words->items[parser->next + i] = expanded.items[i];
    free(expanded.items);
    return good;
}

/* People who come from clinfo type its flags. */
static bool point_from_clinfo(const struct parser *parser, const char *name)
{
    const struct command *command = parser->options->command;
    if (!parser->commands || (command && !(command->bit & (INFO | LIST))) ||
        !has_word("-l --list --raw --human --offline -A --all-props --always-all-props", name))
        return false;
    text_put(parser->error, "; use ");
    if (has_word("-l --list", name))
        text_put(parser->error, "'clprobe list', or ");
    text_format(parser->error, "'clprobe clinfo %s' for clinfo's format", name);
    return true;
}

static bool refuse_unknown(const struct parser *parser, const char *word)
{
    AUTO_FREE char *name = xstrndup(word, strcspn(word, "="));
    struct suggestion suggestion = {.typed = name};
    for (const struct option_spec *spec = option_specs; spec->apply; spec++) {
        suggestion_consider(&suggestion, spec->long_name);
        if (spec->short_name && strlen(spec->short_name) > 2)
            suggestion_consider(&suggestion, spec->short_name);
    }
    fail(parser->error, "unknown option '%s'", name);
    if (point_from_clinfo(parser, name))
        return false;
    if (!is_digit(word[1]))
        suggestion_add(parser->error, &suggestion);
    if (is_digit(word[1]) && parser->commands && !parser->options->command)
        text_format(parser->error, "; for an error code, use 'clprobe explain %s'", name);
    else if (!suggestion.best && word[1] != '-')
        text_put(parser->error, "; to pass it to the driver, use --options");
    return false;
}

/* `attached` is the value that came in the same word, or NULL. */
static bool take_option(struct parser *parser, const struct option_spec *spec, const char *name,
                        const char *attached)
{
    const struct list *words = &parser->options->words;
    if (!spec->value_name && attached)
        return fail(parser->error, "%s takes no value", name);
    if (starts_with(spec->value_name, "[=") && !attached)
        attached = "";
    if (spec->value_name && !attached && parser->next == words->count)
        return fail(parser->error, "%s needs a value: %s", name, spec->value_name);
    const char *value = !spec->value_name ? name
                        : attached        ? attached
                                          : words->items[parser->next++];
    *APPEND(parser->occurrences, parser->occurrence_count) = (struct occurrence){spec, value};
    return true;
}

static const struct option_spec *spec_of_letter(char letter)
{
    for (const struct option_spec *spec = option_specs; spec->apply; spec++)
        if (spec->short_name && spec->short_name[1] == letter && !spec->short_name[2])
            return spec;
    return NULL;
}

static bool parse_option(struct parser *parser, const char *word)
{
    const size_t length = strcspn(word, "=");
    for (const struct option_spec *spec = option_specs; spec->apply; spec++) {
        if (spec->long_name && strlen(spec->long_name) == length &&
            starts_with(word, spec->long_name))
            return take_option(parser, spec, spec->long_name,
                               word[length] ? word + length + 1 : NULL);
        const bool by_start = ends_with(spec->short_name, "*") &&
                              strncmp(word, spec->short_name, strlen(spec->short_name) - 1) == 0;
        if (by_start || equal(word, spec->short_name))
            return take_option(parser, spec, word, NULL);
        /* -json must not be read as -j son. */
        if (spec->long_name && equal(word, spec->long_name + 1))
            return refuse_unknown(parser, word);
    }
    for (const char *letter = word + 1; *letter; letter++) {
        const struct option_spec *spec = spec_of_letter(*letter);
        if (!spec)
            return refuse_unknown(parser, word);
        if (!take_option(parser, spec, spec->short_name,
                         spec->value_name && letter[1] ? letter + 1 : NULL))
            return false;
        if (spec->value_name)
            break;
    }
    return true;
}

static bool take_command(struct parser *parser, const char *word)
{
    struct options *options = parser->options;
    options->command = find_command(parser->commands, word);
    if (options->command)
        return true;
    if (equal(word, "help") && !options->help && !path_exists(word))
        return options->help = true;
    if (path_exists(word) || equal(word, "-") || path_has_directory(word) ||
        ends_with(word, ".cl") || ends_with(word, MANIFEST_ENDING)) {
        options->command = find_command(parser->commands, "build");
        list_add(&options->operands, word);
        return true;
    }
    struct suggestion suggestion = {.typed = word};
    for (const struct command *command = parser->commands; command->name; command++)
        suggestion_consider(&suggestion, command->name);
    fail(parser->error, "'%s' is neither a command nor a file", word);
    suggestion_add(parser->error, &suggestion);
    return false;
}

/* For explain, -54 is an operand. */
static bool is_option(const struct options *options, const char *word)
{
    return *word == '-' && word[1] &&
           !(is_digit(word[1]) && options->command && options->command->bit == EXPLAIN);
}

static bool parse_words(struct parser *parser)
{
    struct options *options = parser->options;
    bool only_operands = false;
    bool good = true;
    while (good && parser->next < options->words.count) {
        const char *word = options->words.items[parser->next++];
        if (!only_operands && equal(word, "--"))
            only_operands = true;
        else if (!only_operands && *word == '@' && word[1])
            good = expand_response_file(parser, word + 1);
        else if (!only_operands && is_option(options, word))
            good = parse_option(parser, word);
        else if (!options->command && parser->commands)
            good = take_command(parser, word);
        else
            list_add(&options->operands, word);
        /* clinfo has flags of its own, and so has a traced command. */
        const unsigned bit = options->command ? options->command->bit : 0;
        only_operands |= bit == CLINFO || (bit & (TRACE | REPORT) && options->operands.count);
    }
    return good;
}

static bool apply(struct parser *parser, const struct occurrence *occurrence,
                  const struct command *command)
{
    const struct option_spec *given = occurrence->spec;
    unsigned takers = 0;
    for (const struct option_spec *spec = option_specs; spec->apply; spec++) {
        if (spec != given && !equal(spec->long_name, given->long_name))
            continue;
        if (spec->commands & command->bit)
            return spec->apply(parser->options, spec, occurrence->value, parser->error);
        takers |= spec->commands;
    }
    if (takers == MANIFEST_LINE)
        return fail(parser->error, "%s goes on a line of a manifest", given->long_name);
    fail(parser->error, "%s is not an option of %s, but of",
         given->long_name ? given->long_name : given->short_name, command->name);
    const char *separator = " ";
    for (const struct command *other = parser->commands; other->name; other++) {
        if (takers & other->bit) {
            text_format(parser->error, "%s%s", separator, other->name);
            separator = ", ";
        }
    }
    return false;
}

static void take_manifests(struct options *options)
{
    AUTO(list_free) struct list operands = options->operands;
    options->operands = (struct list){0};
    EACH (operand, operands.items, operands.count) {
        const bool is_manifest = ends_with(*operand, MANIFEST_ENDING) && !is_directory(*operand);
        list_add(is_manifest ? &options->manifests : &options->operands, *operand);
    }
}

static void find_default_input(struct options *options)
{
    if (options->operands.count || options->manifests.count)
        return;
    if (path_exists(DEFAULT_MANIFEST))
        list_add(&options->manifests, DEFAULT_MANIFEST);
    else if (options->stdin_filename)
        list_add(&options->operands, "-");
}

/* Windows's shells leave wildcards to the program. No file's name there can hold one. */
static bool expand_wildcards(struct list *operands, struct text *error)
{
    AUTO(list_free) struct list typed = *operands;
    *operands = (struct list){0};
    EACH (operand, typed.items, typed.count) {
        const size_t before = operands->count;
        if (strpbrk(*operand + path_root_length(*operand), "*?"))
            path_glob("", *operand, operands);
        else
            list_add(operands, *operand);
        if (operands->count == before)
            return fail(error, "no file matches %s", *operand);
    }
    return true;
}

static bool check_operands(const struct options *options, struct text *error)
{
    const struct command *command = options->command;
    if (!command->operands && options->operands.count)
        return fail(error, "%s takes no operand, so '%s' is one too many", command->name,
                    options->operands.items[0]);
    if (options->manifests.count && options->operands.count)
        return fail(error,
                    "a manifest takes the place of files such as '%s'; choose among its programs "
                    "with --only",
                    options->operands.items[0]);
    if (command->operands && *command->operands != '[' && !options->operands.count &&
        !options->manifests.count)
        return fail(
            error, "%s needs %s%s; see 'clprobe %s --help'", command->name, command->operands,
            command->bit & (BUILD | KERNELS | RUN) ? " or a " DEFAULT_MANIFEST : "", command->name);
    return true;
}

bool options_parse(struct options *options, const struct command *table,
                   const struct list *arguments, struct text *error)
{
    *options = (struct options){.run.tolerance.relative = DEFAULT_TOLERANCE};
    list_extend(&options->words, arguments);
    struct parser parser = {.options = options, .commands = table, .error = error};
    bool good = parse_words(&parser);
    const struct command *command =
        options->command ? options->command : find_command(table, "info");
    for (size_t i = 0; good && i < parser.occurrence_count; i++)
        good = apply(&parser, &parser.occurrences[i], command);
    free(parser.occurrences);
    if (command->bit == CLINFO) {
        const struct list *flags = &options->operands;
        options->help |=
            list_has(flags, "-h") || list_has(flags, "-?") || list_has(flags, "--help");
        options->version |= list_has(flags, "-v") || list_has(flags, "--version");
    }
    if (!good || options->help || options->version)
        return good;
    options->command = command;
    if (command->bit & (BUILD | KERNELS | RUN))
        find_default_input(options);
    if (ON_WINDOWS && command->bit & (BUILD | KERNELS | RUN | DIFF) &&
        !expand_wildcards(&options->operands, error))
        return false;
    if (command->bit & (BUILD | KERNELS | RUN))
        take_manifests(options);
    return check_operands(options, error);
}

/* Makes parts of the sections after the first. What concerns the link holds wherever it stands. */
static void gather_parts(struct options *options)
{
    struct compile_options *whole = &options->compile;
    if (options->section_count) {
        *APPEND(options->sections, options->section_count) = *whole;
        *whole = options->sections[0];
        whole->verbatim = whole->link = true;
    }
    for (size_t i = 1; i < options->section_count; i++) {
        struct compile_options *part = APPEND(whole->parts, whole->part_count);
        *part = options->sections[i];
        whole->compile_only |= part->compile_only;
        list_extend(&whole->link_flags, &part->link_flags);
        list_free(&part->link_flags);
    }
    whole->link |= whole->compile_only;
    free(options->sections);
    options->sections = NULL;
    options->section_count = 0;
}

static bool check_parts(const struct options *options, struct text *error)
{
    const struct compile_options *whole = &options->compile;
    size_t inputs = 0;
    if (whole->library_count)
        return fail(error, "--library follows the parts that it links");
    for (size_t i = 0; i < whole->part_count; i++) {
        inputs++;
        for (size_t n = 0; n < whole->parts[i].library_count; n++) {
            const size_t count = whole->parts[i].libraries[n].input_count;
            if (count > inputs)
                return fail(error, "--library has %zu input%s before it, not %zu", inputs,
                            plural(inputs), count);
            inputs -= count - 1;
        }
    }
    return true;
}

bool options_parse_line(struct options *options, const struct list *words, const char *directory,
                        struct text *error)
{
    *options = (struct options){0};
    list_extend(&options->words, words);
    struct parser parser = {.options = options, .directory = directory, .error = error};
    bool good = parse_words(&parser);
    for (size_t i = 0; good && i < parser.occurrence_count; i++) {
        const struct option_spec *spec = parser.occurrences[i].spec;
        good = spec->commands & MANIFEST_LINE
                   ? spec->apply(options, spec, parser.occurrences[i].value, error)
                   : fail(error, "%s concerns the whole run, so it goes on the command line",
                          spec->short_name ? spec->short_name : spec->long_name);
    }
    free(parser.occurrences);
    gather_parts(options);
    return good && check_parts(options, error);
}

const char *options_subject(const struct options *options)
{
    return options->operands.count ? options->operands.items[0] : options->manifests.items[0];
}

void options_free(struct options *options)
{
    struct list *const lists[] = {
        &options->operands,       &options->words,
        &options->selectors,      &options->properties,
        &options->run.arguments,  &options->run.expectations,
        &options->run.prints,     &options->run.saves,
        &options->response_files, &options->manifests,
        &options->only,           &options->targets,
        &options->sources,        &options->run.sweep_sizes,
        &options->launches,       &options->replay.kernels,
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_free(lists[i]);
    requirements_free(&options->requirements);
    compile_options_free(&options->compile);
}

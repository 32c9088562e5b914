#include "cli/inputs.h"

#include "os/file.h"
#include "source/manifest/manifest.h"

enum { MOST_PROGRAMS = 100000 };
#define MOST_EXPANDED_BYTES (256 * MIB)

/* The state of the reading of one manifest. */
struct reader {
    struct recipes *recipes;
    struct snapshot *snapshot;
    const struct options *command_line;
    /* The manifest's path, in the copy that the recipes own. */
    const char *path;
    char *directory;
    size_t line;
    /* The words of the lines without files so far, and how many combinations they make. */
    struct variants variants;
    size_t shared_count;
    struct text *error;
};

static bool check_count(const struct reader *reader, size_t programs)
{
    return programs <= MOST_PROGRAMS ||
           fail(reader->error, "with this line there are more than 100,000 programs");
}

static bool parse_variant(const struct reader *reader, const struct list *patterns,
                          struct options *parsed)
{
    AUTO(list_free) struct list words = {0};
    for (size_t i = 0; i < patterns->count; i++)
        list_add_owned(&words, pattern_word(patterns->items[i]));
    const bool good = options_parse_line(parsed, &words, reader->directory, reader->error);
    for (size_t i = 0; i < parsed->response_files.count; i++)
        list_add_once(&reader->recipes->sources, parsed->response_files.items[i]);
    return good;
}

/* The pattern with wildcards that an operand came from, or NULL. */
static const char *wildcard_behind(const char *operand, const struct list *patterns)
{
    for (size_t i = 0; strpbrk(operand, "*?") && i < patterns->count; i++) {
        AUTO_FREE char *word = pattern_word(patterns->items[i]);
        if (equal(word, operand) && pattern_has_wildcard(patterns->items[i]))
            return patterns->items[i];
    }
    return NULL;
}

static bool find_operand(const struct reader *reader, const char *operand,
                         const struct list *patterns, struct list *paths)
{
    const char *pattern = wildcard_behind(operand, patterns);
    const size_t before = paths->count;
    if (pattern) {
        if (!pattern_find_files(pattern, reader->directory, reader->snapshot, paths, reader->error))
            return false;
        return paths->count > before ||
               fail(reader->error, "no file matches %s%s",
                    path_is_absolute(operand) ? "" : reader->directory, operand);
    }
    if (equal(operand, "-") || !*operand)
        return fail(reader->error, "'%s' names no file", operand);
    char *path = path_join(reader->directory, operand);
    list_add_owned(paths, path);
    return snapshot_has_file(reader->snapshot, path) || is_directory(path) ||
           fail(reader->error, "there is no file %s", path);
}

static void replace_item(char **item, char *replacement)
{
    free(*item);
    *item = replacement;
}

static bool has_relative_search_flag(const struct compile_options *options)
{
    AUTO(list_free) struct list directories = {0};
    compile_options_flag_directories(options, &directories);
    EACH (directory, directories.items, directories.count)
        if (!path_is_absolute(*directory))
            return true;
    return false;
}

static bool settle_directory(const struct reader *reader, char **directory)
{
    if (!*directory)
        return true;
    replace_item(directory, path_join(reader->directory, *directory));
    return is_directory(*directory) || fail(reader->error, "there is no directory %s", *directory);
}

/* Makes the paths start at the manifest. */
static bool settle_paths(const struct reader *reader, struct compile_options *options)
{
    if (!settle_directory(reader, &options->directory) ||
        !settle_directory(reader, &options->embedded_directory))
        return false;
    if (options->directory)
        replace_item(&options->directory, path_join(options->directory, ""));
    for (size_t i = 0; i < options->part_count; i++)
        if (!settle_paths(reader, &options->parts[i]))
            return false;
    EACH (directory, options->include_directories.items, options->include_directories.count)
        replace_item(directory, path_join(reader->directory, *directory));
    EACH (header, options->forced_headers.items, options->forced_headers.count) {
        AUTO_FREE char *path = path_join(reader->directory, *header);
        /* A header that is not beside the manifest is left to the search path. */
        if (snapshot_has_file(reader->snapshot, path))
            set_string(header, path);
    }
    return true;
}

static bool settle_options(const struct reader *reader, struct compile_options *options)
{
    const struct compile_options *given = &reader->command_line->compile;
    const bool good = settle_paths(reader, options);
    if (!options->directory && *reader->directory &&
        (compile_options_are_exact(options) || !has_relative_search_flag(given)))
        options->directory = xstrdup(reader->directory);
    compile_options_extend(options, given);
    return good;
}

static char *name_for(const struct reader *reader, const struct recipe *recipe)
{
    struct text name = {0};
    for (size_t i = 0; i < recipe->files.count; i++) {
        const char *file = recipe->files.items[i];
        text_separate(&name, " ");
        text_put(&name,
                 file + (starts_with(file, reader->directory) ? strlen(reader->directory) : 0));
    }
    return text_take(&name);
}

static bool add_programs(const struct reader *reader, struct options *parsed,
                         const struct list *patterns)
{
    struct recipes *recipes = reader->recipes;
    AUTO(list_free) struct list paths = {0};
    const size_t first = recipes->count;
    bool good =
        parsed->operands.count || fail(reader->error, "one variant of this line has no file");
    for (size_t i = 0; good && i < parsed->operands.count; i++)
        good = find_operand(reader, parsed->operands.items[i], patterns, &paths);
    const size_t parts = parsed->compile.part_count;
    for (size_t i = 0; good && parts && i < paths.count; i++)
        good = (paths.count == parts && !is_directory(paths.items[i])) ||
               fail(reader->error, "each --part takes one file");
    good = good && settle_options(reader, &parsed->compile) &&
           recipes_gather(recipes, reader->snapshot, &paths,
                          !parts && (parsed->each || reader->command_line->each), &parsed->compile,
                          reader->error) &&
           check_count(reader, recipes->count);
    for (size_t i = first; i < recipes->count; i++) {
        struct recipe *recipe = &recipes->items[i];
        replace_item(&recipe->name,
                     parsed->name ? xstrdup(parsed->name) : name_for(reader, recipe));
        recipe->manifest = reader->path;
        recipe->line = reader->line;
        requirements_extend(&recipe->requirements, &parsed->requirements);
    }
    return good;
}

/* Parses one combination of the line's own words, and says whether it has files. */
static bool try_variant(const struct reader *reader, const struct variants *own, size_t index,
                        bool *has_files)
{
    AUTO(list_free) struct list patterns = {0};
    struct options parsed;
    variants_pick(own, index, &patterns);
    const bool good = parse_variant(reader, &patterns, &parsed);
    *has_files |= parsed.operands.count > 0;
    options_free(&parsed);
    return good;
}

static size_t bytes_of(const struct manifest_line *line)
{
    size_t bytes = 0;
    for (size_t i = 0; i < line->patterns.count; i++)
        bytes += strlen(line->patterns.items[i]) + 1;
    return bytes;
}

/* Finds the mistakes that need no look at the files, and which lines have files. */
static bool survey(struct reader *reader, const struct manifest *manifest, bool *has_files)
{
    size_t programs = reader->recipes->count;
    size_t shared_count = 1;
    size_t shared_bytes = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < manifest->count; i++) {
        const struct manifest_line *line = &manifest->lines[i];
        const size_t count = count_times(shared_count, line->variant_count);
        reader->line = line->number;
        if (!check_count(reader, count))
            return false;
        const size_t size = count_times(count, shared_bytes + bytes_of(line));
        if (size > MOST_EXPANDED_BYTES - bytes)
            return fail(reader->error, "with this line the variants take more than 256 MiB");
        AUTO(variants_free) struct variants own = {0};
        bool good = true;
        variants_add(&own, line);
        for (size_t v = 0; good && !has_files[i] && v < line->variant_count; v++)
            good = try_variant(reader, &own, v, &has_files[i]);
        if (!good || (has_files[i] && !check_count(reader, programs += count)))
            return false;
        bytes += has_files[i] ? size : 0;
        shared_count = has_files[i] ? shared_count : count;
        shared_bytes += has_files[i] ? 0 : bytes_of(line);
    }
    return true;
}

static bool add_line(struct reader *reader, const struct manifest_line *line, bool has_files)
{
    const size_t shared_words = reader->variants.count;
    const size_t count = reader->shared_count * line->variant_count;
    bool good = true;
    reader->line = line->number;
    variants_add(&reader->variants, line);
    if (!has_files) {
        reader->shared_count = count;
        return true;
    }
    for (size_t v = 0; good && v < count; v++) {
        AUTO(list_free) struct list patterns = {0};
        struct options parsed;
        variants_pick(&reader->variants, v, &patterns);
        good =
            parse_variant(reader, &patterns, &parsed) && add_programs(reader, &parsed, &patterns);
        options_free(&parsed);
    }
    variants_truncate(&reader->variants, shared_words);
    return good;
}

static bool add_lines(struct reader *reader, const char *text)
{
    AUTO(manifest_free) struct manifest manifest = {0};
    bool good = manifest_parse(&manifest, text, reader->directory, &reader->line, reader->error);
    AUTO_FREE bool *has_files = xcalloc(manifest.count, sizeof *has_files);
    good = good && survey(reader, &manifest, has_files);
    for (size_t i = 0; good && i < manifest.count; i++)
        good = add_line(reader, &manifest.lines[i], has_files[i]);
    return good;
}

bool manifest_gather(struct recipes *recipes, struct snapshot *snapshot, const char *path,
                     const struct options *command_line, struct text *error)
{
    AUTO(text_free) struct text content = {0};
    AUTO(text_free) struct text reason = {0};
    const size_t before = recipes->count;
    list_add(&recipes->sources, path);
    recipes->each = true;
    struct reader reader = {.recipes = recipes,
                            .snapshot = snapshot,
                            .command_line = command_line,
                            .path = recipes->sources.items[recipes->sources.count - 1],
                            .directory = path_directory(names_descriptor(path) ? "" : path),
                            .shared_count = 1,
                            .error = &reason};
    snapshot_note(snapshot, path);
    if (!read_saved_words(path, &content, &reason))
        fail(error, "cannot read the manifest %s: %s", path, text_view(&reason));
    else if (!add_lines(&reader, text_view(&content)))
        fail(error, "%s:%zu: %s", path, reader.line, text_view(&reason));
    else if (recipes->count == before)
        fail(error, "%s: no line names a file", path);
    variants_free(&reader.variants);
    free(reader.directory);
    return !error->length;
}

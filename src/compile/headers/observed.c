/* Picks the user's headers out of the files that a compiler was seen to look for. */
#include "compile/headers/headers.h"
#include "device/quirks.h"
#include "os/file.h"
#include "os/scratch.h"

static void add_root(struct map *roots, const char *directory)
{
    AUTO_FREE char *root = xstrndup(directory, path_trimmed_length(directory));
    if (path_is_absolute(root))
        map_add(roots, root);
}

static void add_roots(struct map *roots, const struct list *directories)
{
    EACH (directory, directories->items, directories->count)
        add_root(roots, *directory);
}

/* A vendor's option may name a directory or a file in ways that only the driver knows. */
static void add_roots_in_flags(struct map *roots, const struct compile_options *options)
{
    AUTO(build_options_free) struct build_options flags = compile_options_parse_flags(options);
    EACH (flag, flags.items, flags.count) {
        const char *word = string_or(flag->value, flag->name);
        const char *start = word + strcspn(word, PATH_SEPARATORS);
        AUTO_FREE char *path = xstrndup(start, strcspn(start, "\"\\"));
        add_root(roots, path_is_absolute(word) ? word : path);
    }
}

/* What the absolute path of a user's header can start with. The driver's own start otherwise. */
static struct map roots_of(const struct program *program, const struct header_routes *routes)
{
    struct map roots = {0};
    add_roots(&roots, &routes->directories);
    add_roots(&roots, &routes->temporaries);
    add_roots(&roots, &program->search_path);
    add_roots(&roots, &program->macro_scan.possible_names);
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_text *text = program->files[i]->text;
        AUTO_FREE char *beside = path_directory(string_or(text->location, ""));
        add_root(&roots, beside);
        add_roots(&roots, &text->scan.possible_names);
    }
    add_roots_in_flags(&roots, program->options);
    return roots;
}

static bool is_below_a_root(const struct map *roots, const char *path)
{
    AUTO_FREE char *root = xstrdup(path);
    while (!map_has(roots, root)) {
        if (strlen(root) <= path_root_length(root))
            return false;
        char *parent = path_parent(root);
        free(root);
        root = parent;
    }
    /* The scratch directory may lie below a root, and only the links in it lead to headers. */
    if (starts_with(path, scratch_directory()) && !starts_with(root, scratch_directory()))
        return false;
    /* Caches hide in the user's home, which may well be where the kernel is. */
    return !path_is_hidden(path + strlen(root));
}

/* For a file that exists. A driver's copy of the text may be among the user's files. */
static bool could_be_header(const char *path, const struct device *device)
{
    const struct quirk_row *copy = quirk_of(device, QUIRK_SAVES_TEXT_IN_FILE);
    AUTO(text_free) struct text content = {0};
    return !(copy && wildcard_matches(copy->value, path)) && is_regular_file(path) &&
           file_read(path, SOURCE_LIMIT, &content, NULL) &&
           strlen(text_view(&content)) == content.length;
}

struct map observed_headers(const struct map *opened, const struct program *program,
                            const struct header_routes *routes, const struct device *device)
{
    struct map headers = {0};
    AUTO(map_free) struct map roots = roots_of(program, routes);
    AUTO(map_free) struct map known = {0};
    for (size_t i = 0; i < program->file_count; i++)
        if (program->files[i]->text->location)
            map_add(&known, program->files[i]->text->location);
    MAP_EACH (file, opened) {
        if (path_is_absolute(file->key) ? !is_below_a_root(&roots, file->key)
                                        : routes->working_directory != NULL)
            continue;
        AUTO_FREE char *whole = path_join(program_directory(program), file->key);
        AUTO_FREE char *location = location_of(whole);
        if (map_has(&known, location) || starts_with(location, scratch_directory()) ||
            (file->number && !could_be_header(whole, device)))
            continue;
        AUTO_FREE char *path = program_path_for(program, whole);
        map_put(&headers, path)->number = file->number;
    }
    return headers;
}

bool observed_are_stale(const struct map *observed)
{
    MAP_EACH (header, observed)
        if (file_stamp(header->key) != header->number)
            return true;
    return false;
}

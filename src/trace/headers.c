#include "trace/headers.h"

#include "os/file.h"

struct saver {
    const struct program *program;
    struct archive *archive;
    char *tree;
};

static bool is_header(const struct source_file *file)
{
    return !file->is_input && file->text->location;
}

static uint64_t hash_of(const struct source_file *file)
{
    return hash_bytes(HASH_START, file->text->bytes.data, file->text->bytes.length);
}

static char *choose_tree(struct header_trees *trees, const struct program *program)
{
    bool fits = trees->count > 0;
    for (size_t i = 0; fits && i < program->file_count; i++) {
        const struct source_file *file = program->files[i];
        fits = !is_header(file) ||
               js_uint_or(trees->hashes, file->text->location, hash_of(file)) == hash_of(file);
    }
    if (!fits) {
        trees->count++;
        js_free(trees->hashes);
        trees->hashes = js_object();
    }
    return trees->count == 1 ? xstrdup("headers") : xformat("headers-%zu", trees->count);
}

/* Embedded headers are in the archive already. */
static char *name_in_archive(const struct saver *saver, const char *path)
{
    const char *location = saver->archive->location;
    return starts_with(path, location) ? xstrdup(path + strlen(location))
                                       : archive_place(saver->archive, saver->tree, path);
}

static void save_header(const struct saver *saver, const char *path, const struct source_file *file)
{
    char *name = name_in_archive(saver, path);
    if (!js_has(saver->archive->inventory, name))
        archive_save(saver->archive, name, &file->text->bytes);
    free(name);
}

static bool leads_to_a_header(const struct program *program, const char *start, size_t length)
{
    while (length && start[length - 1] == '/')
        length--;
    for (size_t i = 0; i < program->file_count; i++) {
        const char *path = program->files[i]->path;
        if (is_header(program->files[i]) && strncmp(path, start, length) == 0 &&
            (!path[length] || path[length] == '/'))
            return true;
    }
    return false;
}

static void add_directory(const struct saver *saver, struct list *directories,
                          const char *directory)
{
    if (!leads_to_a_header(saver->program, directory, strlen(directory)))
        return;
    char *name = name_in_archive(saver, directory);
    list_add_once(directories, name);
    free(name);
}

/* A macro that holds the way to a header, such as hashcat's INCLUDE_PATH, must lead to the copy. */
static void add_redirected(const struct saver *saver, struct list *saved, const struct list *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const char *path = word + strcspn(word, "=");
        path += strspn(path, "=\\\"<");
        const size_t length = strcspn(path, "\\\">");
        if (*path == '/' && length > 1 && leads_to_a_header(saver->program, path, length))
            list_add_owned(saved, xformat("%.*s%s%s", (int)(path - word), word, saver->tree, path));
        else
            list_add(saved, word);
    }
}

/* clprobe's own reading of files would change or refuse these bytes. */
static bool needs_verbatim(const struct traced_text *text)
{
    struct text copy = {0};
    struct text error = {0};
    struct repairs repairs;
    text_add(&copy, text->bytes.data, text->bytes.length);
    const bool is_clean = content_clean(&copy, &repairs, &error) && !needs_copy(&repairs);
    text_free(&copy);
    text_free(&error);
    return text->form == FORM_SOURCE && !is_clean;
}

static void redirect_options(const struct saver *saver, struct unit *unit)
{
    const struct compile_options *options = &unit->options;
    struct compile_options *saved = &unit->saved_options;
    const char *directory = program_directory(saver->program);
    add_redirected(saver, &saved->macros, &options->macros);
    add_redirected(saver, &saved->flags, &options->flags);
    list_extend(&saved->platform_flags, &options->platform_flags);
    bool uses_directory = saver->program->computes_includes;
    for (size_t i = 0; i < saver->program->input_count; i++)
        for (size_t n = 0; n < saver->program->inputs[i]->text->scan.include_count; n++)
            uses_directory |= saver->program->inputs[i]->inclusions[n].route != ROUTE_SEARCH;
    if (uses_directory)
        add_directory(saver, &saved->include_directories, directory);
    for (size_t i = 0; i < options->include_directories.count; i++)
        add_directory(saver, &saved->include_directories, options->include_directories.items[i]);
    for (size_t i = 0; i < options->forced_headers.count; i++)
        list_add_owned(&saved->forced_headers,
                       name_in_archive(saver, options->forced_headers.items[i]));
    saved->verbatim = needs_verbatim(unit->text);
}

static void add_located(struct list *paths, const struct archive *archive, const struct list *names)
{
    for (size_t i = 0; i < names->count; i++)
        list_add_owned(paths, path_join(archive->location, names->items[i]));
}

/* As keys: the hashes of the headers that a replay finds within the archive. */
static js *replayed_headers(const struct saver *saver, const struct unit *unit,
                            const struct list *directories)
{
    const struct archive *archive = saver->archive;
    struct compile_options options = {.verbatim = true, .directory = xstrdup(archive->location)};
    list_extend(&options.macros, &unit->saved_options.macros);
    add_redirected(saver, &options.macros, &unit->quoted_macros);
    add_located(&options.include_directories, archive, directories);
    add_located(&options.forced_headers, archive, &unit->saved_options.forced_headers);
    struct list paths = {0};
    struct text error = {0};
    struct program replay;
    struct snapshot *snapshot = snapshot_new();
    js *hashes = js_object();
    list_add_owned(&paths, path_join(archive->location, unit->text->file));
    program_load(&replay, snapshot, &paths, &options, &error);
    for (size_t i = 0; i < replay.file_count; i++) {
        char *key = xformat("%llx", (unsigned long long)hash_of(replay.files[i]));
        if (starts_with(replay.files[i]->text->location, archive->location))
            js_set(hashes, key, NULL);
        free(key);
    }
    program_free(&replay);
    snapshot_free(snapshot);
    compile_options_free(&options);
    text_free(&error);
    list_free(&paths);
    return hashes;
}

bool finds_same_headers(const struct unit *unit, const struct list *directories,
                        struct archive *archive)
{
    const struct saver saver = {&unit->program, archive, unit->tree};
    js *own = replayed_headers(&saver, unit, &unit->saved_options.include_directories);
    js *others = replayed_headers(&saver, unit, directories);
    const bool same = js_equal(own, others);
    js_free(own);
    js_free(others);
    return same;
}

static void remark_on_strays(const struct saver *saver, struct unit *unit)
{
    js *replayed = replayed_headers(saver, unit, &unit->saved_options.include_directories);
    for (size_t i = 0; i < unit->program.file_count; i++) {
        const struct source_file *file = unit->program.files[i];
        char *key = xformat("%llx", (unsigned long long)hash_of(file));
        if (is_header(file) && !js_has(replayed, key))
            list_add_owned(
                &unit->remarks,
                xformat("This header does not travel, and must be in its place: %s", file->path));
        free(key);
    }
    if (unit->program.computes_includes)
        list_add(
            &unit->remarks,
            "Macros name some of its headers. One whose name they paste together is not saved.");
    js_free(replayed);
}

void headers_save(struct header_trees *trees, struct unit *unit, struct archive *archive)
{
    const struct program *program = &unit->program;
    const struct saver saver = {program, archive, choose_tree(trees, program)};
    for (size_t i = 0; i < program->file_count; i++) {
        if (!is_header(program->files[i]))
            continue;
        js_set_uint(trees->hashes, program->files[i]->text->location, hash_of(program->files[i]));
        save_header(&saver, program->files[i]->path, program->files[i]);
    }
    redirect_options(&saver, unit);
    if (program->file_count > 1 || program->computes_includes)
        remark_on_strays(&saver, unit);
    unit->tree = saver.tree;
}

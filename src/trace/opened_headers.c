/* Finds a unit's headers among the files that its compiler has opened, and the ways to them. */
#include "trace/translation_unit.h"

#include "os/file.h"
#include "source/scan/scan.h"

/* A file that the compiler has tried to open. */
struct opened_file {
    /* As the compiler named it, and made absolute. */
    const char *spelling;
    const char *path;
    struct text bytes;
};

/* Passes separators and "." components. */
static const char *pass_separators(const char *at)
{
    while (is_path_separator(*at) || (*at == '.' && (!at[1] || is_path_separator(at[1]))))
        at++;
    return at;
}

/* The rest of the path if it starts with the directory, or NULL. Both are absolute. */
static const char *tail_after(const char *directory, const char *path)
{
    for (;;) {
        directory = pass_separators(directory);
        path = pass_separators(path);
        const size_t length = strcspn(directory, PATH_SEPARATORS);
        if (!length)
            return path;
        if (strncmp(directory, path, length) != 0 || !is_path_separator(path[length]))
            return NULL;
        directory += length;
        path += length;
    }
}

/* Whether the source or a macro has the name, other than within a path of the options. */
static bool is_named(const struct translation_unit *unit, const char *name)
{
    char *options = unit->options.exact;
    size_t start = 0;
    EACH (path, unit->paths.items, unit->paths.count) {
        if (text_has_name(&(struct text){options + start, path->start - start}, name))
            return true;
        start = path->start + path->length;
    }
    return text_has_name(&(struct text){options + start, strlen(options + start)}, name) ||
           unit_has_name(unit, name);
}

static bool is_all_named(const struct translation_unit *unit, const char *tail)
{
    AUTO(list_free) struct list names = {0};
    path_split(&names, tail);
    EACH (name, names.items, names.count)
        if (!equal(*name, ".") && !is_named(unit, *name))
            return false;
    return true;
}

/* The way to the file from one search directory, or NULL if there is none. */
static const char *tail_from(const struct translation_unit *unit, size_t index,
                             const struct opened_file *file)
{
    const struct search_directory *directory = &unit->directories[index];
    const char *tail = tail_after(directory->path, file->path);
    if (!tail)
        tail = tail_after(directory->resolved, file->path);
    /* A driver's own files may lie far below the working directory, and it names them in full. */
    if (!tail || (!index && path_is_absolute(file->spelling) && path_has_directory(tail) &&
                  !is_all_named(unit, tail)))
        return NULL;
    return !directory->file || directory->is_used || starts_with(tail, directory->file) ? tail
                                                                                        : NULL;
}

/* The shortest way to the file, or NULL. `nearest` gets the index of its search directory. */
static const char *shortest_tail(const struct translation_unit *unit,
                                 const struct opened_file *file, size_t *nearest)
{
    const char *shortest = NULL;
    for (size_t i = 0; i < unit->directory_count; i++) {
        const char *tail = tail_from(unit, i, file);
        if (tail && (!shortest || tail > shortest)) {
            shortest = tail;
            *nearest = i;
        }
    }
    return shortest;
}

static bool may_be_header(const struct translation_unit *unit, size_t directory, const char *tail,
                          const struct text *bytes)
{
    EACH (option, unit->paths.items, unit->paths.count)
        if (equal(option->path, tail))
            return true;
    if (equal(unit->directories[directory].file, tail) || is_all_named(unit, tail))
        return true;
    /* Macros can paste a name together. But a driver's cache is hidden, or holds no text, or holds
     * the unit's own. */
    return (unit->program.computes_includes || unit_has_bytes(unit, "##")) &&
           !path_is_hidden(tail) && strlen(text_view(bytes)) == bytes->length &&
           !equal(text_view(bytes), text_view(&unit->text->bytes));
}

static void add_header(struct translation_unit *unit, size_t directory, const char *tail,
                       const struct text *bytes)
{
    AUTO_FREE char *way = xformat("%zu %s", directory, tail);
    if (!map_add(&unit->ways, way))
        return;
    struct opened_header *header = APPEND(unit->headers, unit->header_count);
    *header = (struct opened_header){directory, xstrdup(tail)};
    text_add(&header->bytes, bytes->data, bytes->length);
    unit->directories[directory].is_used = true;
}

/* The name in the source for a header that no option leads to, or NULL. The caller frees it. */
static char *fixed_name(const struct translation_unit *unit, const char *path)
{
    EACH (file, unit->program.files, unit->program.file_count) {
        const struct source_text *text = (*file)->text;
        for (size_t i = 0; i < text->scan.include_count; i++) {
            char *name = xstrndup(text->bytes.data + text->scan.includes[i].start,
                                  text->scan.includes[i].length);
            if (path_is_absolute(name)
                    ? equal(path, name)
                    : *name && !(*file)->inclusions[i].header && path_ends_with(path, name))
                return name;
            free(name);
        }
    }
    return unit_has_bytes(unit, path) ? xstrdup(path) : NULL;
}

/* The source names the header in full, or a variable leads there. A replay must change neither. */
static void add_fixed(struct translation_unit *unit, const char *name,
                      const struct opened_file *file)
{
    AUTO_FREE char *caveat =
        xformat("This header does not travel, and must be in its place: %s", name);
    if (!map_add(&unit->caveats, caveat) || !path_is_absolute(name))
        return;
    char *directory = path_directory(file->path);
    *APPEND(unit->directories, unit->directory_count) =
        (struct search_directory){directory, path_resolve(directory)};
    add_header(unit, unit->directory_count - 1, path_base(file->path), &file->bytes);
}

/* The shortest way surely leads to the header. So does any other whose steps the source names. */
static bool add_ways(struct translation_unit *unit, const struct opened_file *file)
{
    size_t nearest = 0;
    const char *shortest = shortest_tail(unit, file, &nearest);
    if (!shortest || !may_be_header(unit, nearest, shortest, &file->bytes))
        return false;
    for (size_t i = 0; i < unit->directory_count; i++) {
        const char *tail = tail_from(unit, i, file);
        if (tail && (tail == shortest || is_all_named(unit, tail)))
            add_header(unit, i, tail, &file->bytes);
    }
    return true;
}

static uint64_t read_and_hash(const char *path, struct text *bytes)
{
    const bool is_read = is_regular_file(path) && file_read(path, SOURCE_LIMIT, bytes, NULL);
    return is_read ? hash_bytes(HASH_START, bytes->data, bytes->length) : HASH_OF_NO_FILE;
}

static void take_file(struct translation_unit *unit, const char *spelling)
{
    AUTO_FREE char *path = path_join(unit->options.directory, spelling);
    AUTO_FREE char *location = location_of(path);
    AUTO_FREE char *name = fixed_name(unit, path);
    struct opened_file file = {spelling, path};
    const bool is_near = shortest_tail(unit, &file, &(size_t){0});
    const uint64_t hash = is_near || name ? read_and_hash(path, &file.bytes) : HASH_OF_NO_FILE;
    if (hash != HASH_OF_NO_FILE && name && (path_is_absolute(name) || !is_near))
        add_fixed(unit, name, &file);
    if (is_near && (hash == HASH_OF_NO_FILE || add_ways(unit, &file)))
        map_put(&unit->looked_for, location)->number = hash;
    text_free(&file.bytes);
}

/* A compiler opens nothing in a directory that is absent, so the scan's misses count too. */
static void note_misses(struct translation_unit *unit)
{
    MAP_EACH (path, &unit->snapshot->noted_paths) {
        AUTO_FREE char *location = path->number ? NULL : location_of(path->key);
        if (location)
            map_add(&unit->looked_for, location);
    }
}

void headers_take_opened(struct translation_unit *unit, const struct list *opened)
{
    AUTO(map_free) struct map done = {0};
    EACH (spelling, opened->items, opened->count)
        if (map_add(&done, *spelling))
            take_file(unit, *spelling);
    note_misses(unit);
}

static void mark_certain(const struct scan *scan, const struct source_file *file, bool *is_certain)
{
    const struct outline *outline = scan_outline(scan, file);
    is_certain[file->index] = true;
    for (size_t i = 0; i < file->text->scan.include_count; i++) {
        const struct source_file *header = file->inclusions[i].header;
        const size_t branch = outline_branch_at(outline, file->text->scan.includes[i].line);
        if (header && !is_certain[header->index] &&
            branch_reach(outline->branches, branch, &scan->defined) == REACH_ALWAYS)
            mark_certain(scan, header, is_certain);
    }
}

/* For each of the program's files, whether every compiler reads it. The caller frees the array. */
static bool *find_certain(const struct program *program)
{
    bool *is_certain = xcalloc(program->file_count, sizeof *is_certain);
    AUTO(scan_free) struct scan scan = {0};
    if (program->input_count) {
        scan_program(&scan, program, NULL);
        mark_certain(&scan, *program->inputs, is_certain);
    }
    return is_certain;
}

bool headers_are_evident(const struct translation_unit *unit)
{
    if (unit->program.computes_includes || unit->paths.adds_header)
        return false;
    AUTO_FREE bool *is_certain = find_certain(&unit->program);
    for (size_t i = 0; i < unit->program.file_count; i++)
        if (!is_certain[i] && !unit_embeds(unit, unit->program.files[i]))
            return false;
    return true;
}

void headers_assume(struct translation_unit *unit)
{
    AUTO_FREE bool *is_certain = find_certain(&unit->program);
    const char *directory = unit->options.directory;
    for (size_t i = 0; i < unit->program.file_count; i++) {
        const struct source_file *file = unit->program.files[i];
        if (is_certain[i] && !file->is_input && !unit_embeds(unit, file))
            take_file(unit,
                      file->path + (starts_with(file->path, directory) ? strlen(directory) : 0));
    }
    note_misses(unit);
}

bool headers_are_outdated(const struct translation_unit *unit)
{
    MAP_EACH (file, &unit->looked_for) {
        AUTO(text_free) struct text bytes = {0};
        if (read_and_hash(file->key, &bytes) != file->number)
            return true;
    }
    return false;
}

#include "trace/opened_headers.h"

#include "os/file.h"
#include "source/scan/scan.h"

static const char *pass_separators(const char *at)
{
    while (*at == '/' || starts_with(at, "./") || equal(at, "."))
        at++;
    return at;
}

/* The rest of the path if it starts with the directory, or NULL. Both are absolute. */
static const char *tail_after(const char *directory, const char *path)
{
    for (;;) {
        directory = pass_separators(directory);
        path = pass_separators(path);
        const size_t length = strcspn(directory, "/");
        if (!length)
            return path;
        if (strncmp(directory, path, length) != 0 || path[length] != '/')
            return NULL;
        directory += length;
        path += length;
    }
}

/* Whether the source or a macro has the name, other than within a path of the options. */
static bool is_named(const struct translation_unit *unit, const char *name)
{
    size_t start = 0;
    for (size_t i = 0; i <= unit->paths.count; i++) {
        const struct option_path *path = i < unit->paths.count ? &unit->paths.items[i] : NULL;
        const size_t end = path ? path->start : strlen(unit->options.exact);
        if (text_has_name(&(struct text){unit->options.exact + start, end - start}, name))
            return true;
        start = path ? end + path->length : end;
    }
    return unit_has_name(unit, name);
}

static bool is_all_named(const struct translation_unit *unit, const char *tail)
{
    struct list names = {0};
    bool named = true;
    list_split(&names, tail, "/");
    for (size_t i = 0; named && i < names.count; i++)
        named = equal(names.items[i], ".") || is_named(unit, names.items[i]);
    list_free(&names);
    return named;
}

static const char *tail_from(const struct translation_unit *unit, size_t index, const char *opened,
                             const char *whole)
{
    const struct search_directory *root = &unit->directories[index];
    const char *tail = tail_after(root->path, whole);
    if (!tail)
        tail = tail_after(root->resolved, whole);
    /* A driver's own files may lie far below the working directory, and it names them in full. */
    if (!tail || (!index && *opened == '/' && strchr(tail, '/') && !is_all_named(unit, tail)))
        return NULL;
    return !root->file || root->is_used || starts_with(tail, root->file) ? tail : NULL;
}

/* Macros can paste a name together. A driver's cache is hidden, or no text, or the unit's own. */
static bool may_be_header(const struct translation_unit *unit, const struct search_directory *root,
                          const char *tail, const struct text *bytes)
{
    for (size_t i = 0; i < unit->paths.count; i++)
        if (equal(unit->paths.items[i].path, tail))
            return true;
    if (equal(root->file, tail) || is_all_named(unit, tail))
        return true;
    char *base = xformat("/%s", tail);
    const bool is_hidden = has_pattern_for("*/.[!./]*", base);
    free(base);
    return (unit->program.computes_includes || unit_has_bytes(unit, "##")) && !is_hidden &&
           strlen(text_view(bytes)) == bytes->length &&
           !equal(text_view(bytes), text_view(&unit->text->bytes));
}

static void add_reading(struct translation_unit *unit, size_t root, const char *tail,
                        const struct text *bytes)
{
    for (size_t i = 0; i < unit->header_count; i++)
        if (unit->headers[i].root == root && equal(unit->headers[i].tail, tail))
            return;
    struct opened_header *reading = APPEND(unit->headers, unit->header_count);
    *reading = (struct opened_header){root, xstrdup(tail)};
    text_add(&reading->bytes, bytes->data, bytes->length);
    unit->directories[root].is_used = true;
}

static bool ends_with_name(const char *path, const char *name)
{
    const size_t length = strlen(name);
    return length && ends_with(path, name) &&
           (*name == '/' ? strlen(path) == length : path[strlen(path) - length - 1] == '/');
}

/* The name in the source for a header that no option leads to, or NULL. The caller frees it. */
static char *fixed_name(const struct translation_unit *unit, const char *whole)
{
    for (size_t f = 0; f < unit->program.file_count; f++) {
        const struct source_file *file = unit->program.files[f];
        const struct include_scan *scan = &file->text->scan;
        for (size_t i = 0; i < scan->include_count; i++) {
            char *name = xstrndup(file->text->bytes.data + scan->includes[i].start,
                                  scan->includes[i].length);
            if ((*name == '/' || !file->inclusions[i].header) && ends_with_name(whole, name))
                return name;
            free(name);
        }
    }
    return unit_has_bytes(unit, whole) ? xstrdup(whole) : NULL;
}

/* The source names it in full, or a variable leads there, and a replay must change neither. */
static void add_fixed(struct translation_unit *unit, const char *name, const char *whole,
                      const struct text *bytes)
{
    if (*name == '/') {
        struct search_directory *root = APPEND(unit->directories, unit->directory_count);
        *root = (struct search_directory){.path = path_directory(whole)};
        root->resolved = path_resolve(root->path);
        add_reading(unit, unit->directory_count - 1, path_base(whole), bytes);
    }
    char *caveat = xformat("This header does not travel, and must be in its place: %s", name);
    list_add_once(&unit->caveats, caveat);
    free(caveat);
}

/* The nearest root is surely a way to it. So is any other from which the source names each step. */
static bool add_ways(struct translation_unit *unit, const char *opened, const char *whole,
                     const struct text *bytes)
{
    const char *shortest = NULL;
    size_t nearest = 0;
    for (size_t i = 0; i < unit->directory_count; i++) {
        const char *tail = tail_from(unit, i, opened, whole);
        if (tail && (!shortest || tail > shortest)) {
            shortest = tail;
            nearest = i;
        }
    }
    if (!shortest || !may_be_header(unit, &unit->directories[nearest], shortest, bytes))
        return false;
    for (size_t i = 0; i < unit->directory_count; i++) {
        const char *tail = tail_from(unit, i, opened, whole);
        if (tail && (tail == shortest || is_all_named(unit, tail)))
            add_reading(unit, i, tail, bytes);
    }
    return true;
}

/* NULL if there is no such file. */
static js *hash_of_file(const char *path, struct text *bytes)
{
    struct text error = {0};
    const bool is_read = is_regular_file(path) && file_read(path, SOURCE_LIMIT, bytes, &error);
    text_free(&error);
    return is_read ? js_uint(hash_bytes(HASH_START, bytes->data, bytes->length)) : NULL;
}

static bool is_below_a_root(const struct translation_unit *unit, const char *opened,
                            const char *whole)
{
    for (size_t i = 0; i < unit->directory_count; i++)
        if (tail_from(unit, i, opened, whole))
            return true;
    return false;
}

static void take_one(struct translation_unit *unit, const char *opened)
{
    struct text bytes = {0};
    char *whole = path_join(unit->options.directory, opened);
    char *location = location_of(whole);
    char *name = fixed_name(unit, whole);
    const bool is_near = is_below_a_root(unit, opened, whole);
    js *hash = is_near || name ? hash_of_file(whole, &bytes) : NULL;
    if (hash && name && (*name == '/' || !is_near))
        add_fixed(unit, name, whole, &bytes);
    if (is_near && (!hash || add_ways(unit, opened, whole, &bytes)))
        js_set(unit->looked_for, location, js_share(hash));
    js_free(hash);
    text_free(&bytes);
    free(name);
    free(location);
    free(whole);
}

/* A compiler opens nothing in a directory that is absent, so the scan's misses count too. */
static void note_misses(struct translation_unit *unit)
{
    JS_MEMBERS (path, unit->snapshot->stamps) {
        char *location =
            js_uint_or(unit->snapshot->stamps, path.key, 0) ? NULL : location_of(path.key);
        if (location && !js_has(unit->looked_for, location))
            js_set(unit->looked_for, location, NULL);
        free(location);
    }
}

void headers_take_opened(struct translation_unit *unit, const struct list *opened)
{
    js *done = js_object();
    for (size_t i = 0; i < opened->count; i++) {
        if (!js_has(done, opened->items[i]))
            take_one(unit, opened->items[i]);
        js_set(done, opened->items[i], NULL);
    }
    js_free(done);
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

/* For each of the program's files, whether any compiler reads it. Free the array. */
static bool *find_certain(const struct program *program)
{
    bool *is_certain = xcalloc(program->file_count, sizeof *is_certain);
    struct scan scan = {0};
    if (program->input_count) {
        scan_program(&scan, program, NULL);
        mark_certain(&scan, *program->inputs, is_certain);
    }
    scan_free(&scan);
    return is_certain;
}

bool headers_are_evident(const struct translation_unit *unit)
{
    bool *is_certain = find_certain(&unit->program);
    bool evident = !unit->program.computes_includes && !unit_includes_by_option(unit);
    for (size_t i = 0; i < unit->program.file_count; i++)
        evident = evident && (is_certain[i] || unit_embeds(unit, unit->program.files[i]));
    free(is_certain);
    return evident;
}

void headers_assume(struct translation_unit *unit)
{
    bool *is_certain = find_certain(&unit->program);
    const char *directory = unit->options.directory;
    for (size_t i = 0; i < unit->program.file_count; i++) {
        const struct source_file *file = unit->program.files[i];
        if (is_certain[i] && !file->is_input && !unit_embeds(unit, file))
            take_one(unit,
                     file->path + (starts_with(file->path, directory) ? strlen(directory) : 0));
    }
    free(is_certain);
    note_misses(unit);
}

bool headers_are_outdated(const struct translation_unit *unit)
{
    bool is_outdated = false;
    JS_MEMBERS (file, unit->looked_for) {
        struct text bytes = {0};
        js *hash = is_outdated ? NULL : hash_of_file(file.key, &bytes);
        is_outdated = is_outdated || !js_equal(hash, file.value);
        js_free(hash);
        text_free(&bytes);
    }
    return is_outdated;
}

#include "compile/headers/headers.h"

#include "base/unicode.h"
#include "os/file.h"
#include "os/scratch.h"

#include <errno.h>
#include <stdio.h>

const char *empty_directory(void)
{
    static char *path;
    if (!path && !make_directory(path = scratch_path(".empty")))
        die("cannot create %s: %s", path, strerror(errno));
    return path;
}

/* Whether the path can stand in an #include line, and comes back unchanged in a log. */
static bool is_includable(const char *path)
{
    for (const char *at = path + path_root_length(path); *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\"\\:?<>\x7F", *at))
            return false;
    return utf8_valid(path, strlen(path));
}

/*
 * The last resort for a directory whose own name no compiler takes. Copies of its headers would not
 * do, since __has_include and computed names can ask for any file. Without a link, the build is not
 * tried.
 */
static char *link_to(struct header_routes *routes, const char *directory)
{
    EACH (made, routes->temporaries.items, routes->temporaries.count)
        if (same_file(*made, directory))
            return xstrdup(*made);
    char *link = scratch_path(".dir");
    if (make_link(directory, link))
        list_add(&routes->temporaries, link);
    else if (!routes->failure)
        routes->failure = xformat("compilers cannot take the name of the directory %s, and no link "
                                  "to it can be made (%s); rename it",
                                  directory, strerror(errno));
    return link;
}

/* Both are absolute, and without links. */
static char *relative_path(const char *from, const char *to)
{
    AUTO(list_free) struct list start = {0};
    AUTO(list_free) struct list end = {0};
    path_split(&start, from);
    path_split(&end, to);
    if (strncmp(from, to, path_root_length(from)) != 0)
        return xstrdup(to);
    size_t common = 0;
    while (common < size_min(start.count, end.count) &&
           equal(start.items[common], end.items[common]))
        common++;
    struct text path = {0};
    text_put(&path, ".");
    for (size_t i = common; i < start.count; i++)
        text_put(&path, "/..");
    for (size_t i = common; i < end.count; i++)
        text_format(&path, "/%s", end.items[i]);
    return text_take(&path);
}

/*
 * Drivers differ on quotes in -I, so a path should need none. A relative one avoids an odd name
 * above the project. Windows has no links, and there quotes are the last resort.
 */
static char *path_for_option(struct header_routes *routes, const char *directory)
{
    AUTO_FREE char *absolute = path_resolve(directory);
    if (path_is_plain(absolute))
        return xstrdup(absolute);
    AUTO_FREE char *start = path_resolve(program_directory(routes->program));
    AUTO_FREE char *relative = relative_path(start, absolute);
    if (!routes->working_directory && path_is_plain(relative))
        return xstrdup(relative);
    AUTO_FREE char *brief = path_short_form(absolute);
    if (brief && path_is_plain(brief))
        return xstrdup(brief);
    return ON_WINDOWS ? xstrdup(absolute) : link_to(routes, absolute);
}

static char *path_for_include(struct header_routes *routes, const char *directory)
{
    AUTO_FREE char *absolute = path_resolve(directory);
    return is_includable(absolute) ? xstrdup(absolute) : link_to(routes, absolute);
}

static char *directory_of(const struct source_file *file)
{
    return path_directory(string_or(file->text->location, ""));
}

static void add_directory(struct header_routes *routes, const char *directory)
{
    if (!is_directory(*directory ? directory : "."))
        return;
    AUTO_FREE char *path = path_for_option(routes, directory);
    list_add_once(&routes->directories, path);
}

/* Points #include lines at their headers; with `all_beside`, even where a search would do. */
static void add_redirected(struct header_routes *routes, const struct source_file *file,
                           bool all_beside, struct text *text)
{
    const struct text *bytes = &file->text->bytes;
    AUTO_FREE char *beside = directory_of(file);
    size_t done = 0;
    for (size_t i = 0; i < file->text->scan.include_count; i++) {
        const struct directive *directive = &file->text->scan.includes[i];
        const struct inclusion *inclusion = &file->inclusions[i];
        const char *copy = inclusion->header ? routes->copies[inclusion->header->index] : NULL;
        text_add(text, bytes->data + done, directive->start - done);
        done = directive->start;
        if (copy) {
            text_put(text, copy);
            done += directive->length;
        } else if (all_beside ? inclusion->route != ROUTE_SEARCH
                              : inclusion->route == ROUTE_BESIDE_ONLY) {
            AUTO_FREE char *path = path_for_include(routes, beside);
            text_format(text, "%s/", path);
        }
    }
    text_add(text, text_view(bytes) + done, bytes->length - done);
}

void header_routes_add_input(struct header_routes *routes, const struct source_file *file,
                             struct text *text)
{
    add_redirected(routes, file, routes->spelled_out || !file->is_input, text);
}

/* Whether the file differs from the one on disk, or must be pointed at a header's copy. */
static bool must_change(const struct header_routes *routes, const struct source_file *file)
{
    EACH (inclusion, file->inclusions, file->text->scan.include_count)
        if (inclusion->header && routes->copies[inclusion->header->index])
            return true;
    return file->text->unsaved || needs_copy(&file->text->repairs);
}

/* One copy may call for another, so this goes on until none is added. */
static void choose_copies(struct header_routes *routes, const struct program *program)
{
    for (bool added = true; added;) {
        added = false;
        for (size_t i = program->file_count; i-- > 0;) {
            const struct source_file *file = program->files[i];
            if (routes->copies[i] || !file->inclusion_count || !must_change(routes, file))
                continue;
            routes->copies[i] = scratch_path(".h");
            list_add(&routes->temporaries, routes->copies[i]);
            added = true;
        }
    }
}

static void write_copy(struct header_routes *routes, const struct source_file *file)
{
    AUTO(text_free) struct text copy = {0};
    struct text error = {0};
    /* The BOM goes back in, so that columns come out as they do for the file itself. */
    text_put(&copy, file->text->repairs.leading_bom ? UTF8_BOM : "");
    add_redirected(routes, file, true, &copy);
    if (!file_replace(routes->copies[file->index], copy.data, copy.length, &error))
        die("%s", error.data);
}

/* Relative paths in --options mean what they mean to an application started here. */
static bool flags_need_working_directory(const struct program *program)
{
    for (size_t i = program->options->include_directories.count; i < program->search_path.count;
         i++)
        if (!path_is_absolute(program->search_path.items[i]))
            return true;
    AUTO_FREE char *flags = list_join(&program->options->flags, " ");
    return options_have(flags, "-include") || options_have(flags, "-isystem");
}

/* The directory of the first input that computes includes is searched before the others'. */
static bool is_behind_another(const struct program *program, const char *beside)
{
    const struct source_file *const *first = program->inputs;
    while (!(*first)->text->scan.computes_includes)
        first++;
    AUTO_FREE char *theirs = directory_of(*first);
    return !equal(beside, theirs);
}

/* Whether a search of the directory would find another header for some #include line. */
static bool directory_would_mislead(const struct program *program, const char *directory)
{
    for (size_t f = 0; f < program->file_count; f++) {
        const struct source_file *includer = program->files[f];
        for (size_t i = 0; i < includer->text->scan.include_count; i++) {
            const struct directive *directive = &includer->text->scan.includes[i];
            const struct source_file *header = includer->inclusions[i].header;
            AUTO_FREE char *name =
                xstrndup(includer->text->bytes.data + directive->start, directive->length);
            AUTO_FREE char *rival = path_join(directory, name);
            if (includer->inclusions[i].route == ROUTE_SEARCH && is_regular_file(rival) &&
                !(header && same_file(rival, header->path)))
                return true;
        }
    }
    return false;
}

/* Whether the input goes as an #include of itself, which leads computed names to its directory. */
static bool is_referred_to(const struct header_routes *routes, const struct source_file *file)
{
    const char *location = file->text->location;
    AUTO_FREE char *beside = directory_of(file);
    return file->is_input && file->text->scan.computes_includes && location &&
           is_includable(path_base(location)) && !must_change(routes, file) &&
           (is_behind_another(routes->program, beside) ||
            directory_would_mislead(routes->program, beside));
}

char *header_routes_beside(struct header_routes *routes, const struct source_file *file)
{
    AUTO_FREE char *beside = directory_of(file);
    AUTO_FREE char *path = is_referred_to(routes, file) ? path_for_include(routes, beside)
                                                        : path_for_option(routes, beside);
    return xformat("%s/.", path);
}

/* A computed name cannot be rewritten, so the directory is searched instead. */
static void add_directory_beside(struct header_routes *routes, const struct source_file *file)
{
    const bool is_copy = routes->copies[file->index];
    if (!file->text->scan.computes_includes || !(file->is_input || is_copy) ||
        is_referred_to(routes, file))
        return;
    AUTO_FREE char *beside = directory_of(file);
    if (routes->spelled_out || is_copy ||
        (*beside && !same_file(beside, string_or(routes->program->options->directory, ".")))) {
        AUTO_FREE char *marked = header_routes_beside(routes, file);
        list_add_once(&routes->directories, marked);
    }
}

void header_routes_plan(struct header_routes *routes, const struct program *program,
                        bool spelled_out)
{
    const struct list *directories = &program->options->include_directories;
    const bool leaves = program->has_impostor && !flags_need_working_directory(program);
    *routes = (struct header_routes){.program = program,
                                     .working_directory = leaves ? empty_directory() : NULL,
                                     .spelled_out = spelled_out || leaves,
                                     .copies = xcalloc(program->file_count, sizeof(char *))};
    choose_copies(routes, program);
    for (size_t i = 0; i < program->file_count; i++) {
        if (routes->copies[i])
            write_copy(routes, program->files[i]);
        add_directory_beside(routes, program->files[i]);
    }
    EACH (directory, directories->items, directories->count)
        add_directory(routes, *directory);
    if (leaves)
        add_directory(routes, program_directory(program));
}

bool header_routes_refer_to_input(struct header_routes *routes, const struct source_file *file,
                                  struct text *text)
{
    if (!is_referred_to(routes, file))
        return false;
    AUTO_FREE char *beside = header_routes_beside(routes, file);
    text_format(text, "\n#include \"%s/%s\"\n", beside, path_base(file->text->location));
    return true;
}

void temporaries_remove(struct list *paths)
{
    EACH (path, paths->items, paths->count)
        remove(*path);
    list_free(paths);
}

void header_routes_free(struct header_routes *routes)
{
    for (size_t i = 0; routes->program && i < routes->program->file_count; i++)
        free(routes->copies[i]);
    free(routes->copies);
    free(routes->failure);
    temporaries_remove(&routes->temporaries);
    list_free(&routes->directories);
}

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

/* The directory's absolute path, or a link that stands in for one that would need quotes. */
static char *plain_directory(struct header_routes *routes, const char *directory)
{
    char *resolved = path_resolve(directory);
    if (path_is_plain(resolved))
        return resolved;
    for (size_t i = 0; i < routes->temporaries.count; i++) {
        if (same_file(routes->temporaries.items[i], resolved)) {
            free(resolved);
            return xstrdup(routes->temporaries.items[i]);
        }
    }
    char *link = scratch_path(".dir");
    if (!make_link(resolved, link))
        die("cannot create %s: %s", link, strerror(errno));
    list_add(&routes->temporaries, link);
    free(resolved);
    return link;
}

static char *directory_of(const struct source_file *file)
{
    return path_directory(file->text->location ? file->text->location : "");
}

static void add_directory(struct header_routes *routes, const char *directory)
{
    if (!is_directory(*directory ? directory : "."))
        return;
    char *plain = plain_directory(routes, directory);
    list_add_once(&routes->directories, plain);
    free(plain);
}

static void add_redirected(struct header_routes *routes, const struct source_file *file,
                           bool all_beside, struct text *text)
{
    const struct text *bytes = &file->text->bytes;
    char *beside = directory_of(file);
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
        } else if (inclusion->route == ROUTE_BESIDE_ONLY ||
                   (inclusion->route == ROUTE_BESIDE && all_beside)) {
            char *plain = plain_directory(routes, beside);
            text_format(text, "%s/", plain);
            free(plain);
        }
    }
    text_add(text, text_view(bytes) + done, bytes->length - done);
    free(beside);
}

void header_routes_add_input(struct header_routes *routes, const struct source_file *file,
                             struct text *text)
{
    add_redirected(routes, file, routes->spelled_out || !file->is_input, text);
}

static bool differs_from_disk(const struct source_text *text)
{
    return text->unsaved || needs_copy(&text->repairs);
}

static bool includes_a_copy(const struct header_routes *routes, const struct source_file *file)
{
    for (size_t i = 0; i < file->text->scan.include_count; i++)
        if (file->inclusions[i].header && routes->copies[file->inclusions[i].header->index])
            return true;
    return false;
}

/* A converted header is read from a copy, and so is each header that must be pointed at one. */
static void choose_copies(struct header_routes *routes, const struct program *program)
{
    for (bool added = true; added;) {
        added = false;
        for (size_t i = program->file_count; i-- > 0;) {
            const struct source_file *file = program->files[i];
            if (routes->copies[i] || !file->inclusion_count ||
                !(differs_from_disk(file->text) || includes_a_copy(routes, file)))
                continue;
            routes->copies[i] = scratch_path(".h");
            list_add(&routes->temporaries, routes->copies[i]);
            added = true;
        }
    }
}

static void write_copy(struct header_routes *routes, const struct source_file *file)
{
    struct text copy = {0};
    struct text error = {0};
    /* The BOM goes back in, so that columns come out as they do for the file itself. */
    text_put(&copy, file->text->repairs.leading_bom ? UTF8_BOM : "");
    add_redirected(routes, file, true, &copy);
    if (!file_replace(routes->copies[file->index], copy.data, copy.length, &error))
        die("%s", error.data);
    text_free(&copy);
}

/* Relative paths in --options mean what they mean to an application started here. */
static bool flags_need_working_directory(const struct program *program)
{
    for (size_t i = program->options->include_directories.count; i < program->search_path.count;
         i++)
        if (*program->search_path.items[i] != '/')
            return true;
    char *flags = list_join(&program->options->flags, " ");
    const bool found = options_have(flags, "-include") || options_have(flags, "-isystem");
    free(flags);
    return found;
}

/* Whether the name can stand in an #include line, and comes back unchanged in a log. */
static bool is_includable(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\"\\:?<>\x7F", *at))
            return false;
    return utf8_valid(name, strlen(name));
}

/* The directory of the first input that computes includes is searched before the others'. */
static bool is_behind_another(const struct program *program, const struct source_file *file)
{
    const struct source_file *const *first = program->inputs;
    while (!(*first)->text->scan.computes_includes)
        first++;
    char *mine = directory_of(file);
    char *theirs = directory_of(*first);
    const bool differs = !equal(mine, theirs);
    free(mine);
    free(theirs);
    return differs;
}

/* Whether a search of the file's directory would find another header for some #include line. */
static bool directory_would_mislead(const struct program *program, const struct source_file *file)
{
    char *beside = directory_of(file);
    bool misleads = false;
    for (size_t f = 0; f < program->file_count && !misleads; f++) {
        const struct source_file *includer = program->files[f];
        for (size_t i = 0; i < includer->text->scan.include_count; i++) {
            const struct directive *directive = &includer->text->scan.includes[i];
            const struct source_file *header = includer->inclusions[i].header;
            char *name = xstrndup(includer->text->bytes.data + directive->start, directive->length);
            char *rival = path_join(beside, name);
            misleads |= includer->inclusions[i].route != ROUTE_BESIDE &&
                        includer->inclusions[i].route != ROUTE_BESIDE_ONLY &&
                        is_regular_file(rival) && !(header && same_file(rival, header->path));
            free(rival);
            free(name);
        }
    }
    free(beside);
    return misleads;
}

/* Whether the input goes as an #include of itself, which leads computed names to its directory. */
static bool is_referred_to(const struct header_routes *routes, const struct program *program,
                           const struct source_file *file)
{
    const char *location = file->text->location;
    return file->is_input && file->text->scan.computes_includes && location &&
           is_includable(path_base(location)) && !differs_from_disk(file->text) &&
           !includes_a_copy(routes, file) &&
           (is_behind_another(program, file) || directory_would_mislead(program, file));
}

char *header_routes_beside(struct header_routes *routes, const struct source_file *file)
{
    char *beside = directory_of(file);
    char *plain = plain_directory(routes, beside);
    char *marked = xformat("%s/.", plain);
    free(plain);
    free(beside);
    return marked;
}

/* A computed name cannot be rewritten, so the directory is searched instead. */
static void add_directories_beside(struct header_routes *routes, const struct program *program)
{
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *file = program->files[i];
        if (!file->text->scan.computes_includes || !(file->is_input || routes->copies[i]) ||
            is_referred_to(routes, program, file))
            continue;
        char *beside = directory_of(file);
        if (routes->spelled_out || routes->copies[i] ||
            (*beside &&
             !same_file(beside, program->options->directory ? program->options->directory : "."))) {
            char *marked = header_routes_beside(routes, file);
            list_add_once(&routes->directories, marked);
            free(marked);
        }
        free(beside);
    }
}

void header_routes_plan(struct header_routes *routes, const struct program *program,
                        bool spelled_out)
{
    const bool leaves = program->has_impostor && !flags_need_working_directory(program);
    *routes = (struct header_routes){.working_directory = leaves ? empty_directory() : NULL,
                                     .spelled_out = spelled_out || leaves,
                                     .copies = xcalloc(program->file_count, sizeof(char *)),
                                     .file_count = program->file_count};
    choose_copies(routes, program);
    for (size_t i = 0; i < program->file_count; i++)
        if (routes->copies[i])
            write_copy(routes, program->files[i]);
    add_directories_beside(routes, program);
    for (size_t i = 0; i < program->options->include_directories.count; i++)
        add_directory(routes, program->options->include_directories.items[i]);
    if (leaves)
        add_directory(routes, program_directory(program));
}

bool header_routes_refer_to_input(struct header_routes *routes, const struct program *program,
                                  const struct source_file *file, struct text *text)
{
    if (!is_referred_to(routes, program, file))
        return false;
    char *beside = header_routes_beside(routes, file);
    text_format(text, "\n#include \"%s/%s\"\n", beside, path_base(file->text->location));
    free(beside);
    return true;
}

void header_routes_free(struct header_routes *routes)
{
    for (size_t i = 0; i < routes->temporaries.count; i++)
        remove(routes->temporaries.items[i]);
    for (size_t i = 0; i < routes->file_count; i++)
        free(routes->copies[i]);
    free(routes->copies);
    list_free(&routes->temporaries);
    list_free(&routes->directories);
}

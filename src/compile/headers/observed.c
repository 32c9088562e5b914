#include "compile/observed.h"

#include "os/file.h"
#include "os/scratch.h"
#include "os/stamp.h"

static void add_root(js *roots, const char *directory)
{
    char *root = xstrdup(directory);
    for (size_t length = strlen(root); length && root[length - 1] == '/';)
        root[--length] = '\0';
    if (*root == '/')
        js_set(roots, root, NULL);
    free(root);
}

static void add_roots(js *roots, const struct list *directories)
{
    for (size_t i = 0; i < directories->count; i++)
        add_root(roots, directories->items[i]);
}

/* As keys: what the absolute path of a header can start with. The driver's own start otherwise. */
static js *roots_of(const struct program *program, const struct submission *submission)
{
    js *roots = js_object();
    add_roots(roots, &submission->routes.directories);
    add_roots(roots, &submission->routes.temporaries);
    add_roots(roots, &program->search_path);
    add_roots(roots, &program->macro_scan.possible_names);
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_text *text = program->files[i]->text;
        char *beside = path_directory(text->location ? text->location : "");
        add_root(roots, beside);
        add_roots(roots, &text->scan.possible_names);
        free(beside);
    }
    /* --options may name a directory or a file in ways that only the driver knows. */
    for (size_t i = 0; i < program->options->flags.count; i++) {
        for (const char *at = program->options->flags.items[i]; (at = strchr(at, '/'));) {
            char *path = xstrndup(at, strcspn(at, " \""));
            add_root(roots, path);
            at += strlen(path);
            free(path);
        }
    }
    return roots;
}

/* Caches hide in the user's home, which may well be where the kernel is. */
static bool has_hidden_part(const char *rest)
{
    for (const char *dot = strstr(rest, "/."); dot; dot = strstr(dot + 1, "/."))
        if (!starts_with(dot, "/./") && !starts_with(dot, "/../"))
            return true;
    return false;
}

static bool is_below_a_root(const js *roots, const char *path)
{
    char *start = xstrdup(path);
    for (char *slash = NULL; *start && !js_has(roots, start) && (slash = strrchr(start, '/'));)
        *slash = '\0';
    const size_t length = strlen(start);
    /* The scratch directory may lie below a root, and only the links in it lead to headers. */
    const bool is_temporary =
        starts_with(path, scratch_directory()) && !starts_with(start, scratch_directory());
    free(start);
    return length && !is_temporary && !has_hidden_part(path + length);
}

static bool is_text_file(const char *path)
{
    struct text content = {0};
    struct text error = {0};
    const bool is_text = is_regular_file(path) && file_read(path, SOURCE_LIMIT, &content, &error) &&
                         strlen(text_view(&content)) == content.length;
    text_free(&content);
    text_free(&error);
    return is_text;
}

static js *known_locations(const struct program *program)
{
    js *known = js_object();
    for (size_t i = 0; i < program->file_count; i++)
        if (program->files[i]->text->location)
            js_set(known, program->files[i]->text->location, NULL);
    return known;
}

static bool could_be_header(const char *path, const char *location, uint64_t stamp)
{
    if (starts_with(location, scratch_directory()))
        return false;
    if (!stamp)
        return true;
    /* A driver's copy of the text may be in the user's directory, if that is where temporaries go.
     */
    return is_text_file(path) && !wildcard_matches("*/tempfile_??????.cl", path);
}

js *observed_headers(const js *opened, const struct program *program,
                     const struct submission *submission)
{
    js *headers = js_object();
    js *roots = roots_of(program, submission);
    js *known = known_locations(program);
    JS_MEMBERS (file, opened) {
        if (*file.key == '/' ? !is_below_a_root(roots, file.key)
                             : submission->routes.working_directory != NULL)
            continue;
        uint64_t stamp = 0;
        char *whole = path_join(program_directory(program), file.key);
        char *location = location_of(whole);
        if (js_as_uint(file.value, &stamp) && !js_has(known, location) &&
            could_be_header(whole, location, stamp)) {
            char *path = program_path_for(program, whole);
            js_set_uint(headers, path, stamp);
            free(path);
        }
        free(location);
        free(whole);
    }
    js_free(known);
    js_free(roots);
    return headers;
}

bool observed_are_stale(const js *observed)
{
    JS_MEMBERS (header, observed)
        if (file_stamp(header.key) != js_uint_or(observed, header.key, 0))
            return true;
    return false;
}

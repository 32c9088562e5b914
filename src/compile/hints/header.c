/* Headers that the compiler did not find. What is said of a directory is checked on disk. */
#include "compile/hints/rules.h"
#include "os/file.h"

#define HOST_HEADERS "/usr/include/"

static bool holds(const char *directory, const char *name)
{
    AUTO_FREE char *path = path_join(directory, name);
    return is_regular_file(path);
}

static bool is_from_c_library(const char *name)
{
    return has_word("assert.h complex.h ctype.h errno.h float.h inttypes.h limits.h math.h "
                    "stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h",
                    name);
}

static bool has_quoted(const char *text, const char *word)
{
    AUTO_FREE char *quoted = xformat("\"%s\"", word);
    return contains(text, quoted);
}

/* The header is in a directory that -I names, so the option did not arrive as it was meant. */
static void hint_lost_directory(struct build *build, const char *name, const char *directory)
{
    AUTO(build_options_free) struct build_options options = build_options_parse(build->options);
    /* A relative directory has had the compiler's own put before it. */
    EACH (option, options.items, options.count)
        if (option->kind == BUILD_OPTION_DIRECTORY && strchr(option->spelling, '"') &&
            path_ends_with(directory, option->value))
            build_add_hint(build, CODE_HEADER_NOT_FOUND,
                           "%s is in %s, but this driver takes the quotes as part of the path; %s",
                           name, directory,
                           strchr(directory, ' ') ? "name a link to it that needs none"
                                                  : "leave them out");
}

static void hint_absent(struct build *build, const char *name, const char *beside)
{
    AUTO(text_free) struct text places = {0};
    text_put(&places, string_or(beside, ""));
    EACH (directory, build->search_path.items, build->search_path.count) {
        text_separate(&places, ", ");
        text_format(&places, "%s%s", *directory,
                    is_directory(*directory) ? "" : " (no such directory)");
    }
    if (places.length)
        build_add_hint(build, CODE_HEADER_NOT_FOUND,
                       "%s is not in %s; add the directory that holds it with -I", name,
                       places.data);
    else
        build_add_hint(build, CODE_HEADER_NOT_FOUND,
                       "no -I is given; add the directory that holds %s with one", name);
}

static void hint_c_library(struct build *build, const char *name, bool may_be_own)
{
    build_add_hint(build, CODE_HEADER_NOT_FOUND,
                   "OpenCL C has no C library, and its own functions need no header; "
                   "leave out %s%s",
                   name, may_be_own ? ", or if it is yours, add its directory with -I" : "");
}

bool is_host_header(const char *file)
{
    return starts_with(file, HOST_HEADERS);
}

static const char *c_library_name(const char *file)
{
    const char *name = is_host_header(file) ? file + strlen(HOST_HEADERS) : "";
    return is_from_c_library(name) ? name : NULL;
}

/* The outermost of the C library's headers on the way to the error; NULL if no way is shown. */
static const char *c_library_behind(const struct diagnostic *error)
{
    const char *outermost = c_library_name(error->place.file);
    size_t depth = 0;
    for (; depth < error->note_count && equal(error->notes[depth].message, INCLUDED_FROM);
         depth++) {
        const char *name = c_library_name(error->notes[depth].place.file);
        outermost = name ? name : outermost;
    }
    return depth && is_host_header(error->place.file) ? outermost : NULL;
}

bool hint_host_library(const struct evidence *evidence)
{
    const struct diagnostics *diagnostics = &evidence->build->diagnostics;
    bool found = false;
    EACH (error, diagnostics->items, diagnostics->count) {
        const char *name = error->severity == SEVERITY_ERROR ? c_library_behind(error) : NULL;
        if (name)
            hint_c_library(evidence->build, name, false);
        found = found || name;
    }
    return found;
}

static void explain(struct build *build, const char *name, const struct place *place)
{
    for (size_t i = 0; i < build->search_path.count; i++) {
        if (holds(build->search_path.items[i], name)) {
            hint_lost_directory(build, name, build->search_path.items[i]);
            return;
        }
    }
    AUTO_FREE char *directory = path_directory(string_or(place->file, ""));
    const char *beside = *directory ? directory : "./";
    /* An application's text has no directory, and <...> never looks in the including file's. */
    const bool looks_beside = place->file && has_quoted(place->source, name) &&
                              !(build->verbatim && list_has(&build->files, place->file));
    if (holds(beside, name)) {
        if (!looks_beside)
            build_add_hint(build, CODE_HEADER_NOT_FOUND,
                           "%s is in %s, where this #include does not look; add that with -I", name,
                           beside);
    } else if (is_from_c_library(name)) {
        hint_c_library(build, name, has_quoted(place->source, name));
    } else {
        hint_absent(build, name, looks_beside ? beside : NULL);
    }
}

void hint_header(const struct evidence *evidence, const struct diagnostic *error)
{
    const char *message = error->message;
    const char *end = strstr(message, "' file not found");
    /* No -I helps with an absolute path, or is the cure for a driver that misses its own header. */
    if (error->order == NO_ORDER || *message != '\'' || !end || end == message ||
        path_is_absolute(message + 1))
        return;
    AUTO_FREE char *name = xstrndup(message + 1, (size_t)(end - message - 1));
    explain(evidence->build, name, &error->place);
}

/* Headers that the compiler did not find. What is said of a directory is checked on disk. */
#include "compile/hints/rules.h"
#include "os/file.h"

#define CODE "header-not-found"
#define HOST_HEADERS "/usr/include/"

static bool holds(const char *directory, const char *name)
{
    char *path = path_join(directory, name);
    const bool found = is_regular_file(path);
    free(path);
    return found;
}

static bool is_from_c_library(const char *name)
{
    return has_word("assert.h complex.h ctype.h errno.h float.h inttypes.h limits.h math.h "
                    "stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h",
                    name);
}

static bool has_quoted(const char *text, const char *word)
{
    char *in_double = xformat("\"%s\"", word);
    char *in_single = xformat("'%s'", word);
    const bool found = contains(text, in_double) || contains(text, in_single);
    free(in_double);
    free(in_single);
    return found;
}

/* The header is in a directory that -I names, so the option did not arrive as it was meant. */
static void hint_lost_directory(struct result *result, const char *name, const char *directory)
{
    bool is_quoted = false;
    /* A relative one has had the compiler's directory put before it. */
    for (const char *tail = directory; tail; tail = strchr(tail + 1, '/'))
        is_quoted |= has_quoted(result->options, tail) || has_quoted(result->options, tail + 1);
    if (is_quoted)
        result_add_hint(
            result, CODE, "%s is in %s, but this driver takes the quotes as part of the path; %s",
            name, directory,
            strchr(directory, ' ') ? "name a link to it that needs none" : "leave them out");
}

static void hint_absent(struct result *result, const char *name, const char *beside)
{
    struct text places = {0};
    text_put(&places, beside ? beside : "");
    for (size_t i = 0; i < result->search_path.count; i++) {
        const char *directory = result->search_path.items[i];
        text_separate(&places, ", ");
        text_format(&places, "%s%s", directory,
                    is_directory(directory) ? "" : " (no such directory)");
    }
    if (places.length)
        result_add_hint(result, CODE, "%s is not in %s; add the directory that holds it with -I",
                        name, places.data);
    else
        result_add_hint(result, CODE, "no -I is given; add the directory that holds %s with one",
                        name);
    text_free(&places);
}

static void hint_c_library(struct result *result, const char *name, bool may_be_own)
{
    result_add_hint(result, CODE,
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
    const struct diagnostics *diagnostics = &evidence->result->diagnostics;
    bool found = false;
    for (size_t i = 0; i < diagnostics->count; i++) {
        const struct diagnostic *error = &diagnostics->items[i];
        const char *name = error->severity == SEVERITY_ERROR ? c_library_behind(error) : NULL;
        if (name)
            hint_c_library(evidence->result, name, false);
        found = found || name;
    }
    return found;
}

static void explain(struct result *result, const char *name, const struct place *place)
{
    for (size_t i = 0; i < result->search_path.count; i++) {
        if (holds(result->search_path.items[i], name)) {
            hint_lost_directory(result, name, result->search_path.items[i]);
            return;
        }
    }
    char *directory = path_directory(place->file ? place->file : "");
    const char *beside = *directory ? directory : "./";
    /* An application's text has no directory, and <...> never looks in the including file's. */
    const bool looks_beside = place->file && has_quoted(place->source, name) &&
                              !(result->verbatim && list_has(&result->files, place->file));
    if (holds(beside, name)) {
        if (!looks_beside)
            result_add_hint(result, CODE,
                            "%s is in %s, where this #include does not look; add that with -I",
                            name, beside);
    } else if (is_from_c_library(name)) {
        hint_c_library(result, name, has_quoted(place->source, name));
    } else {
        hint_absent(result, name, looks_beside ? beside : NULL);
    }
    free(directory);
}

void hint_header(const struct evidence *evidence, const struct diagnostic *error)
{
    const char *message = error->message;
    const char *end = strstr(message, "' file not found");
    /* No -I helps with an absolute path, or is the cure for a driver that misses its own header. */
    if (error->order == NO_ORDER || *message != '\'' || !end || end == message || message[1] == '/')
        return;
    char *name = xstrndup(message + 1, (size_t)(end - message - 1));
    explain(evidence->result, name, &error->place);
    free(name);
}

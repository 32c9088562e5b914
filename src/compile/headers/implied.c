#include "compile/implied.h"

#include "os/file.h"

struct inquiry {
    const struct program *program;
    struct header_routes *routes;
    const struct header_evidence *evidence;
};

static bool directory_has(const char *directory, const char *name, const char *header)
{
    char *path = path_join(directory, name);
    const bool found = same_file(path, header);
    free(path);
    return found;
}

static bool application_finds(const struct inquiry *inquiry, const char *name, const char *header)
{
    const struct program *program = inquiry->program;
    bool found = inquiry->evidence->searches_working_directory &&
                 directory_has(program_directory(program), name, header);
    for (size_t i = 0; !found && i < program->search_path.count; i++)
        found = directory_has(program->search_path.items[i], name, header);
    return found;
}

/* A header under an #if that the build does not take needs no option. */
static bool may_have_read(const struct inquiry *inquiry, const struct source_file *header)
{
    const char *copy = inquiry->routes->copies[header->index];
    const char *read = copy ? copy : header->text->location;
    JS_MEMBERS (file, inquiry->evidence->opened)
        if (equal(path_base(file.key), path_base(read)) &&
            directory_has(program_directory(inquiry->program), file.key, read))
            return true;
    return !inquiry->evidence->opened;
}

static bool has_header_beside(const struct inquiry *inquiry, const struct source_file *input)
{
    bool found = false;
    for (size_t i = 0; !found && i < input->text->scan.include_count; i++) {
        const struct directive *directive = &input->text->scan.includes[i];
        const struct inclusion *inclusion = &input->inclusions[i];
        if (!inclusion->header || inclusion->route == ROUTE_SEARCH)
            continue;
        char *name = xstrndup(input->text->bytes.data + directive->start, directive->length);
        found = !application_finds(inquiry, name, inclusion->header->path) &&
                may_have_read(inquiry, inclusion->header);
        free(name);
    }
    return found;
}

static bool took_computed_route(const struct inquiry *inquiry, const struct source_file *input)
{
    char *route = header_routes_beside(inquiry->routes, input);
    const size_t length = strlen(route);
    bool found = false;
    JS_MEMBERS (file, inquiry->evidence->opened)
        found = found || (starts_with(file.key, route) && file.key[length] == '/' &&
                          is_regular_file(file.key) && !same_file(file.key, input->path) &&
                          !application_finds(inquiry, file.key + length + 1, file.key));
    free(route);
    return found;
}

/* Where the compiler shows nothing, the names in the macros must do. */
static bool may_take_computed_route(const struct inquiry *inquiry, const struct source_file *input,
                                    const char *beside)
{
    for (size_t i = 0; i < inquiry->program->file_count; i++) {
        const struct source_file *header = inquiry->program->files[i];
        if (header->parent == input && !header->inclusion_count &&
            starts_with(header->path, beside) && header->path[strlen(beside)] != '/' &&
            !application_finds(inquiry, header->path + strlen(beside), header->path))
            return true;
    }
    return false;
}

static bool needs_own_directory(const struct inquiry *inquiry, const struct source_file *input,
                                const char *beside)
{
    if (has_header_beside(inquiry, input))
        return true;
    if (!input->text->scan.computes_includes)
        return false;
    return inquiry->evidence->opened ? took_computed_route(inquiry, input)
                                     : may_take_computed_route(inquiry, input, beside);
}

void add_implied_options(struct list *options, const struct program *program,
                         struct header_routes *routes, const struct header_evidence *evidence)
{
    const struct inquiry inquiry = {program, routes, evidence};
    for (size_t i = 0; routes->copies && i < program->input_count; i++) {
        const struct source_file *input = program->inputs[i];
        char *beside = path_directory(input->text->location ? input->path : "");
        if (needs_own_directory(&inquiry, input, beside)) {
            const int length = (int)size_max(strlen(beside), 2) - 1;
            const char *quote = strchr(beside, ' ') ? "\"" : "";
            char *option = xformat("-I %s%.*s%s", quote, length, *beside ? beside : ".", quote);
            list_add_once(options, option);
            free(option);
        }
        free(beside);
    }
}

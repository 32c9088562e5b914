/* The options that an application needs for the headers that clprobe finds beside their files. */
#include "compile/headers/headers.h"
#include "os/file.h"

static bool directory_has(const char *directory, const char *name, const char *header)
{
    AUTO_FREE char *path = path_join(directory, name);
    return same_file(path, header);
}

static bool application_finds(const struct program *program, const struct header_evidence *evidence,
                              const char *name, const char *header)
{
    EACH (directory, program->search_path.items, program->search_path.count)
        if (directory_has(*directory, name, header))
            return true;
    return evidence->searches_working_directory &&
           directory_has(program_directory(program), name, header);
}

/* A header under an #if that the build does not take needs no option. */
static bool may_have_read(const struct header_routes *routes, const struct map *opened,
                          const struct source_file *header)
{
    const char *read = string_or(routes->copies[header->index], header->text->location);
    MAP_EACH (file, opened)
        if (equal(path_base(file->key), path_base(read)) &&
            directory_has(program_directory(routes->program), file->key, read))
            return true;
    return !opened;
}

static bool has_header_beside(const struct header_routes *routes,
                              const struct header_evidence *evidence,
                              const struct source_file *input)
{
    for (size_t i = 0; i < input->text->scan.include_count; i++) {
        const struct directive *directive = &input->text->scan.includes[i];
        const struct inclusion *inclusion = &input->inclusions[i];
        AUTO_FREE char *name =
            xstrndup(input->text->bytes.data + directive->start, directive->length);
        if (inclusion->header && inclusion->route != ROUTE_SEARCH &&
            !application_finds(routes->program, evidence, name, inclusion->header->path) &&
            may_have_read(routes, evidence->opened, inclusion->header))
            return true;
    }
    return false;
}

static bool took_computed_route(struct header_routes *routes,
                                const struct header_evidence *evidence,
                                const struct source_file *input)
{
    AUTO_FREE char *route = header_routes_beside(routes, input);
    MAP_EACH (file, evidence->opened) {
        AUTO_FREE char *path = path_join(program_directory(routes->program), file->key);
        if (path_is_below(file->key, route) && is_regular_file(path) &&
            !same_file(path, input->path) &&
            !application_finds(routes->program, evidence, file->key + strlen(route) + 1, path))
            return true;
    }
    return false;
}

/* Where the compiler shows nothing, the headers that the macros name must do. */
static bool may_take_computed_route(const struct program *program,
                                    const struct header_evidence *evidence,
                                    const struct source_file *input, const char *beside)
{
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *header = program->files[i];
        if (header->parent == input && !header->inclusion_count &&
            starts_with(header->path, beside) && !path_is_absolute(header->path + strlen(beside)) &&
            !application_finds(program, evidence, header->path + strlen(beside), header->path))
            return true;
    }
    return false;
}

static bool needs_own_directory(struct header_routes *routes,
                                const struct header_evidence *evidence,
                                const struct source_file *input, const char *beside)
{
    if (has_header_beside(routes, evidence, input))
        return true;
    if (!input->text->scan.computes_includes)
        return false;
    return evidence->opened ? took_computed_route(routes, evidence, input)
                            : may_take_computed_route(routes->program, evidence, input, beside);
}

void add_implied_options(struct list *options, struct header_routes *routes,
                         const struct header_evidence *evidence)
{
    for (size_t i = 0; routes->program && i < routes->program->input_count; i++) {
        const struct source_file *input = routes->program->inputs[i];
        AUTO_FREE char *beside = path_directory(input->text->location ? input->path : "");
        if (!needs_own_directory(routes, evidence, input, beside))
            continue;
        AUTO_FREE char *directory = *beside ? path_parent(input->path) : xstrdup(".");
        AUTO_FREE char *option = xformat(strchr(directory, ' ') ? "-I \"%s\"" : "-I %s", directory);
        list_add_once(options, option);
    }
}

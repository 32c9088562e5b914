#include "source/files/program.h"

#include "os/file.h"
#include "source/files/guesses.h"

/* clang's own limit. */
enum { DEEPEST_INCLUDE = 200 };

/* The state of the loading of one program. */
struct loader {
    struct program *program;
    struct snapshot *snapshot;
    /* From a location to a pointer to the program's file. */
    struct map *by_location;
    struct text *error;
    /* The program's, or those of the part that is being loaded. */
    const char *directory;
    const struct list *search_path;
};

static struct source_file *add_file(const struct loader *loader, const struct source_text *text,
                                    const char *path)
{
    struct program *program = loader->program;
    struct source_file *file = xcalloc(1, sizeof *file);
    *file = (struct source_file){
        .path = xstrdup(path),
        .text = text,
        .index = program->file_count,
        .inclusions = xcalloc(text->scan.include_count, sizeof *file->inclusions),
        .lines_before = program->total_lines,
    };
    *APPEND(program->files, program->file_count) = file;
    if (text->location)
        map_put(loader->by_location, text->location)->pointer = file;
    program->fingerprint =
        hash_bytes(program->fingerprint, &text->fingerprint, sizeof text->fingerprint);
    program->total_bytes += text->bytes.length;
    program->computes_includes |= text->scan.computes_includes;
    return file;
}

const char *program_directory(const struct program *program)
{
    return program->options->directory ? program->options->directory : "";
}

const char *input_directory(const struct program *program, size_t input)
{
    const struct compile_options *options = program->options;
    return input < options->part_count && options->parts[input].directory
               ? options->parts[input].directory
               : program_directory(program);
}

/* In a trace, a file's ending records what the application called it, whatever its bytes look like.
 */
enum form input_form(const struct program *program, size_t input)
{
    const struct source_file *file = program->inputs[input];
    if (!compile_options_are_exact(program->options))
        return file->text->form;
    return ends_with(file->path, ".bin")   ? FORM_BINARY
           : ends_with(file->path, ".spv") ? FORM_SPIRV
                                           : FORM_SOURCE;
}

static char *directory_beside(const struct loader *loader, const struct source_file *file)
{
    /* A driver that is given bare text looks in the working directory. */
    if (file->is_input && loader->program->options->verbatim)
        return xstrdup(loader->directory);
    return path_directory(file->text->location ? file->path : "");
}

/* The path of the header if the directory has it, or NULL. */
static char *look_in(const struct loader *loader, const char *directory, const char *name)
{
    char *path = path_join(*directory || !equal(name, "-") ? directory : ".", name);
    if (snapshot_has_file(loader->snapshot, path))
        return path;
    free(path);
    return NULL;
}

static char *look_in_search_path(const struct loader *loader, const char *name)
{
    const struct list *directories = loader->search_path;
    char *found = NULL;
    for (size_t i = 0; i < directories->count && !found; i++)
        found = look_in(loader, directories->items[i], name);
    return found;
}

/* Whether the working directory has another file of the header's name. */
static bool note_impostor(const struct loader *loader, const char *name, const char *header)
{
    AUTO_FREE char *path = look_in(loader, loader->directory, name);
    const bool found = path && !same_file(path, header);
    loader->program->has_impostor |= found;
    return found;
}

static bool driver_finds(const struct loader *loader, const char *name, const char *header)
{
    AUTO_FREE char *path = look_in(loader, loader->directory, name);
    if (!path)
        path = look_in_search_path(loader, name);
    AUTO_FREE char *found = path ? location_of(path) : NULL;
    AUTO_FREE char *wanted = location_of(header);
    return equal(found, wanted);
}

/* The path where cc would find a header or, failing that, where a driver may. Else NULL. */
static char *search(const struct loader *loader, const struct source_file *from,
                    const struct directive *directive, enum route *route)
{
    AUTO_FREE char *name = xstrndup(from->text->bytes.data + directive->start, directive->length);
    AUTO_FREE char *beside = directory_beside(loader, from);
    char *found =
        directive->angled && !path_is_absolute(name) ? NULL : look_in(loader, beside, name);
    *route = ROUTE_SEARCH;
    if (found && !path_is_absolute(name))
        *route =
            from->is_input && !driver_finds(loader, name, found) ? ROUTE_BESIDE_ONLY : ROUTE_BESIDE;
    if (found)
        return found;
    found = look_in_search_path(loader, name);
    if (found && note_impostor(loader, name, found) && !loader->program->impostor)
        loader->program->impostor = xstrdup(name);
    return found ? found : look_in(loader, loader->directory, name);
}

/* NULL, with the reason in the error, for a header that no compiler should get to read. */
static const struct source_text *read_header(const struct loader *loader, const char *path)
{
    const bool raw = loader->program->options->verbatim;
    /* Opening a pipe could wait for ever. */
    const bool readable = is_regular_file(path) || snapshot_is_unsaved(loader->snapshot, path);
    const struct source_text *text = readable ? snapshot_read(loader->snapshot, path, raw) : NULL;
    loader->program->has_unsaved_text |= text && text->unsaved;
    if (!text)
        fail(loader->error, "%s: a header must be a regular file", path);
    else if (text->refusal)
        fail(loader->error, "%s: %s", path, text->refusal);
    else if (text->form != FORM_SOURCE && !raw)
        fail(loader->error, "%s: a header must be text, and this is compiled code", path);
    else
        return text;
    return NULL;
}

static bool load_includes(const struct loader *loader, struct source_file *file, unsigned depth);

/* Adds the header to the program unless it is there already. NULL if it is refused. */
static struct source_file *load_header(const struct loader *loader, const char *path,
                                       const struct source_file *parent, size_t line,
                                       unsigned depth)
{
    const struct source_text *text = read_header(loader, path);
    struct source_file *header = text ? map_pointer(loader->by_location, text->location) : NULL;
    if (!text || header)
        return header;
    header = add_file(loader, text, path);
    header->parent = parent;
    header->parent_line = parent == loader->program->preamble ? 0 : line;
    header->lines_before += line;
    return load_includes(loader, header, depth + 1) ? header : NULL;
}

static bool load_includes(const struct loader *loader, struct source_file *file, unsigned depth)
{
    struct program *program = loader->program;
    const struct source_text *text = file->text;
    size_t added = 0;
    bool loaded = true;
    for (size_t i = 0; loaded && i < text->scan.include_count && depth < DEEPEST_INCLUDE; i++) {
        const struct directive *directive = &text->scan.includes[i];
        enum route route = ROUTE_SEARCH;
        AUTO_FREE char *path = search(loader, file, directive, &route);
        const size_t files_before = program->file_count;
        program->total_lines = file->lines_before + added;
        struct source_file *header =
            path ? load_header(loader, path, file, directive->line, depth) : NULL;
        if (header && program->file_count > files_before)
            added = program->total_lines - file->lines_before - directive->line;
        if (header)
            header->inclusion_count++;
        file->inclusions[i] = (struct inclusion){header, route, added};
        loaded = header || !path;
    }
    program->total_lines = file->lines_before + added + text->line_count;
    return loaded;
}

static void load_guesses(const struct loader *loader, struct guesses *guesses,
                         const struct source_file *from, const char *directory)
{
    AUTO(list_free) struct list paths = {0};
    guesses_find(guesses, directory, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        if (*directory && starts_with(paths.items[i], directory)) {
            const char *name = paths.items[i] + strlen(directory);
            note_impostor(loader, name + is_path_separator(*name), paths.items[i]);
        }
        load_header(loader, paths.items[i], from, 0, 0);
    }
}

/* Any name in a macro may be what a computed #include means, so each that exists counts. */
static void load_possible_headers(const struct loader *loader)
{
    const struct program *program = loader->program;
    AUTO(guesses_free) struct guesses guesses = {loader->snapshot};
    guesses_add_macros(&guesses, &program->macro_scan.path_macros);
    for (size_t i = 0; i < program->file_count; i++)
        guesses_add_macros(&guesses, &program->files[i]->text->scan.path_macros);
    guesses_add_names(&guesses, &program->macro_scan.possible_names);
    for (size_t i = 0; i < program->file_count; i++)
        guesses_add_names(&guesses, &program->files[i]->text->scan.possible_names);

    for (size_t f = 0; f < program->file_count; f++) {
        const struct source_file *file = program->files[f];
        if (!file->text->scan.computes_includes)
            continue;
        AUTO_FREE char *beside = directory_beside(loader, file);
        load_guesses(loader, &guesses, file, beside);
        for (size_t i = 0; i < program->search_path.count; i++)
            load_guesses(loader, &guesses, file, program->search_path.items[i]);
        load_guesses(loader, &guesses, file, program_directory(program));
    }
}

/* Repeats the guessing, since a guessed header may name further ones. A bad guess is no error. */
static void load_computed_headers(const struct loader *strict)
{
    enum { MOST_PASSES = 8 };
    AUTO(text_free) struct text ignored = {0};
    struct loader loader = *strict;
    loader.error = &ignored;
    size_t known = 0;
    for (int pass = 0; pass < MOST_PASSES && known < loader.program->file_count; pass++) {
        known = loader.program->file_count;
        load_possible_headers(&loader);
    }
}

static bool load_input(const struct loader *loader, const char *path, bool alone)
{
    struct program *program = loader->program;
    const char *shown_as = equal(path, "-") ? "<stdin>" : path;
    const struct source_text *text =
        snapshot_read(loader->snapshot, path, program->options->verbatim);
    program->has_unsaved_text |= text->unsaved;
    if (text->host_kind)
        return fail(loader->error,
                    "%s is %s, not OpenCL C; to see what it builds, run it under 'clprobe trace'",
                    shown_as, text->host_kind);
    if (text->refusal)
        return fail(loader->error, "%s%s: %s", text->unreadable ? "cannot read " : "", shown_as,
                    text->refusal);
    struct source_file *file = map_pointer(loader->by_location, text->location);
    const bool is_new = !file;
    if (is_new)
        file = add_file(loader, text, shown_as);
    const bool was_input = file->is_input;
    file->is_input = true;
    *APPEND(program->inputs, program->input_count) = file;
    const enum form form = input_form(program, program->input_count - 1);
    if (program->input_count == 1 || form == FORM_SOURCE)
        program->form = form;
    /* An earlier input has included this one, whose headers now take the routes of an input's. */
    for (size_t i = 0; !is_new && !was_input && i < text->scan.include_count; i++)
        free(search(loader, file, &text->scan.includes[i], &file->inclusions[i].route));
    if (form == FORM_SOURCE)
        return !is_new || load_includes(loader, file, 0);
    return alone || fail(loader->error, "%s: %s must be built alone, without other files or --link",
                         shown_as, form == FORM_SPIRV ? "SPIR-V" : "a device binary");
}

static bool load_preamble(const struct loader *loader)
{
    struct program *program = loader->program;
    const struct list *names = &program->options->forced_headers;
    AUTO(text_free) struct text lines = {0};
    for (size_t i = 0; i < names->count; i++)
        text_format(&lines, "#include \"%s\"\n",
                    strpbrk(names->items[i], "\"\r\n") ? "" : names->items[i]);
    struct source_file *preamble =
        add_file(loader, snapshot_invent(loader->snapshot, lines.data), COMMAND_LINE);
    program->preamble = preamble;
    if (preamble->text->scan.include_count != names->count)
        return fail(loader->error, "-include: a name cannot stand in an #include line");
    if (!load_includes(loader, preamble, 0))
        return false;
    for (size_t i = 0; i < names->count; i++)
        if (!preamble->inclusions[i].header)
            return fail(loader->error,
                        "-include %s: there is no such file here or in the -I directories",
                        names->items[i]);
    return true;
}

static void add_search_path(struct list *path, const struct compile_options *options,
                            const char *directory)
{
    AUTO(list_free) struct list directories = {0};
    if (options->embedded_directory)
        list_add(path, options->embedded_directory);
    list_extend(path, &options->include_directories);
    compile_options_flag_directories(options, &directories);
    for (size_t i = 0; i < directories.count; i++)
        list_add_owned(path, path_join(directory, directories.items[i]));
}

/* The program's search path gains the part's, for what is looked up later in any of them. */
static bool load_part(struct loader loader, const char *path, size_t index)
{
    struct program *program = loader.program;
    AUTO(list_free) struct list search_path = {0};
    loader.directory = input_directory(program, index);
    loader.search_path = &search_path;
    add_search_path(&search_path, &program->options->parts[index], loader.directory);
    add_search_path(&search_path, program->options, loader.directory);
    for (size_t i = 0; i < search_path.count; i++)
        list_add_once(&program->search_path, search_path.items[i]);
    return load_input(&loader, path, true);
}

bool program_load(struct program *program, struct snapshot *snapshot, const struct list *paths,
                  const struct compile_options *options, struct text *error)
{
    *program = (struct program){.options = options, .fingerprint = 1};
    add_search_path(&program->search_path, options, program_directory(program));
    AUTO_FREE char *directives = compile_options_directives(options);
    scan_includes(directives, &program->macro_scan);

    AUTO(map_free) struct map by_location = {0};
    const struct loader loader = {
        program, snapshot, &by_location, error, program_directory(program), &program->search_path};
    bool loaded = !options->forced_headers.count || load_preamble(&loader);
    for (size_t i = 0; loaded && i < paths->count; i++)
        loaded = i < options->part_count
                     ? load_part(loader, paths->items[i], i)
                     : load_input(&loader, paths->items[i], paths->count == 1 && !options->link);
    if (!loaded)
        program->fingerprint = hash_bytes(program->fingerprint, error->data, error->length);
    else if (program->computes_includes)
        load_computed_headers(&loader);
    return loaded;
}

char *program_path_for(const struct program *program, const char *path)
{
    AUTO_FREE char *resolved = location_of(path);
    for (size_t i = 0; i < program->input_count + program->search_path.count; i++) {
        AUTO_FREE char *directory =
            i < program->input_count
                ? path_directory(program->inputs[i]->path)
                : xstrdup(program->search_path.items[i - program->input_count]);
        AUTO_FREE char *real = path_resolve(directory);
        if (path_is_below(resolved, real))
            return path_join(directory, resolved + strlen(real) + 1);
    }
    return xstrdup(path_is_absolute(path) ? resolved : path);
}

bool program_may_include(const struct program *program)
{
    for (size_t i = 0; i < program->input_count; i++)
        if (program->inputs[i]->text->scan.include_count)
            return true;
    return program->computes_includes || program->preamble;
}

bool program_mentions(const struct program *program, const char *word)
{
    for (size_t i = 0; i < program->file_count; i++)
        if (contains(program->files[i]->text->bytes.data, word))
            return true;
    for (size_t i = 0; i < program->options->macros.count; i++)
        if (contains(program->options->macros.items[i], word))
            return true;
    return false;
}

void source_file_free(struct source_file *file)
{
    free(file->path);
    free(file->inclusions);
    free(file);
}

void program_free(struct program *program)
{
    for (size_t i = 0; i < program->file_count; i++)
        source_file_free(program->files[i]);
    free(program->files);
    free(program->inputs);
    free(program->impostor);
    include_scan_free(&program->macro_scan);
    list_free(&program->search_path);
    *program = (struct program){0};
}

#include "source/files/program.h"

#include "os/file.h"
#include "source/files/guesses.h"

/* clang's own limit. */
enum { DEEPEST_INCLUDE = 200 };

struct loader {
    struct program *program;
    struct snapshot *snapshot;
    /* From a location to an index in the program's files. */
    js *by_location;
    struct text *error;
    /* The program's, or those of the part that is being loaded. */
    const char *directory;
    const struct list *search_path;
};

static struct source_file *known_file(const struct loader *loader, const struct source_text *text)
{
    uint64_t index = 0;
    return js_as_uint(js_get(loader->by_location, text->location), &index)
               ? loader->program->files[index]
               : NULL;
}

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
        js_set_uint(loader->by_location, text->location, file->index);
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

/* An application says what it has, so a trace's names decide, whatever the bytes look like. */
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

static bool note_impostor(const struct loader *loader, const char *name, const char *header)
{
    char *path = look_in(loader, loader->directory, name);
    const bool found = path && !same_file(path, header);
    loader->program->has_impostor |= found;
    free(path);
    return found;
}

static bool driver_finds(const struct loader *loader, const char *name, const char *header)
{
    char *path = look_in(loader, loader->directory, name);
    if (!path)
        path = look_in_search_path(loader, name);
    char *found = path ? location_of(path) : NULL;
    char *wanted = location_of(header);
    const bool same = equal(found, wanted);
    free(wanted);
    free(found);
    free(path);
    return same;
}

/* The path where cc would find a header or, failing that, where a driver may. Else NULL. */
static char *search(const struct loader *loader, const struct source_file *from, const char *name,
                    bool angled, enum route *route)
{
    char *beside = directory_beside(loader, from);
    char *found = angled && *name != '/' ? NULL : look_in(loader, beside, name);
    free(beside);
    *route = ROUTE_SEARCH;
    if (found && *name != '/')
        *route =
            from->is_input && !driver_finds(loader, name, found) ? ROUTE_BESIDE_ONLY : ROUTE_BESIDE;
    if (found)
        return found;
    found = look_in_search_path(loader, name);
    if (found && note_impostor(loader, name, found) && !loader->program->impostor)
        loader->program->impostor = xstrdup(name);
    return found ? found : look_in(loader, loader->directory, name);
}

/* NULL, with the reason in the error, if the compiler must not be let read it. */
static const struct source_text *read_header(const struct loader *loader, const char *path,
                                             struct text *error)
{
    const bool raw = loader->program->options->verbatim;
    /* Opening a pipe could wait for ever. */
    const bool readable = is_regular_file(path) || snapshot_is_unsaved(loader->snapshot, path);
    const struct source_text *text = readable ? snapshot_read(loader->snapshot, path, raw) : NULL;
    loader->program->has_unsaved_text |= text && text->unsaved;
    if (!text)
        fail(error, "%s: a header must be a regular file", path);
    else if (text->refusal)
        fail(error, "%s: %s", path, text->refusal);
    else if (text->form != FORM_SOURCE && !raw)
        fail(error, "%s: a header must be text, and this is compiled code", path);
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
    const struct source_text *text = read_header(loader, path, loader->error);
    struct source_file *header = text ? known_file(loader, text) : NULL;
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
        char *name = xstrndup(text->bytes.data + directive->start, directive->length);
        enum route route = ROUTE_SEARCH;
        char *path = search(loader, file, name, directive->angled, &route);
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
        free(path);
        free(name);
    }
    program->total_lines = file->lines_before + added + text->line_count;
    return loaded;
}

static void load_guesses(const struct loader *loader, struct guesses *guesses,
                         const struct source_file *from, const char *directory)
{
    struct list paths = {0};
    guesses_find(guesses, directory, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        if (*directory && starts_with(paths.items[i], directory)) {
            const char *name = paths.items[i] + strlen(directory);
            note_impostor(loader, name + (*name == '/'), paths.items[i]);
        }
        load_header(loader, paths.items[i], from, 0, 0);
    }
    list_free(&paths);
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
        char *beside = directory_beside(loader, file);
        load_guesses(loader, &guesses, file, beside);
        for (size_t i = 0; i < program->search_path.count; i++)
            load_guesses(loader, &guesses, file, program->search_path.items[i]);
        load_guesses(loader, &guesses, file, program_directory(program));
        free(beside);
    }
}

/* A header that is found so may name further ones. */
static void load_computed_headers(const struct loader *strict)
{
    enum { MOST_PASSES = 8 };
    struct text ignored = {0};
    struct loader loader = *strict;
    loader.error = &ignored;
    size_t known = 0;
    for (int pass = 0; pass < MOST_PASSES && known < loader.program->file_count; pass++) {
        known = loader.program->file_count;
        load_possible_headers(&loader);
    }
    text_free(&ignored);
}

/* For an input that an earlier one has included as a header. */
static void mark_headers_beside(const struct loader *loader, struct source_file *file)
{
    for (size_t i = 0; i < file->text->scan.include_count; i++) {
        const struct directive *directive = &file->text->scan.includes[i];
        char *name = xstrndup(file->text->bytes.data + directive->start, directive->length);
        free(search(loader, file, name, directive->angled, &file->inclusions[i].route));
        free(name);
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
    struct source_file *file = known_file(loader, text);
    const bool is_new = !file;
    if (is_new)
        file = add_file(loader, text, shown_as);
    const bool was_input = file->is_input;
    file->is_input = true;
    *APPEND(program->inputs, program->input_count) = file;
    const enum form form = input_form(program, program->input_count - 1);
    if (program->input_count == 1 || form == FORM_SOURCE)
        program->form = form;
    if (!is_new && !was_input)
        mark_headers_beside(loader, file);
    if (form == FORM_SOURCE)
        return !is_new || load_includes(loader, file, 0);
    return alone || fail(loader->error, "%s: %s must be built alone, without other files or --link",
                         shown_as, form == FORM_SPIRV ? "SPIR-V" : "a device binary");
}

static bool load_preamble(const struct loader *loader)
{
    struct program *program = loader->program;
    const struct list *names = &program->options->forced_headers;
    struct text lines = {0};
    for (size_t i = 0; i < names->count; i++)
        text_format(&lines, "#include \"%s\"\n",
                    strpbrk(names->items[i], "\"\r\n") ? "" : names->items[i]);
    struct source_file *preamble =
        add_file(loader, snapshot_invent(loader->snapshot, lines.data), COMMAND_LINE);
    program->preamble = preamble;
    text_free(&lines);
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
    struct list directories = {0};
    if (options->embedded_directory)
        list_add(path, options->embedded_directory);
    list_extend(path, &options->include_directories);
    compile_options_flag_directories(options, &directories);
    for (size_t i = 0; i < directories.count; i++)
        list_add_owned(path, path_join(directory, directories.items[i]));
    list_free(&directories);
}

/* The program's search path gains the part's, for what is looked up later in any of them. */
static bool load_part(struct loader loader, const char *path, size_t index)
{
    struct program *program = loader.program;
    struct list search_path = {0};
    loader.directory = input_directory(program, index);
    loader.search_path = &search_path;
    add_search_path(&search_path, &program->options->parts[index], loader.directory);
    add_search_path(&search_path, program->options, loader.directory);
    for (size_t i = 0; i < search_path.count; i++)
        list_add_once(&program->search_path, search_path.items[i]);
    const bool loaded = load_input(&loader, path, true);
    list_free(&search_path);
    return loaded;
}

bool program_load(struct program *program, struct snapshot *snapshot, const struct list *paths,
                  const struct compile_options *options, struct text *error)
{
    *program = (struct program){.options = options, .fingerprint = 1};
    add_search_path(&program->search_path, options, program_directory(program));
    char *directives = compile_options_directives(options);
    scan_includes(directives, &program->macro_scan);
    free(directives);

    const struct loader loader = {
        program, snapshot, js_object(), error, program_directory(program), &program->search_path};
    bool loaded = !options->forced_headers.count || load_preamble(&loader);
    for (size_t i = 0; loaded && i < paths->count; i++)
        loaded = i < options->part_count
                     ? load_part(loader, paths->items[i], i)
                     : load_input(&loader, paths->items[i], paths->count == 1 && !options->link);
    if (!loaded)
        program->fingerprint = hash_bytes(program->fingerprint, error->data, error->length);
    else if (program->computes_includes)
        load_computed_headers(&loader);
    js_free(loader.by_location);
    return loaded;
}

char *program_path_for(const struct program *program, const char *path)
{
    char *resolved = location_of(path);
    char *typed = NULL;
    for (size_t i = 0; !typed && i < program->input_count + program->search_path.count; i++) {
        char *directory = i < program->input_count
                              ? path_directory(program->inputs[i]->path)
                              : xstrdup(program->search_path.items[i - program->input_count]);
        char *real = path_resolve(directory);
        if (starts_with(resolved, real) && resolved[strlen(real)] == '/')
            typed = path_join(directory, resolved + strlen(real) + 1);
        free(real);
        free(directory);
    }
    if (!typed)
        typed = xstrdup(*path == '/' ? resolved : path);
    free(resolved);
    return typed;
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

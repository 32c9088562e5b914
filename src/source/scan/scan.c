#include "source/scan/scan.h"

#include "os/file.h"

/* OpenCL C defines these for every program. */
#define PREDEFINED                                                                   \
    "#define __kernel_exec(n, type) __kernel __attribute__((vec_type_hint(type)))\n" \
    "#define kernel_exec(n, type) __kernel_exec(n, type)\n"

static struct scanned_file *known_file(const struct scan *scan, const struct source_text *text)
{
    char *key = xformat("%p", (const void *)text);
    uint64_t index = 0;
    const bool known = js_as_uint(js_get(scan->index, key), &index);
    free(key);
    return known ? scan->files[index] : NULL;
}

static struct scanned_file *file_for(struct scan *scan, const struct source_text *text)
{
    struct scanned_file *file = known_file(scan, text);
    if (file)
        return file;
    char *key = xformat("%p", (const void *)text);
    js_set_uint(scan->index, key, scan->file_count);
    free(key);
    file = *APPEND(scan->files, scan->file_count) = xcalloc(1, sizeof *file);
    file->outline = outline_new(text_view(&text->bytes));
    return file;
}

static void add_headers_beside(struct scan *scan, struct macros *macros, struct snapshot *snapshot,
                               const struct source_file *file, js *added)
{
    const struct list *names = &file->text->scan.possible_names;
    char *directory = path_directory(file->text->location ? file->path : "");
    for (size_t i = 0; file->text->scan.computes_includes && i < names->count; i++) {
        char *path = path_join(directory, path_base(names->items[i]));
        if (strchr(names->items[i], '/') && !js_has(added, path) && is_regular_file(path)) {
            const struct source_text *text = snapshot_read(snapshot, path, false);
            if (!text->refusal && text->form == FORM_SOURCE)
                macros_add(macros, file_for(scan, text)->outline, 0);
        }
        js_set(added, path, NULL);
        free(path);
    }
    free(directory);
}

static size_t rank_of(const struct source_file *file)
{
    return file->is_input && !file->parent ? file->index + 1 : 0;
}

static void gather_macros(struct scan *scan, struct macros *macros, const struct program *program,
                          struct snapshot *snapshot)
{
    js *added = js_object();
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *file = program->files[i];
        macros_add(macros, file_for(scan, file->text)->outline, rank_of(file));
        js_set(added, file->path, NULL);
    }
    for (size_t i = 0; snapshot && i < program->file_count; i++)
        add_headers_beside(scan, macros, snapshot, program->files[i], added);
    js_free(added);
    macros_sort(macros);
}

/* Keeps the one of two readings of a place that says more. Other options may give another arity. */
static struct kernel_match reconcile(struct kernel_match *old, struct kernel_match *new)
{
    if (new->kind < old->kind) {
        kernel_match_free(old);
        return *new;
    }
    if (new->kind == old->kind)
        old->parameters.arity_known &=
            new->parameters.arity_known &&new->parameters.arity == old->parameters.arity;
    kernel_match_free(new);
    return *old;
}

/* Takes over the new ones. */
static void merge_matches(struct kernel_matches *known, struct kernel_matches *new)
{
    struct kernel_matches merged = {0};
    for (size_t k = 0, n = 0; k < known->count || n < new->count;) {
        struct kernel_match *next = APPEND(merged.items, merged.count);
        if (n == new->count || (k < known->count && known->items[k].offset < new->items[n].offset))
            *next = known->items[k++];
        else if (k == known->count || new->items[n].offset < known->items[k].offset)
            *next = new->items[n++];
        else
            *next = reconcile(&known->items[k++], &new->items[n++]);
    }
    free(known->items);
    free(new->items);
    *known = merged;
}

static void note_defined(struct scan *scan, const struct outline *options,
                         const struct macros *macros)
{
    list_free(&scan->defined);
    for (size_t i = 0; i < options->definition_count; i++)
        if (!macro_is_removed(macros, options->definitions[i].name))
            list_add(&scan->defined, options->definitions[i].name);
}

static void gather_words(struct scanned_file *file)
{
    js *seen = js_object();
    struct lexer lexer = lexer_open(file->outline->text);
    for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;
         token = lexer_next(&lexer)) {
        if (token.mark == '#' && token.first_on_line) {
            skip_directive(&lexer);
        } else if (token.kind == TOKEN_WORD && !is_digit(*token.start)) {
            char *word = token_spelling(&token);
            if (!js_has(seen, word))
                *APPEND(file->words, file->word_count) = token;
            js_set(seen, word, NULL);
            free(word);
        }
    }
    js_free(seen);
    file->has_words = true;
}

/* A thousand programs may share a header, and its words are far fewer than its tokens. */
static bool may_have_heads(struct scanned_file *file, struct macros *macros)
{
    if (!file->has_words)
        gather_words(file);
    for (size_t i = 0; i < file->word_count; i++)
        if (may_start_head(&file->words[i], macros))
            return true;
    return false;
}

static void add_declared_heads(const struct scan *scan, const struct program *program,
                               struct macros *macros, const struct prototypes *prototypes)
{
    for (size_t i = 0; prototypes->count && i < program->file_count; i++) {
        const struct source_file *source = program->files[i];
        struct scanned_file *file = known_file(scan, source->text);
        struct kernel_matches found =
            find_declared_heads(file->outline, macros, rank_of(source), prototypes);
        merge_matches(&file->matches, &found);
    }
}

void scan_program(struct scan *scan, const struct program *program, struct snapshot *snapshot)
{
    if (!scan->index)
        scan->index = js_object();
    char *directives = compile_options_directives(program->options);
    struct outline *options = outline_new(directives);
    struct macros macros = {0};
    struct outline *predefined = outline_new(PREDEFINED);
    macros_add(&macros, predefined, 0);
    macros_add(&macros, options, 0);
    gather_macros(scan, &macros, program, snapshot);
    note_defined(scan, options, &macros);

    struct prototypes prototypes = {.index = js_object()};
    const bool may_generate = macros_may_generate(&macros);
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *source = program->files[i];
        struct scanned_file *file = file_for(scan, source->text);
        if (source == program->preamble ||
            (file->file && !source->is_input && !may_have_heads(file, &macros)))
            continue;
        if (!file->file)
            file->file = source;
        struct kernel_matches found =
            find_heads(file->outline, &macros, rank_of(source), may_generate, &prototypes);
        merge_matches(&file->matches, &found);
    }
    add_declared_heads(scan, program, &macros, &prototypes);
    js_free(prototypes.index);
    free(prototypes.items);
    macros_free(&macros);
    outline_free(predefined);
    outline_free(options);
    free(directives);
}

void scan_free(struct scan *scan)
{
    for (size_t i = 0; i < scan->file_count; i++) {
        struct scanned_file *file = scan->files[i];
        for (size_t s = 0; s < file->matches.count; s++)
            kernel_match_free(&file->matches.items[s]);
        free(file->matches.items);
        free(file->words);
        outline_free(file->outline);
        free(file);
    }
    free(scan->files);
    js_free(scan->index);
    list_free(&scan->defined);
    *scan = (struct scan){0};
}

/* The file with the only #include of this one, and that line's branch; else NULL. */
static const struct scanned_file *includer_of(const struct scan *scan,
                                              const struct source_file *file, size_t *branch)
{
    if (file->is_input || file->inclusion_count != 1 || !file->parent_line)
        return NULL;
    const struct scanned_file *includer = known_file(scan, file->parent->text);
    *branch = outline_branch_at(includer->outline, file->parent_line);
    return includer;
}

enum reach scan_reach(const struct scan *scan, const struct scanned_file *file,
                      const struct kernel_match *match)
{
    enum reach reach = REACH_ALWAYS;
    bool from_input = false;
    for (size_t branch = match->branch; file; file = includer_of(scan, file->file, &branch)) {
        const enum reach here = branch_reach(file->outline->branches, branch, &scan->defined);
        reach = here < reach ? here : reach;
        from_input = file->file->is_input;
    }
    return from_input || reach == REACH_NEVER ? reach : REACH_MAYBE;
}

static void add_open_conditions(const struct scan *scan, const struct scanned_file *file,
                                size_t branch, struct list *conditions)
{
    size_t outer_branch = 0;
    const struct scanned_file *includer = includer_of(scan, file->file, &outer_branch);
    if (includer && includer->file)
        add_open_conditions(scan, includer, outer_branch, conditions);
    struct list all = {0};
    branch_conditions(file->outline->branches, branch, &all);
    for (size_t i = 0; i < all.count; i++)
        if (test_truth(all.items[i], &scan->defined) != REACH_ALWAYS)
            list_add_once(conditions, all.items[i]);
    list_free(&all);
}

void scan_open_conditions(const struct scan *scan, const struct scanned_file *file,
                          const struct kernel_match *match, struct list *conditions)
{
    add_open_conditions(scan, file, match->branch, conditions);
}

const struct outline *scan_outline(const struct scan *scan, const struct source_file *file)
{
    return known_file(scan, file->text)->outline;
}

void scan_conditions_at(const struct scan *scan, const struct source_file *file, size_t line,
                        struct list *conditions)
{
    const struct scanned_file *scanned = known_file(scan, file->text);
    if (scanned->file)
        add_open_conditions(scan, scanned, outline_branch_at(scanned->outline, line), conditions);
}

#include "source/scan/scan.h"

#include "os/file.h"

/* OpenCL C defines these for every program. */
#define PREDEFINED                                                                   \
    "#define __kernel_exec(n, type) __kernel __attribute__((vec_type_hint(type)))\n" \
    "#define kernel_exec(n, type) __kernel_exec(n, type)\n"

static struct scanned_file *known_file(const struct scan *scan, const struct source_text *text)
{
    AUTO_FREE char *key = xformat("%p", (const void *)text);
    return map_pointer(&scan->by_text, key);
}

/* The file for a text, with its whole outline. */
static struct scanned_file *file_for(struct scan *scan, const struct source_text *text)
{
    AUTO_FREE char *key = xformat("%p", (const void *)text);
    struct map_entry *entry = map_put(&scan->by_text, key);
    if (!entry->pointer)
        entry->pointer = *APPEND(scan->files, scan->file_count) =
            xcalloc(1, sizeof(struct scanned_file));
    struct scanned_file *file = entry->pointer;
    if (!file->outline || !file->outline->pieces) {
        outline_free(file->outline);
        file->outline = outline_new(text_view(&text->bytes));
    }
    return file;
}

static void add_headers_beside(struct scan *scan, struct macros *macros, struct snapshot *snapshot,
                               const struct source_file *file, struct map *added)
{
    const struct list *names = &file->text->scan.possible_names;
    AUTO_FREE char *directory = path_directory(file->text->location ? file->path : "");
    for (size_t i = 0; file->text->scan.computes_includes && i < names->count; i++) {
        AUTO_FREE char *path = path_join(directory, path_base(names->items[i]));
        if (map_add(added, path) && path_has_directory(names->items[i]) && is_regular_file(path)) {
            const struct source_text *text = snapshot_read(snapshot, path, false);
            if (!text->refusal && text->form == FORM_SOURCE)
                macros_add(macros, file_for(scan, text)->outline, 0);
        }
    }
}

static size_t rank_of(const struct source_file *file)
{
    return file->is_input && !file->parent ? file->index + 1 : 0;
}

static void gather_macros(struct scan *scan, struct macros *macros, const struct program *program,
                          struct snapshot *snapshot)
{
    AUTO(map_free) struct map added = {0};
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *file = program->files[i];
        macros_add(macros, file_for(scan, file->text)->outline, rank_of(file));
        map_add(&added, file->path);
    }
    for (size_t i = 0; snapshot && i < program->file_count; i++)
        add_headers_beside(scan, macros, snapshot, program->files[i], &added);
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
            old->parameters.arity == new->parameters.arity &&new->parameters.arity_known;
    kernel_match_free(new);
    return *old;
}

/* Both are in the order of the text. It takes over the new matches. */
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
        if (!map_has(&macros->removed, options->definitions[i].name))
            list_add(&scan->defined, options->definitions[i].name);
}

static void gather_words(struct scanned_file *file)
{
    AUTO(map_free) struct map seen = {0};
    struct code_walk walk = {.lexer = lexer_open(file->outline->text)};
    for (struct token token; token = code_walk_next(&walk), token.kind != TOKEN_END;) {
        AUTO_FREE char *word = token.kind == TOKEN_WORD ? token_spelling(&token) : NULL;
        if (word && !is_digit(*word) && map_add(&seen, word))
            *APPEND(file->words, file->word_count) = token;
    }
    /* The final token marks the words as gathered, also if there are none. */
    (void)APPEND(file->words, file->word_count);
}

/* A thousand programs may share a header, and its words are far fewer than its tokens. */
static bool may_have_heads(struct scanned_file *file, struct macros *macros)
{
    if (!file->words)
        gather_words(file);
    for (size_t i = 0; file->words[i].kind != TOKEN_END; i++)
        if (may_start_head(&file->words[i], macros))
            return true;
    return false;
}

static void add_declared_heads(const struct scan *scan, const struct program *program,
                               struct macros *macros, const struct map *prototypes)
{
    for (size_t i = 0; map_count(prototypes) && i < program->file_count; i++) {
        const struct source_file *source = program->files[i];
        struct scanned_file *file = known_file(scan, source->text);
        struct kernel_matches found =
            find_declared_heads(file->outline, macros, rank_of(source), prototypes);
        merge_matches(&file->matches, &found);
    }
}

void scan_program(struct scan *scan, const struct program *program, struct snapshot *snapshot)
{
    AUTO_FREE char *directives = compile_options_directives(program->options);
    struct outline *options = outline_new(directives);
    struct outline *predefined = outline_new(PREDEFINED);
    AUTO(macros_free) struct macros macros = {0};
    macros_add(&macros, predefined, 0);
    macros_add(&macros, options, 0);
    gather_macros(scan, &macros, program, snapshot);
    note_defined(scan, options, &macros);

    AUTO(map_free) struct map prototypes = {0};
    const bool may_generate = macros_may_generate(&macros);
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *source = program->files[i];
        struct scanned_file *file = known_file(scan, source->text);
        file->use_count++;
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
    outline_free(predefined);
    outline_free(options);
}

void scan_one_of_many(struct scan *scan, const struct program *program, struct snapshot *snapshot)
{
    scan_program(scan, program, snapshot);
    /* Most files are in one program only. One that comes again is outlined anew, and then kept. */
    for (size_t i = 0; i < program->file_count; i++) {
        struct scanned_file *file = known_file(scan, program->files[i]->text);
        if (file->use_count == 1)
            outline_drop_pieces(file->outline);
    }
}

/* It takes over the strings of the match. */
static void list_match(struct scanned *scanned, const struct outline *outline, const char *path,
                       const struct kernel_match *match)
{
    static const enum macro_role roles[] = {[MATCH_GENERATOR] = ROLE_GENERATES,
                                            [MATCH_NAMER] = ROLE_NAMES,
                                            [MATCH_UNDEFINED] = ROLE_UNDEFINED};
    const struct known_number arity = {match->parameters.arity_known, match->parameters.arity};
    struct scanned_place place = {path, match->line, match->signature};
    branch_conditions(outline->branches, match->branch, &place.conditions);
    if (match->kind == MATCH_KERNEL)
        *APPEND(scanned->kernels, scanned->kernel_count) =
            (struct scanned_kernel){match->name, match->is_guess, arity, place};
    else
        *APPEND(scanned->macros, scanned->macro_count) =
            (struct scanned_macro){match->name, roles[match->kind], place};
}

void scan_finish(struct scan *scan, struct scanned *scanned)
{
    codec_release(&scanned_codec, scanned);
    scanned->was_made = true;
    for (size_t i = 0; i < scan->file_count; i++) {
        struct scanned_file *file = scan->files[i];
        if (!file->file)
            continue;
        char *path = xstrdup(file->file->path);
        list_add_owned(&scanned->searched_files, path);
        EACH (match, file->matches.items, file->matches.count)
            list_match(scanned, file->outline, path, match);
        file->matches.count = 0;
    }
    scan_free(scan);
}

void scan_free(struct scan *scan)
{
    for (size_t i = 0; i < scan->file_count; i++) {
        struct scanned_file *file = scan->files[i];
        EACH (match, file->matches.items, file->matches.count)
            kernel_match_free(match);
        free(file->matches.items);
        free(file->words);
        outline_free(file->outline);
        free(file);
    }
    free(scan->files);
    map_free(&scan->by_text);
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
    AUTO(list_free) struct list all = {0};
    branch_conditions(file->outline->branches, branch, &all);
    for (size_t i = 0; i < all.count; i++)
        if (test_truth(all.items[i], &scan->defined) != REACH_ALWAYS)
            list_add_once(conditions, all.items[i]);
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

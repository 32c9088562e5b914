/* What the text of a program adds to a good build. */
#include "compile/kernels/kernels.h"
#include "source/scan/scan.h"

enum { MOST_HIDING_HINTS = 3 };

/* The heads in the text that could be one kernel's. */
struct candidates {
    size_t count;
    /* The one that is certain to be compiled, if there is such a one; else the last. */
    const struct scanned_file *file;
    const struct kernel_match *head;
    bool is_certain;
};

static bool declared_arguments(const struct kernel_match *head, struct kernel *declared)
{
    return head->parameters.arity_known && head->parameters.is_plain &&
           read_declarations(head->signature + head->parameters_offset, declared);
}

static bool agrees(const struct kernel *kernel, const struct kernel_match *head)
{
    if (kernel->arity.known && head->parameters.arity_known &&
        kernel->arity.value != head->parameters.arity)
        return false;
    struct kernel declared = {0};
    bool same = true;
    if (kernel->argument_count && declared_arguments(head, &declared))
        for (size_t i = 0; i < size_min(kernel->argument_count, declared.argument_count); i++)
            same &= !kernel->arguments[i].name ||
                    equal(kernel->arguments[i].name, declared.arguments[i].name);
    kernel_drop_arguments(&declared);
    return same;
}

/* One for each kernel, whose head is NULL unless the text settles which it is. */
static struct candidates *match_heads(const struct scan *scan, const struct kernels *kernels)
{
    struct candidates *matches = xcalloc(kernels->count, sizeof *matches);
    bool has_macro_kernels = false;
    for (size_t f = 0; f < scan->file_count; f++) {
        const struct scanned_file *file = scan->files[f];
        EACH (head, file->matches.items, file->matches.count) {
            const enum reach reach = scan_reach(scan, file, head);
            has_macro_kernels |= head->kind != MATCH_KERNEL && reach != REACH_NEVER;
            const struct kernel *kernel = kernels_find(kernels, head->name);
            if (head->kind != MATCH_KERNEL || !kernel || reach == REACH_NEVER)
                continue;
            struct candidates *match = &matches[kernel - kernels->items];
            if (!match->is_certain && (reach == REACH_ALWAYS || agrees(kernel, head)))
                *match = (struct candidates){match->count + 1, file, head, reach == REACH_ALWAYS};
        }
    }
    EACH (match, matches, kernels->count)
        if (!match->is_certain && (match->count > 1 || has_macro_kernels))
            match->head = NULL;
    return matches;
}

static bool lacks_types(const struct kernel *kernel)
{
    bool lacking = !kernel->arguments_known;
    for (size_t i = 0; i < kernel->argument_count; i++)
        lacking |= !kernel->arguments[i].type;
    return lacking;
}

static void fill_signature(struct kernel *kernel, const struct kernel_match *head)
{
    struct kernel declared = {0};
    if (!lacks_types(kernel) || !kernel->arity.known || !agrees(kernel, head) ||
        !declared_arguments(head, &declared))
        return;
    kernel_drop_arguments(kernel);
    kernel->arguments = declared.arguments;
    kernel->argument_count = declared.argument_count;
    kernel->arguments_known = kernel->arguments_from_text = true;
}

static void place_kernels(struct kernels *kernels, const struct scan *scan, bool fill)
{
    AUTO_FREE struct candidates *matches = match_heads(scan, kernels);
    for (size_t i = 0; i < kernels->count; i++) {
        const struct candidates *match = &matches[i];
        if (!match->head)
            continue;
        set_string(&kernels->items[i].file, match->file->file->path);
        kernels->items[i].line = match->head->line;
        kernels->items[i].offset = match->head->offset;
        if (fill)
            fill_signature(&kernels->items[i], match->head);
    }
}

void find_places_in_text(struct kernels *kernels, const struct program *program)
{
    if (program->form != FORM_SOURCE)
        return;
    AUTO(scan_free) struct scan scan = {0};
    scan_program(&scan, program, NULL);
    place_kernels(kernels, &scan, false);
}

static bool is_image_type(const char *name)
{
    return has_word("image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t "
                    "image2d_depth_t image2d_array_depth_t image3d_t",
                    name);
}

/* For a device without images, a program may make buffers of them by macros. */
static bool redefines_images(const struct scan *scan, const struct program *program)
{
    for (size_t i = 0; i < scan->defined.count; i++)
        if (is_image_type(scan->defined.items[i]))
            return true;
    for (size_t f = 0; f < scan->file_count; f++) {
        const struct outline *outline = scan->files[f]->outline;
        for (size_t i = 0; i < outline->definition_count; i++)
            if (is_image_type(outline->definitions[i].name))
                return true;
    }
    return program->computes_includes;
}

void find_images_in_text(struct kernels *kernels, const struct program *program)
{
    if (program->form != FORM_SOURCE || !kernels->count || !program_mentions(program, "image"))
        return;
    AUTO(scan_free) struct scan scan = {0};
    scan_program(&scan, program, NULL);
    AUTO_FREE struct candidates *matches = match_heads(&scan, kernels);
    const bool is_literal = !redefines_images(&scan, program);
    for (size_t i = 0; is_literal && i < kernels->count; i++) {
        struct kernel declared = {0};
        if (lacks_types(&kernels->items[i]) && matches[i].head &&
            declared_arguments(matches[i].head, &declared))
            for (size_t a = 0; a < declared.argument_count; a++)
                kernels->items[i].takes_image |= is_image_type(declared.arguments[a].type);
        kernel_drop_arguments(&declared);
    }
}

static bool is_removed(const struct scan *scan, const char *macro)
{
    for (size_t f = 0; f < scan->file_count; f++) {
        const struct outline *outline = scan->files[f]->outline;
        for (size_t i = 0; i < outline->definition_count; i++)
            if (outline->definitions[i].is_removal && equal(outline->definitions[i].name, macro))
                return true;
    }
    return false;
}

/* Advice is safe only where one macro is all that is missing, and it is not the compiler's. */
static void advise_macro(struct text *message, const struct scan *scan,
                         const struct list *conditions)
{
    bool negated = false;
    AUTO_FREE char *macro =
        conditions->count == 1 ? tested_macro(conditions->items[0], &negated) : NULL;
    if (macro && !negated && !may_be_predefined(macro) && !is_removed(scan, macro))
        text_format(message, "; try -D %s", macro);
}

/* `told` has the conditions that have had their hint. */
static void hint_hidden(struct build *build, const struct scan *scan,
                        const struct scanned_file *file, const struct kernel_match *head,
                        struct list *told)
{
    AUTO(list_free) struct list conditions = {0};
    scan_open_conditions(scan, file, head, &conditions);
    AUTO_FREE char *all = list_join(&conditions, ", and ");
    if (conditions.count && !list_has(told, all)) {
        AUTO(text_free) struct text message = {0};
        text_format(&message, "%s%s (%s:%zu) is compiled only if %s",
                    head->kind == MATCH_KERNEL ? "kernel " : "the use of ", head->name,
                    file->file->path, head->line, all);
        advise_macro(&message, scan, &conditions);
        build_add_hint(build, CODE_KERNELS_HIDDEN, "the build has no kernels; %s", message.data);
        list_add(told, all);
    }
}

/* What no option can bring back, such as "#if 0", comes last. */
static void hint_all_hidden(struct build *build, const struct scan *scan)
{
    AUTO(list_free) struct list told = {0};
    for (int pass = 0; pass < 2 && !told.count; pass++) {
        for (size_t f = 0; f < scan->file_count; f++) {
            const struct scanned_file *file = scan->files[f];
            for (size_t i = 0; i < file->matches.count && told.count < MOST_HIDING_HINTS; i++) {
                const struct kernel_match *head = &file->matches.items[i];
                if (head->kind != MATCH_UNDEFINED &&
                    (pass || scan_reach(scan, file, head) != REACH_NEVER))
                    hint_hidden(build, scan, file, head, &told);
            }
        }
    }
}

void complete_from_text(struct build *build, const struct program *program,
                        const struct build_wants *wants)
{
    if (build->verdict.outcome != OUTCOME_OK || program->form != FORM_SOURCE ||
        (build->kernels.count && !wants->signatures))
        return;
    AUTO(scan_free) struct scan scan = {0};
    scan_program(&scan, program, NULL);
    /* Macros and typedefs can change what a type means, so no launch may rely on the text. */
    if (build->kernels.count)
        place_kernels(&build->kernels, &scan, !wants->launch);
    else
        hint_all_hidden(build, &scan);
}

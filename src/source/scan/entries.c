#include "source/scan/entries.h"

static void add_place(js *entry, const struct scanned_file *file, const struct kernel_match *match)
{
    struct list conditions = {0};
    branch_conditions(file->outline->branches, match->branch, &conditions);
    js_set_text(entry, "file", file->file->path);
    js_set_uint(entry, "line", match->line);
    js_set_text(entry, "signature", match->signature);
    js_set(entry, "conditions", js_from_list(&conditions));
    list_free(&conditions);
}

static js *kernel_entry(const struct kernel_match *kernel)
{
    js *entry = js_object();
    js_set_text(entry, "name", kernel->name);
    if (kernel->is_guess)
        js_set(entry, "name_is_guess", js_bool(true));
    js_set(entry, "arity",
           kernel->parameters.arity_known ? js_uint(kernel->parameters.arity) : NULL);
    return entry;
}

static js *macro_entry(const struct kernel_match *macro)
{
    static const char *const roles[] = {
        [MATCH_GENERATOR] = "generates", [MATCH_NAMER] = "names", [MATCH_UNDEFINED] = "undefined"};
    js *entry = js_object();
    js_set_text(entry, "macro", macro->name);
    js_set_text(entry, "role", roles[macro->kind]);
    return entry;
}

size_t report_scan(struct report *report, const struct scan *scan)
{
    js *kernels = js_set(report->json, "scanned", js_array());
    js *macros = js_set(report->json, "scanned_macros", js_array());
    size_t searched = 0;
    for (size_t f = 0; f < scan->file_count; f++) {
        const struct scanned_file *file = scan->files[f];
        searched += file->file != NULL;
        for (size_t i = 0; file->file && i < file->matches.count; i++) {
            const struct kernel_match *match = &file->matches.items[i];
            js *entry = match->kind == MATCH_KERNEL ? js_push(kernels, kernel_entry(match))
                                                    : js_push(macros, macro_entry(match));
            add_place(entry, file, match);
        }
    }
    return searched;
}

/* kernels --brief: a line for each kernel, and nothing else on standard output. */
#include "model/scanned.h"
#include "render/build/summary.h"

/* Variants and programs that share a file would repeat its kernels. The line may be 0. */
static void put_kernel(struct map *shown, const char *file, size_t line, const char *name,
                       struct figure arity, const char *mark)
{
    AUTO_FREE char *place = line ? xformat("%s:%zu", file, line) : xstrdup(file);
    AUTO_FREE char *count = arity_text(arity);
    AUTO_FREE char *key = xformat("%s %s %s", place, name, count);
    if (!map_add(shown, key))
        return;
    put(OUT, CYAN, "%s: ", place);
    put(OUT, BOLD, "%s", name);
    put(OUT, PLAIN, ", %s", count);
    put_line(OUT, YELLOW, "%s", mark);
}

void render_brief(const struct report *report)
{
    const struct scanned *scanned = report->scanned;
    AUTO(map_free) struct map shown = {0};
    EACH (build, report->builds->items, report->builds->count)
        EACH (kernel, build->kernels.items, build->kernels.count)
            put_kernel(&shown, string_or(kernel->file, build_file(build)), kernel->line,
                       kernel_name(kernel), kernel->arity, "");
    EACH (kernel, scanned->kernels, scanned->kernel_count) {
        AUTO_FREE char *mark =
            xformat("%s%s", kernel->name_is_guess ? " (a guess at the name)" : "",
                    report->builds->count ? " (not built)" : "");
        put_kernel(&shown, kernel->place.file, kernel->place.line, kernel->name,
                   (struct figure){true, kernel->arity.known, kernel->arity.value}, mark);
    }
    if (scanned->macro_count)
        put_note("macros hide more kernels in %zu place%s; leave out --brief to see where.",
                 scanned->macro_count, plural(scanned->macro_count));
}

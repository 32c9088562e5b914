#include "render/build/builds.h"

#include "model/scanned.h"
#include "render/build/summary.h"
#include "render/terminal/terminal.h"

enum { INDENT = 4 };

static void put_remark(const char *words)
{
    pad_to(OUT, INDENT, 0);
    put_wrapped(OUT, INDENT + 2, words);
}

static void put_name(const struct scanned_place *place, const char *name)
{
    put(OUT, CYAN, "%s:%zu: ", place->file, place->line);
    put(OUT, BOLD, "%s", name);
}

/* Up to and with the next comma between parameters. Attributes have theirs deeper down. */
static size_t piece_length(const char *signature, size_t *depth)
{
    size_t length = 0;
    while (signature[length]) {
        const char mark = signature[length++];
        *depth += mark == '(';
        *depth -= mark == ')' && *depth;
        if (mark == ',' && *depth == 1)
            break;
    }
    return length;
}

static void put_signature(const char *signature)
{
    size_t depth = 0;
    pad_to(OUT, INDENT, 0);
    for (const char *at = signature; *at;) {
        AUTO_FREE char *piece = xstrndup(at, piece_length(at, &depth));
        const bool breaks =
            at != signature && current_column(OUT) + text_width(piece) > terminal_width(OUT);
        if (breaks) {
            end_line(OUT);
            pad_to(OUT, 2 * INDENT, 0);
        }
        put(OUT, PLAIN, "%s", piece + (breaks && *piece == ' '));
        at += strlen(piece);
    }
    end_line(OUT);
}

static void put_details(const struct scanned_place *place)
{
    put_signature(place->signature);
    for (size_t i = 0; i < place->conditions.count; i++) {
        AUTO_FREE char *words = xformat("%s %s", i ? "and" : "if", place->conditions.items[i]);
        put_remark(words);
    }
}

static void render_all(const struct scanned *scanned, const char *mark)
{
    static const char *const roles[] = {
        [ROLE_GENERATES] = ", a macro, generates kernels that only a build can name",
        [ROLE_NAMES] = ", a macro, makes a name that only a build can tell",
        [ROLE_UNDEFINED] = " is not defined; if it stands for __kernel, say so with -D",
    };
    EACH (kernel, scanned->kernels, scanned->kernel_count) {
        AUTO_FREE char *arity =
            arity_text((struct figure){true, kernel->arity.known, kernel->arity.value});
        put_name(&kernel->place, kernel->name);
        put(OUT, PLAIN, "%s, %s", kernel->name_is_guess ? " (a guess at the name)" : "", arity);
        put_line(OUT, YELLOW, "%s", mark);
        put_details(&kernel->place);
    }
    EACH (macro, scanned->macros, scanned->macro_count) {
        put_name(&macro->place, macro->name);
        put_line(OUT, PLAIN, "%s", roles[macro->role]);
        put_details(&macro->place);
    }
}

void render_scan(const struct report *report)
{
    const size_t kernels = report->scanned->kernel_count;
    const size_t macros = report->scanned->macro_count;
    const size_t files = report->scanned->searched_files.count;
    if (!files)
        return;
    render_all(report->scanned, "");
    if (kernels || macros)
        end_line(OUT);
    put(OUT, BOLD, "%zu kernel%s in the text of %zu file%s", kernels, plural(kernels), files,
        plural(files));
    if (macros)
        put(OUT, PLAIN, "; macros hide more in %zu place%s", macros, plural(macros));
    end_line(OUT);
}

void render_unbuilt(const struct report *report)
{
    if (!report->scanned->kernel_count && !report->scanned->macro_count)
        return;
    end_line(OUT);
    put_line(OUT, BOLD, "In the text of what did not build:");
    render_all(report->scanned, " (not built)");
}

#include "render/device/devices.h"

#include "render/terminal/terminal.h"

static void put_items(const char *sign, enum style style, const struct list *items)
{
    for (size_t i = 0; i < items->count; i++)
        put_line(OUT, style, "    %s %s", sign, items->items[i]);
}

static void describe_side(struct text *text, const struct query *query, const js *value, bool exact)
{
    if (!value)
        text_put(text, "(not reported)");
    else if (exact || starts_with(js_as_text(value), "<error") ||
             ends_with(query ? query->name : "", "_WITH_VERSION"))
        describe_bare(text, value);
    else
        describe_readable(text, query, value);
}

static void put_new_value(const struct change *change)
{
    if (change->gained.count || change->lost.count) {
        put_line(OUT, PLAIN, "  %s", change->property);
        put_items("+", GREEN, &change->gained);
        put_items("-", RED, &change->lost);
        return;
    }
    AUTO(text_free) struct text before = {0};
    AUTO(text_free) struct text after = {0};
    /* Rounded sizes can look equal; then the exact numbers are shown. */
    for (int exact = 0; exact <= 1 && equal(text_view(&before), text_view(&after)); exact++) {
        text_truncate(&before, 0);
        text_truncate(&after, 0);
        describe_side(&before, query_named(change->property), change->before, exact);
        describe_side(&after, query_named(change->property), change->after, exact);
    }
    text_format(&before, " -> %s", text_view(&after));
    put(OUT, PLAIN, "  %s: ", change->property);
    put_wrapped(OUT, 4, before.data);
}

static void put_changes(const struct report_group *group)
{
    const struct change *previous = NULL;
    EACH (change, group->changes, group->change_count) {
        const char *kind = part_kind_name(change->part_kind);
        if (change->kind != CHANGE_OF_VALUE) {
            put_line(OUT, change->kind == CHANGE_LOST ? RED : GREEN, "%s %s: %s",
                     change_kind_name(change->kind), kind, change->part_title);
            previous = NULL;
            continue;
        }
        if (!previous || previous->part_kind != change->part_kind ||
            !equal(previous->part_title, change->part_title))
            put_line(OUT, CYAN, "%s %s", kind, change->part_title);
        put_new_value(change);
        previous = change;
    }
}

static void put_paths(const struct list *paths, size_t most)
{
    const struct list shown = {paths->items, size_min(paths->count, most)};
    AUTO_FREE char *names = list_join(&shown, ", ");
    AUTO_FREE char *line =
        paths->count > most ? xformat("%s and %zu more", names, paths->count - most) : NULL;
    put_wrapped(OUT, 2, string_or(line, names));
}

void render_differences(const struct report_groups *groups, bool quiet, bool verbose)
{
    enum { USUAL_PATHS_SHOWN = 6 };
    const struct report_group *usual = groups->items;
    if (groups->count == 1) {
        if (!quiet)
            put_line(OUT, GREEN, "No differences between the %zu reports.", usual->paths.count);
        return;
    }
    if (groups->count == 2 && usual->paths.count == 1) {
        put_line(OUT, BOLD, "From %s to %s", usual->paths.items[0],
                 groups->items[1].paths.items[0]);
        put_changes(&groups->items[1]);
        return;
    }
    EACH (group, groups->items, groups->count) {
        const size_t count = group->paths.count;
        if (group != usual)
            end_line(OUT);
        put(OUT, BOLD, "%zu report%s %s: ", count, plural(count),
            group == usual ? "as the reference"
            : count == 1   ? "differs"
                           : "differ alike");
        put_paths(&group->paths, group != usual || verbose ? SIZE_MAX : USUAL_PATHS_SHOWN);
        put_changes(group);
    }
}

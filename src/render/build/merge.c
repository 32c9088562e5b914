/* The one place where what several builds say alike becomes one remark. */
#include "os/file.h"
#include "render/build/remarks.h"

bool is_file_name(const char *name)
{
    return name && (equal(name, "<stdin>") || !(*name == '<' && ends_with(name, ">")));
}

bool is_said_by_diagnostic(const struct build *build, const struct hint *hint)
{
    EACH (diagnostic, build->diagnostics.items, build->diagnostics.count)
        if (diagnostic->code == hint->code)
            return true;
    return false;
}

/* Programs in different directories reach one header by different paths. */
static const char *resolved(struct remarks *remarks, const char *path)
{
    struct map_entry *entry = map_put(&remarks->resolved_paths, path);
    if (!entry->text)
        entry->text = path_resolve(path);
    return entry->text;
}

/* The entry of the remark that says this. A new remark has only its kind. */
static struct map_entry *entry_for(struct remarks *remarks, enum remark_kind kind,
                                   const struct build *build, const struct diagnostic *diagnostic,
                                   const char *message)
{
    const struct place *place = &diagnostic->place;
    const bool in_file = is_file_name(place->file);
    /* Without a place, the same words about another file are another problem. */
    const bool by_program = !in_file && kind != REMARK_HINT && kind != REMARK_ON_DRIVER;
    const bool by_device = kind == REMARK_LOG || kind == REMARK_OUTPUT;
    AUTO_FREE char *key = xformat(
        "%d %d %zu:%zu\n%s\n%s\n%s\n%s", kind, diagnostic->severity, place->line, place->column,
        in_file ? resolved(remarks, place->file) : string_or(place->file, ""),
        by_program ? build_file(build) : "", by_device ? build->device : "", message);
    struct map_entry *entry = map_put(&remarks->all, key);
    if (!entry->pointer) {
        struct remark *remark = entry->pointer = xcalloc(1, sizeof *remark);
        remark->kind = kind;
    }
    return entry;
}

struct remark *remarks_add(struct remarks *remarks, enum remark_kind kind,
                           const struct build *build, struct diagnostic model, const char *message)
{
    struct map_entry *entry = entry_for(remarks, kind, build, &model, message);
    struct remark *remark = entry->pointer;
    if (!remark->builds.count) {
        set_string(&entry->text, message);
        remark->diagnostic = model;
        remark->diagnostic.message = entry->text;
    }
    build_set_add(&remark->builds, build);
    return remark;
}

void remarks_list(struct remarks *remarks, struct remark *remark)
{
    if (!remark->listed)
        *APPEND(remarks->listed, remarks->count) = remark;
    remark->listed = true;
}

void remarks_say(struct remarks *remarks, enum remark_kind kind, const struct build *build,
                 enum severity severity, const char *message)
{
    const struct diagnostic model = {.severity = severity};
    if (*message)
        remarks_list(remarks, remarks_add(remarks, kind, build, model, message));
}

size_t count_latest_builds(const struct remark *remark, const struct builds *program)
{
    size_t first = remark->builds.count;
    while (first && remark->builds.items[first - 1] >= program->items)
        first--;
    return remark->builds.count - first;
}

/* Drivers that print their notes say more than PoCL, whose notes are reconstructed. */
static size_t detail_of(const struct diagnostic *diagnostic)
{
    size_t detail = 0;
    EACH (note, diagnostic->notes, diagnostic->note_count)
        detail += 1 + contains(note->message, "'");
    return detail;
}

static void add_diagnostic(struct remarks *remarks, struct mentions *mentions,
                           const struct build *build, const struct diagnostic *diagnostic)
{
    struct remark *remark =
        entry_for(remarks, REMARK_DIAGNOSTIC, build, diagnostic, diagnostic->message)->pointer;
    if (!mentions->items || !count_latest_builds(remark, &mentions->program)) {
        remark->arrival = mentions->count;
        *APPEND(mentions->items, mentions->count) = (struct mention){remark, diagnostic};
    }
    build_set_add(&remark->builds, build);
    struct mention *mention = &mentions->items[remark->arrival];
    if (detail_of(diagnostic) > detail_of(mention->diagnostic))
        mention->diagnostic = diagnostic;
    /* A remark is shown as its first program gives it. */
    if (remark->builds.items[0] >= mentions->program.items)
        remark->diagnostic = *mention->diagnostic;
}

static int compare_mentions(const void *a, const void *b)
{
    const struct mention *first = a;
    const struct mention *second = b;
    const struct diagnostic *mine = first->diagnostic;
    const struct diagnostic *theirs = second->diagnostic;
    if (mine->order != theirs->order)
        return mine->order < theirs->order ? -1 : 1;
    /* An unknown column, which is 0, comes last. */
    if (mine->order != NO_ORDER && mine->place.column != theirs->place.column)
        return mine->place.column - 1 < theirs->place.column - 1 ? -1 : 1;
    return first->remark->arrival < second->remark->arrival ? -1 : 1;
}

struct mentions remarks_add_program(struct remarks *remarks, struct builds program)
{
    struct mentions mentions = {program};
    EACH (build, program.items, program.count)
        EACH (diagnostic, build->diagnostics.items, build->diagnostics.count)
            add_diagnostic(remarks, &mentions, build, diagnostic);
    if (mentions.count)
        qsort(mentions.items, mentions.count, sizeof *mentions.items, compare_mentions);
    return mentions;
}

void remarks_free(struct remarks *remarks)
{
    MAP_EACH (entry, &remarks->all) {
        struct remark *remark = entry->pointer;
        free(remark->builds.items);
        free(remark);
    }
    free(remarks->listed);
    map_free(&remarks->all);
    map_free(&remarks->resolved_paths);
}

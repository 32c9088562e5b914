#include "render/build/listing.h"

#include "render/build/applies_to.h"
#include "render/terminal/terminal.h"

/* The position of the program's first good build, or that of the next program. */
static size_t first_good(const js *builds, size_t first, size_t count)
{
    size_t at = first;
    while (at < first + count && !js_is(js_at(builds, at), "status", "ok"))
        at++;
    return at;
}

/* What variants of one another have in common. */
static void add_family(struct text *key, const js *build)
{
    js_join(key, js_get(build, "files"), "\n");
}

size_t count_kernels(const js *builds)
{
    js *seen = js_object();
    struct text key = {0};
    for (size_t first = 0, count = 0; first < js_count(builds); first += count) {
        count = builds_of_one_program(builds, first);
        const size_t good = first_good(builds, first, count);
        const js *build = good < first + count ? js_at(builds, good) : NULL;
        JS_EACH (kernel, js_get(build, "kernels")) {
            text_truncate(&key, 0);
            text_format(&key, "%s\n", name_of(kernel));
            add_family(&key, build);
            js_set(seen, key.data, NULL);
        }
    }
    const size_t kernels = js_count(seen);
    text_free(&key);
    js_free(seen);
    return kernels;
}

/* Variants share a list if it would read the same. */
static void add_list(struct merger *lists, const js *builds, size_t position, enum kernel_view view)
{
    const js *build = js_at(builds, position);
    struct text key = {0};
    add_family(&key, build);
    text_format(&key, "\n%s", view == KERNEL_RESOURCES ? build_device(build) : "");
    JS_EACH (kernel, js_get(build, "kernels")) {
        text_format(&key, "\n%s/", name_of(kernel));
        if (view == KERNEL_ARITIES)
            js_join(&key, js_get(kernel, "arity"), "");
        else
            js_print(&key, kernel, false);
    }
    merged_add_build(merger_entry(lists, key.data, build), position);
    text_free(&key);
}

static size_t count_in_family(js *sizes, const js *build, size_t more)
{
    struct text key = {0};
    add_family(&key, build);
    const size_t size = (size_t)js_uint_or(sizes, text_view(&key), 0) + more;
    js_set_uint(sizes, text_view(&key), size);
    text_free(&key);
    return size;
}

static js *family_sizes(const js *builds)
{
    js *sizes = js_object();
    for (size_t first = 0; first < js_count(builds); first += builds_of_one_program(builds, first))
        count_in_family(sizes, js_at(builds, first), 1);
    return sizes;
}

/* The words that all the programs' names start with, or else their files. */
static char *family_name(const js *builds, const struct merged *merged)
{
    const js *build = js_at(builds, merged->builds[0]);
    const char *name = build_name(build);
    const char *options = strstr(name, " -");
    size_t length = options ? (size_t)(options - name) : strlen(name);
    for (size_t i = 1; length && i < merged->build_count; i++) {
        const char *other = build_name(js_at(builds, merged->builds[i]));
        if (strncmp(other, name, length) != 0 || (other[length] && other[length] != ' '))
            length = 0;
    }
    struct text text = {0};
    if (length)
        text_add(&text, name, length);
    else
        js_join(&text, js_get(build, "files"), " ");
    return text_take(&text);
}

static void variant_names(const js *builds, const struct merged *merged, js *sizes,
                          struct list *names)
{
    const size_t count = merged_program_count(builds, merged);
    if (count == 1 || count < count_in_family(sizes, js_at(builds, merged->builds[0]), 0)) {
        program_names(builds, merged, NULL, names);
        return;
    }
    char *family = family_name(builds, merged);
    list_add_owned(names, xformat("%s (%zu variants)", family, count));
    free(family);
}

static void put_heading(const js *builds, const struct merged *list, js *sizes, bool each,
                        const struct column *column)
{
    struct list names = {0};
    if (each)
        variant_names(builds, list, sizes, &names);
    char *place = column ? xformat("%s%s %s", each ? "on " : "", column->kind, column->id) : NULL;
    put_names(OUT, CYAN, 4, &names);
    if (place)
        put_phrase(OUT, CYAN, each, 4, place);
    end_line(OUT);
    free(place);
    list_free(&names);
}

void render_listing(const js *builds, const struct columns *columns, enum kernel_view view,
                    bool each)
{
    /* Resources belong to a device; names and signatures to the program. */
    const bool per_device = view == KERNEL_RESOURCES && columns->count > 1;
    struct merger lists = {0};
    for (size_t first = 0, count = 0; first < js_count(builds); first += count) {
        count = builds_of_one_program(builds, first);
        const size_t good = first_good(builds, first, count);
        for (size_t i = good; i < first + count; i++)
            if (per_device ? js_is(js_at(builds, i), "status", "ok") : i == good)
                add_list(&lists, builds, i, view);
    }
    js *sizes = family_sizes(builds);
    for (size_t i = 0; i < lists.count; i++) {
        const js *build = lists.items[i].item;
        if (each || per_device)
            put_heading(builds, &lists.items[i], sizes, each,
                        per_device ? &columns->items[column_position(columns, build)] : NULL);
        render_kernels(js_get(build, "kernels"), view, each || per_device ? 2 : 0);
        if (each && !js_count(js_get(build, "kernels")))
            put_line(OUT, DIM, "  no kernels");
    }
    js_free(sizes);
    merger_free(&lists);
}

/* Names and arities, as the keys of an object. */
static js *kernel_set(const js *build)
{
    js *set = js_object();
    JS_EACH (kernel, js_get(build, "kernels"))
        js_set(set, name_of(kernel), js_share(js_get(kernel, "arity")));
    return set;
}

static void add_differences(struct text *text, const js *mine, const js *theirs, const char *verb)
{
    JS_MEMBERS (kernel, mine) {
        if (!js_has(theirs, kernel.key)) {
            text_separate(text, ", ");
            text_format(text, "%s %s", verb, kernel.key);
        }
    }
}

static void describe_differences(struct text *text, const js *expected, const js *build)
{
    js *found = kernel_set(build);
    add_differences(text, found, expected, "also has");
    add_differences(text, expected, found, "lacks");
    JS_MEMBERS (kernel, found) {
        if (js_has(expected, kernel.key) && !js_equal(kernel.value, js_get(expected, kernel.key))) {
            text_separate(text, ", ");
            text_format(text, "gives %s another arity", kernel.key);
        }
    }
    js_free(found);
}

/* The ways in which the good builds after the reference differ from it, as strings. */
static struct merger differences_from(const js *builds, size_t reference, size_t end)
{
    struct merger ways = {0};
    js *expected = kernel_set(js_at(builds, reference));
    for (size_t i = reference + 1; i < end; i++) {
        struct text differences = {0};
        if (js_is(js_at(builds, i), "status", "ok"))
            describe_differences(&differences, expected, js_at(builds, i));
        if (differences.length) {
            js *item = js_string(differences.data);
            merged_add_build(merger_entry(&ways, differences.data, item), i);
            js_free(item);
        }
        text_free(&differences);
    }
    js_free(expected);
    return ways;
}

static void add_disagreement(struct merger *notes, const js *builds, const struct columns *columns,
                             size_t reference, const struct merged *way)
{
    struct list ids = {0};
    merged_devices(builds, way, columns->positions, &ids);
    char *dissenters = list_join(&ids, ", ");
    const char *kind = columns->items[column_position(columns, js_at(builds, way->builds[0]))].kind;
    js *sentence = js_format("Unlike %s, %s %s %s", build_device(js_at(builds, reference)),
                             ids.count > 1 ? "each of" : kind, dissenters, js_as_text(way->item));
    struct text key = {0};
    add_family(&key, js_at(builds, reference));
    text_format(&key, "\n%s", js_as_text(sentence));
    merged_add_build(merger_entry(notes, key.data, sentence), reference);
    text_free(&key);
    js_free(sentence);
    free(dissenters);
    list_free(&ids);
}

static void put_disagreement(const js *builds, const struct merged *note, js *sizes)
{
    struct list names = {0};
    variant_names(builds, note, sizes, &names);
    char *programs = list_join(&names, ", ");
    char *text =
        xformat("the devices disagree on the kernels of %s. %s", programs, js_as_text(note->item));
    put(OUT, CYAN, "note: ");
    put_folded(OUT, PLAIN, 2, text);
    end_line(OUT);
    free(text);
    free(programs);
    list_free(&names);
}

void render_disagreements(const js *builds, const struct columns *columns)
{
    struct merger notes = {0};
    for (size_t first = 0, count = 0; first < js_count(builds); first += count) {
        count = builds_of_one_program(builds, first);
        const size_t reference = first_good(builds, first, count);
        struct merger ways = differences_from(builds, reference, first + count);
        for (size_t i = 0; i < ways.count; i++)
            add_disagreement(&notes, builds, columns, reference, &ways.items[i]);
        merger_free(&ways);
    }
    js *sizes = family_sizes(builds);
    for (size_t i = 0; i < notes.count; i++)
        put_disagreement(builds, &notes.items[i], sizes);
    js_free(sizes);
    merger_free(&notes);
}

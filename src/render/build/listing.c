/* The kernels of all programs, and where devices disagree on them. */
#include "render/build/summary.h"

#include <inttypes.h>

/* NULL if the program has built nowhere. */
static const struct build *first_good(struct builds program)
{
    EACH (build, program.items, program.count)
        if (build->verdict.outcome == OUTCOME_OK)
            return build;
    return NULL;
}

/* Variants of one another are a family: they have the same files. */
static char *family_key(const struct build *build, const char *more)
{
    AUTO_FREE char *files = list_join(&build->files, "\n");
    return xformat("%s\n%s", files, more);
}

/* From each family's key to the number of its programs. */
static struct map family_sizes(const struct builds *builds)
{
    struct map sizes = {0};
    EACH_PROGRAM (program, builds) {
        AUTO_FREE char *key = family_key(program.items, "");
        map_put(&sizes, key)->number++;
    }
    return sizes;
}

size_t count_kernels(const struct builds *builds)
{
    AUTO(map_free) struct map seen = {0};
    EACH_PROGRAM (program, builds) {
        const struct build *build = first_good(program);
        for (size_t i = 0; build && i < build->kernels.count; i++) {
            AUTO_FREE char *key = family_key(build, kernel_name(&build->kernels.items[i]));
            map_add(&seen, key);
        }
    }
    return map_count(&seen);
}

size_t length_before_options(const char *name)
{
    const char *options = strstr(name, " -");
    return options ? (size_t)(options - name) : strlen(name);
}

/* The words that all the programs' names start with, or else their files. */
static char *family_name(const struct build_set *set)
{
    const char *name = build_name(set->items[0]);
    size_t length = length_before_options(name);
    EACH (build, set->items, set->count) {
        const char *other = build_name(*build);
        if (strncmp(other, name, length) != 0 || (other[length] && other[length] != ' '))
            length = 0;
    }
    return length ? xstrndup(name, length) : list_join(&set->items[0]->files, " ");
}

/* A whole family goes by one name. */
static struct list variant_names(const struct build_set *set, const struct map *sizes)
{
    const size_t count = count_programs(set);
    AUTO_FREE char *key = family_key(set->items[0], "");
    if (count == 1 || count < map_number(sizes, key, 0))
        return program_names(set, NULL);
    AUTO_FREE char *family = family_name(set);
    struct list names = {0};
    list_add_owned(&names, xformat("%s (%zu variants)", family, count));
    return names;
}

/* 0 if it is unknown. */
static uint64_t arity_key(const struct kernel *kernel)
{
    return kernel->arity.known ? kernel->arity.value + 1 : 0;
}

/* Variants share a list if it would read the same. */
static void add_list(struct map *lists, const struct build *build, enum kernel_view view)
{
    AUTO(text_free) struct text content = {0};
    text_put(&content, view == KERNEL_RESOURCES ? build->device : "");
    EACH (kernel, build->kernels.items, build->kernels.count) {
        AUTO_JS js *whole = view == KERNEL_ARITIES ? NULL : codec_encode(&kernel_codec, kernel);
        text_format(&content, "\n%s/%" PRIu64, kernel_name(kernel), arity_key(kernel));
        if (whole)
            js_print(&content, whole, false);
    }
    AUTO_FREE char *key = family_key(build, text_view(&content));
    build_sets_add(lists, key, build);
}

/* `label` is NULL if the list is not about one device. */
static void put_heading(const struct build_set *set, const struct map *sizes, bool each,
                        const struct device_label *label)
{
    AUTO(list_free) struct list names = each ? variant_names(set, sizes) : (struct list){0};
    put_names(OUT, CYAN, 4, &names);
    if (label) {
        AUTO_FREE char *device =
            xformat("%s%s %s", each ? "on " : "", label_kind(label), label->id);
        put_phrase(OUT, CYAN, each, 4, device);
    }
    end_line(OUT);
}

void render_listing(const struct builds *builds, const struct device_labels *labels,
                    enum kernel_view view, bool each)
{
    /* Resources belong to a device; names and signatures to the program. */
    const bool per_device = view == KERNEL_RESOURCES && labels->count > 1;
    AUTO(build_sets_free) struct map lists = {0};
    EACH_PROGRAM (program, builds)
        EACH (build, program.items, program.count)
            if (build->verdict.outcome == OUTCOME_OK &&
                (per_device || build == first_good(program)))
                add_list(&lists, build, view);
    AUTO(map_free) struct map sizes = family_sizes(builds);
    MAP_EACH (list, &lists) {
        const struct build_set *set = list->pointer;
        const struct build *build = set->items[0];
        if (each || per_device)
            put_heading(set, &sizes, each, per_device ? label_of(labels, build->device) : NULL);
        render_kernels(&build->kernels, view, each || per_device ? 2 : 0);
        if (each && !build->kernels.count)
            put_line(OUT, DIM, "  no kernels");
    }
}

/* From the name of each kernel to its arity_key. */
static struct map arities_of(const struct build *build)
{
    struct map arities = {0};
    EACH (kernel, build->kernels.items, build->kernels.count)
        map_put(&arities, kernel_name(kernel))->number = arity_key(kernel);
    return arities;
}

/* Such as "also has blur, lacks sharpen"; empty if the builds have the same kernels. */
static char *differences_of(const struct build *build, const struct build *reference)
{
    AUTO(map_free) struct map found = arities_of(build);
    AUTO(map_free) struct map expected = arities_of(reference);
    AUTO(list_free) struct list differences = {0};
    MAP_EACH (kernel, &found)
        if (!map_has(&expected, kernel->key))
            list_add_owned(&differences, xformat("also has %s", kernel->key));
    MAP_EACH (kernel, &expected)
        if (!map_has(&found, kernel->key))
            list_add_owned(&differences, xformat("lacks %s", kernel->key));
    MAP_EACH (kernel, &found)
        if (map_number(&expected, kernel->key, kernel->number) != kernel->number)
            list_add_owned(&differences, xformat("gives %s another arity", kernel->key));
    return list_join(&differences, ", ");
}

/* Adds a note, with a sentence as its text, for each way in which the program's builds differ. */
static void add_disagreements(struct map *notes, struct builds program,
                              const struct device_labels *labels)
{
    const struct build *reference = first_good(program);
    AUTO(build_sets_free) struct map ways = {0};
    EACH (build, program.items, program.count) {
        if (build->verdict.outcome != OUTCOME_OK || build == reference)
            continue;
        AUTO_FREE char *differences = differences_of(build, reference);
        if (*differences)
            build_sets_add(&ways, differences, build);
    }
    MAP_EACH (way, &ways) {
        const struct build_set *set = way->pointer;
        AUTO(list_free) struct list ids = device_ids(set, &labels->positions, false);
        AUTO_FREE char *dissenters = list_join(&ids, ", ");
        const char *kind = ids.count > 1 ? "each of" : label_kind(label_of(labels, dissenters));
        AUTO_FREE char *sentence =
            xformat("Unlike %s, %s %s %s", reference->device, kind, dissenters, way->key);
        AUTO_FREE char *key = family_key(reference, sentence);
        set_string(&build_sets_add(notes, key, reference)->text, sentence);
    }
}

void render_disagreements(const struct builds *builds, const struct device_labels *labels)
{
    AUTO(build_sets_free) struct map notes = {0};
    EACH_PROGRAM (program, builds)
        add_disagreements(&notes, program, labels);
    AUTO(map_free) struct map sizes = family_sizes(builds);
    MAP_EACH (note, &notes) {
        AUTO(list_free) struct list names = variant_names(note->pointer, &sizes);
        AUTO_FREE char *programs = list_join(&names, ", ");
        AUTO_FREE char *words =
            xformat("the devices disagree on the kernels of %s. %s", programs, note->text);
        put(OUT, CYAN, "note: ");
        put_folded(OUT, PLAIN, 2, words);
        end_line(OUT);
    }
}

/* Collects the builds that something applies to, and names their programs and devices. */
#ifndef CLPROBE_RENDER_BUILD_APPLIES_TO_H
#define CLPROBE_RENDER_BUILD_APPLIES_TO_H

#include "model/build.h"
#include "render/terminal/terminal.h"

/* Steps through the programs. Each is a struct builds that borrows its items. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define EACH_PROGRAM(program, all)                                  \
    for (struct builds program = program_at(all, 0); program.count; \
         program = program_at(all, (size_t)(program.items - (all)->items) + program.count))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Some builds of one array, in its order. It starts as zeros, and its user frees `items`. */
struct build_set {
    const struct build **items;
    size_t count;
};

/* The builds from `first` on that are of one program; none at the end. */
struct builds program_at(const struct builds *builds, size_t first);

size_t count_failed_programs(const struct builds *builds);

void build_set_add(struct build_set *set, const struct build *build);
/* For a map whose entries point to sets: adds the build to the set with that key. */
struct map_entry *build_sets_add(struct map *sets, const char *key, const struct build *build);
void build_sets_free(struct map *sets);

/* Whether the build at that position is the set's first of its program. */
bool starts_program(const struct build_set *set, size_t position);
size_t count_programs(const struct build_set *set);
/* The ids of the set's devices, or of the others. `devices` is from devices_of_builds. */
struct list device_ids(const struct build_set *set, const struct map *devices, bool of_others);
/* Such as "0:0, 1:0" or, of many, "all but 2:0". */
char *devices_text(const struct build_set *set, const struct map *devices) NEVER_NULL;
/*
 * The programs' names, or the first few and a count. With `devices`, a program is followed by its
 * own devices if they are fewer than those of the whole set.
 */
struct list program_names(const struct build_set *set, const struct map *devices);
/* Commas separate the names, and lines break between them. */
void put_names(enum stream stream, enum style style, size_t indent, const struct list *names);

#endif

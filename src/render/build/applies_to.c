#include "render/build/applies_to.h"

enum { FEW_DEVICES = 4, MOST_NAMES = 8, NAMES_OF_MANY = 4 };

struct builds program_at(const struct builds *builds, size_t first)
{
    if (first == builds->count)
        return (struct builds){0};
    return (struct builds){&builds->items[first], builds_of_one_program(builds, first)};
}

size_t count_failed_programs(const struct builds *builds)
{
    size_t count = 0;
    EACH_PROGRAM (program, builds)
        count += builds_exit_status(&program) != STATUS_OK;
    return count;
}

void build_set_add(struct build_set *set, const struct build *build)
{
    /* Programs come in order, so this passes only over the builds of one. */
    size_t at = set->count;
    while (at && set->items[at - 1] > build)
        at--;
    if (at && set->items[at - 1] == build)
        return;
    *APPEND(set->items, set->count) = build;
    for (size_t i = set->count - 1; i > at; i--)
        set->items[i] = set->items[i - 1];
    set->items[at] = build;
}

struct map_entry *build_sets_add(struct map *sets, const char *key, const struct build *build)
{
    struct map_entry *entry = map_put(sets, key);
    if (!entry->pointer)
        entry->pointer = xcalloc(1, sizeof(struct build_set));
    build_set_add(entry->pointer, build);
    return entry;
}

void build_sets_free(struct map *sets)
{
    MAP_EACH (entry, sets) {
        struct build_set *set = entry->pointer;
        free(set->items);
        free(set);
    }
    map_free(sets);
}

bool starts_program(const struct build_set *set, size_t position)
{
    return !position || set->items[position]->program != set->items[position - 1]->program;
}

size_t count_programs(const struct build_set *set)
{
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++)
        count += starts_program(set, i);
    return count;
}

struct list device_ids(const struct build_set *set, const struct map *devices, bool of_others)
{
    AUTO_FREE bool *in_set = xcalloc(map_count(devices), sizeof *in_set);
    struct list ids = {0};
    EACH (build, set->items, set->count)
        in_set[map_number(devices, (*build)->device, 0)] = true;
    MAP_EACH (device, devices)
        if (in_set[device->number] != of_others)
            list_add(&ids, device->key);
    return ids;
}

char *devices_text(const struct build_set *set, const struct map *devices)
{
    AUTO(list_free) struct list ids = device_ids(set, devices, false);
    if (ids.count <= FEW_DEVICES || ids.count * 3 < map_count(devices) * 2)
        return list_join(&ids, ", ");
    AUTO(list_free) struct list others = device_ids(set, devices, true);
    AUTO_FREE char *exceptions = list_join(&others, ", ");
    return others.count ? xformat("all but %s", exceptions) : xformat("all %zu", ids.count);
}

struct list program_names(const struct build_set *set, const struct map *devices)
{
    const size_t count = count_programs(set);
    const size_t named = count > MOST_NAMES ? NAMES_OF_MANY : count;
    AUTO_FREE char *whole = devices ? devices_text(set, devices) : NULL;
    struct list names = {0};
    for (size_t at = 0; set->items && at < set->count && names.count < named;) {
        struct build_set part = {&set->items[at], 1};
        while (++at < set->count && !starts_program(set, at))
            part.count++;
        const char *name = build_name(part.items[0]);
        AUTO_FREE char *own = devices ? devices_text(&part, devices) : NULL;
        list_add_owned(&names,
                       own && !equal(own, whole) ? xformat("%s [%s]", name, own) : xstrdup(name));
    }
    if (named < count)
        list_add_owned(&names, xformat("and %zu more", count - named));
    return names;
}

void put_names(enum stream stream, enum style style, size_t indent, const struct list *names)
{
    for (size_t i = 0; i < names->count; i++) {
        AUTO_FREE char *phrase = xformat("%s%s", names->items[i], i + 1 < names->count ? "," : "");
        put_phrase(stream, style, current_column(stream) > 0, indent, phrase);
    }
}

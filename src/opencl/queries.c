#include "opencl/queries.h"

#include "base/suggest.h"

const char *group_title(enum group group)
{
    static const char *const titles[] = {
        "Platform", "Identity", "Compiler", "Compute",   "Arithmetic",   "Memory",     "Sharing",
        "Atomics",  "Images",   "Pipes",    "Execution", "Partitioning", "Extensions",
    };
    return titles[group];
}

const struct query *query_named(const char *name)
{
    for (size_t i = 0; i < query_count; i++)
        if (equal(name, queries[i].name))
            return &queries[i];
    return NULL;
}

/* In any case, and with or without a final _KHR on either side. */
static bool spells(const char *spelling, const char *name)
{
    while (*name && !equal(name, "_KHR"))
        if (!same_letter(*spelling++, *name++))
            return false;
    return !*spelling || equal_nocase(spelling, "_KHR");
}

static const struct query *query_spelled(const char *spelling)
{
    /* The registry gives these values a second name. */
    static const char *const aliases[][2] = {
        {"CL_DEVICE_QUEUE_PROPERTIES", "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"},
        {"CL_DEVICE_MAX_WORK_GROUP_SIZES", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    };
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (equal_nocase(spelling, aliases[i][0]))
            return query_named(aliases[i][1]);
    for (size_t i = 0; i < query_count; i++)
        if (spells(spelling, queries[i].name))
            return &queries[i];
    return NULL;
}

const struct query *query_lookup(const char *typed)
{
    static const char *const prefixes[] = {"", "CL_DEVICE_", "CL_"};
    const struct query *found = NULL;
    for (size_t i = 0; i < COUNT_OF(prefixes) && !found; i++) {
        AUTO_FREE char *spelling = xformat("%s%s", prefixes[i], typed);
        for (char *dash = strchr(spelling, '-'); dash; dash = strchr(dash, '-'))
            *dash = '_';
        found = query_spelled(spelling);
    }
    return found;
}

void query_suggest(struct text *message, const char *typed)
{
    struct suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < query_count; i++) {
        const char *name = queries[i].name;
        suggestion_consider(&suggestion, name);
        suggestion_consider(&suggestion,
                            name + strlen(starts_with(name, "CL_DEVICE_") ? "CL_DEVICE_" : "CL_"));
    }
    suggestion_add(message, &suggestion);
}

unsigned version_in(const char *string)
{
    enum { LARGEST_PART = 99 };
    for (const char *at = string; at && *at; at++) {
        uint64_t major = 0;
        uint64_t minor = 0;
        const char *cursor = at;
        if (scan_unsigned(&cursor, &major) && *cursor++ == '.' && scan_unsigned(&cursor, &minor) &&
            major <= LARGEST_PART && minor <= LARGEST_PART)
            return (unsigned)(major * 100 + minor);
    }
    return 0;
}

bool query_is_offered(const struct query *query, unsigned version, const char *extensions)
{
    AUTO(list_free) struct list conditions = {0};
    list_split(&conditions, query->gate, " ");
    bool offered = false;
    for (size_t i = 0; i < conditions.count; i++) {
        const char *condition = conditions.items[i];
        /* A driver that hides its version still has 1.0. */
        offered |= is_digit(*condition) ? version_in(condition) <= size_max(version, 100)
                                        : has_word(extensions, condition);
    }
    return offered;
}

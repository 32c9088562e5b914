#include "render/build/labels.h"

#include "model/driver.h"
#include "model/targets.h"
#include "render/terminal/terminal.h"

enum { LONG_PLATFORM_NAME = 16, INDENT = 4 };

static char *driver_of(const struct device *device)
{
    const char *platform = name_of(device->platform);
    const char *version = string_or(property_text(device->entry, "CL_DRIVER_VERSION"), "");
    if (!*version || starts_with(version, platform))
        return xstrdup(*version ? version : platform);
    /* A long name gives way to the word before the version, as in "OpenCL 3.0 PoCL 7.1 Linux". */
    AUTO(list_free) struct list words = {0};
    if (strlen(platform) > LONG_PLATFORM_NAME)
        list_split(&words, property_text(device->platform, "CL_PLATFORM_VERSION"), " ");
    for (size_t i = 3; i < words.count; i++)
        if (equal(words.items[i], version))
            return xformat("%s %s", words.items[i - 1], version);
    return xformat("%s %s", platform, version);
}

static struct device_label new_label(const struct report *report, const char *id)
{
    const struct offline_target *target = offline_targets_find(report->targets, id);
    if (!target) {
        const struct device device = report_device(report, id);
        return (struct device_label){id, false, xstrdup(name_of(device.entry)), driver_of(&device)};
    }
    const char *version = string_or(target->version, "");
    return (struct device_label){
        .id = id,
        .is_target = true,
        .name = xformat("%s%s%s", string_or(target->compiler, "?"), *version ? " " : "", version),
        .driver = xstrdup(target->exact ? "exact" : "only the language was checked"),
        .needs_driver = !target->exact};
}

/*
 * Sets needs_driver if a device of another platform looks like this one. True if even their
 * drivers read the same.
 */
static bool find_look_alikes(const struct report *report, const struct device_labels *labels,
                             struct device_label *label)
{
    const struct device mine = report_device(report, label->id);
    bool has_double = false;
    EACH (other, labels->items, mine.entry ? labels->count : 0) {
        const struct device theirs = report_device(report, other->id);
        if (!theirs.entry || theirs.platform == mine.platform)
            continue;
        const bool same_name = equal(other->name, label->name);
        label->needs_driver |= same_name || equal(name_of(theirs.platform), name_of(mine.platform));
        has_double |=
            same_name && theirs.driver != mine.driver && equal(other->driver, label->driver);
    }
    return has_double;
}

/* Where all else is the same, the file that registers the driver tells two devices apart. */
static void tell_apart(const struct report *report, const struct device_labels *labels)
{
    AUTO_FREE bool *has_double = xcalloc(labels->count, sizeof *has_double);
    EACH (label, labels->items, labels->count)
        has_double[label - labels->items] = find_look_alikes(report, labels, label);
    EACH (label, labels->items, labels->count) {
        if (has_double[label - labels->items]) {
            AUTO_FREE char *driver = label->driver;
            label->driver =
                xformat("%s (%s)", driver, driver_label(report_device(report, label->id).driver));
        }
    }
}

struct device_labels label_devices(const struct report *report, const struct list *ids)
{
    struct device_labels labels = {0};
    EACH (id, ids->items, ids->count)
        map_add(&labels.positions, *id);
    MAP_EACH (entry, &labels.positions) {
        entry->number = labels.count;
        *APPEND(labels.items, labels.count) = new_label(report, entry->key);
    }
    tell_apart(report, &labels);
    return labels;
}

size_t label_position(const struct device_labels *labels, const char *id)
{
    return (size_t)map_number(&labels->positions, id, 0);
}

const struct device_label *label_of(const struct device_labels *labels, const char *id)
{
    return &labels->items[label_position(labels, id)];
}

const char *label_kind(const struct device_label *label)
{
    return label->is_target ? "target" : "device";
}

/* Emacs would take a line that starts with the bare id for an error's line and column. */
void put_label_id(const struct device_labels *labels, const struct device_label *label)
{
    const size_t most = terminal_width(OUT) / 3;
    size_t widest = 0;
    EACH (other, labels->items, labels->count)
        if (text_width(other->id) <= most)
            widest = size_max(widest, text_width(other->id));
    put(OUT, BOLD, "%s ", label_kind(label));
    const size_t start = current_column(OUT);
    put_folded(OUT, BOLD, start, label->id);
    pad_to(OUT, start + widest, 0);
}

void put_label_line(const struct device_labels *labels, const struct device_label *label)
{
    AUTO_FREE char *words = xformat("%s, %s", label->name, label->driver);
    put_label_id(labels, label);
    put_phrase(OUT, PLAIN, 2, INDENT, words);
    if (label->twins)
        put_phrase(OUT, DIM, 1, INDENT, label->twins);
    end_line(OUT);
}

void device_labels_free(struct device_labels *labels)
{
    EACH (label, labels->items, labels->count) {
        free(label->name);
        free(label->driver);
        free(label->twins);
    }
    free(labels->items);
    map_free(&labels->positions);
}

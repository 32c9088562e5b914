/* What `diff` finds between saved reports. doc/reports.md has the keys. */
#ifndef CLPROBE_MODEL_COMPARISON_H
#define CLPROBE_MODEL_COMPARISON_H

#include "base/codec.h"

enum part_kind { PART_LOADER, PART_DRIVER, PART_PLATFORM, PART_DEVICE };
enum change_kind { CHANGE_OF_VALUE, CHANGE_GAINED, CHANGE_LOST };

/* A part of a machine that has come or gone, or one of its values that has changed. */
struct change {
    enum change_kind kind;
    enum part_kind part_kind;
    char *part_title;
    /* For CHANGE_OF_VALUE. A side that does not report the property is NULL. */
    bool has_values;
    char *property;
    js *before;
    js *after;
    /* For two lists of names. */
    bool has_names;
    struct list gained;
    struct list lost;
};

/* Reports of machines that are alike, and how they differ from the first group's. */
struct report_group {
    struct list paths;
    struct change *changes;
    size_t change_count;
};

struct report_groups {
    struct report_group *items;
    size_t count;
};

/* Its key stands at the top of the report. */
extern const struct codec report_groups_codec;

const char *part_kind_name(enum part_kind kind);
const char *change_kind_name(enum change_kind kind);

#endif

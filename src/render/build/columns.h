/* What to call the devices and targets that were built for. */
#ifndef CLPROBE_RENDER_BUILD_COLUMNS_H
#define CLPROBE_RENDER_BUILD_COLUMNS_H

#include "model/build.h"

struct column {
    /* Borrowed from the report. */
    const char *id;
    /* "device" or "target". */
    const char *kind;
    /* The device's name, or the target's compiler. */
    char *name;
    /* Such as "PoCL 7.1", or whether a target is exact. */
    char *driver;
    /* The name alone would leave in doubt what built it. */
    bool needs_driver;
    /* Such as "(and identical 0:1)", or NULL. */
    char *twins;
};

struct columns {
    struct column *items;
    size_t count;
    /* As devices_of_builds gives them. */
    js *positions;
};

struct columns columns_of(const struct report *report);
size_t column_position(const struct columns *columns, const js *build);
/* Puts "device 0:0", padded so that what follows lines up for all columns. */
void put_column_id(const struct columns *columns, const struct column *column);
void columns_free(struct columns *columns);

#endif

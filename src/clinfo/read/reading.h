/* The machine that is put together as one of clinfo's forms is read. */
#ifndef CLPROBE_CLINFO_READ_READING_H
#define CLPROBE_CLINFO_READ_READING_H

#include "clinfo/clinfo.h"

/* clinfo describes all platforms first, and then opens each again to list its devices. */
struct read_platform {
    js *owner;
    /* How many devices it is said to have. */
    struct known_number device_count;
};

struct reading {
    struct report *report;
    struct read_platform *platforms;
    size_t count;
    /* How many there are said to be, and how often that was said. */
    struct known_number platform_count;
    size_t outputs;
    /* The owners that get the next properties, or NULL. */
    js *platform;
    js *device;
};

/* Adds platforms without properties as far as needed, and makes this the current one. */
struct read_platform *reading_enter_platform(struct reading *reading, size_t index);
/* Adds a device to the current platform. */
void reading_add_device(struct reading *reading);
/*
 * Gives the current platform or device a property, unless it has it. The value is spelled as in
 * --raw, or with the `words` of the human form, which may be NULL.
 */
void reading_set(const struct reading *reading, const char *name, const struct constant *words,
                 const char *value);
/* The same for the loader's properties. False if the name is none of those. */
bool reading_set_loader(const struct reading *reading, const char *name, const char *value);

/* NULL if the text is no such value, or cannot hold all of it. */
js *clinfo_parse_value(const struct query *query, const struct constant *words, const char *text);
/* Whether a line can be the rest of a list of extensions that a terminal has wrapped. */
bool clinfo_continues_extensions(const char *line);
/* Reads a decimal or hexadecimal number after any blanks, and advances the cursor. */
bool clinfo_scan_number(const char **cursor, uint64_t *number);

/* The human form and --raw. */
void clinfo_read_lines(struct reading *reading, const char *text);
void clinfo_read_json(struct reading *reading, const char *text);

#endif

/* Finds the labels of the human form and of --raw in a text that may have lost its layout. */
#ifndef CLPROBE_CLINFO_READ_LABELS_H
#define CLPROBE_CLINFO_READ_LABELS_H

#include "clinfo/human.h"

enum label_kind {
    LABEL_NONE,
    LABEL_PROPERTY,
    /* One bit of the property above it, with Yes or No. */
    LABEL_FLAG,
    LABEL_PLATFORM_COUNT,
    LABEL_DEVICE_COUNT,
    /* It opens a part that names devices and does not describe this machine's. */
    LABEL_OFFLINE_DEVICES,
    LABEL_NULL_PLATFORM,
};

struct label {
    enum label_kind kind;
    /* For a property. The row is NULL for one of --raw's, and for the loader's. */
    const char *name;
    const struct human_row *row;
    uint64_t bit;
    /* Where the line's text before it ends, and where its value begins. */
    const char *start;
    const char *value;
};

struct label_search {
    /* Whether values still stand two blanks or more from their labels. */
    bool has_columns;
    /* The words of the flags that may come next, or NULL. */
    const struct constant *flags;
};

/* The first label of a text whose lines start without blanks. At the end it is LABEL_NONE. */
struct label label_first(const struct label_search *search, const char *text);
struct label label_after(const struct label_search *search, const struct label *previous);

#endif

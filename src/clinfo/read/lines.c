/* Reads the human form and --raw. A value is the text from its label to the next one. */
#include "clinfo/read/labels.h"
#include "clinfo/read/reading.h"

#include <inttypes.h>

struct walk {
    struct reading *reading;
    struct label_search search;
    /* A platform's name opens its description or its devices, as the next label will show. */
    char *platform_name;
    /* The first platform whose devices have not come yet. */
    size_t unopened;
    /* The kind of the label that has opened a part to skip. */
    enum label_kind skipping;
    /* The row whose flags are being read, with the bits that have said Yes, and Yes or No. */
    const struct human_row *flags;
    uint64_t set_bits;
    uint64_t seen_bits;
};

static void set_number(const struct reading *reading, const char *name, uint64_t number)
{
    AUTO_FREE char *digits = xformat("%" PRIu64, number);
    reading_set(reading, name, NULL, digits);
}

/* Both forms leave out or misname the floating-point atomics for local memory. */
static bool is_garbled(const char *name)
{
    return ends_with(name, "_FP_ATOMIC_CAPABILITIES_EXT");
}

static void expect_flags(struct walk *walk, const struct human_row *row)
{
    if (row && row->heading)
        row = row[1].label && !*row[1].label ? row + 1 : NULL;
    const bool has_flags = row && (row->write == human_flags || row->write == human_svm ||
                                   row->write == human_host_queue);
    walk->flags = has_flags && !is_garbled(row->name) ? row : NULL;
    walk->search.flags = has_flags ? row->words : NULL;
    walk->set_bits = walk->seen_bits = 0;
}

static void read_flag(struct walk *walk, uint64_t bit, const char *value)
{
    uint64_t all = 0;
    if (!walk->flags)
        return;
    for (const struct constant *word = walk->flags->words; word->name; word++)
        all |= word->value;
    walk->set_bits |= starts_with(value, "Yes") ? bit : 0;
    walk->seen_bits |= starts_with(value, "Yes") || starts_with(value, "No") ? bit : 0;
    if (walk->seen_bits == all)
        set_number(walk->reading, walk->flags->name, walk->set_bits);
}

/* Such as "0-5, 7". */
static void read_bit_ranges(const struct reading *reading, const char *name, const char *value)
{
    uint64_t bits = 0;
    for (uint64_t first = 0; clinfo_scan_number(&value, &first); value += *value == ',') {
        uint64_t last = first;
        if (*value == '-' && (value++, !clinfo_scan_number(&value, &last)))
            return;
        for (; first <= last && first < 64; first++)
            bits |= UINT64_C(1) << first;
    }
    if (bits)
        set_number(reading, name, bits);
}

/* A row with several numbers, as in "4096x4096 pixels", "8 / 4" or "8.6". */
static void read_joined(const struct reading *reading, const struct human_row *row,
                        const char *value)
{
    AUTO(list_free) struct list names = {0};
    uint64_t number = 0;
    list_add(&names, row->name);
    list_split(&names, row->with, " ");
    for (size_t i = 0; i < names.count && scan_unsigned(&value, &number); i++) {
        set_number(reading, names.items[i], number);
        value += strspn(value, "x./ ");
    }
}

static void read_row(const struct reading *reading, const struct human_row *row, const char *value)
{
    /* Beside these labels clinfo prints something else than the property. */
    if (row->heading || row->write == human_nvidia_topology || contains(row->name, "_PLANAR_YUV_"))
        return;
    if (*value != '<' && row->write == human_address_bits) {
        reading_set(reading, row->name, NULL, value);
        if (contains(value, "-Endian"))
            reading_set(reading, row->with, NULL, contains(value, "Little") ? "Yes" : "No");
    } else if (*value != '<' && row->write == human_bit_ranges) {
        read_bit_ranges(reading, row->name, value);
    } else if (*value != '<' && row->with) {
        read_joined(reading, row, value);
    } else if (*value == '<' || !row->words || row->write == human_words) {
        reading_set(reading, row->name, row->words, value);
    }
}

static struct read_platform *enter_named_platform(struct walk *walk, size_t index)
{
    struct read_platform *platform = reading_enter_platform(walk->reading, index);
    if (walk->platform_name)
        reading_set(walk->reading, "CL_PLATFORM_NAME", NULL, walk->platform_name);
    set_string(&walk->platform_name, NULL);
    return platform;
}

static struct read_platform *open_platform(struct walk *walk)
{
    const struct reading *reading = walk->reading;
    AUTO_JS js *name = clinfo_parse_value(query_named("CL_PLATFORM_NAME"), NULL,
                                          string_or(walk->platform_name, ""));
    while (walk->unopened < reading->count &&
           !js_equal(name, property(reading->platforms[walk->unopened].owner, "CL_PLATFORM_NAME")))
        walk->unopened++;
    return enter_named_platform(walk, walk->unopened++);
}

static void read_property(struct walk *walk, const struct label *label, const char *value)
{
    struct reading *reading = walk->reading;
    const bool names_platform = equal(label->name, "CL_PLATFORM_NAME");
    AUTO_FREE char *line = xstrndup(value, strcspn(value, "\n"));
    if (names_platform && walk->skipping == LABEL_OFFLINE_DEVICES)
        walk->skipping = LABEL_NONE;
    if (reading_set_loader(reading, label->name, line) || walk->skipping)
        return;
    if (names_platform) {
        set_string(&walk->platform_name, line);
        reading->device = NULL;
        return;
    }
    if (walk->platform_name && starts_with(label->name, "CL_PLATFORM_"))
        enter_named_platform(walk, reading->count);
    else if (walk->platform_name)
        open_platform(walk);
    if (equal(label->name, "CL_DEVICE_NAME"))
        reading_add_device(reading);
    if (label->row)
        read_row(reading, label->row, value);
    else if (!is_garbled(label->name))
        reading_set(reading, label->name, NULL, value);
}

static void read_entry(struct walk *walk, const struct label *label, const char *value)
{
    struct known_number count = {0};
    const char *cursor = value;
    count.known = clinfo_scan_number(&cursor, &count.value);
    if (label->kind == LABEL_PROPERTY) {
        read_property(walk, label, value);
    } else if (label->kind == LABEL_FLAG) {
        read_flag(walk, label->bit, value);
    } else if (label->kind == LABEL_PLATFORM_COUNT) {
        walk->reading->outputs += count.known;
        if (count.known)
            walk->reading->platform_count = count;
    } else if (label->kind == LABEL_DEVICE_COUNT) {
        if (!walk->skipping && count.known)
            open_platform(walk)->device_count = count;
    } else {
        walk->skipping = label->kind;
        walk->reading->device = NULL;
    }
}

/* Where the text ends in a value, a number may lack digits, and a list its last items. */
static bool may_be_cut(const struct label *label, const struct label *next, const char *value)
{
    const struct query *query = query_named(label->name);
    const char *last_line = strrchr(value, '\n');
    if (next->kind || !query)
        return false;
    return query->type == AS_NAME_VERSIONS || !last_line ||
           (query->type == AS_WORDS && clinfo_continues_extensions(last_line + 1));
}

void clinfo_read_lines(struct reading *reading, const char *text)
{
    struct walk walk = {reading};
    walk.search.has_columns = contains(text, "Device Name  ") || contains(text, "_NAME  ");
    for (struct label label = label_first(&walk.search, text); label.kind;) {
        if (label.kind != LABEL_FLAG)
            expect_flags(&walk, label.row);
        const struct label next = label_after(&walk.search, &label);
        AUTO_FREE char *value = xstrndup(label.value, (size_t)(next.start - label.value));
        if (!may_be_cut(&label, &next, value))
            read_entry(&walk, &label, value);
        label = next;
    }
    free(walk.platform_name);
}

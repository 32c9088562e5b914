#include "clinfo/human.h"

#include "clinfo/clinfo.h"
#include "model/device.h"
#include "opencl/decode.h"

#include <inttypes.h>
#include <time.h>

/* Names in a list of versions or of queue families are padded to this. */
enum { NAME_WIDTH = 65 };

void human_label(struct text *line, const char *label)
{
    text_format(line, "  %-*s  ", CLINFO_VALUE_COLUMN - 4, label);
}

static uint64_t number_in(const js *value)
{
    uint64_t number = 0;
    js_as_uint(value, &number);
    return number;
}

static const struct query *query_of(const struct human_cell *cell)
{
    return query_lookup(cell->row->name);
}

static const char *mark_of(const struct human_cell *cell)
{
    return cell->row->mark ? cell->row->mark : "";
}

static void add_answer(struct human_cell *cell, const char *word, bool yes)
{
    struct text line = {0};
    AUTO_FREE char *label = xformat("  %s", word);
    human_label(&line, label);
    text_put(&line, yes ? "Yes" : "No");
    list_add_owned(&cell->below, text_take(&line));
}

/* The first goes beside the label, and the others below the first. Takes over the entry. */
static void add_entry(struct human_cell *cell, char *entry)
{
    if (cell->text.length)
        list_add_owned(&cell->below, xformat("%*s%s", CLINFO_VALUE_COLUMN, "", entry));
    else
        text_put(&cell->text, entry);
    free(entry);
}

void human_plain(struct human_cell *cell)
{
    if (js_is_bool(cell->value))
        text_put(&cell->text, js_as_bool(cell->value) ? "Yes" : "No");
    else
        js_join(&cell->text, cell->value, "");
    text_put(&cell->text, mark_of(cell));
}

void human_mark(struct human_cell *cell)
{
    text_put(&cell->text, mark_of(cell));
}

void human_as_raw(struct human_cell *cell)
{
    clinfo_raw_value(&cell->text, cell->row->name, cell->owner, cell->value);
}

static void add_word(struct text *text, const struct constant *words, uint64_t value)
{
    AUTO_JS js *word = decode_enum(words, value);
    text_separate(text, ", ");
    text_put(text, js_as_text(word));
}

void human_words(struct human_cell *cell)
{
    const struct query *query = query_of(cell);
    AUTO_JS js *names = js_is_array(cell->value) ? clinfo_names(query, cell->value) : NULL;
    JS_EACH (name, names)
        add_word(&cell->text, cell->row->words, encode_names(query->names, name));
    if (!names)
        add_word(&cell->text, cell->row->words, encode_names(query->names, cell->value));
}

void human_flags(struct human_cell *cell)
{
    const uint64_t bits = encode_names(query_of(cell)->names, cell->value);
    human_mark(cell);
    for (const struct constant *word = cell->row->words; word->name; word++)
        add_answer(cell, word->name, bits & word->value);
}

void human_host_queue(struct human_cell *cell)
{
    human_flags(cell);
    if (device_has(cell->owner, "cl_intel_exec_by_local_thread"))
        add_answer(cell, "Local thread execution (Intel)", true);
}

void human_svm(struct human_cell *cell)
{
    const bool amd = device_has(cell->owner, "cl_amd_svm");
    text_put(&cell->text, !amd                                 ? "(core)"
                          : device_version(cell->owner) >= 200 ? "(core, cl_amd_svm)"
                                                               : "(cl_amd_svm)");
    human_flags(cell);
}

void human_origin(struct human_cell *cell)
{
    AUTO(list_free) struct list extensions = {0};
    list_split(&extensions, cell->row->mark, " ");
    const char *origin = extensions.count ? "n/a" : "core";
    for (size_t i = extensions.count; i-- > 0;)
        if (device_has(cell->owner, extensions.items[i]))
            origin = extensions.items[i];
    text_format(&cell->text, "(%s)", origin);
}

void human_partition_origins(struct human_cell *cell)
{
    const bool core = device_version(cell->owner) >= 102;
    const bool fission = device_has(cell->owner, "cl_ext_device_fission");
    text_format(&cell->text, "(%s%s%s)", core ? "core" : "", core && fission ? ", " : "",
                fission ? "cl_ext_device_fission"
                : core  ? ""
                        : "n/a");
}

static void join_numbers(struct human_cell *cell, const char *separator)
{
    AUTO(list_free) struct list names = {0};
    list_split(&names, cell->row->with, " ");
    js_join(&cell->text, cell->value, separator);
    for (size_t i = 0; i < names.count; i++)
        text_format(&cell->text, "%s%" PRIu64, separator,
                    property_uint(cell->owner, names.items[i], 0));
}

void human_joined(struct human_cell *cell)
{
    join_numbers(cell, mark_of(cell));
}

void human_pixels(struct human_cell *cell)
{
    join_numbers(cell, "x");
    text_put(&cell->text, " pixels");
}

void human_hex(struct human_cell *cell)
{
    text_format(&cell->text, "%#" PRIx64, number_in(cell->value));
}

static void add_rounded_size(struct text *text, double size)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; size > 1024 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1024;
    text_format(text, " (%.4g%s)", size, units[unit]);
}

void human_size(struct human_cell *cell)
{
    const uint64_t bytes = number_in(cell->value);
    text_format(&cell->text, "%" PRIu64, bytes);
    if (bytes > 1024)
        add_rounded_size(&cell->text, (double)bytes);
}

void human_free_memory(struct human_cell *cell)
{
    JS_EACH (kibibytes, cell->value) {
        text_separate(&cell->text, " ");
        text_format(&cell->text, "%" PRIu64, number_in(kibibytes));
        add_rounded_size(&cell->text, (double)number_in(kibibytes) * 1024);
    }
}

void human_alignment(struct human_cell *cell)
{
    const uint64_t bits = number_in(cell->value);
    text_format(&cell->text, "%" PRIu64 " bits (%" PRIu64 " bytes)", bits, bits / 8);
}

void human_address_bits(struct human_cell *cell)
{
    text_format(&cell->text, "%" PRIu64 ", %s-Endian", number_in(cell->value),
                js_as_bool(property(cell->owner, cell->row->with)) ? "Little" : "Big");
}

/* clinfo takes Intel's IP version for a cl_version too. */
void human_version(struct human_cell *cell)
{
    const uint64_t packed = query_of(cell)->type == AS_IP_VERSION
                                ? js_uint_or(cell->owner, "packed_ip_version", 0)
                                : encode_version(js_as_text(cell->value));
    AUTO_JS js *version = decode_version(packed);
    text_format(&cell->text, "%#" PRIx64 " (%s)", packed, js_as_text(version));
}

void human_named_versions(struct human_cell *cell)
{
    JS_EACH (entry, cell->value) {
        const char *version = js_text_or(entry, "version", "");
        add_entry(cell, xformat("%-*s%#8x (%s)", NAME_WIDTH, js_text_or(entry, "name", ""),
                                encode_version(version), version));
    }
}

void human_vector_widths(struct human_cell *cell)
{
    text_format(&cell->text, "%8" PRIu64 " / %-8" PRIu64, number_in(cell->value),
                property_uint(cell->owner, cell->row->with, 0));
    if (cell->row->mark) {
        text_char(&cell->text, ' ');
        human_origin(cell);
    }
}

/* Such as "0-5, 7". */
void human_bit_ranges(struct human_cell *cell)
{
    const uint64_t bits = number_in(cell->value);
    for (unsigned bit = 0; bit < 64; bit++) {
        if (!(bits >> bit & 1))
            continue;
        const unsigned first = bit;
        while (bit < 63 && bits >> (bit + 1) & 1)
            bit++;
        text_separate(&cell->text, ", ");
        text_format(&cell->text, "%u", first);
        if (bit > first)
            text_format(&cell->text, "-%u", bit);
    }
}

/* The slot holds the device and the function. Older drivers do not tell the domain. */
void human_nvidia_topology(struct human_cell *cell)
{
    const uint64_t slot = property_uint(cell->owner, cell->row->with, 0);
    text_format(&cell->text, "PCI-E, %04" PRIx64 ":%02" PRIx64 ":%02" PRIx64 ".%" PRIu64,
                property_uint(cell->owner, "CL_DEVICE_PCI_DOMAIN_ID_NV", 0),
                number_in(cell->value) & 0xFF, (slot & 0xFF) >> 3, slot & 7);
}

void human_epoch_offset(struct human_cell *cell)
{
    const uint64_t nanoseconds = number_in(cell->value);
    const time_t seconds = (time_t)(nanoseconds / 1000000000);
    const struct tm *local = localtime(&seconds);
    char day[32] = "";
    char hour[32] = "";
    text_format(&cell->text, "%" PRIu64 "ns (", nanoseconds);
    /* MinGW's compiler does not know %e. */
    if (local && strftime(day, sizeof day, "%a %b", local) &&
        strftime(hour, sizeof hour, "%H:%M:%S %Y", local))
        text_format(&cell->text, "%s %2d %s", day, local->tm_mday, hour);
    text_char(&cell->text, ')');
}

static void add_family_bits(struct human_cell *cell, const char *label,
                            const struct constant *words, uint64_t bits)
{
    AUTO(text_free) struct text list = {0};
    for (const struct constant *word = words; word->name; word++)
        if (bits & word->value)
            add_word(&list, words, word->value);
    add_entry(cell, xformat("%*s  %s", NAME_WIDTH - 2, label, text_view(&list)));
}

void human_queue_families(struct human_cell *cell)
{
    JS_EACH (family, cell->value) {
        const uint64_t bits = clinfo_family_bits(family);
        add_entry(cell, xformat("%-*s(%" PRIu64 ")", NAME_WIDTH, js_text_or(family, "name", ""),
                                js_uint_or(family, "count", 0)));
        add_family_bits(cell, "Queue properties", queue_words, bits);
        add_family_bits(cell, "Capabilities", queue_capability_words, bits);
    }
}

/* Reads zebin and SPIR-V. */
#include "worker/intel/internal.h"

/* Sizes, and the offsets of fields, in 64-bit ELF. */
enum {
    FILE_CLASS = 4,
    FILE_TYPE = 16,
    FILE_SECTIONS = 40,
    FILE_SECTION_COUNT = 60,
    FILE_SECTION_NAMES = 62
};
enum { SECTION_TYPE = 4, SECTION_OFFSET = 24, SECTION_LENGTH = 32, SECTION_LINK = 40 };
enum { SECTION_SIZE = 64, SYMBOL_SIZE = 24, SYMBOL_SECTION = 6 };
enum { CLASS_64 = 2, TYPE_RELOCATABLE = 1, TYPE_ZEBIN = 0xFF12, TYPE_SYMBOLS = 2 };

/* A view into a binary. */
struct bytes {
    const char *data;
    size_t length;
};

/* Empty if the part is not wholly inside. */
static struct bytes part_of(struct bytes whole, uint64_t offset, uint64_t length)
{
    const bool inside = offset <= whole.length && length <= whole.length - offset;
    return inside ? (struct bytes){whole.data + offset, (size_t)length} : (struct bytes){"", 0};
}

/* Little-endian; 0 beyond the end. */
static uint64_t number_at(struct bytes whole, uint64_t offset, size_t width)
{
    const struct bytes field = part_of(whole, offset, width);
    uint64_t value = 0;
    for (size_t i = field.length; i-- > 0;)
        value = value << 8 | (unsigned char)field.data[i];
    return value;
}

static const char *string_at(struct bytes whole, uint64_t offset)
{
    return offset < whole.length && memchr(whole.data + offset, 0, whole.length - (size_t)offset)
               ? whole.data + offset
               : "";
}

static struct bytes section_header(struct bytes file, uint64_t index)
{
    return part_of(file, number_at(file, FILE_SECTIONS, 8) + index * SECTION_SIZE, SECTION_SIZE);
}

static struct bytes section_content(struct bytes file, uint64_t index)
{
    const struct bytes header = section_header(file, index);
    return part_of(file, number_at(header, SECTION_OFFSET, 8),
                   number_at(header, SECTION_LENGTH, 8));
}

static bool runtime_defines(const char *name)
{
    return starts_with(name, "__INTEL_") || starts_with(name, "INTEL_PATCH_") ||
           equal(name, "__SubDeviceID");
}

static void find_undefined(struct bytes symbols, struct bytes names, struct map *undefined)
{
    for (size_t at = 0; at + SYMBOL_SIZE <= symbols.length; at += SYMBOL_SIZE) {
        const char *name = string_at(names, number_at(symbols, at, 4));
        if (*name && !number_at(symbols, at + SYMBOL_SECTION, 2) && !runtime_defines(name))
            map_add(undefined, name);
    }
}

bool zebin_read(const struct text *binary, struct zebin *zebin)
{
    const struct bytes file = {text_view(binary), binary->length};
    const uint64_t type = number_at(file, FILE_TYPE, 2);
    if (number_at(file, FILE_CLASS, 1) != CLASS_64 ||
        (type != TYPE_RELOCATABLE && type != TYPE_ZEBIN))
        return false;
    const struct bytes names = section_content(file, number_at(file, FILE_SECTION_NAMES, 2));
    for (uint64_t i = 0; i < number_at(file, FILE_SECTION_COUNT, 2); i++) {
        const struct bytes header = section_header(file, i);
        const struct bytes content = section_content(file, i);
        if (equal(string_at(names, number_at(header, 0, 4)), ".ze_info")) {
            text_add(&zebin->info, content.data, content.length);
        } else if (number_at(header, SECTION_TYPE, 4) == TYPE_SYMBOLS) {
            find_undefined(content, section_content(file, number_at(header, SECTION_LINK, 4)),
                           &zebin->undefined);
        }
    }
    return true;
}

void zebin_free(struct zebin *zebin)
{
    text_free(&zebin->info);
    map_free(&zebin->undefined);
}

void spirv_exports(const struct text *module, struct list *names)
{
    enum { HEADER_SIZE = 20, OP_DECORATE = 71, DECORATION = 8, NAME = 12 };
    enum { LINKAGE_ATTRIBUTES = 41, EXPORT = 0 };
    const struct bytes all = {text_view(module), module->length};
    for (uint64_t at = HEADER_SIZE, size = 0; (size = 4 * number_at(all, at + 2, 2)); at += size) {
        const struct bytes instruction = part_of(all, at, size);
        if (number_at(instruction, 0, 2) == OP_DECORATE &&
            number_at(instruction, DECORATION, 4) == LINKAGE_ATTRIBUTES &&
            number_at(instruction, size - 4, 4) == EXPORT)
            list_add(names, string_at(instruction, NAME));
    }
}

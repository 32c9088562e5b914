/* The names and the sizes of types. */
#include "worker/clang/ir.h"

enum { DEEPEST_TYPE = 64 };

/* A place in the text of a type. */
struct reader {
    const char *at;
    const struct map *named;
    uint64_t pointer_size;
    unsigned depth;
};

size_t ir_name_length(const char *name)
{
    if (name[1] == '"')
        return 2 + strcspn(name + 2, "\"\n") + (name[2 + strcspn(name + 2, "\"\n")] == '"');
    size_t length = 1;
    while (is_identifier_char(name[length]) || name[length] == '.' || name[length] == '$')
        length++;
    return length;
}

static bool take(struct reader *reader, const char *word)
{
    reader->at += strspn(reader->at, " ");
    const bool found = starts_with(reader->at, word);
    reader->at += found ? strlen(word) : 0;
    return found;
}

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return alignment ? (size + alignment - 1) / alignment * alignment : size;
}

static struct ir_layout read_type(struct reader *reader);

static struct ir_layout read_structure(struct reader *reader, bool packed)
{
    struct ir_layout whole = {0, 1};
    do {
        const struct ir_layout member = read_type(reader);
        if (!member.alignment)
            return (struct ir_layout){0};
        whole.size = round_up(whole.size, packed ? 1 : member.alignment) + member.size;
        whole.has_pointer |= member.has_pointer;
        whole.alignment =
            packed || whole.alignment > member.alignment ? whole.alignment : member.alignment;
    } while (take(reader, ","));
    take(reader, packed ? "}>" : "}");
    whole.size = round_up(whole.size, whole.alignment);
    return whole;
}

static struct ir_layout read_sequence(struct reader *reader, bool is_vector)
{
    uint64_t count = 0;
    if (!scan_unsigned(&reader->at, &count) || !take(reader, "x"))
        return (struct ir_layout){0};
    const struct ir_layout element = read_type(reader);
    take(reader, is_vector ? ">" : "]");
    const uint64_t size = (is_vector && count == 3 ? 4 : count) * element.size;
    return (struct ir_layout){size, is_vector ? size : element.alignment, element.has_pointer};
}

static struct ir_layout read_named(struct reader *reader)
{
    AUTO_FREE char *name = xstrndup(reader->at, ir_name_length(reader->at));
    struct reader inner = *reader;
    reader->at += strlen(name);
    /* A structure may point to itself. */
    const bool is_pointer = *reader->at == '*' || starts_with(reader->at, " addrspace");
    inner.at = is_pointer ? "" : string_or(map_text(reader->named, name), "");
    return read_type(&inner);
}

static struct ir_layout pointer_layout(const struct reader *reader)
{
    return (struct ir_layout){reader->pointer_size, reader->pointer_size, true};
}

static struct ir_layout read_scalar(struct reader *reader)
{
    if (take(reader, "ptr"))
        return pointer_layout(reader);
    uint64_t bits = take(reader, "half")     ? 16
                    : take(reader, "float")  ? 32
                    : take(reader, "double") ? 64
                                             : 0;
    if (!bits && take(reader, "i"))
        scan_unsigned(&reader->at, &bits);
    return (struct ir_layout){(bits + 7) / 8, (bits + 7) / 8};
}

static struct ir_layout read_type(struct reader *reader)
{
    if (++reader->depth > DEEPEST_TYPE)
        return (struct ir_layout){0};
    struct ir_layout layout = take(reader, "<{")   ? read_structure(reader, true)
                              : take(reader, "{")  ? read_structure(reader, false)
                              : take(reader, "<")  ? read_sequence(reader, true)
                              : take(reader, "[")  ? read_sequence(reader, false)
                              : *reader->at == '%' ? read_named(reader)
                                                   : read_scalar(reader);
    for (;;) {
        if (take(reader, "addrspace("))
            reader->at += strspn(reader->at, "0123456789)");
        else if (!take(reader, "*"))
            break;
        layout = pointer_layout(reader);
    }
    reader->depth--;
    return layout;
}

struct ir_layout ir_type_layout(const char *cursor, const struct map *named, uint64_t pointer_size)
{
    return read_type(&(struct reader){cursor, named, pointer_size});
}

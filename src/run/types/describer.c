/* The macros with which a compiler describes a type, and what their answers mean. */
#include "run/types/question.h"

/* Where each fact is among the bytes of a description. */
enum { AT_SCALAR, AT_WIDTH, AT_ENUM, AT_SAMPLER, AT_SIZE };

/* The macro's name has the row of scalar_types, counted from 1. */
static void spell_scalar_test(struct text *source, size_t row)
{
    const char *name = scalar_types[row - 1].name;
    const bool is_half = equal(name, "half");
    const char *condition = is_half                 ? "defined cl_khr_fp16"
                            : equal(name, "double") ? "defined cl_khr_fp64"
                                                    : "1";
    /* Any device can point to a half. */
    text_format(source,
                "#if %s\n#define clprobe_as%zu(T) clprobe_width(T, %s)\n"
                "#else\n#define clprobe_as%zu(T) clprobe_same(T, %s)\n#endif\n",
                condition, row, name, row, is_half ? "half" : "void");
}

/* An enum is compatible with its integer type, as a typedef is, but not with another enum. */
static const char declarations[] =
    "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
    "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n"
    "enum clprobe_unsigned { clprobe_one = 1 };\n"
    "enum clprobe_signed { clprobe_minus_one = -1 };\n"
    "#define clprobe_same __builtin_types_compatible_p\n";

void spell_describer(struct text *source)
{
    text_put(source, declarations);
    text_put(source, "#define clprobe_width(T, S) (clprobe_same(T, S)");
    EACH (width, vector_widths, VECTOR_WIDTH_COUNT)
        text_format(source, " + %zu * clprobe_same(T, S##%zu)", *width, *width);
    text_put(source, ")\n");
    for (size_t i = 1; i <= SCALAR_TYPE_COUNT; i++)
        spell_scalar_test(source, i);
    text_put(source, "#define clprobe_describe(T, B)");
    for (size_t i = 1; i <= SCALAR_TYPE_COUNT; i++)
        text_format(source, " (B)[%d] += clprobe_as%zu(T) ? %zu : 0; (B)[%d] += clprobe_as%zu(T);",
                    AT_SCALAR, i, i, AT_WIDTH, i);
    text_format(source,
                " (B)[%d] = clprobe_same(T, uint) + clprobe_same(T, int) >"
                " clprobe_same(T, enum clprobe_unsigned) + clprobe_same(T, enum clprobe_signed);"
                " (B)[%d] = clprobe_same(T, sampler_t);",
                AT_ENUM, AT_SAMPLER);
    text_format(source, " clprobe_count(sizeof(T), B + %d)\n#define clprobe_count(N, B)", AT_SIZE);
    for (int i = 0; i < COUNT_BYTES; i++)
        text_format(source, " (B)[%d] = (uchar)((N) >> %d);", i, 8 * i);
    text_char(source, '\n');
}

size_t answered_count(const char *answer)
{
    size_t count = 0;
    for (size_t i = COUNT_BYTES; i--;)
        count = count << 8 | (unsigned char)answer[i];
    return count;
}

struct description answered_description(const char *answer)
{
    struct description description = {.size = answered_count(answer + AT_SIZE),
                                      .is_enum = answer[AT_ENUM],
                                      .is_sampler = answer[AT_SAMPLER]};
    const size_t row = (unsigned char)answer[AT_SCALAR];
    if (!row || row > SCALAR_TYPE_COUNT)
        return description;
    const struct data_type type = {&scalar_types[row - 1], (unsigned char)answer[AT_WIDTH]};
    /* A macro may have given "float" another meaning. */
    if (data_type_size(type) == description.size)
        description.type = type;
    return description;
}

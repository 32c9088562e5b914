#include "run/types.h"

#include "run/question.h"

/* The answer's bytes for one type. The size comes lowest byte first. */
enum { AT_SCALAR, AT_WIDTH, AT_ENUM, AT_SAMPLER, AT_SIZE, SIZE_BYTES = 4 };
enum { DESCRIPTION_BYTES = AT_SIZE + SIZE_BYTES };

static const struct {
    const char *name;
    const char *condition;
} scalars[] = {
    {NULL, NULL},
    {"char", "1"},
    {"uchar", "1"},
    {"short", "1"},
    {"ushort", "1"},
    {"int", "1"},
    {"uint", "1"},
    {"long", "1"},
    {"ulong", "1"},
    {"float", "1"},
    {"double", "defined cl_khr_fp64"},
    {"half", "defined cl_khr_fp16"},
};

/* An enum is compatible with its integer type, as a typedef is, but not with another enum. */
static const char declarations[] =
    "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
    "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n"
    "enum clprobe_unsigned { clprobe_one = 1 };\n"
    "enum clprobe_signed { clprobe_minus_one = -1 };\n"
    "#define clprobe_same __builtin_types_compatible_p\n";

/* Defines clprobe_describe(TYPE, BYTES), and the macros that it uses. */
static void spell_describer(struct text *source)
{
    static const char *const widths[] = {"2", "3", "4", "8", "16"};
    text_put(source, declarations);
    text_put(source, "#define clprobe_width(T, S) (clprobe_same(T, S)");
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        text_format(source, " + %s * clprobe_same(T, S##%s)", widths[i], widths[i]);
    text_put(source, ")\n");
    for (size_t i = 1; i < COUNT_OF(scalars); i++)
        text_format(source,
                    "#if %s\n#define clprobe_as%zu(T) clprobe_width(T, %s)\n"
                    "#else\n#define clprobe_as%zu(T) clprobe_same(T, %s)\n#endif\n",
                    scalars[i].condition, i, scalars[i].name, i,
                    /* Any device can point to a half. */
                    equal(scalars[i].name, "half") ? "half" : "void");
    text_put(source, "#define clprobe_describe(T, B)");
    for (size_t i = 1; i < COUNT_OF(scalars); i++)
        text_format(source, " (B)[%d] += clprobe_as%zu(T) ? %zu : 0; (B)[%d] += clprobe_as%zu(T);",
                    AT_SCALAR, i, i, AT_WIDTH, i);
    text_format(source,
                " (B)[%d] = clprobe_same(T, uint) + clprobe_same(T, int) >"
                " clprobe_same(T, enum clprobe_unsigned) + clprobe_same(T, enum clprobe_signed);"
                " (B)[%d] = clprobe_same(T, sampler_t);",
                AT_ENUM, AT_SAMPLER);
    for (int i = 0; i < SIZE_BYTES; i++)
        text_format(source, " (B)[%d] = (uchar)(sizeof(T) >> %d);", AT_SIZE + i, 8 * i);
    text_char(source, '\n');
}

static size_t described_size(const unsigned char *description)
{
    size_t size = 0;
    for (size_t i = SIZE_BYTES; i--;)
        size = size << 8 | description[AT_SIZE + i];
    return size;
}

static struct data_type described_type(const unsigned char *description)
{
    const size_t row = description[AT_SCALAR];
    if (!row || row >= COUNT_OF(scalars))
        return (struct data_type){0};
    struct data_type type = data_type_named(scalars[row].name, strlen(scalars[row].name));
    type.width = description[AT_WIDTH];
    /* A macro may have given "float" another meaning. */
    return data_type_size(type) == described_size(description) ? type : (struct data_type){0};
}

static bool is_in_question(const struct parameter *parameter)
{
    return (parameter->role == ROLE_VALUE || parameter->role == ROLE_BUFFER) &&
           parameter->type_name && !parameter->declared_type.scalar;
}

static void adopt(const struct run_plan *plan, const char *name, const unsigned char *description)
{
    for (size_t i = 0; i < plan->parameter_count; i++) {
        struct parameter *parameter = &plan->parameters[i];
        if (!is_in_question(parameter) || !equal(parameter->type_name, name))
            continue;
        if (description[AT_SAMPLER]) {
            parameter->role = ROLE_SAMPLER;
            continue;
        }
        parameter->learned_size = described_size(description);
        parameter->declared_type = described_type(description);
        parameter->is_enum = description[AT_ENUM];
    }
}

static void explain_division(const struct answers *answers, const char *name, size_t at,
                             struct text *error)
{
    fail(error, "%s is not the same on all devices:", name);
    for (size_t i = 0; i < COUNT_OF(answers->bytes); i++) {
        const unsigned char *description = (const unsigned char *)answers->bytes[i].data + at;
        const struct data_type type = described_type(description);
        text_put(error, i ? " and " : " ");
        if (type.scalar)
            describe_data_type(error, type);
        else
            text_format(error, "%zu bytes", described_size(description));
        text_format(error, " on %s", answers->devices[i]);
    }
    text_put(error, "; run on one at a time");
}

/* One build answers for all the names. */
static enum reply ask_about(const struct run_plan *plan, char *const *names, size_t count,
                            struct text *error)
{
    struct text source = {0};
    struct text statements = {0};
    spell_describer(&source);
    for (size_t i = 0; i < count; i++) {
        question_name_type(&source, names[i], i);
        text_format(&statements, "clprobe_describe(clprobe_type%zu, clprobe_answer + %zu)\n", i,
                    i * DESCRIPTION_BYTES);
    }
    struct answers answers;
    const enum reply reply = question_ask(
        plan, &(struct question){source.data, statements.data, count * DESCRIPTION_BYTES},
        &answers);
    for (size_t i = 0; reply != REPLY_MISSING && i < count && !error->length; i++) {
        const size_t at = i * DESCRIPTION_BYTES;
        if (reply == REPLY_GIVEN)
            adopt(plan, names[i], (const unsigned char *)answers.bytes[0].data + at);
        else if (memcmp(answers.bytes[0].data + at, answers.bytes[1].data + at,
                        DESCRIPTION_BYTES) != 0)
            explain_division(&answers, names[i], at, error);
    }
    answers_free(&answers);
    text_free(&source);
    text_free(&statements);
    return reply;
}

bool types_learn(const struct run_plan *plan, struct text *error)
{
    struct list names = {0};
    for (size_t i = 0; i < plan->parameter_count; i++)
        if (is_in_question(&plan->parameters[i]))
            list_add_once(&names, plan->parameters[i].type_name);
    /* One type without a size, such as a structure that is only declared, spoils the question. */
    if (names.count && ask_about(plan, names.items, names.count, error) == REPLY_MISSING)
        for (size_t i = 0; names.count > 1 && i < names.count && !error->length; i++)
            ask_about(plan, &names.items[i], 1, error);
    list_free(&names);
    return !error->length;
}

bool is_structure(const struct parameter *parameter)
{
    return parameter->learned_size && !parameter->declared_type.scalar;
}

size_t element_size(const struct parameter *parameter)
{
    return parameter->declared_type.scalar ? data_type_size(parameter->declared_type)
                                           : parameter->learned_size;
}

size_t elements_of(const struct parameter *parameter, const struct value *value)
{
    const size_t size = element_size(parameter);
    return size && value->count ? size_max(1, device_bytes(value) / size) : value_elements(value);
}

/* Holds each number of an initialiser against its member. The compiler gets the same list for a
 * twin of the type, in which every number is a real, and so holds what was written. */
#include "run/types/question.h"

#include <float.h>
#include <math.h>

/* The answer starts with the size of a real, in a slot of its own. */
enum { SLOT = sizeof(double) };

/* A walk over the twin's numbers, as a device has given them. */
struct twin_reader {
    const struct scalar_type *real;
    const char *written;
    /* The list has a number beyond a float, which is infinite where literals are floats. */
    bool has_huge_number;
    struct text path;
};

static void spell_vector_macro(struct text *source, const char *name, size_t width)
{
    text_format(source, "#undef %s\n#define %s clprobe_real%zu\n", name, name, width);
}

static void spell_reals(struct text *source)
{
    text_put(source,
             "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
             "typedef double clprobe_real1;\n#else\ntypedef float clprobe_real1;\n#endif\n");
    EACH (width, vector_widths, VECTOR_WIDTH_COUNT) {
        text_format(
            source,
            "typedef clprobe_real1 clprobe_real%zu __attribute__((ext_vector_type(%zu)));\n",
            *width, *width);
        EACH (scalar, scalar_types, SCALAR_TYPE_COUNT) {
            AUTO_FREE char *name = xformat("%s%zu", scalar->name, *width);
            spell_vector_macro(source, name, *width);
        }
    }
}

static void spell_aliases(struct text *source, const struct member *member)
{
    if (member->alias)
        spell_vector_macro(source, member->alias, member->type.width);
    for (size_t i = 0; i < member->member_count; i++)
        spell_aliases(source, &member->members[i]);
}

static void spell_twin(struct text *source, const struct member *member)
{
    if (member->type.scalar)
        text_format(source, "clprobe_real%zu", member->type.width);
    else
        text_put(source, member->is_union ? "union { " : "struct { ");
    for (size_t i = 0; i < member->member_count; i++) {
        spell_twin(source, &member->members[i]);
        text_put(source, "; ");
    }
    text_format(source, "%s %s", member->type.scalar ? "" : "}", member->name ? member->name : "");
    for (size_t i = 0; i < member->dimensions; i++)
        text_format(source, "[%zu]", member->lengths[i]);
}

/* Returns how many numbers the statements copy. */
static size_t spell_copies(struct text *source, const struct member *member, struct text *path)
{
    const size_t length = path->length;
    if (member->name)
        text_format(path, ".%s", member->name);
    for (size_t i = 0; i < member->dimensions; i++) {
        text_format(source, "clprobe_each(clprobe_%zu, %zu) ", path->length, member->lengths[i]);
        text_format(path, "[clprobe_%zu]", path->length);
    }
    size_t count = member->type.scalar ? member->type.width : 0;
    text_put(source, "{\n");
    if (count == 1)
        text_format(source, "*clprobe_next++ = %s;\n", path->data);
    for (size_t i = 0; count > 1 && i < count; i++)
        text_format(source, "*clprobe_next++ = %s.s%zx;\n", path->data, i);
    for (size_t i = 0; i < member->member_count; i++)
        count += spell_copies(source, &member->members[i], path);
    text_put(source, "}\n");
    text_truncate(path, length);
    return count * member_elements(member);
}

static void spell_twin_question(struct question *question, const struct parameter *parameter,
                                const char *list, size_t count)
{
    const struct member *whole = &parameter->layout->whole;
    struct text *declarations = &question->declarations;
    AUTO(text_free) struct text path = {0};
    spell_reals(declarations);
    spell_aliases(declarations, whole);
    if (whole->type.width > 1 && !strchr(parameter->type_name, ' '))
        spell_vector_macro(declarations, parameter->type_name, whole->type.width);
    text_put(declarations, "#define clprobe_each(i, n) for (uint i = 0; i < n; i++)\ntypedef ");
    spell_twin(declarations, whole);
    text_put(declarations, "clprobe_twin;\n");
    text_format(
        &question->statements,
        "#if !clprobe_mislays_constants\n__constant\n#endif\n"
        "clprobe_twin clprobe_twins[] = {%s};\n"
        "__global clprobe_real1 *clprobe_next = (__global clprobe_real1 *)(clprobe_answer + %d);\n"
        "*clprobe_answer = sizeof *clprobe_next;\nclprobe_each(clprobe_i, %zu) ",
        list, SLOT, count);
    text_put(&path, "clprobe_twins[clprobe_i]");
    const size_t numbers = count * spell_copies(&question->statements, whole, &path);
    question->answer_size = (1 + numbers) * SLOT;
}

static double as_real(const struct twin_reader *reader, double number)
{
    return reader->real->size == sizeof(float) && fabs(number) <= FLT_MAX ? (float)number : number;
}

static bool check_number(struct twin_reader *reader, const struct scalar_type *type,
                         const char *stored, bool in_union, struct text *error)
{
    const double written = number_load(reader->real, reader->written).real;
    reader->written += reader->real->size;
    const char *name = reader->path.length ? reader->path.data + 1 : "the value";
    const double held = number_load(type, stored).real;
    if (type->number_class == FLOATING_POINT) {
        char room[SLOT];
        if (isinf(written) && reader->has_huge_number)
            return fail(error, "a number is out of range for %s, of type %s", name, type->name);
        if (!number_store(type, (struct number){.real = written}, room))
            return fail(error, "%g is out of range for %s, of type %s", written, name, type->name);
        /* Only the member of a union that was set has the number that its twin has. */
        return !in_union || isnan(written) ||
               !islessgreater(as_real(reader, held),
                              as_real(reader, number_load(type, room).real)) ||
               fail(error, "%g is out of range for its member", written);
    }
    if (floor(written) < written)
        return fail(
            error,
            "%s, of type %s, is given a fraction, %g; a cast, as in (int)(5/2.0), cuts it off",
            name, type->name, written);
    const bool is_signed = type->number_class == SIGNED_INTEGER;
    const double span = ldexp(1, 8 * (int)type->size - is_signed);
    return (written >= (is_signed ? -span : 0) && written <= as_real(reader, span - 1) &&
            (!in_union || !islessgreater(as_real(reader, held), written))) ||
           fail(error, "%g is out of range for %s, of type %s", written, name, type->name);
}

/* Reads all of the member's numbers, and keeps the first complaint. */
static void check_member(struct twin_reader *reader, const struct member *member, const char *bytes,
                         bool in_union, struct text *error)
{
    const size_t length = reader->path.length;
    const struct data_type type = member->type;
    if (member->name)
        text_format(&reader->path, ".%s", member->name);
    for (size_t element = 0; element < member_elements(member); element++, bytes += member->size) {
        const size_t parts = type.scalar ? type.width : member->member_count;
        AUTO(text_free) struct text first = {0};
        size_t failures = 0;
        for (size_t i = 0; i < parts; i++) {
            AUTO(text_free) struct text reason = {0};
            if (type.scalar)
                check_number(reader, type.scalar, bytes + member->offset + i * type.scalar->size,
                             in_union, &reason);
            else
                check_member(reader, &member->members[i], bytes, in_union || member->is_union,
                             &reason);
            if (reason.length && !failures++)
                text_put(&first, reason.data);
        }
        if (failures && !error->length && (!member->is_union || failures == parts))
            text_put(error, first.data);
    }
    text_truncate(&reader->path, length);
}

static bool has_huge_number(const char *list)
{
    for (const char *at = list; *at; at++) {
        const bool starts = at == list || (!is_identifier_char(at[-1]) && at[-1] != '.');
        if (starts && (is_digit(*at) || *at == '.') && strtod(at, NULL) >= 0x1.ffffffp127)
            return true;
    }
    return false;
}

bool check_member_fit(const struct run_plan *plan, struct parameter *parameter, const char *list,
                      const struct text *bytes, struct text *error)
{
    const struct layout *layout = parameter->layout;
    const size_t count = layout ? bytes->length / layout->whole.size : 0;
    AUTO(question_free) struct question question = {0};
    if (layout)
        spell_twin_question(&question, parameter, list, count);
    if (!layout || question_ask(plan, &question) == REPLY_MISSING) {
        parameter->is_unchecked = true;
        return true;
    }
    /* Devices differ in their widest real. */
    for (size_t i = 0; i < COUNT_OF(question.answers) && question.answers[i].length; i++) {
        const char *answer = question.answers[i].data;
        struct twin_reader reader = {
            scalar_type_of(FLOATING_POINT, *answer == SLOT ? SLOT : sizeof(float)), answer + SLOT,
            has_huge_number(list)};
        for (size_t element = 0; element < count; element++)
            check_member(&reader, &layout->whole, bytes->data + element * layout->whole.size, false,
                         error);
        text_free(&reader.path);
    }
    return !error->length;
}

/* C initialisers such as {1.5,2}, which the devices' compilers turn into bytes. */
#include "run/types/question.h"

/* The least constant memory of OpenCL 1.2, and less nesting than any compiler takes. */
enum { MOST_BYTES = 65536, DEEPEST = 64 };

#define BLANKS " \t\r\n"

/* Nothing here can start a statement, a directive, a string, a digraph or a trigraph. */
static bool check_characters(const char *list, struct text *error)
{
    for (const char *at = list; *at; at++)
        if (!is_identifier_char(*at) && !strchr(BLANKS "{}()[].,=+-*/|&^~<>", *at))
            return *at > ' ' && *at <= '~'
                       ? fail(error, "an initialiser cannot hold '%c'", *at)
                       : fail(error, "an initialiser cannot hold the byte 0x%02X", *at & 0xFF);
    return (!contains(list, "/*") && !contains(list, "//")) ||
           fail(error, "an initialiser cannot hold a comment");
}

/* Advances past the brace that closes the one at the cursor. */
static bool skip_braces(const char **cursor, struct text *error)
{
    static const char openers[] = "{([";
    static const char closers[] = "})]";
    char awaited[DEEPEST] = {0};
    size_t depth = 0;
    do {
        const char next = *(*cursor)++;
        if (!next)
            return fail(error, "the initialiser lacks a '%c'", awaited[depth ? depth - 1 : 0]);
        if (strchr(openers, next) && depth == DEEPEST)
            return fail(error, "the initialiser is nested more than %d deep", DEEPEST);
        if (strchr(openers, next))
            awaited[depth++] = closers[strchr(openers, next) - openers];
        else if (strchr(closers, next) && (!depth || awaited[--depth] != next))
            return fail(error, "the initialiser has a stray '%c'", next);
    } while (depth);
    return true;
}

static bool count_initialisers(const char *list, size_t *count, struct text *error)
{
    while (*list == '{') {
        if (!skip_braces(&list, error))
            return false;
        ++*count;
        list += strspn(list, BLANKS);
        if (!*list)
            return true;
        if (*list != ',')
            break;
        list += 1 + strspn(list + 1, BLANKS);
    }
    return fail(error, "only ',' and another initialiser can follow the closing brace");
}

/* Spells the list so that no member is a constant. The compiler then stores each by itself. */
static void spell_at_run_time(struct text *source, const char *list)
{
    while (*list) {
        size_t length = 0;
        for (size_t depth = 0; list[length] && (depth || !strchr("{},=", list[length])); length++)
            depth = depth + (list[length] == '(') - (list[length] == ')');
        if (strspn(list, BLANKS) < length && (list[length] == ',' || list[length] == '}'))
            text_put(source, "clprobe_never ? 0 : ");
        text_add(source, list, length);
        list += length;
        if (*list)
            text_char(source, *list++);
    }
}

/*
 * A constant's padding is zeros on most devices. Where it is not, a variable that is cleared before
 * its initialiser runs keeps its zeros, and masks it. Where constants are laid out wrongly, that
 * variable alone is the answer. Not every device gets the variable, since rusticl 22 misreads the
 * bytes of a private structure.
 */
static void spell_statements(struct text *source, const char *list, size_t count, size_t size)
{
    text_format(
        source,
        "#define clprobe_each for (uint clprobe_i = 0; clprobe_i < %zu; clprobe_i++)\n"
        "#define clprobe_byte(space, of) ((volatile space uchar *)of)[clprobe_i]\n"
        "int clprobe_never = clprobe_answer[0];\n"
        "clprobe_each clprobe_answer[clprobe_i] = clprobe_byte(__constant, clprobe_constant);\n"
        "#if clprobe_mislays_constants\n"
        "clprobe_each clprobe_answer[clprobe_i] = 0xFF;\n"
        "#endif\n"
        "#if clprobe_dirty_padding || clprobe_mislays_constants\n"
        "goto clprobe_clear;\n"
        "clprobe_store:;\n"
        "clprobe_type0 clprobe_variable[%zu] = {",
        size, count);
    spell_at_run_time(source, list);
    text_put(
        source,
        "};\n"
        "clprobe_each clprobe_answer[clprobe_i] &= clprobe_byte(__private, clprobe_variable);\n"
        "goto clprobe_end;\n"
        "clprobe_clear:\n"
        "clprobe_each clprobe_byte(__private, clprobe_variable) = 0;\n"
        "goto clprobe_store;\n"
        "clprobe_end:;\n"
        "#endif");
}

static void spell_pragmas(struct text *source, const char *treatment, const char *warnings)
{
    AUTO(list_free) struct list names = {0};
    list_split(&names, warnings, " ");
    EACH (name, names.items, names.count)
        text_format(source, "#pragma clang diagnostic %s \"-W%s\"\n", treatment, *name);
}

static void spell_declarations(struct text *source, const char *list)
{
    /* In older compilers, such as NVIDIA's, only -Weverything covers excess elements. */
    text_put(source, "#pragma clang diagnostic push\n"
                     "#ifdef __has_warning\n#if !__has_warning(\"-Wexcess-initializers\")\n");
    spell_pragmas(source, "error", "everything");
    spell_pragmas(source, "ignored",
                  "unknown-warning-option unknown-pragmas all extra pedantic gnu conversion "
                  "double-promotion assign-enum braced-scalar-init float-equal padded "
                  "disabled-macro-expansion missing-variable-declarations");
    text_put(source, "#endif\n#endif\n");
    /* C only warns of these, and goes on with another value than was written. */
    spell_pragmas(
        source, "error",
        "excess-initializers literal-conversion constant-conversion literal-range integer-overflow "
        "initializer-overrides sign-conversion float-overflow-conversion");
    text_format(source,
                "__constant clprobe_type0 clprobe_constant[] = {%s};\n"
                "#pragma clang diagnostic pop\n",
                list);
}

bool initialisers_lay_out(const struct run_plan *plan, struct parameter *parameter,
                          const char *list, struct text *bytes, struct text *error)
{
    const size_t size = element_size(parameter);
    size_t count = 0;
    if (!check_characters(list, error) || !count_initialisers(list, &count, error))
        return false;
    if (!size || !parameter->type_name)
        return fail(error, "no compiler has told the layout of its type, so it takes no "
                           "initialiser; give TYPE:VALUE, or raw bytes as @FILE");
    if (count > MOST_BYTES / size)
        return fail(error, "initialisers can fill 64 KiB at most; give raw bytes as @FILE");

    AUTO(question_free) struct question question = {.answer_size = count * size};
    question_name_type(&question, parameter->type_name, 0);
    spell_declarations(&question.declarations, list);
    spell_statements(&question.statements, list, count, count * size);
    const enum reply reply = question_ask(plan, &question);
    if (reply == REPLY_DIVIDED)
        return fail(error, "devices %s and %s lay it out differently; run on one at a time",
                    question.devices[0], question.devices[1]);
    if (reply == REPLY_MISSING)
        return fail(error, "%s", text_view(&question.reason));
    text_add(bytes, question.answers[0].data, question.answers[0].length);
    return check_member_fit(plan, parameter, list, bytes, error);
}

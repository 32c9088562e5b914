#include "source/scan/outline.h"

/* Without these limits, the words for a chain or a nest would grow with the square of its length.
 */
enum { MOST_EARLIER_TESTS = 64, MOST_LEVELS = 64 };

char *tested_macro(const char *test, bool *negated)
{
    struct lexer lexer = lexer_open(test);
    struct token token = lexer_next(&lexer);
    *negated = token.mark == '!';
    if (*negated)
        token = lexer_next(&lexer);
    if (!token_is(&token, "defined"))
        return NULL;
    token = lexer_next(&lexer);
    const bool enclosed = token.mark == '(';
    if (enclosed)
        token = lexer_next(&lexer);
    if (token.kind != TOKEN_WORD || (enclosed && lexer_next(&lexer).mark != ')'))
        return NULL;
    return lexer_next(&lexer).kind == TOKEN_END ? token_spelling(&token) : NULL;
}

static void put_negation(struct text *text, const char *test)
{
    bool negated = false;
    AUTO_FREE char *macro = tested_macro(test, &negated);
    const char *end = test;
    while (is_identifier_char(*end))
        end++;
    if (macro)
        text_format(text, "%sdefined(%s)", negated ? "" : "!", macro);
    else
        text_format(text, *end ? "!(%s)" : "!%s", test);
}

static char *condition_of(const struct branch *branches, size_t index)
{
    struct text text = {0};
    size_t first = index;
    for (size_t i = 0; i < MOST_EARLIER_TESTS && branches[first].previous; i++)
        first = branches[first].previous;
    if (branches[first].previous)
        text_put(&text, "...");
    for (size_t i = first; i != index; i = branches[i].next) {
        text_separate(&text, " && ");
        put_negation(&text, branches[i].test ? branches[i].test : "1");
    }
    const char *test = branches[index].test;
    if (test) {
        const bool binds_loosely = text.length && strpbrk(test, "|?");
        text_separate(&text, " && ");
        text_format(&text, binds_loosely ? "(%s)" : "%s", test);
    }
    return text_take(&text);
}

void branch_conditions(const struct branch *branches, size_t index, struct list *conditions)
{
    size_t levels[MOST_LEVELS];
    size_t count = 0;
    for (; index && count < MOST_LEVELS; index = branches[index].parent)
        if (!branches[index].is_include_guard)
            levels[count++] = index;
    if (index)
        list_add(conditions, "...");
    while (count)
        list_add_owned(conditions, condition_of(branches, levels[--count]));
}

enum reach test_truth(const char *test, const struct list *defined)
{
    if (!test || equal(test, "1"))
        return REACH_ALWAYS;
    if (equal(test, "0"))
        return REACH_NEVER;
    bool negated = false;
    AUTO_FREE char *macro = tested_macro(test, &negated);
    if (!macro || !list_has(defined, macro))
        return REACH_MAYBE;
    return negated ? REACH_NEVER : REACH_ALWAYS;
}

static enum reach reach_within_parent(const struct branch *branches, size_t index,
                                      const struct list *defined)
{
    enum reach reach = test_truth(branches[index].test, defined);
    for (size_t i = 0; reach != REACH_NEVER && branches[index].previous; i++) {
        index = branches[index].previous;
        const enum reach earlier = test_truth(branches[index].test, defined);
        if (earlier == REACH_ALWAYS)
            return REACH_NEVER;
        if (i == MOST_EARLIER_TESTS)
            return REACH_MAYBE;
        if (earlier == REACH_MAYBE)
            reach = REACH_MAYBE;
    }
    return reach;
}

enum reach branch_reach(const struct branch *branches, size_t index, const struct list *defined)
{
    bool certain = true;
    for (size_t i = 0; index && i < MOST_LEVELS; i++, index = branches[index].parent) {
        const struct branch *branch = &branches[index];
        const enum reach reach = reach_within_parent(branches, index, defined);
        if (reach == REACH_NEVER)
            return REACH_NEVER;
        certain &= reach == REACH_ALWAYS || branch->is_include_guard;
    }
    return certain && !index ? REACH_ALWAYS : REACH_MAYBE;
}

static void add_trimmed(struct list *terms, const char *start, const char *end)
{
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ')
        end--;
    list_add_owned(terms, xstrndup(start, (size_t)(end - start)));
}

void add_terms(const char *condition, struct list *terms)
{
    AUTO(list_free) struct list parts = {0};
    const char *start = condition;
    size_t depth = 0;
    bool binds_loosely = false;
    for (const char *at = condition; *at; at++) {
        depth += *at == '(';
        depth -= *at == ')' && depth;
        binds_loosely |= !depth && (*at == '?' || starts_with(at, "||"));
        if (!depth && starts_with(at, "&&")) {
            add_trimmed(&parts, start, at);
            start = ++at + 1;
        }
    }
    add_trimmed(&parts, start, start + strlen(start));
    if (binds_loosely)
        list_add(terms, condition);
    else
        list_extend(terms, &parts);
}

bool find_wanted_macros(const char *term, struct list *macros)
{
    struct lexer lexer = lexer_open(term);
    bool awaits_name = true;
    for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;
         token = lexer_next(&lexer)) {
        if (token.mark == '(' || token.mark == ')' || token_is(&token, "defined"))
            continue;
        if (token.mark == '|') {
            awaits_name = true;
        } else if (awaits_name && token.kind == TOKEN_WORD && !is_digit(*token.start)) {
            list_add_owned(macros, token_spelling(&token));
            awaits_name = false;
        } else {
            return false;
        }
    }
    return !awaits_name;
}

bool may_be_predefined(const char *macro)
{
    static const char *const starts[] = {"_",    "cl_",  "cles_", "CL_",   "CLK_", "FP_",
                                         "FLT_", "DBL_", "HALF_", "POCL_", "M_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(macro, starts[i]))
            return true;
    return has_word("true NULL NAN INFINITY MAXFLOAT HUGE_VAL HUGE_VALF CHAR_BIT CHAR_MAX CHAR_MIN "
                    "SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN "
                    "UINT_MAX LONG_MAX LONG_MIN ULONG_MAX",
                    macro);
}

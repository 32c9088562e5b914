#include "source/scan/terms.h"

#include "source/scan/lexer.h"

static void add_trimmed(struct list *terms, const char *start, const char *end)
{
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ')
        end--;
    list_add_owned(terms, xstrndup(start, (size_t)(end - start)));
}

void add_terms(const char *condition, struct list *terms)
{
    struct list parts = {0};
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
    list_free(&parts);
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

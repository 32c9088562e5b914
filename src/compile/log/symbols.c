/* Picks names and meanings out of the messages of compilers and linkers. */
#include "compile/log/log.h"

char *name_after(const char *message, const char *phrase)
{
    const char *start = message ? strstr(message, phrase) : NULL;
    if (!start)
        return NULL;
    start += strlen(phrase);
    start += strspn(start, " '\"");
    return *start ? xstrndup(start, strcspn(start, " '\"\n(,")) : NULL;
}

const char *without_builtin_prefix(const char *name)
{
    return starts_with(name, BUILTIN_PREFIX) ? name + strlen(BUILTIN_PREFIX) : name;
}

/* "_Z6helperf" is the symbol of helper. False if the symbol is a plain name. */
static bool demangle(char *symbol)
{
    if (!starts_with(symbol, "_Z"))
        return false;
    const char *cursor = symbol + strlen("_Z");
    uint64_t length = 0;
    if (scan_unsigned(&cursor, &length) && length <= strlen(cursor)) {
        memmove(symbol, cursor, (size_t)length);
        symbol[length] = '\0';
    }
    return true;
}

struct unknown_name unknown_name_in(const char *message)
{
    static const struct {
        const char *phrase;
        enum name_problem problem;
    } phrases[] = {
        {"undeclared identifier", UNDECLARED_NAME},
        {"unknown type name", UNKNOWN_TYPE},
        {"does not support the", UNSUPPORTED_QUALIFIER},
        {"implicit declaration of function", UNDECLARED_FUNCTION},
        {"undeclared function", UNDECLARED_FUNCTION},
        {"Cannot find symbol", UNDEFINED_PLAIN_FUNCTION},
        {"Unresolved extern function", UNDEFINED_PLAIN_FUNCTION},
        {"Unresolved external reference to", UNDEFINED_PLAIN_FUNCTION},
        {"unresolved external symbol", UNDEFINED_PLAIN_FUNCTION},
        {"undefined reference to `", UNDEFINED_PLAIN_FUNCTION},
        {"Symbols not found: [", UNDEFINED_PLAIN_FUNCTION},
        /* Most of these demangle the symbol themselves. */
        {"Undefined external function:", UNDEFINED_FUNCTION},
        {"undefined hidden symbol:", UNDEFINED_FUNCTION},
        {"undefined symbol:", UNDEFINED_FUNCTION},
    };
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        const enum name_problem problem = phrases[i].problem;
        if (problem == UNSUPPORTED_QUALIFIER && !contains(message, "' type qualifier"))
            continue;
        char *name = name_after(message, phrases[i].phrase);
        if (!name)
            continue;
        const bool is_function = problem == UNDECLARED_FUNCTION ||
                                 problem == UNDEFINED_PLAIN_FUNCTION ||
                                 problem == UNDEFINED_FUNCTION;
        const bool mangled = is_function && demangle(name);
        const char *plain = without_builtin_prefix(name);
        memmove(name, plain, strlen(plain) + 1);
        return (struct unknown_name){name, mangled ? UNDEFINED_FUNCTION : problem, is_function};
    }
    return (struct unknown_name){0};
}

bool is_compilers_error(const struct diagnostic *diagnostic)
{
    const char *line = string_or(diagnostic->place.source, "");
    line += strspn(line, " \t");
    const char *directive = *line == '#' ? line + 1 + strspn(line + 1, " \t") : "";
    return diagnostic->severity == SEVERITY_ERROR && !starts_with(directive, "error") &&
           !starts_with(directive, "warning");
}

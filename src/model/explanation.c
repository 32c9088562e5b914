#include "model/explanation.h"

#include "base/suggest.h"
#include "model/codes.h"
#include "opencl/errors.h"

#include <errno.h>

#define PREFIX "CL_"
/* As copied from a web page. */
#define MINUS_SIGN "\xE2\x88\x92"

static js *lines_of(const char *text)
{
    struct list lines = {0};
    list_split(&lines, text, "\n");
    js *array = js_from_list(&lines);
    list_free(&lines);
    return array;
}

static js *add_code(js *codes, const char *kind, const struct glossary_entry *entry)
{
    js *code = js_push(codes, js_object());
    js_set_text(code, "kind", kind);
    js_set_text(code, "name", entry->name);
    js_set(code, "number", NULL);
    js_set(code, "extension", NULL);
    js_set_text(code, "meaning", entry->meaning);
    js_set(code, "causes", lines_of(entry->causes));
    js_set(code, "next", lines_of(entry->next));
    return code;
}

/* By distance from 0; those that share a number keep their order. */
static void add_errors(js *codes)
{
    for (int distance = 0, next = 0; next >= 0; distance = next) {
        const struct error_code *error = NULL;
        next = -1;
        for (size_t i = 0; (error = error_code_at(i)); i++) {
            const int own = abs(error->number);
            if (own > distance && (next < 0 || own < next))
                next = own;
            if (own != distance)
                continue;
            js *code = add_code(codes, "error", &error->entry);
            js_set(code, "number", js_int(error->number));
            js_set_text(code, "extension", error->extension);
        }
    }
}

js *codes_all(void)
{
    js *codes = js_array();
    add_errors(codes);
    for (enum problem_code code = CODE_NONE + 1; code < CODE_COUNT; code++)
        add_code(codes, is_hint_code(code) ? "hint" : "finding", code_entry(code));
    return codes;
}

/* Undoes the printing of a negative cl_int as an unsigned number of 32 or 64 bits. */
static bool parse_number(const char *typed, int64_t *number)
{
    const size_t sign = starts_with(typed, MINUS_SIGN) ? strlen(MINUS_SIGN) : *typed == '-';
    const char *digits = typed + sign;
    const bool bare_hex = starts_with_nocase(digits, "ffff");
    if (!is_digit(*digits) && !bare_hex)
        return false;
    char *end = NULL;
    errno = 0;
    const uint64_t value =
        strtoull(digits, &end, bare_hex || starts_with_nocase(digits, "0x") ? 16 : 10);
    if (*end || errno || (sign && value > INT32_MAX))
        return false;
    if (value <= INT32_MAX)
        *number = sign ? -(int64_t)value : (int64_t)value;
    else if (value <= UINT32_MAX)
        *number = -(int64_t)(UINT32_MAX - value) - 1;
    else if (UINT64_MAX - value <= INT32_MAX)
        *number = -(int64_t)(UINT64_MAX - value) - 1;
    else
        return false;
    return true;
}

static const char *without_prefix(const char *name)
{
    return starts_with_nocase(name, PREFIX) ? name + strlen(PREFIX) : name;
}

bool code_matches(const js *code, const char *typed)
{
    int64_t number = 0;
    if (parse_number(typed, &number)) {
        const int64_t own = js_int_or(code, "number", 0);
        return js_is(code, "kind", "error") && (own == number || (number > 0 && own == -number));
    }
    const char *name = js_text(code, "name");
    return name && (equal_nocase(name, typed) || equal_nocase(without_prefix(name), typed));
}

/* The name with the fewest slips, else the shortest that has the word in it. */
static const char *nearest_name(const js *codes, const char *typed)
{
    struct suggestion suggestion = {.typed = without_prefix(typed)};
    const char *nearest = NULL;
    const char *containing = NULL;
    JS_EACH (code, codes) {
        const char *name = js_text(code, "name");
        if (!name)
            continue;
        suggestion_consider(&suggestion, without_prefix(name));
        if (suggestion.best == without_prefix(name))
            nearest = name;
        if (strlen(suggestion.typed) > 2 && contains_nocase(name, suggestion.typed) &&
            (!containing || strlen(name) < strlen(containing)))
            containing = name;
    }
    return nearest ? nearest : containing;
}

void describe_unknown_code(struct text *text, const js *codes, const char *typed)
{
    int64_t number = 0;
    if (parse_number(typed, &number)) {
        text_format(text,
                    "%s is no error code of OpenCL or a registered extension; it may be a "
                    "driver's or a library's own",
                    typed);
        return;
    }
    const struct suggestion suggestion = {.best = nearest_name(codes, typed)};
    text_format(text, "unknown code '%s'", typed);
    suggestion_add(text, &suggestion);
    if (!suggestion.best)
        text_put(text, "; 'clprobe explain' lists them all");
}

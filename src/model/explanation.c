#include "model/explanation.h"

#include "base/suggest.h"
#include "model/codes.h"
#include "opencl/errors.h"

#include <errno.h>

#define PREFIX "CL_"
/* As copied from a web page. */
#define MINUS_SIGN "\xE2\x88\x92"

const char *code_kind_name(enum code_kind kind)
{
    static const char *const names[] = {"error", "finding", "hint"};
    return names[kind];
}

static js *lines_of(const char *text)
{
    AUTO(list_free) struct list lines = {0};
    list_split(&lines, text, "\n");
    return js_from_list(&lines);
}

static js *encode_explanation(const void *value)
{
    const struct explanation *explanation = value;
    js *json = js_object();
    js_set_text(json, "kind", code_kind_name(explanation->kind));
    js_set_text(json, "name", explanation->entry->name);
    js_set(json, "number", explanation->kind == KIND_ERROR ? js_int(explanation->number) : NULL);
    js_set_text(json, "extension", explanation->extension);
    js_set_text(json, "meaning", explanation->entry->meaning);
    js_set(json, "causes", lines_of(explanation->entry->causes));
    js_set(json, "next", lines_of(explanation->entry->next));
    return json;
}

static const struct codec explanation_codec = {sizeof(struct explanation),
                                               .encode = encode_explanation};
static const struct field explanations_fields[] = {
    FIELD_ARRAY(struct explanations, items, count, "explanations", &explanation_codec, ALWAYS),
    {0},
};
const struct codec explanations_codec = STRUCT_CODEC(struct explanations, explanations_fields);

struct explanations explanations_all(void)
{
    struct explanations all = {0};
    for (const struct error_code *error = NULL; (error = error_code_at(all.count));) {
        /* Insertion keeps the order of the errors that share a number. */
        struct explanation *at = APPEND(all.items, all.count);
        for (; at > all.items && abs(at[-1].number) > abs(error->number); at--)
            at[0] = at[-1];
        *at = (struct explanation){KIND_ERROR, &error->entry, error->number, error->extension};
    }
    for (enum problem_code code = CODE_NONE + 1; code < CODE_COUNT; code++)
        *APPEND(all.items, all.count) =
            (struct explanation){is_hint_code(code) ? KIND_HINT : KIND_FINDING, code_entry(code)};
    return all;
}

void explanations_free(struct explanations *explanations)
{
    codec_release(&explanations_codec, explanations);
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

bool explanation_matches(const struct explanation *explanation, const char *typed)
{
    int64_t number = 0;
    if (parse_number(typed, &number))
        return explanation->kind == KIND_ERROR &&
               (explanation->number == number || (number > 0 && explanation->number == -number));
    const char *name = explanation->entry->name;
    return name && (equal_nocase(name, typed) || equal_nocase(without_prefix(name), typed));
}

/* The name with the fewest slips, else the shortest that has the word in it. */
static const char *nearest_name(const struct explanations *all, const char *typed)
{
    struct suggestion suggestion = {.typed = without_prefix(typed)};
    const char *nearest = NULL;
    const char *containing = NULL;
    EACH (explanation, all->items, all->count) {
        const char *name = explanation->entry->name;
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

void describe_unknown_code(struct text *text, const struct explanations *all, const char *typed)
{
    int64_t number = 0;
    if (parse_number(typed, &number)) {
        text_format(text,
                    "%s is no error code of OpenCL or a registered extension; it may be a "
                    "driver's or a library's own",
                    typed);
        return;
    }
    const struct suggestion suggestion = {.best = nearest_name(all, typed)};
    text_format(text, "unknown code '%s'", typed);
    suggestion_add(text, &suggestion);
    if (!suggestion.best)
        text_put(text, "; 'clprobe explain' lists them all");
}

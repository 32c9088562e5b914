#include "compile/result.h"

#include <stdio.h>

enum { MOST_HINTS = 12 };

void result_fail(struct result *result, enum outcome outcome, const char *error, const char *call,
                 const char *detail)
{
    result->outcome = outcome;
    set_string(&result->error, error);
    set_string(&result->call, call);
    set_string(&result->detail, detail);
    kernels_free(&result->kernels);
}

bool result_is_fault(const struct result *result)
{
    return result->outcome == OUTCOME_CRASHED || result->outcome == OUTCOME_EXITED ||
           result->outcome == OUTCOME_TIMED_OUT;
}

bool result_has_room_for_hints(const struct result *result)
{
    return result->hint_count < MOST_HINTS;
}

void result_add_hint(struct result *result, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    bool wanted = result_has_room_for_hints(result);
    for (size_t i = 0; i < result->hint_count; i++)
        wanted = wanted && !equal(result->hints[i].message, message);
    if (wanted)
        *APPEND(result->hints, result->hint_count) = (struct hint){code, message};
    else
        free(message);
}

bool result_has_hint(const struct result *result, const char *code)
{
    for (size_t i = 0; i < result->hint_count; i++)
        if (equal(result->hints[i].code, code))
            return true;
    return false;
}

void result_drop_hints(struct result *result, const char *code)
{
    size_t kept = 0;
    for (size_t i = 0; i < result->hint_count; i++) {
        if (equal(result->hints[i].code, code))
            free(result->hints[i].message);
        else
            result->hints[kept++] = result->hints[i];
    }
    result->hint_count = kept;
}

bool has_error_in_text(const struct result *result)
{
    for (size_t i = 0; i < result->diagnostics.count; i++) {
        const struct diagnostic *error = &result->diagnostics.items[i];
        if (error->severity == SEVERITY_ERROR && error->order != NO_ORDER && error->place.line)
            return true;
    }
    return false;
}

static void launchable_free(struct launchable *launchable)
{
    for (size_t i = 0; i < launchable->temporaries.count; i++)
        remove(launchable->temporaries.items[i]);
    list_free(&launchable->temporaries);
    text_free(&launchable->bytes);
    js_free(launchable->program);
}

struct result *result_share(struct result *result)
{
    result->shares++;
    return result;
}

void result_free(struct result *result)
{
    if (!result || result->shares--)
        return;
    char *const strings[] = {result->device, result->options, result->link_options, result->source,
                             result->error,  result->call,    result->detail};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free(strings[i]);
    for (size_t i = 0; i < result->hint_count; i++)
        free(result->hints[i].message);
    free(result->hints);
    list_free(&result->identical_devices);
    list_free(&result->files);
    list_free(&result->search_path);
    list_free(&result->implied_options);
    list_free(&result->other_lines.kept);
    text_free(&result->log);
    text_free(&result->output);
    text_free(&result->binary);
    text_free(&result->assembly);
    launchable_free(&result->launchable);
    diagnostics_free(&result->diagnostics);
    kernels_free(&result->kernels);
    js_free(result->observed);
    free(result);
}

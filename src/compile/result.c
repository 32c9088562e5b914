#include "compile/result.h"

#include <stdio.h>

/* BRIDGE */
enum problem_code bridge_code(const char *name)
{
    enum problem_code code = CODE_NONE;
    AUTO_JS js *json = js_string(name);
    codec_decode(&code_codec, &code, json);
    return code;
}

void result_fail(struct result *result, enum outcome outcome, const char *error, const char *call,
                 const char *detail)
{
    build_fail(&result->build, outcome, error, call, detail);
}

bool result_is_fault(const struct result *result)
{
    return outcome_is_fault(result->outcome);
}

bool result_has_room_for_hints(const struct result *result)
{
    return build_has_room_for_hints(&result->build);
}

void result_add_hint(struct result *result, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvformat(format, arguments);
    va_end(arguments);
    build_add_hint(&result->build, bridge_code(code), "%s", message);
}

bool result_has_hint(const struct result *result, const char *code)
{
    return build_has_hint(&result->build, bridge_code(code));
}

void result_drop_hints(struct result *result, const char *code)
{
    build_drop_hints(&result->build, bridge_code(code));
}

bool(has_error_in_text)(const struct build *result)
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
    build_free(&result->build);
    text_free(&result->binary);
    text_free(&result->assembly);
    launchable_free(&result->launchable);
    js_free(result->observed);
    free(result);
}

#include "compile/hints/hints.h"

#include "compile/hints/ambiguous.h"
#include "compile/hints/rules.h"
#include "device/quirks.h"

/* Where a driver reads the option string. */
#define BUILDING_CALLS "clBuildProgram clCompileProgram clLinkProgram"

enum { MOST_READINGS = 64 };

static void hint_options(struct result *result)
{
    struct build_options options = build_options_parse(result->options);
    for (size_t i = 0; i < options.count; i++) {
        const struct build_option *option = &options.items[i];
        if (option->kind == BUILD_OPTION_STRAY || strchr(option->spelling, '"')) {
            result_add_hint(result, "fragile-options",
                            "the option string has '%s'; several drivers crash on a stray word, "
                            "a quote, or a -D or -I without its value",
                            option->spelling);
            break;
        }
    }
    build_options_free(&options);
}

static void hint_errors(const struct evidence *evidence)
{
    const struct result *result = evidence->result;
    size_t readings = 0;
    const bool in_c_library = hint_host_library(evidence);
    for (size_t i = 0; i < result->diagnostics.count && result_has_room_for_hints(result); i++) {
        const struct diagnostic *error = &result->diagnostics.items[i];
        if (!is_compilers_error(error) || (in_c_library && is_host_header(error->place.file)))
            continue;
        hint_precision(evidence, error);
        if (readings < MOST_READINGS)
            readings += hint_address_space(evidence, error);
        hint_header(evidence, error);
        hint_compilers_header(evidence, error);
        hint_shared_data(evidence, error);
    }
}

static void hint_failure(const struct evidence *evidence)
{
    struct result *result = evidence->result;
    if ((result->outcome == OUTCOME_CRASHED || result->outcome == OUTCOME_EXITED) && result->call &&
        has_word(BUILDING_CALLS, result->call))
        hint_options(result);
    hint_errors(evidence);
    hint_conditions(evidence);
    hint_names(evidence);
    hint_ambiguous_calls(evidence, "");
    hint_resources(evidence);
    /* What comes to be linked has been compiled, so the language was taken. */
    if (!equal(result->call, "clLinkProgram"))
        hint_standard(evidence);
    if (result->diagnostics.kept[SEVERITY_ERROR])
        return;
    if (equal(result->call, "clLinkProgram") && equal(result->error, "CL_LINK_PROGRAM_FAILURE") &&
        !result->other_lines.kept.count)
        result_add_hint(
            result, "no-link-log",
            "this driver keeps no log of a failed link; build without --link to see the cause");
    if (result->form == FORM_BINARY && equal(result->error, "CL_INVALID_BINARY"))
        result_add_hint(result, "foreign-binary",
                        "a saved binary must be whole, and suits only the device and driver "
                        "version that made it; choose that one with -d, or build from source");
}

void hints_add(struct result *result, const struct program *program, const struct device *device)
{
    const struct evidence evidence = {result, program, device};
    const struct quirk_row *hides_warnings = quirk_of(device, QUIRK_HIDES_WARNINGS);
    hint_kernels(&evidence);
    if (result->outcome != OUTCOME_OK)
        hint_failure(&evidence);
    else if (hides_warnings && !result->log.length && result->form == FORM_SOURCE &&
             !options_have(result->options, "-w") && !options_have(result->options, "-Werror"))
        result_add_hint(result, "warnings-hidden", "%s", hides_warnings->reason);
}

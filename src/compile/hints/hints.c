#include "compile/hints/rules.h"
#include "device/quirks.h"

/* Where a driver reads the option string. */
#define BUILDING_CALLS "clBuildProgram clCompileProgram clLinkProgram"

/* How often a rule may read the whole program. */
enum { MOST_READINGS = 64 };

static void hint_options(struct build *build)
{
    AUTO(build_options_free) struct build_options options = build_options_parse(build->options);
    EACH (option, options.items, options.count) {
        if (option->kind == BUILD_OPTION_STRAY || strchr(option->spelling, '"')) {
            build_add_hint(build, CODE_FRAGILE_OPTIONS,
                           "the option string has '%s'; several drivers crash on a stray word, "
                           "a quote, or a -D or -I without its value",
                           option->spelling);
            return;
        }
    }
}

static void hint_errors(const struct evidence *evidence)
{
    const struct build *build = evidence->build;
    size_t readings = 0;
    const bool in_c_library = hint_host_library(evidence);
    for (size_t i = 0; i < build->diagnostics.count && build_has_room_for_hints(build); i++) {
        const struct diagnostic *error = &build->diagnostics.items[i];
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
    struct build *build = evidence->build;
    const struct verdict *verdict = &build->verdict;
    const bool died = verdict->outcome == OUTCOME_CRASHED || verdict->outcome == OUTCOME_EXITED;
    const bool in_link = equal(verdict->call, "clLinkProgram");
    if (died && verdict->call && has_word(BUILDING_CALLS, verdict->call))
        hint_options(build);
    hint_errors(evidence);
    hint_conditions(evidence);
    hint_names(evidence);
    hint_ambiguous_calls(evidence, "");
    hint_resources(evidence);
    /* What comes to be linked has been compiled, so the language was taken. */
    if (!in_link)
        hint_standard(evidence);
    if (build->diagnostics.kept[SEVERITY_ERROR])
        return;
    if (in_link && equal(build->error, "CL_LINK_PROGRAM_FAILURE") && !build->other_lines.kept.count)
        build_add_hint(
            build, CODE_NO_LINK_LOG,
            "this driver keeps no log of a failed link; build without --link to see the cause");
    if (build->form == FORM_BINARY && (died || equal(build->error, "CL_INVALID_BINARY")))
        build_add_hint(build, CODE_FOREIGN_BINARY,
                       "a saved binary must be whole, and suits only the device and driver "
                       "version that made it; choose that one with -d, or build from source");
}

void hints_add(const struct evidence *evidence)
{
    struct build *build = evidence->build;
    const struct quirk_row *hides_warnings = quirk_of(evidence->device, QUIRK_HIDES_WARNINGS);
    hint_kernels(evidence);
    if (build->verdict.outcome != OUTCOME_OK)
        hint_failure(evidence);
    else if (hides_warnings && !build->log.length && build->form == FORM_SOURCE &&
             !options_have(build->options, "-w") && !options_have(build->options, "-Werror"))
        build_add_hint(build, CODE_WARNINGS_HIDDEN, "%s", hides_warnings->reason);
}

/* No output means that the shell should complete file names. No driver is loaded here. */
#include "cli/commands.h"

#include "base/map.h"
#include "cli/invocation.h"
#include "compile/targets/target.h"
#include "model/device.h"
#include "model/explanation.h"
#include "opencl/queries.h"
#include "render/terminal/terminal.h"

#define CONDITIONS "fp64 fp16 images svm subgroups spirv"

/* The word being completed. In "--target=am", `lead` is "--target=" and `text` is "am". */
struct typed {
    const char *lead;
    const char *text;
};

static void offer(struct typed typed, const char *candidate)
{
    if (starts_with(candidate, typed.text) && !ends_with(candidate, "*"))
        put_line(OUT, PLAIN, "%s%s", typed.lead, candidate);
}

static void offer_words(struct typed typed, const char *candidates)
{
    AUTO(list_free) struct list words = {0};
    list_split(&words, candidates, " ");
    for (size_t i = 0; i < words.count; i++)
        offer(typed, words.items[i]);
}

/* Numbers, and names without their prefix, only once something is typed. */
static void offer_codes(struct typed typed)
{
    AUTO(explanations_free) struct explanations all = explanations_all();
    AUTO(map_free) struct map numbers = {0};
    EACH (explanation, all.items, all.count) {
        const char *name = explanation->entry->name;
        AUTO_FREE char *number = xformat("%d", explanation->number);
        offer(typed, name);
        if (*typed.text && starts_with(name, "CL_"))
            offer(typed, name + strlen("CL_"));
        if (*typed.text && explanation->kind == KIND_ERROR && map_add(&numbers, number))
            offer(typed, number);
    }
}

/* Only the installed compiler knows its chips. */
static void offer_chips(struct typed typed, const char *family)
{
    enum { PATIENCE_SECONDS = 5 };
    const struct options options = {
        .command = command_named("targets"), .quiet = true, .timeout = PATIENCE_SECONDS};
    struct invocation invocation;
    if (!invocation_open(&invocation, &options, CACHES_BYPASSED))
        return;
    struct offline_targets *targets = invocation.report->targets;
    targets_list(targets, &invocation.probe, family);
    EACH (target, targets->items, targets->count)
        offer(typed, target->id);
    invocation_finish(&invocation);
}

static void offer_profiles(struct typed typed)
{
    struct report *report = load_profiles();
    AUTO(devices_free) struct devices devices = report_devices(report);
    EACH (device, devices.items, devices.count)
        offer(typed, id_of(device->entry));
    report_free(report);
}

static void offer_targets(struct typed typed)
{
    if (starts_with(typed.text, "amd:")) {
        offer_chips(typed, "amd");
    } else if (starts_with(typed.text, "intel:")) {
        offer_chips(typed, "intel");
    } else {
        offer_words(typed, "amd amd: intel intel:");
        offer_profiles(typed);
    }
}

static bool takes_value(const char *option)
{
    for (const struct option_spec *spec = option_specs; spec->apply; spec++)
        if (spec->value_name && !starts_with(spec->value_name, "[=") &&
            (equal(option, spec->short_name) || equal(option, spec->long_name)))
            return true;
    return false;
}

static void offer_values(struct typed typed, const char *option)
{
    if (has_word("-d --device", option))
        offer_words(typed, "all gpu cpu accelerator");
    if (equal(option, "--color"))
        offer_words(typed, "auto always never");
    if (equal(option, "--when"))
        offer_words(typed, CONDITIONS);
    if (equal(option, "--target"))
        offer_targets(typed);
    for (size_t i = 0; equal(option, "--prop") && i < query_count; i++)
        offer(typed, queries[i].name);
}

static void offer_joined_values(const char *word)
{
    const size_t length = strcspn(word, "=");
    AUTO_FREE char *option = xstrndup(word, length);
    AUTO_FREE char *lead = xstrndup(word, length + 1);
    offer_values((struct typed){lead, word + length + 1}, option);
}

static void offer_options_and_operands(struct typed typed, const struct command *command)
{
    const unsigned bit = command ? command->bit : INFO;
    if (bit == CLINFO)
        offer_words(typed,
                    "--list --raw --json --human --prop --device --all-props --always-all-props");
    for (const struct option_spec *spec = option_specs; *typed.text == '-' && spec->apply; spec++)
        if (spec->commands & bit)
            offer(typed, spec->long_name ? spec->long_name : spec->short_name);
    if (bit == EXPLAIN)
        offer_codes(typed);
    if (bit == REQUIRE)
        offer_words(typed, CONDITIONS);
    for (const struct command *candidate = commands; !command && candidate->name; candidate++)
        offer(typed, candidate->name);
}

void print_completions(const struct list *words)
{
    const struct typed typed = {"", words->count ? words->items[words->count - 1] : ""};
    const struct command *command = NULL;
    const char *awaiting_value = NULL;
    for (size_t i = 0; i + 1 < words->count; i++) {
        const char *word = words->items[i];
        if (awaiting_value)
            awaiting_value = NULL;
        else if (takes_value(word))
            awaiting_value = word;
        else if (!command)
            command = command_named(has_pattern_for("*.cl *.manifest", word) ? "build" : word);
        else if (command->bit & (TRACE | REPORT) && (*word != '-' || equal(word, "--")))
            return; /* The rest is the traced command's. */
    }
    if (awaiting_value)
        offer_values(typed, awaiting_value);
    else if (starts_with(typed.text, "--") && strchr(typed.text, '='))
        offer_joined_values(typed.text);
    else
        offer_options_and_operands(typed, command);
}

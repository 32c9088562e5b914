#include "compile/targets/intel.h"

#include "base/suggest.h"
#include "compile/targets/intel_chips.h"
#include "compile/targets/intel_editions.h"

#define PREFIX "intel:"

static bool claims(const char *name)
{
    return equal(name, "intel") || starts_with(name, PREFIX);
}

/* What this ocloc calls the chip, or NULL. */
static const char *listed_name(const js *chips, const char *chip)
{
    if (js_has(chips, chip))
        return chip;
    for (size_t i = 0; i < intel_generation_count; i++)
        if (equal(intel_generations[i].chip, chip) && js_has(chips, intel_generations[i].listed_as))
            return intel_generations[i].listed_as;
    return NULL;
}

static void add_target(struct targets *targets, const struct ocloc *ocloc, const char *chip,
                       const char *listed, const js *answers)
{
    const unsigned architecture = (unsigned)js_uint_or(answers, "architecture", 0);
    const struct intel_generation *generation = intel_generation_of(architecture);
    char *id = xformat(PREFIX "%s", chip);
    const struct target_facts facts = {
        id,      generation ? generation->title : "A newer generation",
        "ocloc", js_text(ocloc->facts, "version"),
        true,    "Intel(R) OpenCL Graphics"};
    struct target *target = targets_add(targets, &facts);
    free(id);
    if (!target)
        return;
    target->team = ocloc->team;
    target->abilities = (struct abilities){.takes_spirv = true, .gives_binary = true};
    if (!js_flag(ocloc->facts, "disassembles"))
        target->abilities.lacks_assembly =
            "Intel's disassembler, libiga64, is missing (Debian 12: libigc1)";
    js_set_text(target->address, "op", "ocloc-build");
    js_set_text(target->address, "library", ocloc->library);
    js_set_text(target->address, "chip", listed);
    js_set(target->address, "ocloc", js_share(ocloc->facts));
    js_set_text(js_get(target->device.entry, "properties"), "CL_DRIVER_VERSION", facts.version);
    intel_set_up(target, architecture, answers);
}

/* The library is asked, as it takes more names than it lists. STATUS_USAGE if it is not one. */
static enum exit_status add_chip(const struct ocloc_search *search, const struct ocloc *ocloc,
                                 const char *chip, struct text *error)
{
    if (!ocloc->facts || !*chip || *chip == '-')
        return STATUS_USAGE;
    const char *listed = listed_name(js_get(ocloc->facts, "chips"), chip);
    js *order = js_object();
    js_set_text(order, "op", "ocloc-chip");
    js_set_text(order, "library", ocloc->library);
    js_set_text(order, "chip", listed ? listed : chip);
    js *answers = offline_ask(search->probe, ocloc->team, order, error);
    if (!answers)
        return STATUS_NO_DEVICE;
    const bool is_known = js_uint_or(answers, "architecture", 0) != 0;
    if (is_known)
        add_target(search->targets, ocloc, chip, listed ? listed : chip, answers);
    js_free(answers);
    return is_known ? STATUS_OK : STATUS_USAGE;
}

/* One chip of each generation that is not yet seen: the table's, or else the first. */
static void choose_chips(const js *chips, struct list *seen, struct list *chosen)
{
    JS_MEMBERS (chip, chips) {
        const unsigned architecture = (unsigned)js_uint_or(chips, chip.key, 0);
        const struct intel_generation *generation = intel_generation_of(architecture);
        char *key = xformat("%u", generation ? generation->since : architecture / 100 * 100);
        if (!list_has(seen, key))
            list_add(chosen, generation && listed_name(chips, generation->chip) ? generation->chip
                                                                                : chip.key);
        list_add_owned(seen, key);
    }
}

static enum exit_status add_generations(struct ocloc_search *search, struct text *error)
{
    const struct ocloc *const editions[] = {ocloc_edition(search, CURRENT), ocloc_legacy(search)};
    struct list seen = {0};
    enum exit_status status = STATUS_OK;
    for (size_t i = 0; i < EDITION_COUNT && editions[i]; i++) {
        struct list chosen = {0};
        choose_chips(js_get(editions[i]->facts, "chips"), &seen, &chosen);
        for (size_t n = 0; status == STATUS_OK && n < chosen.count; n++)
            status = add_chip(search, editions[i], chosen.items[n], error);
        list_free(&chosen);
    }
    list_free(&seen);
    return status;
}

static void list_known(const struct ocloc_search *search, const char *chip, struct text *error)
{
    struct list known = {0};
    struct list seen = {0};
    struct suggestion suggestion = {.typed = chip};
    for (size_t i = 0; i < EDITION_COUNT; i++) {
        const js *chips = js_get(search->editions[i].facts, "chips");
        choose_chips(chips, &seen, &known);
        JS_MEMBERS (other, chips)
            list_add_once(&known, other.key);
    }
    list_sort(&known, 0);
    for (size_t i = 0; i < known.count; i++) {
        text_format(error, "%s%s", i ? ", " : "; it has ", known.items[i]);
        suggestion_consider(&suggestion, known.items[i]);
    }
    suggestion_add(error, &suggestion);
    list_free(&seen);
    list_free(&known);
}

static enum exit_status refuse_chip(struct ocloc_search *search, const char *chip,
                                    struct text *error)
{
    const struct ocloc *current = ocloc_edition(search, CURRENT);
    const struct ocloc *legacy = ocloc_legacy(search);
    const js *facts = current->facts ? current->facts : search->editions[LEGACY].facts;
    char *breakage = ocloc_breakage(search);
    const enum exit_status status = breakage ? STATUS_NO_DEVICE : STATUS_USAGE;
    fail(error, "ocloc %s does not know this chip", js_text_or(facts, "version", ""));
    if (breakage)
        text_format(error, "; %s", breakage);
    else if (legacy && !legacy->facts)
        text_put(error, "; those before Xe, such as skl, need its legacy library (Debian: "
                        "intel-ocloc-legacy and intel-opencl-icd-legacy)");
    if (!breakage)
        list_known(search, chip, error);
    free(breakage);
    return status;
}

static enum exit_status add_named(struct ocloc_search *search, const char *chip, struct text *error)
{
    enum exit_status status = add_chip(search, ocloc_edition(search, CURRENT), chip, error);
    if (status == STATUS_USAGE && ocloc_legacy(search))
        status = add_chip(search, ocloc_legacy(search), chip, error);
    return status == STATUS_USAGE ? refuse_chip(search, chip, error) : status;
}

/* With a broken legacy library "intel" lacks only old chips, so a warning will do. */
static enum exit_status add_all(struct ocloc_search *search, bool is_listing, struct text *error)
{
    const size_t first = search->targets->count;
    enum exit_status status = add_generations(search, error);
    char *breakage = status == STATUS_OK ? ocloc_breakage(search) : NULL;
    for (size_t i = first; breakage && i < search->targets->count; i++) {
        js_set_text(search->targets->items[i].summary, "warning", breakage);
        set_string(&search->targets->items[i].entry.warning, breakage);
    }
    if (breakage && !search->editions[CURRENT].facts)
        status = STATUS_NO_DEVICE;
    if (breakage && (is_listing || status != STATUS_OK))
        text_put(error, breakage);
    free(breakage);
    return status;
}

static enum exit_status add(struct targets *targets, struct probe *probe, const char *name,
                            struct text *error)
{
    struct ocloc_search search = {targets, probe};
    enum exit_status status = STATUS_NO_DEVICE;
    if (ocloc_search_finds_any(&search, error))
        status = starts_with(name, PREFIX) ? add_named(&search, name + strlen(PREFIX), error)
                                           : add_all(&search, !name, error);
    ocloc_search_free(&search);
    return status;
}

const struct family intel_family = {"Intel's ocloc", "intel:CHIP, or intel for all below", claims,
                                    add};

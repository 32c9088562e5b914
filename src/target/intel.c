#include "target/intel.h"

#include "os/file.h"
#include "os/library.h"
#include "os/scratch.h"
#include "target/intel_chips.h"
#include "util/suggest.h"

#define PREFIX "intel:"
#define PACKAGES                                                                                \
    "install Intel's offline compiler (Debian 12: intel-opencl-icd; elsewhere: intel-ocloc as " \
    "well), or name libocloc.so in CLPROBE_OCLOC"

/* Releases after 24.35 leave the chips before Xe to a second library. */
enum edition { CURRENT, LEGACY, EDITION_COUNT };
enum { FIRST_XE = 1200 };

/* One library. Each has its own workers, as the two need different versions of the same parts. */
struct ocloc {
    char *library;
    struct team *team;
    /* The answer to "ocloc-describe", or NULL and why there is none. */
    js *facts;
    struct text problem;
};

/* What is known while one name is resolved. */
struct search {
    struct targets *targets;
    struct probe *probe;
    struct ocloc editions[EDITION_COUNT];
};

static bool claims(const char *name)
{
    return equal(name, "intel") || starts_with(name, PREFIX);
}

/* Gives the workers a directory of their own in which to find libraries. */
static js *describing_order(struct team *team)
{
    const char *before = getenv("LD_LIBRARY_PATH");
    char *directory = scratch_path("");
    char *search = before && *before ? xformat("%s:%s", before, directory) : xstrdup(directory);
    if (make_directory(directory))
        team_set_variable(team, "LD_LIBRARY_PATH", search);
    js *order = js_object();
    js_set_text(order, "op", "ocloc-describe");
    js_set_text(order, "link_directory", directory);
    free(search);
    free(directory);
    return order;
}

static char *library_of(enum edition edition)
{
    const char *chosen = getenv("CLPROBE_OCLOC");
    const char *name = chosen && *chosen ? chosen : "libocloc.so";
    if (edition == CURRENT)
        return xstrdup(name);
    const char *ending = strstr(path_base(name), ".so");
    return xformat("%.*s_legacy1.so", (int)(ending ? (size_t)(ending - name) : strlen(name)), name);
}

/* Asks the library when it is first needed. */
static const struct ocloc *edition_of(struct search *search, enum edition edition)
{
    struct ocloc *ocloc = &search->editions[edition];
    if (ocloc->library)
        return ocloc;
    ocloc->library = library_of(edition);
    for (size_t i = 0; i < search->targets->count; i++) {
        const struct target *target = &search->targets->items[i];
        if (js_is(target->address, "library", ocloc->library)) {
            ocloc->team = target->team;
            ocloc->facts = js_share(js_get(target->address, "ocloc"));
            return ocloc;
        }
    }
    ocloc->team = offline_team(search->probe, "ocloc");
    js *order = describing_order(ocloc->team);
    js_set_text(order, "library", ocloc->library);
    ocloc->facts = offline_ask(search->probe, ocloc->team, order, &ocloc->problem);
    return ocloc;
}

static bool is_broken(const struct ocloc *ocloc)
{
    return !ocloc->facts && library_failure(ocloc->library, ocloc->problem.data) != LOAD_ABSENT;
}

/* NULL unless a library that has been asked is installed and does not work. */
static char *describe_breakage(const struct search *search)
{
    for (const struct ocloc *ocloc = search->editions; ocloc < search->editions + EDITION_COUNT;
         ocloc++)
        if (ocloc->library && is_broken(ocloc))
            return xformat("%s is installed, but does not work: %s", ocloc->library,
                           text_view(&ocloc->problem));
    return NULL;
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
static enum status add_chip(const struct search *search, const struct ocloc *ocloc,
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

static bool has_chips_before_xe(const struct ocloc *ocloc)
{
    const js *chips = js_get(ocloc->facts, "chips");
    JS_MEMBERS (chip, chips)
        if (js_uint_or(chips, chip.key, 0) < FIRST_XE)
            return true;
    return false;
}

/* NULL if the current library has all chips itself. */
static const struct ocloc *legacy_edition(struct search *search)
{
    return has_chips_before_xe(edition_of(search, CURRENT)) ? NULL : edition_of(search, LEGACY);
}

static enum status add_generations(struct search *search, struct text *error)
{
    const struct ocloc *const editions[] = {edition_of(search, CURRENT), legacy_edition(search)};
    struct list seen = {0};
    enum status status = STATUS_OK;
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

static void list_known(const struct search *search, const char *chip, struct text *error)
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

static enum status refuse_chip(struct search *search, const char *chip, struct text *error)
{
    const struct ocloc *current = edition_of(search, CURRENT);
    const struct ocloc *legacy = legacy_edition(search);
    const js *facts = current->facts ? current->facts : search->editions[LEGACY].facts;
    char *breakage = describe_breakage(search);
    const enum status status = breakage ? STATUS_NO_DEVICE : STATUS_USAGE;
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

static enum status add_named(struct search *search, const char *chip, struct text *error)
{
    enum status status = add_chip(search, edition_of(search, CURRENT), chip, error);
    if (status == STATUS_USAGE && legacy_edition(search))
        status = add_chip(search, legacy_edition(search), chip, error);
    return status == STATUS_USAGE ? refuse_chip(search, chip, error) : status;
}

/* Some generations are missing from "intel" if one of the two libraries is broken. */
static enum status add_all(struct search *search, bool is_listing, struct text *error)
{
    const size_t first = search->targets->count;
    const enum status status = add_generations(search, error);
    char *breakage = status == STATUS_OK ? describe_breakage(search) : NULL;
    for (size_t i = first; breakage && i < search->targets->count; i++)
        js_set_text(search->targets->items[i].summary, "warning", breakage);
    if (breakage && is_listing)
        text_put(error, breakage);
    free(breakage);
    return status;
}

static enum status add(struct targets *targets, struct probe *probe, const char *name,
                       struct text *error)
{
    struct search search = {targets, probe};
    const struct ocloc *current = edition_of(&search, CURRENT);
    enum status status = STATUS_NO_DEVICE;
    if (!current->facts && !edition_of(&search, LEGACY)->facts) {
        const struct ocloc *legacy = &search.editions[LEGACY];
        const struct ocloc *blamed = is_broken(legacy) && !is_broken(current) ? legacy : current;
        fail(error, "%s; " PACKAGES, text_view(&blamed->problem));
    } else if (starts_with(name, PREFIX)) {
        status = add_named(&search, name + strlen(PREFIX), error);
    } else {
        status = add_all(&search, !name, error);
    }
    for (size_t i = 0; i < EDITION_COUNT; i++) {
        free(search.editions[i].library);
        js_free(search.editions[i].facts);
        text_free(&search.editions[i].problem);
    }
    return status;
}

const struct family intel_family = {"Intel's ocloc", "intel:CHIP, or intel for all below", claims,
                                    add};

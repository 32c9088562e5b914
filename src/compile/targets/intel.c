/* Intel's GPUs, through libocloc and the legacy library beside it. */
#include "base/suggest.h"
#include "compile/targets/internal.h"
#include "os/file.h"
#include "os/library.h"
#include "os/scratch.h"

#define PREFIX "intel:"
#define PACKAGES                                                                           \
    BY_SYSTEM("install Intel's offline compiler (Debian 12: intel-opencl-icd; elsewhere: " \
              "intel-ocloc as well), or name libocloc.so in CLPROBE_OCLOC",                \
              "install Intel's offline compiler, ocloc, or name its ocloc64.dll in CLPROBE_OCLOC")
#define ONEAPI_LIBRARY "C:/Program Files (x86)/Intel/oneAPI/ocloc/latest/ocloc64.dll"

enum { FIRST_XE = 1200 };

/* Finding the libraries. */

static char *library_of(enum edition edition)
{
    const char *usual = BY_SYSTEM(LIBRARY_FILE("ocloc"),
                                  path_exists(ONEAPI_LIBRARY) ? ONEAPI_LIBRARY : "ocloc64.dll");
    const char *name = string_or(variable_value("CLPROBE_OCLOC"), usual);
    if (edition == CURRENT)
        return xstrdup(name);
    const char *ending = strstr(path_base(name), LIBRARY_ENDING);
    return xformat("%.*s_legacy1" LIBRARY_ENDING,
                   (int)(ending ? (size_t)(ending - name) : strlen(name)), name);
}

/* Gives the workers a directory of their own in which to find libraries, and returns its path. */
static char *add_library_directory(struct team *team)
{
    const char *before = string_or(getenv("LD_LIBRARY_PATH"), "");
    char *directory = scratch_path("");
    AUTO_FREE char *paths =
        xformat("%s%s%s", before, *before ? PATH_LIST_SEPARATOR : "", directory);
    if (make_directory(directory))
        team_set_variable(team, "LD_LIBRARY_PATH", paths);
    return directory;
}

/* Asks the library about itself when it is first needed. */
static const struct ocloc *edition_of(struct target_search *search, enum edition edition)
{
    struct ocloc *ocloc = &search->editions[edition];
    if (ocloc->library)
        return ocloc;
    ocloc->library = library_of(edition);
    ocloc->team = offline_team(search->probe, "ocloc");
    AUTO_FREE char *directory = add_library_directory(ocloc->team);
    js *order = order_encode("ocloc-describe", &ocloc_settings_codec,
                             &(struct ocloc_settings){ocloc->library, directory});
    ocloc->works = offline_ask(search->probe, ocloc->team, order, &ocloc_facts_codec, &ocloc->facts,
                               &ocloc->problem);
    return ocloc;
}

/* NULL if the current library has the chips before Xe itself. */
static const struct ocloc *legacy_edition(struct target_search *search)
{
    MAP_EACH (chip, &edition_of(search, CURRENT)->facts.chips)
        if (chip->number < FIRST_XE)
            return NULL;
    return edition_of(search, LEGACY);
}

static bool is_broken(const struct ocloc *ocloc)
{
    return ocloc->library && !ocloc->works &&
           library_failure(ocloc->library, text_view(&ocloc->problem)) != LOAD_ABSENT;
}

/* NULL unless a library that has been asked is installed and does not work. The caller frees it. */
static char *describe_breakage(const struct target_search *search)
{
    const bool is_legacy = !is_broken(&search->editions[CURRENT]);
    const struct ocloc *ocloc = &search->editions[is_legacy ? LEGACY : CURRENT];
    if (!is_broken(ocloc))
        return NULL;
    struct text words = {0};
    text_format(&words, "%s is installed, but does not work: %s", ocloc->library,
                text_view(&ocloc->problem));
    if (contains(ocloc->problem.data, "libigc"))
        text_format(&words, "; those come with the driver (Debian: intel-opencl-icd%s)",
                    is_legacy ? "-legacy" : "");
    return text_take(&words);
}

/* False, with what to install, if neither library works. */
static bool finds_any(struct target_search *search, struct text *error)
{
    const struct ocloc *current = edition_of(search, CURRENT);
    if (current->works)
        return true;
    const struct ocloc *legacy = edition_of(search, LEGACY);
    const struct ocloc *blamed = is_broken(legacy) && !is_broken(current) ? legacy : current;
    return legacy->works || fail(error, "%s; " PACKAGES, text_view(&blamed->problem));
}

/* Making targets of the chips. */

static void add_target(struct targets *targets, const struct ocloc *ocloc, const char *name,
                       const struct ocloc_chip *chip, struct ocloc_settings *settings)
{
    const struct intel_generation *generation = intel_generation_of(chip->architecture);
    AUTO_FREE char *id = xformat(PREFIX "%s", name);
    const struct target_facts facts = {
        id,      generation ? generation->title : "A newer generation",
        "ocloc", ocloc->facts.version,
        true,    "Intel(R) OpenCL Graphics"};
    struct target *target = targets_add(targets, ocloc->team, &facts);
    if (!target)
        return;
    target->abilities = (struct compiler_abilities){.takes_spirv = true, .gives_binary = true};
    if (!ocloc->facts.disassembles)
        target->abilities.lacks_assembly =
            "Intel's disassembler, libiga64, is missing (Debian 12: libigc1)";
    intel_set_up(target, chip, settings);
    target->address = order_encode("ocloc-build", &ocloc_settings_codec, settings);
}

/* ocloc takes more names than it lists, so it is asked. STATUS_USAGE if it refuses the name. */
static enum exit_status add_chip(const struct target_search *search, const struct ocloc *ocloc,
                                 const char *name, struct text *error)
{
    if (!ocloc->works || !*name || *name == '-')
        return STATUS_USAGE;
    struct ocloc_settings settings = {
        xstrdup(ocloc->library),
        .chip = xstrdup(string_or(intel_listed_name(&ocloc->facts, name), name))};
    struct ocloc_chip chip = {0};
    js *order = order_encode("ocloc-chip", &ocloc_settings_codec, &settings);
    enum exit_status status = STATUS_NO_DEVICE;
    if (offline_ask(search->probe, ocloc->team, order, &ocloc_chip_codec, &chip, error))
        status = chip.architecture ? STATUS_OK : STATUS_USAGE;
    if (status == STATUS_OK)
        add_target(search->targets, ocloc, name, &chip, &settings);
    codec_release(&ocloc_chip_codec, &chip);
    codec_release(&ocloc_settings_codec, &settings);
    return status;
}

/* Chooses one chip of each generation that is not yet seen: the table's, or else the first. */
static void choose_chips(const struct ocloc_facts *ocloc, struct map *seen, struct map *chosen)
{
    MAP_EACH (chip, &ocloc->chips) {
        const unsigned architecture = (unsigned)chip->number;
        const struct intel_generation *generation = intel_generation_of(architecture);
        AUTO_FREE char *key =
            xformat("%u", generation ? generation->since : architecture / 100 * 100);
        if (map_add(seen, key))
            map_add(chosen, generation && intel_listed_name(ocloc, generation->chip)
                                ? generation->chip
                                : chip->key);
    }
}

static enum exit_status add_generations(struct target_search *search, struct text *error)
{
    const struct ocloc *const editions[] = {edition_of(search, CURRENT), legacy_edition(search)};
    AUTO(map_free) struct map seen = {0};
    enum exit_status status = STATUS_OK;
    for (size_t i = 0; i < EDITION_COUNT && editions[i]; i++) {
        AUTO(map_free) struct map chosen = {0};
        choose_chips(&editions[i]->facts, &seen, &chosen);
        MAP_EACH (chip, &chosen)
            if (status == STATUS_OK)
                status = add_chip(search, editions[i], chip->key, error);
    }
    return status;
}

static void list_known(const struct target_search *search, const char *chip, struct text *error)
{
    AUTO(map_free) struct map known = {0};
    AUTO(map_free) struct map seen = {0};
    AUTO(list_free) struct list names = {0};
    struct suggestion suggestion = {.typed = chip};
    EACH (ocloc, search->editions, EDITION_COUNT) {
        choose_chips(&ocloc->facts, &seen, &known);
        map_extend(&known, &ocloc->facts.chips);
    }
    MAP_EACH (name, &known)
        list_add(&names, name->key);
    list_sort(&names, 0);
    for (size_t i = 0; i < names.count; i++) {
        text_format(error, "%s%s", i ? ", " : "; it has ", names.items[i]);
        suggestion_consider(&suggestion, names.items[i]);
    }
    suggestion_add(error, &suggestion);
}

static enum exit_status add_named(struct target_search *search, const char *chip,
                                  struct text *error)
{
    const struct ocloc *current = edition_of(search, CURRENT);
    enum exit_status status = add_chip(search, current, chip, error);
    const struct ocloc *legacy = status == STATUS_USAGE ? legacy_edition(search) : NULL;
    if (legacy)
        status = add_chip(search, legacy, chip, error);
    if (status != STATUS_USAGE)
        return status;

    fail(error, "ocloc %s does not know this chip",
         search->editions[current->works ? CURRENT : LEGACY].facts.version);
    AUTO_FREE char *breakage = describe_breakage(search);
    if (breakage) {
        text_format(error, "; %s", breakage);
        return STATUS_NO_DEVICE;
    }
    if (legacy && !legacy->works)
        text_put(error, "; those before Xe, such as skl, need its legacy library (Debian: "
                        "intel-ocloc-legacy and intel-opencl-icd-legacy)");
    list_known(search, chip, error);
    return STATUS_USAGE;
}

/* With a broken legacy library "intel" lacks only old chips, so a warning will do. */
static enum exit_status add_all(struct target_search *search, bool is_listing, struct text *error)
{
    const size_t first = search->targets->count;
    const enum exit_status status = add_generations(search, error);
    AUTO_FREE char *breakage = status == STATUS_OK ? describe_breakage(search) : NULL;
    if (!breakage)
        return status;
    for (size_t i = first; i < search->targets->count; i++)
        search->targets->items[i].entry.warning = xstrdup(breakage);
    const bool works = search->editions[CURRENT].works;
    if (is_listing || !works)
        text_put(error, breakage);
    return works ? STATUS_OK : STATUS_NO_DEVICE;
}

static enum exit_status add(struct target_search *search, const char *name, struct text *error)
{
    if (!finds_any(search, error))
        return STATUS_NO_DEVICE;
    return starts_with(name, PREFIX) ? add_named(search, name + strlen(PREFIX), error)
                                     : add_all(search, !name, error);
}

static bool claims(const char *name)
{
    return equal(name, "intel") || starts_with(name, PREFIX);
}

const struct target_family intel_targets = {"Intel's ocloc", "intel:CHIP, or intel for all below",
                                            claims, add};

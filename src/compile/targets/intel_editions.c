#include "compile/targets/intel_editions.h"

#include "os/file.h"
#include "os/library.h"
#include "os/scratch.h"

#define PACKAGES                                                                                \
    "install Intel's offline compiler (Debian 12: intel-opencl-icd; elsewhere: intel-ocloc as " \
    "well), or name libocloc.so in CLPROBE_OCLOC"

enum { FIRST_XE = 1200 };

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

const struct ocloc *ocloc_edition(struct ocloc_search *search, enum edition edition)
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
    return !ocloc->facts &&
           library_failure(ocloc->library, text_view(&ocloc->problem)) != LOAD_ABSENT;
}

char *ocloc_breakage(const struct ocloc_search *search)
{
    for (size_t i = 0; i < EDITION_COUNT; i++) {
        const struct ocloc *ocloc = &search->editions[i];
        if (!ocloc->library || !is_broken(ocloc))
            continue;
        struct text words = {0};
        text_format(&words, "%s is installed, but does not work: %s", ocloc->library,
                    text_view(&ocloc->problem));
        if (contains(ocloc->problem.data, "libigc"))
            text_format(&words, "; those come with the driver (Debian: intel-opencl-icd%s)",
                        i == LEGACY ? "-legacy" : "");
        return text_take(&words);
    }
    return NULL;
}

static bool has_chips_before_xe(const struct ocloc *ocloc)
{
    const js *chips = js_get(ocloc->facts, "chips");
    JS_MEMBERS (chip, chips)
        if (js_uint_or(chips, chip.key, 0) < FIRST_XE)
            return true;
    return false;
}

const struct ocloc *ocloc_legacy(struct ocloc_search *search)
{
    return has_chips_before_xe(ocloc_edition(search, CURRENT)) ? NULL
                                                               : ocloc_edition(search, LEGACY);
}

bool ocloc_search_finds_any(struct ocloc_search *search, struct text *error)
{
    const struct ocloc *current = ocloc_edition(search, CURRENT);
    if (current->facts)
        return true;
    const struct ocloc *legacy = ocloc_edition(search, LEGACY);
    const struct ocloc *blamed = is_broken(legacy) && !is_broken(current) ? legacy : current;
    return legacy->facts || fail(error, "%s; " PACKAGES, text_view(&blamed->problem));
}

void ocloc_search_free(struct ocloc_search *search)
{
    for (size_t i = 0; i < EDITION_COUNT; i++) {
        free(search->editions[i].library);
        js_free(search->editions[i].facts);
        text_free(&search->editions[i].problem);
    }
}

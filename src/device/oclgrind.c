#include "device/oclgrind.h"

#include "device/icd.h"
#include "os/file.h"

#define LIBRARY "liboclgrind-rt-icd.so"
/* Otherwise clang shortens a header's path by what it shares with the working directory. */
#define WHOLE_PATHS "-fdebug-compilation-dir /"

static void find_installed(struct list *found)
{
    struct list directories = {0};
    list_split(&directories, getenv("PATH"), ":");
    list_split(&directories, "/usr/local/bin:/usr/bin", ":");
    for (size_t i = 0; i < directories.count && !found->count; i++) {
        struct list below = {0};
        if (*directories.items[i] != '/')
            continue;
        path_glob(directories.items[i], "/../lib*/" LIBRARY, &below);
        path_glob(directories.items[i], "/../lib*/oclgrind/" LIBRARY, &below);
        if (below.count)
            list_add_owned(found, xformat("%s%s", directories.items[i], below.items[0]));
        list_free(&below);
    }
    list_free(&directories);
}

js *oclgrind_alone(js *registered)
{
    js *alone = js_array();
    const char *named = getenv("CLPROBE_OCLGRIND");
    struct list found = {0};
    if (named && *named)
        list_add(&found, named);
    JS_EACH (entry, found.count ? NULL : registered) {
        const char *library = js_text_or(entry, "library", "");
        if (!js_count(alone) && js_is(entry, "status", "ok") && ends_with(library, LIBRARY) &&
            is_regular_file(library))
            js_push(alone, js_share(entry));
    }
    if (!js_count(alone) && !found.count)
        find_installed(&found);
    if (found.count)
        js_push(alone, icd_entry(NULL, found.items[0], "search"));
    list_free(&found);
    js_free(registered);
    return alone;
}

void oclgrind_set_mode(struct team *team, unsigned mode)
{
    const bool repeatable = mode & OCLGRIND_REPEATABLE;
    team_set_variable(team, "OCLGRIND_DATA_RACES", mode & OCLGRIND_RACES ? "1" : NULL);
    team_set_variable(team, "OCLGRIND_QUICK", mode & OCLGRIND_TWO_GROUPS ? "1" : NULL);
    team_set_variable(team, "OCLGRIND_NUM_THREADS", repeatable ? "1" : NULL);
    /* An invalid read gives whatever the heap holds. With these, glibc clears all that it hands
     * out. */
    team_set_variable(team, "MALLOC_PERTURB_", repeatable ? "255" : NULL);
    team_set_variable(team, "GLIBC_TUNABLES", repeatable ? "glibc.malloc.tcache_count=0" : NULL);
}

void oclgrind_equip(struct team *team, bool all_checks)
{
    /* The last of these crashes on common vector code, and objects to padding and to pixels. */
    static const char *const harmful[] = {"OCLGRIND_LOG", "OCLGRIND_QUICK", "OCLGRIND_INTERACTIVE",
                                          "OCLGRIND_UNINITIALIZED"};
    for (size_t i = 0; i < COUNT_OF(harmful); i++)
        team_set_variable(team, harmful[i], NULL);
    /* It counts per process, so any limit would let a warm worker's later runs pass. */
    team_set_variable(team, "OCLGRIND_MAX_ERRORS", "2147483647");
    /* The optimiser removes reads of uninitialised values. */
    team_set_variable(team, "OCLGRIND_BUILD_OPTIONS",
                      all_checks ? WHOLE_PATHS " -cl-opt-disable" : WHOLE_PATHS);
}

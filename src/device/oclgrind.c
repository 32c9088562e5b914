#include "device/oclgrind.h"

#include "os/file.h"
#include "os/system.h"

/* Otherwise clang shortens a header's path by what it shares with the working directory. */
#define WHOLE_PATHS "-fdebug-compilation-dir /"

/* The library beside a directory of programs, or NULL. */
static char *find_installed(void)
{
    AUTO(list_free) struct list directories = {0};
    path_list_split(&directories, getenv("PATH"));
    path_list_split(&directories, BY_SYSTEM("/usr/local/bin:/usr/bin:/opt/homebrew/bin",
                                            "C:/Program Files/Oclgrind/bin"));
    EACH (directory, directories.items, directories.count) {
        if (!path_is_absolute(*directory))
            continue;
        AUTO(list_free) struct list below = {0};
        path_glob(*directory, "/../lib*/" OCLGRIND_LIBRARY, &below);
        path_glob(*directory, "/../lib*/oclgrind/" OCLGRIND_LIBRARY, &below);
        if (below.count)
            return xformat("%s%s", *directory, below.items[0]);
    }
    return NULL;
}

static struct driver *find_oclgrind(const struct drivers *registered)
{
    const char *named = variable_value("CLPROBE_OCLGRIND");
    if (named)
        return driver_new(NULL, named, DRIVER_FROM_SEARCH);
    EACH (slot, registered->items, registered->count) {
        struct driver *driver = *slot;
        if (driver_is_sound(driver) && ends_with(driver->library, OCLGRIND_LIBRARY) &&
            is_regular_file(driver->library)) {
            *slot = NULL;
            return driver;
        }
    }
    AUTO_FREE char *installed = find_installed();
    return installed ? driver_new(NULL, installed, DRIVER_FROM_SEARCH) : NULL;
}

void keep_only_oclgrind(struct drivers *drivers)
{
    struct driver *oclgrind = find_oclgrind(drivers);
    drivers_free(drivers);
    if (oclgrind)
        drivers_add(drivers, oclgrind);
}

void oclgrind_set_mode(struct team *team, unsigned mode)
{
    const bool repeatable = mode & OCLGRIND_REPEATABLE;
    team_set_variable(team, "OCLGRIND_DATA_RACES", mode & OCLGRIND_RACES ? "1" : NULL);
    team_set_variable(team, "OCLGRIND_QUICK", mode & OCLGRIND_TWO_GROUPS ? "1" : NULL);
    team_set_variable(team, "OCLGRIND_NUM_THREADS", repeatable ? "1" : NULL);
    /* An invalid read gives whatever the heap holds. With these two, glibc clears it. */
    team_set_variable(team, "MALLOC_PERTURB_", repeatable ? "255" : NULL);
    team_set_variable(team, "GLIBC_TUNABLES", repeatable ? "glibc.malloc.tcache_count=0" : NULL);
}

void oclgrind_lift_limits(void)
{
    static const char *const limits[][2] = {{"OCLGRIND_MAX_WGSIZE", "8192"},
                                            {"OCLGRIND_LOCAL_MEM_SIZE", "16777216"},
                                            {"OCLGRIND_CONSTANT_MEM_SIZE", "134217728"},
                                            {"OCLGRIND_GLOBAL_MEM_SIZE", "2147483647"}};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (!variable_value(limits[i][0]))
            set_variable(limits[i][0], limits[i][1]);
}

void oclgrind_equip(struct team *team, bool all_checks)
{
    /* The last of these crashes on common vector code, and objects to padding and to pixels. */
    static const char *const harmful[] = {"OCLGRIND_LOG", "OCLGRIND_QUICK", "OCLGRIND_INTERACTIVE",
                                          "OCLGRIND_UNINITIALIZED"};
    for (size_t i = 0; i < COUNT_OF(harmful); i++)
        team_set_variable(team, harmful[i], NULL);
    /* Oclgrind counts per process, so any limit would let a warm worker's later runs pass. */
    team_set_variable(team, "OCLGRIND_MAX_ERRORS", "2147483647");
    /* The optimiser removes reads of uninitialised values. */
    team_set_variable(team, "OCLGRIND_BUILD_OPTIONS",
                      all_checks ? WHOLE_PATHS " -cl-opt-disable" : WHOLE_PATHS);
}

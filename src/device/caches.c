/* The cache directories that drivers fail over: PoCL builds in its own, and Mesa maps its index. */
#include "device/quirks.h"

#include "os/file.h"
#include "os/scratch.h"

/* The driver's own variable comes first, and names the directory itself. */
static struct driver_cache locate(const char *own_variable, const char *name)
{
    const struct {
        const char *variable;
        const char *between;
        const char *name;
    } choices[] = {
        {own_variable, "", ""},
        {"XDG_CACHE_HOME", "/", name},
        {"HOME", "/.cache/", name},
    };
    struct driver_cache cache = {0};
    for (size_t i = 0; !cache.path && i < COUNT_OF(choices); i++) {
        const char *value = variable_value(choices[i].variable);
        if (value) {
            cache.path = xformat("%s%s%s", value, choices[i].between, choices[i].name);
            cache.variable = xstrdup(choices[i].variable);
        }
    }
    if (!cache.path)
        cache.path = path_join("/tmp", name);
    cache.writable = directory_can_be_filled(cache.path);
    return cache;
}

struct driver_cache locate_pocl_cache(void)
{
    return locate("POCL_CACHE_DIR", "pocl/kcache");
}

static enum cache_problem problem_of(const struct driver_cache *cache, bool holds_code)
{
    AUTO_FREE char *directory = path_nearest_existing(cache->path);
    if (directory_lacks_room(directory, COMPILER_ROOM_MIB))
        return CACHE_IS_FULL;
    if (holds_code && !cache->writable)
        return CACHE_IS_UNWRITABLE;
    return holds_code && !directory_allows_execution(directory) ? CACHE_IS_NOEXEC : CACHE_IS_SOUND;
}

bool examine_cache(struct driver *driver, const char *detail)
{
    const bool holds_code = library_has(driver->library, TRAIT_RUNS_CODE_FROM_CACHE);
    if (!holds_code &&
        !(library_has(driver->library, TRAIT_MAPS_CACHE_INDEX) && contains(detail, "SIGBUS")))
        return false;
    struct driver_cache cache =
        holds_code ? locate_pocl_cache() : locate("MESA_SHADER_CACHE_DIR", "mesa_shader_cache");
    cache.problem = problem_of(&cache, holds_code);
    if (cache.problem == CACHE_IS_SOUND) {
        codec_release(&driver_cache_codec, &cache);
        return false;
    }
    const char *other = usual_temporary_directory();
    cache.tmpdir_would_do = answer_of(is_writable(other) && directory_allows_execution(other) &&
                                      !directory_lacks_room(other, COMPILER_ROOM_MIB));
    if (!driver->cache)
        driver->cache = xcalloc(1, sizeof cache);
    codec_release(&driver_cache_codec, driver->cache);
    *driver->cache = cache;
    return true;
}

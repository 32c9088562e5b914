#include "device/caches.h"

#include "opencl/known.h"
#include "os/file.h"
#include "os/scratch.h"

/* The driver's own variable comes first, and names the directory itself. */
static js *locate(const char *own_variable, const char *name)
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
    js *cache = js_object();
    js_set(cache, "path", js_format("/tmp/%s", name));
    js_set(cache, "variable", NULL);
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const char *value = getenv(choices[i].variable);
        if (value && *value) {
            js_set(cache, "path", js_format("%s%s%s", value, choices[i].between, choices[i].name));
            js_set_text(cache, "variable", choices[i].variable);
            break;
        }
    }
    js_set(cache, "writable", js_bool(directory_can_be_filled(js_text(cache, "path"))));
    return cache;
}

js *describe_pocl_cache(void)
{
    return locate("POCL_CACHE_DIR", "pocl/kcache");
}

static bool comes_from(const js *driver, enum package package)
{
    const struct known_driver *known = known_driver_of(js_text(driver, "library"));
    return known && known->package == package;
}

bool is_pocl(const js *driver)
{
    return comes_from(driver, PACKAGE_POCL);
}

static const char *problem_of(const js *cache, bool holds_code)
{
    char *directory = path_nearest_existing(js_text(cache, "path"));
    const char *problem = NULL;
    if (directory_lacks_room(directory, COMPILER_ROOM_MIB))
        problem = "full";
    else if (holds_code && !js_flag(cache, "writable"))
        problem = "unwritable";
    else if (holds_code && !directory_allows_execution(directory))
        problem = "noexec";
    free(directory);
    return problem;
}

bool blame_cache(js *driver, const char *detail)
{
    js *cache = NULL;
    if (is_pocl(driver))
        cache = describe_pocl_cache();
    /* Mesa does without a cache, but dies of SIGBUS if the disk has no room for its mapped index.
     */
    else if (comes_from(driver, PACKAGE_MESA) && contains(detail, "SIGBUS"))
        cache = locate("MESA_SHADER_CACHE_DIR", "mesa_shader_cache");
    const char *problem = cache ? problem_of(cache, is_pocl(driver)) : NULL;
    if (problem) {
        const char *other = usual_temporary_directory();
        js_set_text(cache, "problem", problem);
        js_set(cache, "tmpdir_would_do",
               js_bool(is_writable(other) && directory_allows_execution(other) &&
                       !directory_lacks_room(other, COMPILER_ROOM_MIB)));
        js_set(driver, "cache", js_share(cache));
    }
    js_free(cache);
    return problem != NULL;
}

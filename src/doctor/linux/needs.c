/* What drivers need from the system, besides the libraries that they link. */
#include "device/caches.h"
#include "doctor/facts.h"
#include "doctor/linux/inventory.h"
#include "doctor/linux/rocm.h"
#include "doctor/linux/rooted.h"
#include "opencl/known.h"
#include "os/file.h"

/* Older releases call it libnvidia-compiler. */
static bool has_nvidia_compiler(const char *directory)
{
    struct list names = {0};
    directory_list(directory, &names);
    bool found = false;
    for (size_t i = 0; i < names.count; i++)
        found |= starts_with(names.items[i], "libnvidia-nvvm.so") ||
                 starts_with(names.items[i], "libnvidia-compiler.so");
    list_free(&names);
    return found;
}

static bool nvidia_compiler_is_beside(const js *libraries)
{
    bool found = false;
    JS_EACH (library, libraries) {
        char *directory = path_directory(js_text_or(library, "path", ""));
        char *target = path_resolve(js_text_or(library, "path", "/"));
        char *true_directory = path_directory(target);
        found |= has_nvidia_compiler(directory) || has_nvidia_compiler(true_directory);
        free(true_directory);
        free(target);
        free(directory);
    }
    return found;
}

/* The file of the ROCm driver that has loaded, or NULL. */
static const char *loaded_rocm(const struct report *report)
{
    JS_EACH (driver, js_get(report->json, "drivers")) {
        const struct known_driver *known = known_driver_of(js_text(driver, "library"));
        if (known && known->package == PACKAGE_AMD && js_text(driver, "path"))
            return js_text(driver, "path");
    }
    return NULL;
}

void inventory_needs(struct report *report, const char *root)
{
    static const char linker[] = "/usr/bin/ld";
    js *host = js_get(report->json, "host");
    js *needs = js_set(host, "needs", js_object());
    js_set(needs, "pocl_cache", describe_pocl_cache());
    JS_EACH (driver, js_get(report->json, "drivers"))
        if (!js_is(driver, "status", "load_failed") && !driver_works(report, driver))
            blame_cache(driver, js_text(driver, "detail"));
    if (loaded_rocm(report))
        js_set(needs, "pre_vega_switch", rocm_reads_switch(loaded_rocm(report)));
    js_set(needs, "linker", rooted_exists(root, linker) ? js_string(linker) : NULL);
    js_set(needs, "nvidia_compiler",
           js_bool(nvidia_compiler_is_beside(js_get(report->json, "drivers")) ||
                   nvidia_compiler_is_beside(js_get(host, "driver_libraries"))));
}

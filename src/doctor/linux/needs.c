/* What drivers need from the system, besides the libraries that they link. */
#include "doctor/linux/parts.h"

#include "doctor/facts.h"

/* Older releases call the library libnvidia-compiler. */
static bool nvidia_compiler_is_beside(const char *file)
{
    AUTO_FREE char *directory = path_directory(file);
    AUTO(list_free) struct list names = {0};
    directory_list(directory, &names);
    EACH (name, names.items, names.count)
        if (has_pattern_for("libnvidia-nvvm.so* libnvidia-compiler.so*", *name))
            return true;
    return false;
}

static bool has_nvidia_compiler(const char *library)
{
    AUTO_FREE char *target = library ? path_resolve(library) : NULL;
    return library && (nvidia_compiler_is_beside(library) || nvidia_compiler_is_beside(target));
}

void inventory_needs(struct report *report, const char *root)
{
    static const char linker[] = "/usr/bin/ld";
    struct driver_needs *needs = &report->host.needs;
    report->host.has_needs = true;
    needs->pocl_cache = locate_pocl_cache();
    needs->linker = rooted_exists(root, linker) ? xstrdup(linker) : NULL;
    EACH_DRIVER (driver, report) {
        if (driver_outcome(driver) != OUTCOME_LOAD_FAILED && !driver_works(report, driver))
            examine_cache(driver, driver->verdict.detail);
        if (!needs->has_rocm && driver->path && library_package(driver->library) == PACKAGE_AMD) {
            needs->has_rocm = true;
            needs->pre_vega_switch = rocm_reads_switch(driver->path);
        }
        needs->nvidia_compiler |= has_nvidia_compiler(driver->path);
    }
    EACH (library, report->host.libraries, report->host.library_count)
        needs->nvidia_compiler |= has_nvidia_compiler(library->path);
}

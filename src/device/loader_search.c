/* Where systems without a loader in the usual place keep OpenCL. Their files tell them apart. */
#include "device/loader.h"

#include "os/file.h"

#define FRAMEWORK "/System/Library/Frameworks/OpenCL.framework"

static void add_found(const char *root, const char *pattern, struct list *paths)
{
    AUTO(list_free) struct list found = {0};
    path_glob(root, pattern, &found);
    EACH (path, found.items, found.count)
        list_add_owned(paths, xformat("%s%s", root, *path));
}

void find_vendor_libraries(const char *root, struct list *paths)
{
    static const char *const names[] = {
        "libOpenCL.so", "egl/libGLES_mali.so", "egl/*/libGLES_mali.so", "libGLES_mali.so",
        "libPVROCL.so", "libOpenCL_adreno.so", "libOpenCL-pixel.so",
    };
    static const char *const partitions[] = {"/vendor", "/system/vendor", "/odm", "/system"};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        for (size_t p = 0; p < COUNT_OF(partitions); p++) {
            AUTO_FREE char *pattern =
                xformat("%s/lib%s/%s", partitions[p], sizeof(void *) == 8 ? "64" : "", names[n]);
            add_found(root, pattern, paths);
        }
    }
}

/* Since macOS 11 only the directory is on the disk, and the library is in the system's cache. */
char *find_framework(const char *root)
{
    AUTO_FREE char *directory = xformat("%s" FRAMEWORK, root);
    return !ON_WINDOWS && is_directory(directory) ? path_join(directory, "OpenCL") : NULL;
}

static void add_macos(const char *root, struct list *names)
{
    /* Homebrew keeps its loaders out of the usual directory, since the framework has their name. */
    static const char *const patterns[] = {
        "/opt/homebrew/opt/*icd*/lib/libOpenCL.1.dylib",
        "/usr/local/opt/*icd*/lib/libOpenCL.1.dylib",
        "/usr/local/lib/libOpenCL.1.dylib",
        "/opt/local/lib/libOpenCL.1.dylib",
    };
    char *framework = find_framework(root);
    if (!framework)
        return;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        add_found(root, patterns[i], names);
    list_add_owned(names, framework);
}

/* An application may open only some of the vendor's libraries, and those by their bare names. */
static void add_android(const char *root, struct list *names)
{
    AUTO(list_free) struct list paths = {0};
    find_vendor_libraries(root, &paths);
    if (paths.count)
        list_add(names, "libOpenCL.so");
    list_extend(names, &paths);
    EACH (path, paths.items, paths.count)
        list_add_once(names, path_base(*path));
}

struct loader loader_search(struct pool *pool, const char *root, char **name)
{
    AUTO(list_free) struct list others = {0};
    struct loader usual = loader_examine(pool, DEFAULT_LOADER);
    *name = xstrdup(DEFAULT_LOADER);
    if (ON_WINDOWS || !usual.error || usual.path)
        return usual;
    add_macos(root, &others);
    add_android(root, &others);
    EACH (other, others.items, others.count) {
        struct loader loader = loader_examine(pool, *other);
        if (loader.path || loader.has_verdict) {
            codec_release(&loader_codec, &usual);
            set_string(name, *other);
            return loader;
        }
        codec_release(&loader_codec, &loader);
    }
    return usual;
}

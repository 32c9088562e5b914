#include "device/icd.h"
#include "doctor/linux/inventory.h"
#include "doctor/linux/rocm.h"
#include "doctor/linux/rooted.h"
#include "opencl/known.h"
#include "os/file.h"

#include <errno.h>
#include <stdio.h>

static void read_linker_configuration(const char *root, const char *pattern,
                                      struct list *directories)
{
    struct list files = {0};
    path_glob(root, pattern, &files);
    for (size_t i = 0; i < files.count; i++) {
        struct list lines = {0};
        rooted_lines(root, files.items[i], &lines);
        for (size_t j = 0; j < lines.count; j++)
            if (*lines.items[j] == '/')
                list_add_once(directories, lines.items[j]);
        list_free(&lines);
    }
    list_free(&files);
}

static void library_directories(const char *root, struct list *directories)
{
    static const char *const patterns[] = {
        "/usr/lib/*-linux-*",
        "/usr/lib64",
        "/usr/lib",
        "/usr/local/lib",
        "/usr/local/lib64",
        "/usr/lib*/intel-opencl",
        "/usr/lib/*-linux-*/intel-opencl",
        "/usr/local/lib/intel-opencl",
        "/usr/lib*/oclgrind",
        "/usr/lib/*-linux-*/nvidia/current",
        "/usr/local/nvidia/lib*",
        "/usr/local/cuda/lib64",
        "/opt/cuda/lib64",
        "/opt/intel/oneapi/compiler/latest/lib",
        "/run/opengl-driver/lib",
    };
    if (!*root)
        list_split(directories, getenv("LD_LIBRARY_PATH"), ":");
    if (!*root && getenv("CONDA_PREFIX"))
        list_add_owned(directories, path_join(getenv("CONDA_PREFIX"), "lib"));
    read_linker_configuration(root, "/etc/ld.so.conf", directories);
    read_linker_configuration(root, "/etc/ld.so.conf.d/*.conf", directories);
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        path_glob(root, patterns[i], directories);
    rocm_directories(root, directories);
}

/* A 32-bit library beside a 64-bit one is for other programs, and no concern of ours. */
static bool has_our_word_size(const char *path)
{
    unsigned char header[5] = {0};
    FILE *file = is_regular_file(path) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const bool complete = fread(header, 1, sizeof header, file) == sizeof header;
    fclose(file);
    return complete && header[4] == (sizeof(void *) == 8 ? 2 : 1);
}

static void add_library(js *host, const char *root, const char *directory, const char *name)
{
    const struct known_driver *known = known_driver_of(name);
    if (!known && !equal(name, "libOpenCL.so.1"))
        return;
    char *path = xformat("%s%s%s%s", root, directory, ends_with(directory, "/") ? "" : "/", name);
    js *list = js_get(host, known ? "driver_libraries" : "loaders");
    bool repeated = !has_our_word_size(path);
    JS_EACH (entry, list)
        repeated |= same_file(js_text(entry, "path"), path) ||
                    (known && known_driver_of(js_text(entry, "path")) == known);
    if (!repeated)
        js_set_text(js_push(list, js_object()), "path", path);
    free(path);
}

static void find_libraries(js *host, const char *root)
{
    struct list directories = {0};
    library_directories(root, &directories);
    js_set(host, "driver_libraries", js_array());
    js_set(host, "loaders", js_array());
    for (size_t i = 0; i < directories.count; i++) {
        char *rooted = xformat("%s%s", root, directories.items[i]);
        struct list names = {0};
        directory_list(rooted, &names);
        list_sort(&names, 0);
        /* The bare .so is a development link, which an upgrade may take away; prefer a numbered
         * name. */
        for (int bare = 0; bare <= 1; bare++)
            for (size_t j = 0; j < names.count; j++)
                if (ends_with(names.items[j], ".so") == bare)
                    add_library(host, root, directories.items[i], names.items[j]);
        list_free(&names);
        free(rooted);
    }
    list_free(&directories);
}

static void add_ignored(js *ignored, const char *path, const char *library, const char *reason)
{
    js *entry = js_push(ignored, js_object());
    js_set_text(entry, "path", path);
    js_set_text(entry, "library", library);
    js_set_text(entry, "reason", reason);
}

static void scan_for_ignored(js *ignored, const char *directory, bool is_read)
{
    struct list names = {0};
    if (!directory_list(directory, &names) && is_read && errno == EACCES)
        add_ignored(ignored, directory, NULL, "unreadable");
    list_sort(&names, 0);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const bool well_named = ends_with(name, ".icd") && !equal(name, ".icd");
        char *path = path_join(directory, name);
        js *entry = well_named != is_read && is_regular_file(path) ? icd_read(path) : NULL;
        if (contains(js_text(entry, "library"), ".so") && !js_find(ignored, "path", path))
            add_ignored(ignored, path, js_text(entry, "library"), is_read ? "name" : "directory");
        js_free(entry);
        free(path);
    }
    list_free(&names);
}

static js *find_ignored_icds(const js *host, const char *root)
{
    static const char *const usual[] = {
        "/etc/OpenCL/vendors",
        "/etc/OpenCL",
        "/etc/opencl/vendors",
        "/usr/share/OpenCL/vendors",
        "/usr/local/etc/OpenCL/vendors",
        "/usr/etc/OpenCL/vendors",
        "/run/opengl-driver/etc/OpenCL/vendors",
    };
    const char *in_use = js_text(host, "vendor_directory");
    js *ignored = js_array();
    struct list others = {0};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        list_add_owned(&others, xformat("%s%s", root, usual[i]));
    if (!*root && getenv("CONDA_PREFIX"))
        list_add_owned(&others, path_join(getenv("CONDA_PREFIX"), "etc/OpenCL/vendors"));
    if (in_use)
        scan_for_ignored(ignored, in_use, true);
    for (size_t i = 0; i < others.count; i++)
        if (!same_file(others.items[i], in_use))
            scan_for_ignored(ignored, others.items[i], false);
    list_free(&others);
    return ignored;
}

static js *find_missing_layers(void)
{
    struct list layers = {0};
    list_split(&layers, getenv("OPENCL_LAYERS"), ":");
    js *missing = js_array();
    for (size_t i = 0; i < layers.count; i++)
        if (strchr(layers.items[i], '/') && !path_exists(layers.items[i]))
            js_push(missing, js_string(layers.items[i]));
    list_free(&layers);
    return missing;
}

/* Android has no loader. Programs open the vendor's driver, under whichever name it has. */
static js *find_vendor_library(const char *root)
{
    static const char *const names[] = {
        "libOpenCL.so",    "egl/libGLES_mali.so", "egl/*/libGLES_mali.so",
        "libGLES_mali.so", "libPVROCL.so",        "libOpenCL_adreno.so",
    };
    static const char *const partitions[] = {"/vendor", "/system/vendor", "/odm", "/system"};
    struct list found = {0};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        for (size_t p = 0; p < COUNT_OF(partitions); p++) {
            char *pattern =
                xformat("%s/lib%s/%s", partitions[p], sizeof(void *) == 8 ? "64" : "", names[n]);
            path_glob(root, pattern, &found);
            free(pattern);
        }
    }
    js *library = found.count ? js_format("%s%s", root, found.items[0]) : NULL;
    list_free(&found);
    return library;
}

/* The host's registrations, where a Flatpak or a Snap may look at them. */
static js *find_outside_icds(const char *root)
{
    struct list paths = {0};
    path_glob(root, "/run/host/etc/OpenCL/vendors/*.icd", &paths);
    path_glob(root, "/var/lib/snapd/hostfs/etc/OpenCL/vendors/*.icd", &paths);
    js *icds = js_from_list(&paths);
    list_free(&paths);
    return icds;
}

void inventory_software(js *host, const char *root)
{
    js_set(host, "default_vendor_directory",
           js_format("%s%s", root,
                     js_text_or(js_get(host, "loader"), "directory", "/etc/OpenCL/vendors")));
    js_set(host, "vendor_library", find_vendor_library(root));
    js_set(host, "outside_icds", find_outside_icds(root));
    js_set(host, "wsl_libraries", js_bool(rooted_exists(root, "/usr/lib/wsl/lib")));
    find_libraries(host, root);
    js_set(host, "ignored_icds", find_ignored_icds(host, root));
    js_set(host, "missing_layers", find_missing_layers());
}

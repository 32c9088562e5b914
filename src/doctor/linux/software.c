/* The loaders, driver libraries and .icd files that lie about. */
#include "doctor/linux/parts.h"

#include "device/loader.h"
#include "device/quirks.h"

#include <errno.h>
#include <stdio.h>

static void read_linker_configuration(const char *root, const char *pattern,
                                      struct list *directories)
{
    AUTO(list_free) struct list files = {0};
    AUTO(list_free) struct list lines = {0};
    path_glob(root, pattern, &files);
    EACH (file, files.items, files.count)
        rooted_lines(root, *file, &lines);
    EACH (line, lines.items, lines.count)
        if (path_is_absolute(*line))
            list_add_once(directories, *line);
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
        path_list_split(directories, getenv("LD_LIBRARY_PATH"));
    if (!*root && variable_value("CONDA_PREFIX"))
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

static void add_library(struct host *host, const char *directory, const char *name)
{
    const bool is_loader = equal(name, DEFAULT_LOADER);
    if (!is_loader && !known_driver_of(name))
        return;
    AUTO_FREE char *path = path_join(directory, name);
    if (!has_our_word_size(path))
        return;
    if (is_loader) {
        EACH (other, host->loaders, host->loader_count)
            if (same_file(other->path, path))
                return;
        *APPEND(host->loaders, host->loader_count) = (struct loader){true, xstrdup(path)};
        return;
    }
    EACH (other, host->libraries, host->library_count)
        if (same_file(other->path, path) || libraries_are_alike(other->path, path))
            return;
    APPEND(host->libraries, host->library_count)->path = xstrdup(path);
}

static void find_libraries(struct host *host, const char *root)
{
    AUTO(list_free) struct list directories = {0};
    library_directories(root, &directories);
    EACH (directory, directories.items, directories.count) {
        AUTO_FREE char *rooted = xformat("%s%s", root, *directory);
        AUTO(list_free) struct list names = {0};
        directory_list(rooted, &names);
        list_sort(&names, 0);
        /* Numbered names go first, since an upgrade may take the bare development link away. */
        for (int bare = 0; bare <= 1; bare++)
            EACH (name, names.items, names.count)
                if (ends_with(*name, ".so") == bare)
                    add_library(host, rooted, *name);
    }
}

static void add_ignored(struct host *host, const char *path, const char *library,
                        enum ignored_reason reason)
{
    EACH (known, host->ignored_icds, host->ignored_count)
        if (equal(known->path, path))
            return;
    *APPEND(host->ignored_icds, host->ignored_count) =
        (struct ignored_icd){xstrdup(path), copy_string(library), reason};
}

/* In the directory that the loader reads, only a name is amiss; in any other, only the place. */
static void scan_for_ignored(struct host *host, const char *directory, bool is_read)
{
    AUTO(list_free) struct list names = {0};
    if (!directory_list(directory, &names) && is_read && errno == EACCES)
        add_ignored(host, directory, NULL, IGNORED_AS_UNREADABLE);
    list_sort(&names, 0);
    EACH (name, names.items, names.count) {
        const bool well_named = ends_with(*name, ".icd") && !equal(*name, ".icd");
        AUTO_FREE char *path = path_join(directory, *name);
        if (well_named == is_read || !is_regular_file(path))
            continue;
        struct driver *driver = icd_read(path);
        if (contains(driver->library, ".so"))
            add_ignored(host, path, driver->library,
                        is_read ? IGNORED_FOR_NAME : IGNORED_FOR_DIRECTORY);
        driver_free(driver);
    }
}

static void find_ignored_icds(struct host *host, const char *root)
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
    AUTO(list_free) struct list others = {0};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        list_add_owned(&others, xformat("%s%s", root, usual[i]));
    if (!*root && variable_value("CONDA_PREFIX"))
        list_add_owned(&others, path_join(getenv("CONDA_PREFIX"), "etc/OpenCL/vendors"));
    if (host->vendor_directory)
        scan_for_ignored(host, host->vendor_directory, true);
    EACH (other, others.items, others.count)
        if (!same_file(*other, host->vendor_directory))
            scan_for_ignored(host, *other, false);
}

void inventory_software(struct host *host, const char *root)
{
    host->default_vendor_directory = xformat("%s%s", root, loader_directory(&host->loader));
    AUTO(list_free) struct list vendors = {0};
    find_vendor_libraries(root, &vendors);
    host->vendor_library = vendors.count ? xstrdup(vendors.items[0]) : NULL;
    /* A Flatpak or a Snap may look at the host's registrations here. */
    path_glob(root, "/run/host/etc/OpenCL/vendors/*.icd", &host->outside_icds);
    path_glob(root, "/var/lib/snapd/hostfs/etc/OpenCL/vendors/*.icd", &host->outside_icds);
    host->has_wsl_libraries = rooted_exists(root, "/usr/lib/wsl/lib");
    find_libraries(host, root);
    find_ignored_icds(host, root);
    AUTO(list_free) struct list layers = {0};
    path_list_split(&layers, getenv("OPENCL_LAYERS"));
    EACH (layer, layers.items, layers.count)
        if (path_has_directory(*layer) && !path_exists(*layer))
            list_add(&host->missing_layers, *layer);
}

#include "device/loader.h"
#include "doctor/gpus.h"
#include "doctor/windows/windows.h"
#include "os/file.h"
#include "os/permissions.h"

/* As in PCI\VEN_10DE&DEV_2684. */
static struct known_number number_after(const char *instance, const char *mark)
{
    const char *found = strstr(instance, mark);
    AUTO_FREE char *digits = found ? xstrndup(found + strlen(mark), 4) : NULL;
    const uint64_t number = digits ? strtoul(digits, NULL, 16) : 0;
    return (struct known_number){number != 0, number};
}

static char *installed_library(const struct display_adapter *adapter, uint64_t vendor)
{
    const char *name = vendor == VENDOR_NVIDIA  ? "nvopencl64.dll"
                       : vendor == VENDOR_AMD   ? "amdocl64.dll"
                       : vendor == VENDOR_INTEL ? "igdrcl64.dll"
                                                : NULL;
    if (!name || !adapter->graphics_library)
        return NULL;
    AUTO_FREE char *directory = path_has_directory(adapter->graphics_library)
                                    ? path_parent(adapter->graphics_library)
                                    : system_library_directory();
    AUTO_FREE char *path = xformat("%s\\%s", string_or(directory, ""), name);
    return is_regular_file(path) ? xstrdup(path) : NULL;
}

static void add_adapters(struct host *host)
{
    AUTO(display_adapters_free) const struct display_adapters adapters = display_adapters_find();
    EACH (adapter, adapters.items, adapters.count) {
        const struct known_number vendor = number_after(adapter->instance, "VEN_");
        *APPEND(host->gpus, host->gpu_count) = (struct gpu){
            .address = xstrdup(string_or(adapter->address, adapter->instance)),
            .vendor_id = vendor,
            .device_id = number_after(adapter->instance, "DEV_"),
            .kernel_driver = adapter->is_disabled ? NULL : copy_string(adapter->service),
            .name = xstrdup(string_or(adapter->name, "a display adapter")),
            .instance = xstrdup(adapter->instance),
            .registered_library = copy_string(adapter->opencl_library),
            .installed_library = installed_library(adapter, vendor.value),
            .is_disabled = adapter->is_disabled,
            .awaits_restart = adapter->awaits_restart,
        };
    }
}

static void add_vendors(struct host *host, enum registry_hive hive)
{
    const bool is_users = hive == HIVE_OF_USER;
    AUTO(registry_values_free)
    const struct registry_values values = registry_values_of(hive, VENDORS_KEY);
    EACH (value, values.items, values.count)
        if (!is_users && value->is_dword && !value->number)
            APPEND(host->libraries, host->library_count)->path = xstrdup(value->name);
        else
            *APPEND(host->ignored_icds, host->ignored_count) = (struct ignored_icd){
                xstrdup(is_users ? USERS_VENDORS_PATH : VENDORS_PATH), xstrdup(value->name),
                is_users          ? IGNORED_FOR_DIRECTORY
                : value->is_dword ? IGNORED_FOR_NUMBER
                                  : IGNORED_FOR_TYPE};
}

/*
 * A program takes the loader beside it before the system's, and users run clprobe from a program's
 * directory. A DLL that merely lies there is read, and never run.
 */
static void add_loaders(struct host *host)
{
    AUTO(list_free) struct list directories = {0};
    list_add(&directories, ".");
    path_list_split(&directories, getenv("PATH"));
    EACH (directory, directories.items, directories.count) {
        AUTO_FREE char *path = path_join(*directory, DEFAULT_LOADER);
        bool is_new = is_regular_file(path) && !same_file(path, host->loader.path);
        EACH (known, host->loaders, host->loader_count)
            is_new &= !same_file(path, known->path);
        if (!is_new)
            continue;
        struct loader *loader = APPEND(host->loaders, host->loader_count);
        *loader = (struct loader){.was_tried = true, .path = path_resolve(path)};
        loader_read_file(loader);
    }
}

void windows_inventory(struct host *host)
{
    host->has_inventory = true;
    host->default_vendor_directory = xstrdup(VENDORS_PATH);
    host->is_superuser = is_superuser();
    *APPEND(host->kinds, host->kind_count) = HOST_WINDOWS;
    add_adapters(host);
    add_vendors(host, HIVE_OF_MACHINE);
    add_vendors(host, HIVE_OF_USER);
    add_loaders(host);
}

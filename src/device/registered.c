/* Finds the drivers and layers that are registered on Windows, as Khronos's loader does. */
#include "device/loader.h"

#include "os/file.h"
#include "os/permissions.h"
#include "os/registry.h"

/* A loader takes a DLL once, however many places name it. */
static void add_once(struct drivers *drivers, const char *library, enum driver_source source)
{
    if (!library)
        return;
    EACH (earlier, drivers->items, drivers->count)
        if (paths_are_equal((*earlier)->library, library))
            return;
    drivers_add(drivers, driver_new(NULL, library, source));
}

static void add_filenames(struct drivers *drivers)
{
    AUTO(list_free) struct list libraries = {0};
    path_list_split(&libraries, getenv("OCL_ICD_FILENAMES"));
    EACH (library, libraries.items, libraries.count)
        add_once(drivers, *library, DRIVER_FROM_FILENAMES);
}

static bool takes_variable(const struct loader *loader, const char *name)
{
    return loader_reads(loader, name) && !(ON_WINDOWS && is_superuser());
}

struct drivers registered_drivers(const struct loader *loader)
{
    struct drivers drivers = {0};
    AUTO(display_adapters_free) const struct display_adapters adapters = display_adapters_find();
    AUTO(registry_values_free)
    const struct registry_values vendors = registry_values_of(HIVE_OF_MACHINE, VENDORS_KEY);
    AUTO_FREE char *pack = pack_library();
    if (takes_variable(loader, "OCL_ICD_FILENAMES"))
        add_filenames(&drivers);
    EACH (adapter, adapters.items, adapters.count)
        if (!adapter->awaits_restart)
            add_once(&drivers, adapter->opencl_library, DRIVER_FROM_ADAPTER);
    add_once(&drivers, pack, DRIVER_FROM_PACKAGE);
    EACH (value, vendors.items, vendors.count)
        if (value->is_dword && !value->number)
            add_once(&drivers, value->name, DRIVER_FROM_REGISTRY);
    const size_t loaded = drivers.count;
    add_filenames(&drivers);
    for (size_t i = loaded; i < drivers.count; i++)
        drivers.items[i]->visible = ANSWER_NO;
    return drivers;
}

void registered_layers(const struct loader *loader, struct list *libraries)
{
    AUTO(registry_values_free)
    const struct registry_values layers = registry_values_of(HIVE_OF_MACHINE, LAYERS_KEY);
    EACH (value, layers.items, layers.count)
        if (value->is_dword && loader_reads(loader, "OPENCL_LAYERS"))
            list_add(libraries, value->name);
    if (takes_variable(loader, "OPENCL_LAYERS"))
        path_list_split(libraries, getenv("OPENCL_LAYERS"));
}

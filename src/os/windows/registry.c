#include "os/registry.h"

#include "os/library.h"
#include "os/windows/win32.h"

/* This header makes the next ones define their identifiers, and must come before them. */
#include <initguid.h>

#include <cfgmgr32.h>
#include <devguid.h>
#include <devpkey.h>
#include <regstr.h>
#include <setupapi.h>

/* In bytes of UTF-8, for the longest name that the registry takes. */
enum { TEXT_ROOM = 3 * 16384 };

static const GUID software_components = {
    0x5C4C3332, 0x344D, 0x483C, {0x87, 0x39, 0x25, 0x9E, 0x93, 0x4C, 0x9C, 0xC8}};

struct registry_values registry_values_of(enum registry_hive hive, const char *key)
{
    struct registry_values values = {0};
    HKEY open = NULL;
    if (RegOpenKeyExA(hive == HIVE_OF_USER ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE, key, 0,
                      KEY_READ, &open) != ERROR_SUCCESS)
        return values;
    char name[TEXT_ROOM];
    for (DWORD i = 0, type = 0; RegEnumValueA(open, i, name, &(DWORD){sizeof name}, NULL, &type,
                                              NULL, NULL) == ERROR_SUCCESS;
         i++) {
        DWORD number = 0;
        if (type == REG_DWORD)
            RegQueryValueExA(open, name, NULL, NULL, (BYTE *)&number, &(DWORD){sizeof number});
        if (*name)
            *APPEND(values.items, values.count) =
                (struct registry_value){xstrdup(name), type == REG_DWORD, number};
    }
    RegCloseKey(open);
    return values;
}

/* One device of a set. */
struct device_entry {
    HDEVINFO set;
    SP_DEVINFO_DATA data;
};

static struct device_entry open_class(const GUID *class)
{
    return (struct device_entry){SetupDiGetClassDevsA(class, NULL, NULL, DIGCF_PRESENT),
                                 {.cbSize = sizeof(SP_DEVINFO_DATA)}};
}

static void close_class(const struct device_entry *device)
{
    if (device->set != INVALID_HANDLE_VALUE)
        SetupDiDestroyDeviceInfoList(device->set);
}

static bool get_property(struct device_entry *device, DWORD property, void *value, DWORD room)
{
    return SetupDiGetDeviceRegistryPropertyA(device->set, &device->data, property, NULL, value,
                                             room, NULL);
}

static char *text_property(struct device_entry *device, DWORD property)
{
    char text[TEXT_ROOM] = "";
    return get_property(device, property, text, sizeof text - 1) && *text ? xstrdup(text) : NULL;
}

/* A string of the device's software key, or the first of several. NULL if there is none. */
static char *software_value(struct device_entry *device, const char *name)
{
    HKEY key = SetupDiOpenDevRegKey(device->set, &device->data, DICS_FLAG_GLOBAL, 0, DIREG_DRV,
                                    KEY_QUERY_VALUE);
    if (key == INVALID_HANDLE_VALUE)
        return NULL;
    char text[TEXT_ROOM] = "";
    RegGetValueA(key, NULL, name, RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL, text,
                 &(DWORD){sizeof text});
    RegCloseKey(key);
    return *text ? xstrdup(text) : NULL;
}

static struct display_adapter describe_adapter(struct device_entry *device)
{
    char instance[MAX_DEVICE_ID_LEN] = "";
    DWORD settings = 0;
    DWORD bus = 0;
    DWORD place = 0;
    ULONG status = 0;
    ULONG problem = 0;
    SetupDiGetDeviceInstanceIdA(device->set, &device->data, instance, sizeof instance, NULL);
    get_property(device, SPDRP_CONFIGFLAGS, &settings, sizeof settings);
    CM_Get_DevNode_Status(&status, &problem, device->data.DevInst, 0);
    const bool is_placed = get_property(device, SPDRP_BUSNUMBER, &bus, sizeof bus) &&
                           get_property(device, SPDRP_ADDRESS, &place, sizeof place);
    return (struct display_adapter){
        .instance = xstrdup(instance),
        .name = text_property(device, SPDRP_DEVICEDESC),
        .address = is_placed ? xformat("%04lx:%02lx:%02x.%x", bus >> 8, bus & 0xFF, HIWORD(place),
                                       LOWORD(place))
                             : NULL,
        .service = text_property(device, SPDRP_SERVICE),
        .opencl_library = software_value(device, ADAPTER_VALUE),
        .graphics_library = software_value(device, "UserModeDriverName"),
        .is_disabled = settings & CONFIGFLAG_DISABLED || problem == CM_PROB_DISABLED,
        .awaits_restart = status & DN_NEED_RESTART || problem == CM_PROB_NEED_RESTART,
    };
}

static void add_component(struct device_entry *component, const struct display_adapters *adapters)
{
    wchar_t wide[MAX_DEVICE_ID_LEN + 1] = L"";
    DEVPROPTYPE type = 0;
    size_t length = 0;
    SetupDiGetDevicePropertyW(component->set, &component->data, &DEVPKEY_Device_Parent, &type,
                              (BYTE *)wide, sizeof wide - sizeof *wide, NULL, 0);
    AUTO_FREE char *parent = utf8_of_wide(wide, wcslen(wide), &length);
    EACH (adapter, adapters->items, adapters->count)
        if (!adapter->opencl_library && parent && equal_nocase(parent, adapter->instance))
            adapter->opencl_library = software_value(component, ADAPTER_VALUE);
}

struct display_adapters display_adapters_find(void)
{
    struct display_adapters adapters = {0};
    AUTO(close_class) struct device_entry adapter = open_class(&GUID_DEVCLASS_DISPLAY);
    for (DWORD i = 0; SetupDiEnumDeviceInfo(adapter.set, i, &adapter.data); i++)
        *APPEND(adapters.items, adapters.count) = describe_adapter(&adapter);
    AUTO(close_class) struct device_entry component = open_class(&software_components);
    for (DWORD i = 0; SetupDiEnumDeviceInfo(component.set, i, &component.data); i++)
        add_component(&component, &adapters);
    return adapters;
}

/* Wine and Windows's smaller editions have no packages, so the functions are looked up. */
char *pack_library(void)
{
    enum { MOST_PACKAGES = 16, NAMES_ROOM = 4096 };
    LONG(WINAPI * list_packages)(PCWSTR, UINT32 *, PWSTR *, UINT32 *, WCHAR *) = NULL;
    LONG(WINAPI * locate)(PCWSTR, UINT32 *, PWSTR) = NULL;
    void *system = library_if_loaded("kernel32.dll");
    memcpy(&list_packages, &(void *){library_symbol(system, "GetPackagesByPackageFamily")},
           sizeof list_packages);
    memcpy(&locate, &(void *){library_symbol(system, "GetPackagePathByFullName")}, sizeof locate);
    PWSTR packages[MOST_PACKAGES];
    WCHAR names[NAMES_ROOM];
    WCHAR wide[MAX_PATH];
    UINT32 count = MOST_PACKAGES;
    if (!list_packages || !locate ||
        list_packages(L"" PACK_NAME "_8wekyb3d8bbwe", &count, packages, &(UINT32){NAMES_ROOM},
                      names) != ERROR_SUCCESS ||
        !count || locate(packages[0], &(UINT32){MAX_PATH}, wide) != ERROR_SUCCESS)
        return NULL;
    size_t length = 0;
    AUTO_FREE char *directory = utf8_of_wide(wide, wcslen(wide), &length);
    return directory ? xformat("%s\\x64\\" PACK_LIBRARY, directory) : NULL;
}

char *system_library_directory(void)
{
    char path[MAX_PATH];
    return GetSystemDirectoryA(path, sizeof path) ? xstrdup(path) : NULL;
}

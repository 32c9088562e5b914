/* What Windows knows of OpenCL's drivers and of the machine's GPUs. It is only ever read. */
#ifndef CLPROBE_OS_REGISTRY_H
#define CLPROBE_OS_REGISTRY_H

#include "base/list.h"

/* These lie below HKEY_LOCAL_MACHINE. Each value's name is a DLL. */
#define VENDORS_KEY "SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define LAYERS_KEY "SOFTWARE\\Khronos\\OpenCL\\Layers"
/* The value that names an adapter's OpenCL driver. */
#define ADAPTER_VALUE "OpenCLDriverName"
/* Microsoft's compatibility pack, whose driver runs OpenCL on Direct3D 12. */
#define PACK_NAME "Microsoft.D3DMappingLayers"
#define PACK_LIBRARY "OpenCLOn12.dll"

enum registry_hive { HIVE_OF_MACHINE, HIVE_OF_USER };

/* One value of a key. Only a DWORD has a number. */
struct registry_value {
    char *name;
    bool is_dword;
    uint32_t number;
};

struct registry_values {
    struct registry_value *items;
    size_t count;
};

/* A display adapter that is present. Its strings may be NULL, but for the instance. */
struct display_adapter {
    /* The id by which PowerShell's commands for devices take it. */
    char *instance;
    char *name;
    /* Its place on PCI, such as 0000:01:00.0, and the kernel driver that runs it. */
    char *address;
    char *service;
    /* The OpenCL driver that it, or else one of its software components, registers. */
    char *opencl_library;
    /* A file of its graphics driver, beside which the OpenCL driver is installed. */
    char *graphics_library;
    bool is_disabled;
    /* Loaders pass over such an adapter. */
    bool awaits_restart;
};

struct display_adapters {
    struct display_adapter *items;
    size_t count;
};

/* Other systems have none of these. */

/* In the order in which a loader meets them. */
struct registry_values registry_values_of(enum registry_hive hive, const char *key);
struct display_adapters display_adapters_find(void);
/* The path of the pack's driver if the pack is installed, else NULL. The caller frees it. */
char *pack_library(void);
/* Where Windows keeps its own DLLs, or NULL. The caller frees it. */
char *system_library_directory(void);

void registry_values_free(const struct registry_values *values);
void display_adapters_free(const struct display_adapters *adapters);

#endif

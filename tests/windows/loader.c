/*
 * Stands in for Khronos's OpenCL.dll, which no package has. It reads OCL_ICD_FILENAMES, the
 * adapters and the Vendors key, and then the Layers key and OPENCL_LAYERS. Under Wine every process
 * is elevated, so here only STAND_IN_IS_ELEVATED makes it ignore the two variables. With OLD_LOADER
 * it reads nothing but the Vendors key, as the loaders of OpenCL 1.2 did.
 */
#include "words.h"

enum { MOST_PLATFORMS = 16, NO_PLATFORM = -1001, NAME_ROOM = 1024 };

static cl_platform_id platforms[MOST_PLATFORMS];
static cl_uint platform_count;
static cl_icd_dispatch to_drivers;
static const cl_icd_dispatch *entry = &to_drivers;

/* The handle that chooses the driver. */
static struct object *chooser(const char *signature, void **arguments)
{
    void *const *properties = signature[1] == 'P' ? arguments[0] : NULL;
    const char *list = strchr(signature, 'L');
    if (signature[1] == 'h')
        return arguments[0] = arguments[0] ? arguments[0] : platforms[0];
    if (list)
        return *(void **)arguments[list - signature - 1];
    return properties && properties[0] ? properties[1] : (void *)platforms[0];
}

#define CALL(name, signature)                                                        \
    static void *to_##name(WORDS)                                                    \
    {                                                                                \
        void **arguments = AS_ARRAY;                                                 \
        return call_with(&chooser(signature, arguments)->dispatch->name, arguments); \
    }                                                                                \
    EXPORT void *exported_##name(WORDS) __asm__(#name);                              \
    void *exported_##name(WORDS)                                                     \
    {                                                                                \
        return call_with(&entry->name, AS_ARRAY);                                    \
    }
#include "calls.h"

static void add_driver(const char *name)
{
    HMODULE library = LoadLibraryExA(name, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    void *(*extension)(const char *) = NULL;
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = NULL;
    cl_uint count = 0;
    SET(extension, library ? GetProcAddress(library, "clGetExtensionFunctionAddress") : NULL);
    memcpy(&list, &(void *){extension ? extension("clIcdGetPlatformIDsKHR") : NULL}, sizeof list);
    if (!list || platform_count == MOST_PLATFORMS ||
        list(1, &platforms[platform_count], &count) != CL_SUCCESS || !count)
        return;
    for (cl_uint i = 0; i < platform_count; i++)
        if (platforms[i] == platforms[platform_count])
            return;
    platform_count++;
}

static void add_values(const char *path, bool only_zeros, void (*add)(const char *))
{
    HKEY key = NULL;
    char name[NAME_ROOM];
    DWORD type = 0;
    DWORD number = 0;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, path, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    for (DWORD i = 0; RegEnumValueA(key, i, name, &(DWORD){sizeof name}, NULL, &type,
                                    (BYTE *)&number, &(DWORD){sizeof number}) == ERROR_SUCCESS;
         i++)
        if (type == REG_DWORD && !(only_zeros && number))
            add(name);
    RegCloseKey(key);
}

#ifndef OLD_LOADER
static void add_layer(const char *name)
{
    static cl_icd_dispatch tables[MOST_PLATFORMS];
    static HMODULE layers[MOST_PLATFORMS];
    HMODULE library = LoadLibraryExA(name, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    cl_int (*start)(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **,
                    const void *) = NULL;
    const cl_icd_dispatch *own = NULL;
    cl_uint entries = 0;
    size_t place = 0;
    while (layers[place] && layers[place] != library)
        place++;
    SET(start, library ? GetProcAddress(library, "clInitLayerWithProperties") : NULL);
    if (!start || layers[place] ||
        start(sizeof *entry / sizeof(void *), entry, &entries, &own, NULL) != CL_SUCCESS)
        return;
    layers[place] = library;
    tables[place] = *entry;
    for (cl_uint i = 0; i < entries && i < sizeof *entry / sizeof(void *); i++)
        if (((void *const *)own)[i])
            ((void **)&tables[place])[i] = ((void *const *)own)[i];
    entry = &tables[place];
}

static void add_each(const char *variable, void (*add)(const char *))
{
    char *copy =
        getenv(variable) && !getenv("STAND_IN_IS_ELEVATED") ? strdup(getenv(variable)) : NULL;
    char *rest = NULL;
    for (char *name = copy ? strtok_r(copy, ";", &rest) : NULL; name;
         name = strtok_r(NULL, ";", &rest))
        add(name);
    free(copy);
}

/* Wine lacks the functions that the real loader asks. The harness numbers the keys from 100. */
static void add_adapters(void)
{
    static const char *const classes[] = {"4d36e968-e325-11ce-bfc1-08002be10318",
                                          "5c4c3332-344d-483c-8739-259e934c9cc8"};
    for (int i = 0; i < MOST_PLATFORMS; i++) {
        char path[NAME_ROOM];
        char name[NAME_ROOM];
        snprintf(path, sizeof path, "SYSTEM\\CurrentControlSet\\Control\\Class\\{%s}\\%04d",
                 classes[i % 2], 100 + i / 2);
        if (RegGetValueA(HKEY_LOCAL_MACHINE, path, "OpenCLDriverName",
                         RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL, name,
                         &(DWORD){sizeof name}) == ERROR_SUCCESS)
            add_driver(name);
    }
}
#endif

static cl_int list_platforms(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    for (cl_uint i = 0; out && i < room && i < platform_count; i++)
        out[i] = platforms[i];
    if (count)
        *count = platform_count;
    return platform_count ? CL_SUCCESS : NO_PLATFORM;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    if (to_drivers.clGetPlatformIDs)
        return entry->clGetPlatformIDs(room, out, count);
    to_drivers.clGetPlatformIDs = list_platforms;
#define CALL(name, signature) SET(to_drivers.name, to_##name);
#include "calls.h"
#ifndef OLD_LOADER
    add_each("OCL_ICD_FILENAMES", add_driver);
    add_adapters();
#endif
    add_values("SOFTWARE\\Khronos\\OpenCL\\Vendors", true, add_driver);
#ifndef OLD_LOADER
    add_values("SOFTWARE\\Khronos\\OpenCL\\Layers", false, add_layer);
    add_each("OPENCL_LAYERS", add_layer);
#endif
    return entry->clGetPlatformIDs(room, out, count);
}

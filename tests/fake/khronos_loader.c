/*
 * Stands in for Khronos's loader since May 2026, which no package has yet. As that one does, it
 * reads OCL_ICD_FILENAMES before the directory, makes its own table for a driver of cl_khr_icd 2.0,
 * and takes only layers that have clInitLayerWithProperties.
 */
#include "fake.h"

#include <dirent.h>
#include <dlfcn.h>

enum { MOST_PLATFORMS = 16, NO_PLATFORM = -1001 };

#define SET(function, address) memcpy(&(function), &(void *){address}, sizeof(function))

static cl_platform_id platforms[MOST_PLATFORMS];
static cl_uint platform_count;
static cl_icd_dispatch to_drivers;
static const cl_icd_dispatch *entry = &to_drivers;

static bool is_icd2(const void *handle)
{
    return *(const uintptr_t *)((const struct object *)handle)->dispatch == ICD2_TAG;
}

static const cl_icd_dispatch *table_of(const void *handle)
{
    const struct object *object = handle;
    return is_icd2(object) ? object->dispatch_data : object->dispatch;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses) */
#define FIND(type, name, object, parameters, arguments) \
    static type to_##name parameters                    \
    {                                                   \
        return table_of(object)->name arguments;        \
    }                                                   \
    EXPORT type name parameters                         \
    {                                                   \
        return entry->name arguments;                   \
    }
#include "calls.h"
/* NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses) */

static void make_table(cl_platform_id platform, void *(*extension)(const char *))
{
    static cl_icd_dispatch tables[MOST_PLATFORMS];
    cl_icd_dispatch *own = &tables[platform_count];
    void *(*find)(cl_platform_id, const char *) = NULL;
    cl_int (*set_data)(cl_platform_id, void *) = NULL;
    SET(find, extension("clIcdGetFunctionAddressForPlatformKHR"));
    SET(set_data, extension("clIcdSetPlatformDispatchDataKHR"));
#define FIND(type, name, ...) SET(own->name, find(platform, #name));
#include "calls.h"
    set_data(platform, own);
}

static void add_driver(const char *name)
{
    void *library = dlopen(name, RTLD_NOW);
    void *(*extension)(const char *) = NULL;
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = NULL;
    cl_uint count = 0;
    if (!library)
        return;
    SET(extension, dlsym(library, "clGetExtensionFunctionAddress"));
    SET(list, extension ? extension("clIcdGetPlatformIDsKHR") : NULL);
    if (extension && list && platform_count < MOST_PLATFORMS &&
        list(1, &platforms[platform_count], &count) == CL_SUCCESS && count &&
        dlopen(name, RTLD_NOW)) {
        if (is_icd2(platforms[platform_count]))
            make_table(platforms[platform_count], extension);
        platform_count++;
    }
    dlclose(library);
}

static void add_layer(const char *name)
{
    void *library = dlopen(name, RTLD_NOW);
    cl_int (*start)(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **,
                    const void *) = NULL;
    cl_uint entries = 0;
    SET(start, library ? dlsym(library, "clInitLayerWithProperties") : NULL);
    if (start)
        start(sizeof *entry / sizeof(void *), entry, &entries, &entry, NULL);
}

static void add_each(const char *variable, void (*add)(const char *))
{
    char *copy = secure_getenv(variable) ? strdup(secure_getenv(variable)) : NULL;
    for (char *rest = copy; rest && *rest;)
        add(strsep(&rest, ":"));
    free(copy);
}

static void add_directory(const char *path)
{
    DIR *directory = path ? opendir(path) : NULL;
    for (const struct dirent *file = NULL; directory && (file = readdir(directory));) {
        char *name = NULL;
        char line[4096] = "";
        FILE *stream =
            strstr(file->d_name, ".icd") && asprintf(&name, "%s/%s", path, file->d_name) > 0
                ? fopen(name, "r")
                : NULL;
        if (stream && fscanf(stream, "%4095[^\n]", line) == 1)
            add_driver(line);
        free(name);
        if (stream)
            fclose(stream);
    }
    if (directory)
        closedir(directory);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    if (!to_drivers.clFinish) {
#define FIND(type, name, ...) to_drivers.name = to_##name;
#include "calls.h"
        add_each("OCL_ICD_FILENAMES", add_driver);
        add_directory(secure_getenv("OCL_ICD_VENDORS"));
        add_each("OPENCL_LAYERS", add_layer);
    }
    for (cl_uint i = 0; out && i < room && i < platform_count; i++)
        out[i] = platforms[i];
    if (count)
        *count = platform_count;
    return platform_count ? CL_SUCCESS : NO_PLATFORM;
}

#include "doctor/linux/rocm.h"

#include "doctor/gpus.h"
#include "opencl/queries.h"
#include "os/file.h"

unsigned rocm_release(const char *path)
{
    static const char *const marks[] = {"/rocm/core-", "/rocm-"};
    for (size_t i = 0; path && i < COUNT_OF(marks); i++) {
        const char *mark = strstr(path, marks[i]);
        if (mark && is_digit(mark[strlen(marks[i])]))
            return version_in(mark);
    }
    return 0;
}

static int newest_first(const void *a, const void *b)
{
    const char *first = *(char *const *)a;
    const char *second = *(char *const *)b;
    if (rocm_release(first) == rocm_release(second))
        return strcmp(second, first);
    return rocm_release(first) > rocm_release(second) ? -1 : 1;
}

void rocm_directories(const char *root, struct list *directories)
{
    static const char *const layouts[] = {"lib/opencl", "lib", "opencl/lib"};
    struct list releases = {0};
    path_glob(root, "/opt/rocm/core-*", &releases);
    path_glob(root, "/opt/rocm-*", &releases);
    if (releases.count)
        qsort(releases.items, releases.count, sizeof *releases.items, newest_first);
    /* A name without a version outlasts an upgrade, so it comes first. */
    struct list prefixes = {0};
    list_add(&prefixes, "/opt/rocm");
    list_add(&prefixes, "/opt/rocm/core");
    list_extend(&prefixes, &releases);
    for (size_t p = 0; p < prefixes.count; p++)
        for (size_t i = 0; i < COUNT_OF(layouts); i++)
            list_add_owned(directories, path_join(prefixes.items[p], layouts[i]));
    list_free(&prefixes);
    list_free(&releases);
}

bool is_pre_vega(const js *gpu)
{
    /* These ids are from the table of Linux's amdgpu driver. */
    static const struct {
        uint64_t first;
        uint64_t last;
    } chips[] = {
        {0x67C0, 0x67FF}, /* Polaris 10 and 11 */
        {0x6900, 0x6907}, /* Topaz */
        {0x6920, 0x6939}, /* Tonga */
        {0x694C, 0x694F}, /* Vega M, which is a Polaris */
        {0x6980, 0x699F}, /* Polaris 12 */
        {0x6FDF, 0x6FDF}, /* Polaris 10 */
        {0x7300, 0x730F}, /* Fiji */
        {0x9870, 0x9877}, /* Carrizo */
        {0x98E4, 0x98E4}, /* Stoney */
    };
    const uint64_t id = js_uint_or(gpu, "device_id", 0);
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        if (id >= chips[i].first && id <= chips[i].last)
            return js_uint_or(gpu, "vendor_id", 0) == VENDOR_AMD;
    return false;
}

static bool mentions(const struct text *image, const char *name)
{
    return image->length && find_bytes(image->data, image->length, name, strlen(name));
}

/* AMD took the switch out in ROCm 6, but a distribution's build may differ, so the file decides. */
js *rocm_reads_switch(const char *library)
{
    enum { FIRST_RELEASE_WITHOUT = 600 };
    struct text image = {0};
    struct text error = {0};
    file_read(library, 256 * MIB, &image, &error);
    char *target = path_resolve(library);
    const bool reads = mentions(&image, PRE_VEGA_SWITCH);
    /* Every release reads this other variable, so its name shows that the file lists them. */
    const bool known = reads || mentions(&image, "GPU_DEVICE_ORDINAL") ||
                       rocm_release(target) >= FIRST_RELEASE_WITHOUT;
    free(target);
    text_free(&image);
    text_free(&error);
    return known ? js_bool(reads) : NULL;
}

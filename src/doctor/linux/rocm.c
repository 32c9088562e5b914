/* Where the releases of AMD's ROCm lie, and what they read. */
#include "doctor/linux/parts.h"

#include "opencl/queries.h"

unsigned rocm_release(const char *path)
{
    static const char *const marks[] = {"/rocm/core-", "/rocm-"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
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
    AUTO(list_free) struct list releases = {0};
    path_glob(root, "/opt/rocm/core-*", &releases);
    path_glob(root, "/opt/rocm-*", &releases);
    if (releases.count)
        qsort(releases.items, releases.count, sizeof *releases.items, newest_first);
    /* A name without a version outlasts an upgrade, so it comes first. */
    AUTO(list_free) struct list prefixes = {0};
    list_add(&prefixes, "/opt/rocm");
    list_add(&prefixes, "/opt/rocm/core");
    list_extend(&prefixes, &releases);
    for (size_t p = 0; p < prefixes.count; p++)
        for (size_t i = 0; i < COUNT_OF(layouts); i++)
            list_add_owned(directories, path_join(prefixes.items[p], layouts[i]));
}

static bool mentions(const struct text *image, const char *name)
{
    return image->length && find_bytes(image->data, image->length, name, strlen(name));
}

/* AMD took the switch out in ROCm 6, but a distribution's build may differ, so the file decides. */
enum answer rocm_reads_switch(const char *library)
{
    enum { FIRST_RELEASE_WITHOUT = 600 };
    AUTO(text_free) struct text image = {0};
    AUTO_FREE char *target = path_resolve(library);
    file_read(library, 256 * MIB, &image, NULL);
    if (mentions(&image, PRE_VEGA_SWITCH))
        return ANSWER_YES;
    /* Every release reads this other variable, so its name shows that the file lists them. */
    return mentions(&image, "GPU_DEVICE_ORDINAL") || rocm_release(target) >= FIRST_RELEASE_WITHOUT
               ? ANSWER_NO
               : ANSWER_UNKNOWN;
}

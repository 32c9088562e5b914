#include "doctor/rocm.h"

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

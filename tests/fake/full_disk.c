/*
 * Preloaded, it lets no file below FULL_DIRECTORY grow past FULL_AT bytes. With NOEXEC, every file
 * system claims to be mounted so. That needs no mount.
 */
#include "fake.h"

#include <errno.h>
#include <limits.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool overflows(int descriptor, off_t offset, size_t length)
{
    const char *directory = getenv("FULL_DIRECTORY");
    const char *limit = getenv("FULL_AT");
    char link[32];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return directory && limit && readlink(link, path, sizeof path - 1) > 0 &&
           strncmp(path, directory, strlen(directory)) == 0 &&
           (size_t)offset + length > strtoul(limit, NULL, 0);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
EXPORT ssize_t write(int descriptor, const void *bytes, size_t length)
{
    if (!overflows(descriptor, lseek(descriptor, 0, SEEK_CUR), length))
        return syscall(SYS_write, descriptor, bytes, length);
    errno = ENOSPC;
    return -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
EXPORT ssize_t pwrite(int descriptor, const void *bytes, size_t length, off_t offset)
{
    if (!overflows(descriptor, offset, length))
        return syscall(SYS_pwrite64, descriptor, bytes, length, offset);
    errno = ENOSPC;
    return -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
EXPORT int statvfs(const char *path, struct statvfs *status)
{
    (void)path;
    *status = (struct statvfs){.f_flag = getenv("NOEXEC") ? ST_NOEXEC : 0};
    return 0;
}

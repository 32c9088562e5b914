#include "trace/tracer/system.h"

#include "trace/tracer/posix/libraries.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

uint64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

char *working_directory(void)
{
    return getcwd(NULL, 0);
}

/* Beyond the process's limit on files, a write would end it with a signal. */
int write_at(const char *path, uint64_t offset, const char *bytes, size_t length)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + length > (uint64_t)limit.rlim_cur)
        return EFBIG;
    const int file = open(path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0)
        return errno;
    int problem = 0;
    for (size_t done = 0; !problem && done < length;) {
        const ssize_t count = pwrite(file, bytes + done, length - done, (off_t)(offset + done));
        problem = count < 0 && errno != EINTR ? errno : 0;
        done += count > 0 ? (size_t)count : 0;
    }
    return close(file) != 0 && !problem ? errno : problem;
}

bool call_at_exit(void (*function)(void))
{
    return atexit(function) == 0;
}

void keep_loaded(const void *address)
{
    library_pin(address);
}

bool name_matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

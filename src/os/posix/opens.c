#include "os/opens.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>

/* Notes come from any thread and from signal handlers, so they take no lock and no allocation. */
static char notes[8 * MIB];
static atomic_size_t claimed;
static atomic_bool noting;
static atomic_bool overflowed;

void opens_start(void)
{
    memset(notes, 0, size_min(claimed, sizeof notes));
    claimed = 0;
    overflowed = false;
    noting = true;
}

void opens_stop(void)
{
    noting = false;
}

const char *opens_next(uint64_t *position, uint64_t *stamp)
{
    if (*position + sizeof *stamp >= size_min(claimed, sizeof notes))
        return NULL;
    const char *path = notes + *position + sizeof *stamp;
    memcpy(stamp, notes + *position, sizeof *stamp);
    *position += sizeof *stamp + strlen(path) + 1;
    return *path ? path : NULL;
}

bool opens_are_complete(void)
{
    return !overflowed;
}

#ifdef __linux__
static void note(const char *path)
{
    const int problem = errno;
    const uint64_t stamp = file_stamp(path);
    const size_t size = sizeof stamp + strlen(path) + 1;
    const size_t start = atomic_fetch_add(&claimed, size);
    if (start < sizeof notes && size <= sizeof notes - start) {
        memcpy(notes + start, &stamp, sizeof stamp);
        memcpy(notes + start + sizeof stamp, path, size - sizeof stamp);
    } else {
        overflowed = true;
    }
    errno = problem;
}

static int note_and_open(const char *path, int flags, va_list rest)
{
    const bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;
    if (noting && path && *path && (flags & O_ACCMODE) == O_RDONLY && !(flags & O_DIRECTORY))
        note(path);
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the caller gets its EFAULT. */
    return openat(AT_FDCWD, path, flags, mode);
}

/* The headers may turn either name into the other, so the symbols are named outright. */
#define STAND_IN(function, symbol)                                  \
    int function(const char *path, int flags, ...) __asm__(symbol); \
    int function(const char *path, int flags, ...)                  \
    {                                                               \
        va_list rest;                                               \
        va_start(rest, flags);                                      \
        const int descriptor = note_and_open(path, flags, rest);    \
        va_end(rest);                                               \
        return descriptor;                                          \
    }

STAND_IN(noting_open, "open")
STAND_IN(noting_open64, "open64")
#endif

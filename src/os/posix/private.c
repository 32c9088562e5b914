#include "os/private.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void create_privately(void)
{
    umask(S_IRWXG | S_IRWXO);
}

bool directory_claim(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool file_is_locked(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool is_locked = flock(descriptor, LOCK_EX | LOCK_NB) != 0;
    close(descriptor);
    return is_locked;
}

bool is_real_directory(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_append(const char *path, const void *bytes, size_t length)
{
    const int descriptor =
        open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return false;
    const off_t before = lseek(descriptor, 0, SEEK_END);
    const bool written = write_all(descriptor, bytes, length);
    const int problem = errno;
    /* Half a line could mean something else than the whole. */
    const bool is_sound = written || ftruncate(descriptor, before) == 0;
    close(descriptor);
    errno = problem;
    return written && is_sound;
}

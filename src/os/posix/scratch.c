#include "os/scratch.h"

#include "os/file.h"
#include "os/native.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

/* Android has no /tmp. */
#define ANDROID_DIRECTORY "/data/local/tmp"

static char *directory;
static const char *parent_in_use;
static size_t longest_parent = SIZE_MAX;
/* The janitor process removes the directory once the lifeline, a pipe to it, closes. */
static volatile sig_atomic_t janitor;
static volatile sig_atomic_t lifeline = -1;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    remove(path);
    return 0;
}

/* A process of its own can tidy up after a signal handler, and even after SIGKILL. */
static _Noreturn void run_janitor(int from_parent)
{
    enum { ATTEMPTS = 20, PAUSE_MS = 25, OPEN_DIRECTORIES = 16, INHERITED_AT_MOST = 4096 };
    setpgid(0, 0);
    /* Holding a worker's socket would hide the parent's death from that worker. */
    for (int descriptor = 0; descriptor < INHERITED_AT_MOST; descriptor++)
        if (descriptor != from_parent)
            close(descriptor);
    struct pollfd parent = {.fd = from_parent, .events = POLLIN};
    while (poll(&parent, 1, -1) < 0 && errno == EINTR) {
    }
    /* A dying worker may still be adding files. */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        nftw(directory, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
        if (!path_exists(directory))
            break;
        poll(NULL, 0, PAUSE_MS);
    }
    _exit(0);
}

static char *create_directory(void)
{
    const char *const parents[] = {string_or(getenv("TMPDIR"), ""), "/tmp", "/var/tmp", "/dev/shm",
                                   ANDROID_DIRECTORY};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        if (!path_is_absolute(parents[i]) || !path_is_plain(parents[i]) ||
            strlen(parents[i]) > longest_parent)
            continue;
        char *path = path_join(parents[i], "clprobe-XXXXXX");
        parent_in_use = parents[i];
        if (mkdtemp(path))
            return path;
        free(path);
    }
    die("cannot create a temporary directory in $TMPDIR or /tmp: %s", strerror(errno));
}

void scratch_keep_short(void)
{
    enum { ROOM_IN_A_SOCKET_ADDRESS = 70 };
    longest_parent = ROOM_IN_A_SOCKET_ADDRESS;
}

const char *scratch_directory(void)
{
    if (directory)
        return directory;
    /* The janitor inherits the mask, so the signals that end its parent leave it alone. */
    signals_hold();
    directory = create_directory();
    int ends[2];
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        const int problem = errno;
        rmdir(directory);
        die("cannot start a process: %s", strerror(problem));
    }
    if (child == 0) {
        close(ends[1]);
        run_janitor(ends[0]);
    }
    close(ends[0]);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    lifeline = ends[1];
    janitor = child;
    signals_release();
    return directory;
}

bool directory_allows_execution(const char *path)
{
#ifdef ST_NOEXEC
    struct statvfs status;
    return statvfs(path, &status) != 0 || !(status.f_flag & ST_NOEXEC);
#else
    (void)path;
    return true;
#endif
}

const char *usual_temporary_directory(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen                                          ? chosen
           : !is_directory("/tmp") && is_directory(ANDROID_DIRECTORY) ? ANDROID_DIRECTORY
                                                                      : "/tmp";
}

const char *scratch_parent(void)
{
    return parent_in_use ? parent_in_use : usual_temporary_directory();
}

/* Only writing tells: statvfs knows neither quotas nor a file system that overcommits. */
bool directory_lacks_room(const char *path, unsigned mebibytes)
{
    AUTO_FREE char *name = path_join(path, "clprobe-XXXXXX");
    AUTO_FREE char *zeros = xcalloc(MIB, 1);
    signals_hold();
    const int descriptor = mkstemp(name);
    int problem = descriptor < 0 ? errno : 0;
    if (descriptor >= 0)
        unlink(name);
    signals_release();
    for (unsigned written = 0; !problem && written < mebibytes; written++)
        problem = write_all(descriptor, zeros, MIB) ? 0 : errno;
    if (descriptor >= 0 && close(descriptor) != 0 && !problem)
        problem = errno;
    return problem == ENOSPC || problem == EDQUOT;
}

void scratch_remove(void)
{
    const pid_t child = janitor;
    if (child <= 0)
        return;
    close(lifeline);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    janitor = 0;
}

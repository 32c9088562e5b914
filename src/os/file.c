#include "os/file.h"

#include "os/signals.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int former_directory = -1;

static bool read_bounded(int descriptor, size_t limit, struct text *content, struct text *error)
{
    struct stat status;
    const bool sized = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    bool fits = !sized || (uint64_t)status.st_size <= limit;
    while (fits) {
        char chunk[1 << 16];
        const ssize_t count = read(descriptor, chunk, sizeof chunk);
        if (count == 0)
            return true;
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return fail(error, "%s", strerror(errno));
        fits = (size_t)count <= limit - content->length;
        if (fits)
            text_add(content, chunk, (size_t)count);
    }
    text_put(error, "it is larger than the limit of ");
    text_bytes(error, limit);
    return false;
}

bool file_read(const char *path, size_t limit, struct text *content, struct text *error)
{
    if (equal(path, "-"))
        return read_bounded(STDIN_FILENO, limit, content, error);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail(error, "%s", strerror(errno));
    const bool complete = read_bounded(descriptor, limit, content, error);
    close(descriptor);
    return complete;
}

char *file_first_line(const char *path)
{
    struct text content = {0};
    struct text error = {0};
    char *line = NULL;
    if (is_regular_file(path) && file_read(path, MIB, &content, &error))
        line = xstrndup(text_view(&content), strcspn(text_view(&content), "\n"));
    text_free(&content);
    text_free(&error);
    return line;
}

bool write_all(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count = write(descriptor, (const char *)bytes + done, length - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* These return 0 or an errno value. */
static int write_and_close(int descriptor, const void *bytes, size_t length)
{
    if (descriptor < 0)
        return errno;
    const int problem = write_all(descriptor, bytes, length) ? 0 : errno;
    return close(descriptor) != 0 && !problem ? errno : problem;
}

static int write_and_rename(const char *path, mode_t mode, const void *bytes, size_t length)
{
    char *directory = path_directory(path);
    char *temporary = xformat("%s.clprobe-XXXXXX", directory);
    /* A signal between creating and renaming would leave the temporary file behind. */
    const sigset_t before = hold_signals();
    const int descriptor = mkstemp(temporary);
    if (descriptor >= 0)
        fchmod(descriptor, mode);
    int problem = write_and_close(descriptor, bytes, length);
    if (!problem && rename(temporary, path) != 0)
        problem = errno;
    if (problem && descriptor >= 0)
        unlink(temporary);
    release_signals(&before);
    free(temporary);
    free(directory);
    return problem;
}

bool file_replace(const char *path, const void *bytes, size_t length, struct text *error)
{
    const mode_t mask = umask(0);
    umask(mask);
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    int problem = 0;
    if (exists && !S_ISREG(status.st_mode)) {
        problem = write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, length);
    } else if (exists ? !is_writable(path) : errno != ENOENT) {
        problem = errno;
    } else {
        char *target = path_resolve_new(path);
        problem =
            write_and_rename(target, exists ? status.st_mode & 0777 : 0666 & ~mask, bytes, length);
        free(target);
    }
    return !problem || fail(error, "cannot write %s: %s", path, strerror(problem));
}

bool make_directory(const char *path)
{
    return mkdir(path, 0700) == 0;
}

bool make_link(const char *target, const char *path)
{
    return symlink(target, path) == 0;
}

bool directory_enter(const char *path)
{
    former_directory = open(".", O_RDONLY | O_CLOEXEC);
    if (chdir(path) == 0)
        return true;
    directory_leave();
    return false;
}

bool directory_leave(void)
{
    /* One that could not be opened is no place to go back to. */
    if (former_directory < 0)
        return true;
    const bool returned = fchdir(former_directory) == 0;
    close(former_directory);
    former_directory = -1;
    return returned;
}

bool directory_list(const char *path, struct list *names)
{
    DIR *directory = opendir(path);
    if (!directory)
        return false;
    for (const struct dirent *entry = readdir(directory); entry; entry = readdir(directory))
        if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
            list_add(names, entry->d_name);
    closedir(directory);
    return true;
}

void path_glob(const char *root, const char *pattern, struct list *paths)
{
    struct text rooted = {0};
    for (const char *at = root; *at; at++)
        text_format(&rooted, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    text_put(&rooted, pattern);
    glob_t found = {0};
    if (glob(text_view(&rooted), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            list_add(paths, found.gl_pathv[i] + strlen(root));
    globfree(&found);
    text_free(&rooted);
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool directory_is_open(const char *path, bool to_list)
{
    return access(path, to_list ? R_OK | X_OK : X_OK) == 0;
}

bool is_writable(const char *path)
{
    return access(path, W_OK) == 0;
}

char *path_nearest_existing(const char *path)
{
    char *nearest = xformat("%s/%s", *path == '/' ? "/." : ".", path);
    for (char *slash = strrchr(nearest, '/'); slash && slash != nearest && !path_exists(nearest);
         slash = strrchr(nearest, '/'))
        *slash = '\0';
    return nearest;
}

bool directory_can_be_filled(const char *path)
{
    if (path_exists(path))
        return is_directory(path) && access(path, W_OK | X_OK) == 0;
    char *nearest = path_nearest_existing(path);
    /* Only a trial tells, since access() lets the superuser write to /proc. */
    char *trial = xformat("%s/.clprobe-XXXXXX", nearest);
    const bool made = mkdtemp(trial) != NULL;
    if (made)
        rmdir(trial);
    free(trial);
    free(nearest);
    return made;
}

bool same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

char *path_resolve(const char *path)
{
    char *resolved = realpath(*path ? path : ".", NULL);
    return resolved ? resolved : xstrdup(path);
}

char *link_target(const char *path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target - 1);
    if (length < 0)
        return NULL;
    target[length] = '\0';
    char *directory = path_directory(path);
    char *joined = path_join(directory, target);
    free(directory);
    return joined;
}

char *path_resolve_new(const char *path)
{
    char *last = xstrdup(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        char *next = link_target(last);
        if (!next)
            break;
        free(last);
        last = next;
    }
    char *directory = path_directory(last);
    char *resolved = path_resolve(directory);
    char *result = path_join(resolved, path_base(last));
    free(resolved);
    free(directory);
    free(last);
    return result;
}

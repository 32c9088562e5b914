#include "os/file.h"

#include "os/requests.h"

#include <sys/stat.h>

#define TEMPORARY_NAME ".clprobe-XXXXXX"

/* All zeros, with errno set, if nothing is there. */
static uv_stat_t status_of(const char *path)
{
    REQUEST request = {0};
    uv_stat_t status = FS_INTO(&request, stat, path) ? request.statbuf : (uv_stat_t){0};
    /* Some of Windows's network drives give every file the number 0. */
    if (ON_WINDOWS && status.st_mode && !status.st_ino) {
        AUTO_FREE char *whole = path_resolve(path);
        status.st_ino = hash_string(HASH_START, whole);
    }
    return status;
}

static uv_stat_t status_of_descriptor(int descriptor)
{
    REQUEST request = {0};
    return FS_INTO(&request, fstat, descriptor) ? request.statbuf : (uv_stat_t){0};
}

static bool read_bounded(int descriptor, size_t limit, struct text *content, struct text *error)
{
    const uv_stat_t status = status_of_descriptor(descriptor);
    bool fits = !S_ISREG(status.st_mode) || status.st_size <= limit;
    while (fits) {
        char chunk[1 << 16];
        const uv_buf_t buffer = uv_buf_init(chunk, sizeof chunk);
        REQUEST request = {0};
        if (!FS_INTO(&request, read, descriptor, &buffer, 1, -1)) {
            if (errno == EINTR)
                continue;
            /* On Windows, this is how a pipe ends. */
            return errno == EPIPE || fail(error, "%s", strerror(errno));
        }
        const size_t count = (size_t)request.result;
        if (count == 0)
            return true;
        fits = count <= limit - content->length;
        if (fits)
            text_add(content, chunk, count);
    }
    AUTO(text_free) struct text size = {0};
    text_bytes(&size, limit);
    return fail(error, "it is larger than the limit of %s", size.data);
}

bool file_read(const char *path, size_t limit, struct text *content, struct text *error)
{
    if (equal(path, "-"))
        return read_bounded(STANDARD_INPUT, limit, content, error);
    const int descriptor = open_descriptor(path, UV_FS_O_RDONLY);
    if (descriptor < 0)
        return fail(error, "%s", strerror(errno));
    const bool complete = read_bounded(descriptor, limit, content, error);
    FS(close, descriptor);
    return complete;
}

static bool read_part(int descriptor, uint64_t offset, char *bytes, size_t length,
                      struct text *error)
{
    for (size_t done = 0; done < length;) {
        const uv_buf_t buffer =
            uv_buf_init(bytes + done, (unsigned)size_min(length - done, 1024 * MIB));
        REQUEST request = {0};
        if (!FS_INTO(&request, read, descriptor, &buffer, 1, (int64_t)(offset + done)))
            return fail(error, "%s", strerror(errno));
        if (request.result == 0)
            return fail(error, "it ends too early");
        done += (size_t)request.result;
    }
    return true;
}

bool file_read_part(const char *path, uint64_t offset, void *bytes, size_t length,
                    struct text *error)
{
    const int descriptor = open_descriptor(path, UV_FS_O_RDONLY);
    if (descriptor < 0)
        return fail(error, "%s", strerror(errno));
    const bool complete = read_part(descriptor, offset, bytes, length, error);
    FS(close, descriptor);
    return complete;
}

bool file_truncate(const char *path, uint64_t length)
{
    const int descriptor = open_descriptor(path, UV_FS_O_WRONLY | UV_FS_O_NOFOLLOW);
    if (descriptor < 0)
        return false;
    const bool is_cut = FS(ftruncate, descriptor, (int64_t)length);
    return FS(close, descriptor) && is_cut;
}

uint64_t directory_free_bytes(const char *path)
{
    REQUEST request = {0};
    const uv_statfs_t *status = FS_INTO(&request, statfs, path) ? request.ptr : NULL;
    return status && status->f_blocks ? status->f_bavail * status->f_bsize : UINT64_MAX;
}

char *file_first_line(const char *path)
{
    AUTO(text_free) struct text content = {0};
    if (!is_regular_file(path) || !file_read(path, MIB, &content, NULL))
        return NULL;
    return xstrndup(text_view(&content), strcspn(text_view(&content), "\n"));
}

bool write_all(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        /* libuv counts in an int. */
        const uv_buf_t buffer =
            uv_buf_init((char *)bytes + done, (unsigned)size_min(length - done, 1024 * MIB));
        REQUEST request = {0};
        if (!FS_INTO(&request, write, descriptor, &buffer, 1, -1))
            return false;
        done += (size_t)request.result;
    }
    return true;
}

static bool write_and_close(int descriptor, const void *bytes, size_t length)
{
    if (descriptor < 0)
        return false;
    const bool written = write_all(descriptor, bytes, length);
    return FS(close, descriptor) && written;
}

static bool write_and_rename(const char *path, int mode, const void *bytes, size_t length)
{
    AUTO_FREE char *directory = path_directory(path);
    AUTO_FREE char *pattern = path_join(directory, TEMPORARY_NAME);
    REQUEST temporary = {0};
    /* A signal between creating and renaming would leave the temporary file behind. */
    signals_hold();
    bool replaced = FS_INTO(&temporary, mkstemp, pattern);
    if (replaced) {
        FS(fchmod, (int)temporary.result, mode);
        replaced = write_and_close((int)temporary.result, bytes, length) &&
                   FS(rename, temporary.path, path);
        if (!replaced)
            FS(unlink, temporary.path);
    }
    signals_release();
    return replaced;
}

static bool replace(const char *path, const void *bytes, size_t length)
{
    const uint64_t old_mode = status_of(path).st_mode;
    if (old_mode && !S_ISREG(old_mode))
        return write_and_close(open_descriptor(path, UV_FS_O_WRONLY), bytes, length);
    if (old_mode ? !is_writable(path) : errno != ENOENT)
        return false;
    const mode_t mask = (mode_t)umask(0);
    umask(mask);
    AUTO_FREE char *target = path_resolve_new(path);
    return write_and_rename(target, (int)(old_mode ? old_mode & 0777 : 0666U & ~mask), bytes,
                            length);
}

bool file_replace(const char *path, const void *bytes, size_t length, struct text *error)
{
    return replace(path, bytes, length) ||
           fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool file_append(const char *path, const void *bytes, size_t length)
{
    const int descriptor =
        open_descriptor(path, UV_FS_O_WRONLY | UV_FS_O_APPEND | UV_FS_O_CREAT | UV_FS_O_NOFOLLOW);
    if (descriptor < 0)
        return false;
    const uint64_t old_size = status_of_descriptor(descriptor).st_size;
    const bool written = write_all(descriptor, bytes, length);
    /* Half a line could mean something else than the whole. */
    if (!written)
        FS(ftruncate, descriptor, (int64_t)old_size);
    return FS(close, descriptor) && written;
}

bool path_remove(const char *path)
{
    return is_real_directory(path) ? FS(rmdir, path) : FS(unlink, path);
}

static bool add_next_entry(uv_dir_t *directory, struct list *names)
{
    REQUEST request = {0};
    if (!FS_INTO(&request, readdir, directory) || !request.result)
        return false;
    list_add(names, directory->dirents->name);
    return true;
}

/* uv_fs_scandir would sort the names, and loaders take their drivers in the directory's order. */
bool directory_list(const char *path, struct list *names)
{
    REQUEST request = {0};
    if (!FS_INTO(&request, opendir, path))
        return false;
    uv_dirent_t entry = {0};
    uv_dir_t *directory = request.ptr;
    directory->dirents = &entry;
    directory->nentries = 1;
    while (add_next_entry(directory, names)) {
    }
    return FS(closedir, directory);
}

struct file_facts file_facts_of(const char *path)
{
    const uv_stat_t status = status_of(path);
    return (struct file_facts){S_ISREG(status.st_mode), S_ISDIR(status.st_mode), status.st_size,
                               status.st_dev, status.st_ino};
}

/* Drivers' threads and signal handlers reach this through open(), so it must not allocate. */
uint64_t file_stamp(const char *path)
{
    const uv_stat_t status = status_of(path);
    if (!status.st_mode)
        return 0;
    const uint64_t identity[] = {status.st_dev, status.st_ino, status.st_size};
    const uv_timespec_t times[] = {status.st_mtim, status.st_ctim};
    const uint64_t stamp =
        hash_bytes(hash_bytes(HASH_START, identity, sizeof identity), times, sizeof times);
    return stamp ? stamp : 1;
}

bool path_exists(const char *path)
{
    return FS(access, path, F_OK);
}

bool is_directory(const char *path)
{
    return file_facts_of(path).is_directory;
}

bool is_real_directory(const char *path)
{
    REQUEST request = {0};
    return FS_INTO(&request, lstat, path) && S_ISDIR(request.statbuf.st_mode);
}

bool is_regular_file(const char *path)
{
    return file_facts_of(path).is_regular;
}

bool directory_is_open(const char *path, bool to_list)
{
    return FS(access, path, to_list ? R_OK | X_OK : X_OK);
}

bool is_writable(const char *path)
{
    return FS(access, path, W_OK);
}

char *path_nearest_existing(const char *path)
{
    AUTO_FREE char *nearest = xstrdup(path);
    const size_t root = path_root_length(path);
    while (strlen(nearest) > root && !path_exists(nearest)) {
        nearest[path_base(nearest) - nearest] = '\0';
        nearest[size_max(path_trimmed_length(nearest), root)] = '\0';
    }
    return xstrdup(*nearest ? nearest : ".");
}

bool directory_can_be_filled(const char *path)
{
    if (path_exists(path))
        return is_directory(path) && FS(access, path, W_OK | X_OK);
    AUTO_FREE char *nearest = path_nearest_existing(path);
    /* Only a trial tells, since access() lets the superuser write to /proc. */
    AUTO_FREE char *pattern = path_join(nearest, TEMPORARY_NAME);
    REQUEST trial = {0};
    if (!FS_INTO(&trial, mkdtemp, pattern))
        return false;
    FS(rmdir, trial.path);
    return true;
}

bool same_file(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    const uv_stat_t first = status_of(a);
    const uv_stat_t second = status_of(b);
    return first.st_mode && second.st_mode && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *path_resolve(const char *path)
{
    REQUEST request = {0};
    return FS_INTO(&request, realpath, *path ? path : ".") ? path_with_slashes(request.ptr)
                                                           : path_without_resolving(path);
}

char *link_target(const char *path)
{
    REQUEST request = {0};
    if (!FS_INTO(&request, readlink, path))
        return NULL;
    AUTO_FREE char *directory = path_directory(path);
    return path_join(directory, request.ptr);
}

char *path_resolve_new(const char *path)
{
    AUTO_FREE char *last = xstrdup(path);
    char *next = NULL;
    for (int links = 0; links < MOST_LINKS && (next = link_target(last)); links++) {
        free(last);
        last = next;
    }
    AUTO_FREE char *directory = path_directory(last);
    AUTO_FREE char *resolved = path_resolve(directory);
    return path_join(resolved, path_base(last));
}

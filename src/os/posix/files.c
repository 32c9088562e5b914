/* What libuv's file calls leave: locks, permissions, patterns, and descriptors that have names. */
#include "os/file.h"
#include "os/permissions.h"
#include "os/requests.h"

#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>

/* Linux can come back to a directory that the user may enter but not list. */
#ifdef O_PATH
#define OPEN_TO_RETURN O_PATH
#else
#define OPEN_TO_RETURN O_RDONLY
#endif

/* A descriptor finds the directory again even after it is renamed, which a path would not. */
static int former_directory = -1;

bool make_link(const char *target, const char *path)
{
    return symlink(target, path) == 0;
}

bool make_directory(const char *path)
{
    return mkdir(path, S_IRWXU) == 0;
}

char *path_short_form(const char *path)
{
    (void)path;
    return NULL;
}

bool directory_enter(const char *path)
{
    former_directory = open_descriptor(".", OPEN_TO_RETURN);
    if (chdir(path) == 0)
        return true;
    directory_leave();
    return false;
}

bool directory_leave(void)
{
    /* A directory that could not be opened is no place to go back to. */
    if (former_directory < 0)
        return true;
    const bool returned = fchdir(former_directory) == 0;
    close(former_directory);
    former_directory = -1;
    return returned;
}

void path_glob(const char *root, const char *pattern, struct list *paths)
{
    AUTO(text_free) struct text rooted = {0};
    for (const char *at = root; *at; at++)
        text_format(&rooted, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    text_put(&rooted, pattern);
    glob_t found = {0};
    if (glob(text_view(&rooted), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            list_add(paths, found.gl_pathv[i] + strlen(root));
    globfree(&found);
}

void create_privately(void)
{
    umask(S_IRWXG | S_IRWXO);
}

bool directory_claim(const char *path)
{
    const int descriptor = open_descriptor(path, O_RDONLY | O_DIRECTORY);
    return descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool file_permissions(const char *path, struct permissions *permissions)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *permissions = (struct permissions){
        .mode = (unsigned)status.st_mode & 0777,
        .group_id = status.st_gid,
        .accessible = access(path, R_OK | W_OK) == 0,
    };
    return true;
}

const char *system_group_name(unsigned long id)
{
    const struct group *group = getgrgid((gid_t)id);
    return group ? group->gr_name : NULL;
}

bool is_superuser(void)
{
    return geteuid() == 0;
}

static bool is_in_descriptor_table(const char *path, int *own)
{
    uint64_t number = 0;
    if (!parse_unsigned(path_base(path), &number) || number > INT_MAX)
        return false;
    AUTO_FREE char *directory = path_directory(path);
    AUTO_FREE char *table = path_resolve(directory);
    AUTO_FREE char *self = path_resolve("/proc/self");
    AUTO_FREE char *own_tables = xformat("%s/*fd", self);
    /* The name alone counts too, for systems where /proc is not mounted. */
    const bool is_own = equal(directory, "/dev/fd/") || equal(directory, "/proc/self/fd/") ||
                        equal(table, "/dev/fd") || wildcard_matches(own_tables, table);
    if (is_own)
        *own = (int)number;
    return is_own || wildcard_matches("/proc/*/fd", table);
}

/* A table's entry is itself a link to the open file, so the links are followed one at a time. */
bool path_names_descriptor(const char *path, int *own)
{
    AUTO_FREE char *step = xstrdup(path);
    for (int links = 0; step && links < MOST_LINKS; links++) {
        if (is_in_descriptor_table(step, own))
            return true;
        char *next = link_target(step);
        free(step);
        step = next;
    }
    return false;
}

bool descriptor_was_given_for_writing(int descriptor)
{
    const int flags = fcntl(descriptor, F_GETFD);
    /* A descriptor that closes on exec was not inherited: it is a pipe or a socket of our own. */
    return flags >= 0 && !(flags & FD_CLOEXEC) &&
           (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

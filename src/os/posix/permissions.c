#include "os/permissions.h"

#include <grp.h>
#include <stddef.h>
#include <sys/stat.h>
#include <unistd.h>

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

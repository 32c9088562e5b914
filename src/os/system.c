#include "os/system.h"

#include "os/console.h"
#include "os/file.h"

#include <time.h>
#include <uv.h>

char *host_name(void)
{
    char name[UV_MAXHOSTNAMESIZE];
    return uv_os_gethostname(name, &(size_t){sizeof name}) == 0 ? xstrdup(name) : NULL;
}

static void add_if_set(struct list *list, const char *value)
{
    if (value && *value)
        list_add_once(list, value);
}

char *describe_kernel(void)
{
    uv_utsname_t names;
    return uv_os_uname(&names) < 0 ? NULL
                                   : xformat("%s %s %s", BY_SYSTEM(names.sysname, names.version),
                                             names.release, names.machine);
}

void user_identity(struct list *names, struct list *homes)
{
    add_if_set(names, getenv("USER"));
    add_if_set(names, getenv("LOGNAME"));
    add_if_set(names, getenv("USERNAME"));
    add_if_set(names, getenv("SUDO_USER"));
    add_if_set(homes, getenv("HOME"));
    add_if_set(homes, getenv("USERPROFILE"));
    uv_passwd_t account;
    if (uv_os_get_passwd(&account) < 0)
        return;
    add_if_set(names, account.username);
    add_if_set(homes, account.homedir);
    uv_os_free_passwd(&account);
}

#if UV_VERSION_HEX < 0x012C00
#include <unistd.h>
/* libuv has this from 1.44. */
#define uv_available_parallelism() ((size_t)sysconf(_SC_NPROCESSORS_ONLN))
#endif

/* Which limits of Linux's control groups libuv minds depends on its version, so these read them. */
size_t usable_cores(void)
{
    size_t cores = uv_available_parallelism();
    AUTO_FREE char *limit = ON_WINDOWS ? NULL : file_first_line("/sys/fs/cgroup/cpu.max");
    const char *cursor = limit;
    uint64_t quota = 0;
    uint64_t period = 0;
    if (limit && scan_unsigned(&cursor, &quota) && *cursor == ' ' &&
        parse_unsigned(cursor + 1, &period) && period)
        cores = size_min(cores, (size_t)((quota + period - 1) / period));
    return size_max(cores, 1);
}

uint64_t usable_memory(void)
{
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    const uint64_t installed = uv_get_total_memory();
    uint64_t bytes = installed ? installed : UINT64_MAX;
    for (size_t i = 0; !ON_WINDOWS && i < COUNT_OF(limits); i++) {
        AUTO_FREE char *line = file_first_line(limits[i]);
        uint64_t limit = 0;
        if (line && parse_unsigned(line, &limit) && limit < bytes)
            bytes = limit;
    }
    return bytes;
}

unsigned long process_id(void)
{
    return (unsigned long)uv_os_getpid();
}

char *own_executable(void)
{
    char path[4096];
    return uv_exepath(path, &(size_t){sizeof path}) == 0 ? path_with_slashes(path) : NULL;
}

bool console_is_terminal(FILE *stream)
{
    return uv_guess_handle(fileno(stream)) == UV_TTY;
}

uint64_t peak_memory_kib(void)
{
    uv_rusage_t usage = {0};
    uv_getrusage(&usage);
    return usage.ru_maxrss;
}

void describe_time_of_day(struct text *text)
{
    const time_t now = time(NULL);
    const struct tm *local = localtime(&now);
    if (local)
        text_format(text, "%02d:%02d:%02d", local->tm_hour, local->tm_min, local->tm_sec);
}

#include "os/system.h"

#include <pwd.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

char *host_name(void)
{
    struct utsname names;
    return uname(&names) == 0 ? xstrdup(names.nodename) : NULL;
}

static void add_if_set(struct list *list, const char *value)
{
    if (value && *value)
        list_add_once(list, value);
}

void user_identity(struct list *names, struct list *homes)
{
    const struct passwd *account = getpwuid(getuid());
    add_if_set(names, getenv("USER"));
    add_if_set(names, getenv("LOGNAME"));
    add_if_set(names, account ? account->pw_name : NULL);
    add_if_set(homes, getenv("HOME"));
    add_if_set(homes, account ? account->pw_dir : NULL);
}

unsigned long process_id(void)
{
    return (unsigned long)getpid();
}

uint64_t peak_memory_kib(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (uint64_t)usage.ru_maxrss / 1024; /* macOS counts bytes. */
#else
    return (uint64_t)usage.ru_maxrss;
#endif
}

void forbid_core_dumps(void)
{
    const struct rlimit none = {0, 0};
    setrlimit(RLIMIT_CORE, &none);
}

void describe_time_of_day(struct text *text)
{
    const time_t now = time(NULL);
    struct tm local = {0};
    localtime_r(&now, &local);
    text_format(text, "%02d:%02d:%02d", local.tm_hour, local.tm_min, local.tm_sec);
}

void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

/* What libuv's file calls leave: names, privacy and patterns. */
#include "os/file.h"
#include "os/permissions.h"
#include "os/windows/win32.h"

#include <ctype.h>
#include <direct.h>
#include <errno.h>
#include <inttypes.h>
#include <io.h>
#include <sddl.h>

static char *former_directory;

/* Only administrators may make links. */
bool make_link(const char *target, const char *path)
{
    (void)target;
    (void)path;
    errno = EPERM;
    return false;
}

char *path_short_form(const char *path)
{
    char name[MAX_PATH];
    const DWORD length = GetShortPathNameA(path, name, sizeof name);
    return length && length < sizeof name ? path_with_slashes(name) : NULL;
}

bool directory_enter(const char *path)
{
    former_directory = _getcwd(NULL, 0);
    return _chdir(path) == 0;
}

bool directory_leave(void)
{
    const bool returned = !former_directory || _chdir(former_directory) == 0;
    set_string(&former_directory, NULL);
    return returned;
}

static bool name_matches(const char *pattern, const char *name)
{
    AUTO(text_free) struct text escaped = {0};
    for (const char *at = pattern; *at; at++)
        text_format(&escaped, "%s%c", *at == '[' ? "\\" : "", tolower((unsigned char)*at));
    AUTO_FREE char *lower = _strlwr(xstrdup(name));
    return (*name != '.' || *pattern == '.') && wildcard_matches(text_view(&escaped), lower);
}

/* The system's own patterns also match short names, so that *.spv would find x.spvasm. */
static void add_matches(const char *start, const char *pattern, size_t hidden, struct list *paths)
{
    const char *part = pattern + strcspn(pattern, "*?");
    if (!*part) {
        AUTO_FREE char *path = xformat("%s%s", start, pattern);
        if (path_exists(path))
            list_add(paths, path + hidden);
        return;
    }
    while (part > pattern && !is_path_separator(part[-1]))
        part--;
    AUTO_FREE char *directory = xformat("%s%.*s", start, (int)(part - pattern), pattern);
    AUTO_FREE char *wanted = xstrndup(part, strcspn(part, PATH_SEPARATORS));
    AUTO(list_free) struct list names = {0};
    directory_list(*directory ? directory : ".", &names);
    list_sort(&names, 0);
    EACH (name, names.items, names.count) {
        AUTO_FREE char *path = xformat("%s%s", directory, *name);
        if (name_matches(wanted, *name))
            add_matches(path, part + strlen(wanted), hidden, paths);
    }
}

void path_glob(const char *root, const char *pattern, struct list *paths)
{
    add_matches(root, pattern, strlen(root), paths);
}

/* Files take their rights from their directory, which make_directory keeps to the user. */
void create_privately(void)
{
}

static bool ask_token(TOKEN_INFORMATION_CLASS question, void *answer, DWORD room)
{
    AUTO(close_handle) HANDLE token = NULL;
    return OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
           GetTokenInformation(token, question, answer, room, &room);
}

/* A token's account or integrity level, with room for its identifier. */
union token_identity {
    SID_AND_ATTRIBUTES identity;
    char room[sizeof(SID_AND_ATTRIBUTES) + SECURITY_MAX_SID_SIZE];
};

bool make_directory(const char *path)
{
    union token_identity user;
    char *account = NULL;
    if (!windows_succeeded(ask_token(TokenUser, &user, sizeof user) &&
                           ConvertSidToStringSidA(user.identity.Sid, &account)))
        return false;
    /* All rights, handed down to what is inside, for the user and the system alone. */
    AUTO_FREE char *rights = xformat("D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", account);
    LocalFree(account);
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    const bool made =
        windows_succeeded(ConvertStringSecurityDescriptorToSecurityDescriptorA(
                              rights, SDDL_REVISION_1, &security.lpSecurityDescriptor, NULL) &&
                          CreateDirectoryA(path, &security));
    LocalFree(security.lpSecurityDescriptor);
    return made;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
bool file_permissions(const char *path, struct permissions *permissions)
{
    (void)path;
    (void)permissions;
    return false;
}

const char *system_group_name(unsigned long id)
{
    (void)id;
    return NULL;
}

/* Khronos's loader draws the line above the medium level too. */
bool is_superuser(void)
{
    union token_identity level;
    if (!ask_token(TokenIntegrityLevel, &level, sizeof level))
        return false;
    const DWORD last = *GetSidSubAuthorityCount(level.identity.Sid) - 1U;
    return *GetSidSubAuthority(level.identity.Sid, last) > SECURITY_MANDATORY_MEDIUM_RID;
}

/* The event lasts as long as some process has its handle, which this one never closes. */
bool directory_claim(const char *path)
{
    const struct file_facts facts = file_facts_of(path);
    AUTO_FREE char *name =
        xformat("Global\\clprobe-%" PRIx64 "-%" PRIx64, facts.file_system, facts.number);
    return !facts.is_directory || !CreateEventA(NULL, true, false, name) ||
           GetLastError() != ERROR_ALREADY_EXISTS;
}

/* Devices and named pipes, such as NUL, have whole names that start with \\.\. */
bool path_names_descriptor(const char *path, int *own) /* NOLINT(readability-non-const-parameter) */
{
    (void)own;
    AUTO_FREE char *whole = _fullpath(NULL, path, 0);
    return starts_with(whole, "\\\\.\\");
}

bool descriptor_was_given_for_writing(int descriptor)
{
    return _get_osfhandle(descriptor) >= 0;
}

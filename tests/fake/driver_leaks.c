/* Linked into the sanitized build. Real drivers leak, so only the main process is held to account.
 */
#include <stdbool.h>
#include <string.h>

static bool is_worker;

/* glibc passes main's arguments to constructors. */
__attribute__((constructor)) static void note_role(int argc, char **argv)
{
    is_worker = argc > 1 && strcmp(argv[1], "--worker") == 0;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): LeakSanitizer's hook */
int __lsan_is_turned_off(void)
{
    return is_worker;
}

/*
 * Stands in for a Windows build of clang, by running Linux's. Wine can start a Linux program, but
 * can neither wait for it nor give it a pipe, so all goes through files.
 */
#include "words.h"

#include <fcntl.h>
#include <io.h>
#include <process.h>

enum { PATH_ROOM = 1024, PAUSE_MS = 5 };

static char base[PATH_ROOM];

static const char *path_of(const char *ending)
{
    static char path[2 * PATH_ROOM];
    snprintf(path, sizeof path, "%s.%s", base, ending);
    return path;
}

/* It closes both streams. */
static void copy(FILE *from, FILE *to)
{
    if (!from || !to)
        abort();
    for (int byte = 0; (byte = fgetc(from)) != EOF;)
        fputc(byte, to);
    fclose(from);
    fclose(to);
}

static void write_script(char **words)
{
    FILE *script = fopen(path_of("sh"), "wb");
    if (!script)
        abort();
    fputs("sed 's|\"Z:/|\"///|' \"$1.in\" | clang", script);
    for (; *words; words++) {
        fputs(" '", script);
        for (const char *at = *words; *at; at++)
            if (*at == '\'')
                fputs("'\\''", script);
            else if (strncmp(at, "Z:/", 3) != 0)
                fputc(*at, script);
            else
                at++;
        fputc('\'', script);
    }
    fputs(" >\"$1.out\" 2>\"$1.err\"\necho $? >\"$1.new\"\nmv \"$1.new\" \"$1.status\"\n", script);
    fclose(script);
}

int main(int argc, char **argv)
{
    static const char *const endings[] = {"in", "sh", "out", "err", "status"};
    char script[2 * PATH_ROOM];
    char line[PATH_ROOM] = "";
    FILE *status = NULL;
    (void)argc;
    /* The temporary directory is on drive Z, which is Linux's root. */
    snprintf(base, sizeof base, "%s/clang-%d", getenv("TMP") + strlen("Z:"), getpid());
    for (char *at = base; (at = strchr(at, '\\'));)
        *at = '/';
    _setmode(0, _O_BINARY);
    copy(stdin, fopen(path_of("in"), "wb"));
    write_script(argv + 1);
    snprintf(script, sizeof script, "%s", path_of("sh"));
    _spawnl(_P_DETACH, "/bin/sh", "sh", script, base, NULL);
    while (!(status = fopen(path_of("status"), "r")))
        Sleep(PAUSE_MS);
    fgets(line, sizeof line, status);
    fclose(status);
    /* These streams are text, so their lines end as those of the real clang.exe do. */
    copy(fopen(path_of("out"), "rb"), stdout);
    copy(fopen(path_of("err"), "rb"), stderr);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        remove(path_of(endings[i]));
    return (int)strtol(line, NULL, 10);
}

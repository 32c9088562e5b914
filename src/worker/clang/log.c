/* Reads clang's log for where an older compiler would have judged otherwise. */
#include "worker/clang/internal.h"

#define WARNING ": warning: "

/* Where the label follows a line and a column, or NULL. An echo of the source has no such place. */
static const char *find_label(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found && found > line && is_digit(found[-1]) ? found : NULL;
}

static bool is_refused(const char *message, const char *const *refused)
{
    for (; *refused; refused++)
        if (starts_with(message, *refused))
            return true;
    return false;
}

bool clang_log_sharpen(struct text *log, const char *const *refused, bool errors_only)
{
    struct text kept = {0};
    bool found = false;
    bool keeps = true;
    for (const char *at = text_view(log); *at; at += *at == '\n') {
        AUTO_FREE char *line = xstrndup(at, strcspn(at, "\n"));
        const char *warning = find_label(line, WARNING);
        const char *message = warning ? warning + strlen(WARNING) : NULL;
        at += strlen(line);
        if (message && is_refused(message, refused)) {
            text_format(&kept, "%.*s: error: %s\n", (int)(warning - line), line, message);
            found = keeps = true;
        } else {
            keeps = warning ? !errors_only : keeps || contains(line, "error: ");
            /* The closing count would be wrong now. */
            if (keeps && !(is_digit(*line) && ends_with(line, " generated.")))
                text_format(&kept, "%s\n", line);
        }
    }
    text_free(log);
    *log = kept;
    return found;
}

bool clang_log_find_undeclared(const char *log, struct map *names)
{
    AUTO(list_free) struct list lines = {0};
    list_split(&lines, log, "\n");
    EACH (line, lines.items, lines.count) {
        const char *error = find_label(*line, ": error: ");
        if (!error)
            continue;
        if (!starts_with(error, ": error: use of undeclared identifier '") &&
            !starts_with(error, ": error: implicit declaration of function '"))
            return false;
        const char *start = strchr(error, '\'') + 1;
        AUTO_FREE char *name = xstrndup(start, strcspn(start, "'"));
        map_add(names, name);
    }
    return true;
}

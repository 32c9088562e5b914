/* Takes out of a report what tells who made it, and where. */
#include "trace/save/save.h"

#include "os/file.h"
#include "os/system.h"

#include <ctype.h>

/* These names tell nothing of anybody, and drivers' files and messages are full of them. */
#define COMMON_NAMES                                                                            \
    "root user localhost linux debian ubuntu fedora nvidia amd intel mesa pocl rusticl opencl " \
    "gpu cpu"
/* The members with these keys hold clprobe's own words. */
#define OWN_WORDS "status severity form code call error device flag fatal_call signal"

static void add_name(struct redaction *redaction, const char *name, const char *replacement)
{
    if (*name && !has_word(COMMON_NAMES, name))
        set_string(&map_put(&redaction->names, name)->text, replacement);
}

void redaction_add_path(struct redaction *redaction, const char *path, const char *replacement)
{
    char *const spellings[] = {path_with_slashes(path), path_resolve(path), path_short_form(path)};
    for (size_t i = 0; i < COUNT_OF(spellings) && spellings[i]; i++) {
        AUTO_FREE char *spelling = spellings[i];
        spelling[path_trimmed_length(spelling)] = '\0';
        const char *key = path_is_absolute(spelling) ? spelling : strstr(spelling, "../");
        if (key && path_has_directory(key) && !map_has(&redaction->paths, key))
            map_put(&redaction->paths, key)->text = xstrdup(replacement);
    }
}

static void add_user(struct redaction *redaction)
{
    AUTO(list_free) struct list users = {0};
    AUTO(list_free) struct list homes = {0};
    AUTO_FREE char *host = host_name();
    user_identity(&users, &homes);
    EACH (home, homes.items, homes.count)
        redaction_add_path(redaction, *home, "~");
    EACH (user, users.items, users.count)
        add_name(redaction, *user, "USER");
    if (host) {
        add_name(redaction, host, "HOST");
        host[strcspn(host, ".")] = '\0';
        add_name(redaction, host, "HOST");
    }
    if (ON_WINDOWS)
        add_name(redaction, string_or(getenv("COMPUTERNAME"), ""), "HOST");
}

struct redaction redaction_of_user(void)
{
    struct redaction redaction = {0};
    add_user(&redaction);
    return redaction;
}

struct redaction redaction_open(void)
{
    struct redaction redaction = {0};
    redaction_add_path(&redaction, "", ".");
    add_user(&redaction);
    return redaction;
}

/*
 * The end of the key if it stands here, or NULL. In a path, Windows minds neither the case nor the
 * kind of separator, and a string in a macro doubles its backslashes.
 */
static const char *pass_key(const char *at, const char *key, bool is_in_path)
{
    if (!ON_WINDOWS || !is_in_path)
        return starts_with(at, key) ? at + strlen(key) : NULL;
    while (*key) {
        if (is_path_separator(*key) && is_path_separator(*at)) {
            key += strspn(key, PATH_SEPARATORS);
            at += strspn(at, PATH_SEPARATORS);
        } else if (tolower((unsigned char)*key++) != tolower((unsigned char)*at++)) {
            return NULL;
        }
    }
    return at;
}

/* The longest key that stands here, unless `goes_on` finds it to start a longer word. */
static const struct map_entry *longest_at(const struct map *map, const char *at, bool is_in_path,
                                          bool (*goes_on)(const char *end))
{
    const struct map_entry *longest = NULL;
    MAP_EACH (entry, map) {
        const char *end = pass_key(at, entry->key, is_in_path);
        if (end && !goes_on(end) && (!longest || strlen(entry->key) > strlen(longest->key)))
            longest = entry;
    }
    return longest;
}

static bool name_goes_on(const char *end)
{
    return is_alphanumeric(*end);
}

static bool file_name_goes_on(const char *end)
{
    return is_identifier_char(*end) || (*end && strchr(".-+", *end) && is_identifier_char(end[1]));
}

const struct map_entry *private_name_at(const struct redaction *redaction, const char *text,
                                        const char *at)
{
    const char before = (char)(at > text ? at[-1] : ' ');
    return is_alphanumeric(before)
               ? NULL
               : longest_at(&redaction->names, at, is_path_separator(before), name_goes_on);
}

/* The path or the name at this place that must be replaced, or NULL. */
static const struct map_entry *find_at(const struct redaction *redaction, const char *text,
                                       const char *at)
{
    const char before = (char)(at > text ? at[-1] : ' ');
    if (path_is_absolute(at) || pass_key(at, "../", true)) {
        const bool follows_option = at - text >= 2 && at[-2] == '-';
        const bool starts_here = follows_option || !(is_identifier_char(before) || before == '.');
        return starts_here ? longest_at(&redaction->paths, at, true, file_name_goes_on) : NULL;
    }
    const struct map_entry *name = private_name_at(redaction, text, at);
    const bool stays = name && map_has(&redaction->names_in_source, name->key) &&
                       !is_path_separator(before) && !is_path_separator(at[strlen(name->key)]);
    return stays ? NULL : name;
}

char *redact_text(const struct redaction *redaction, const char *text)
{
    struct text result = {0};
    for (const char *at = text; *at;) {
        const struct map_entry *found = find_at(redaction, text, at);
        if (!found) {
            text_char(&result, *at++);
            continue;
        }
        at = pass_key(at, found->key, true);
        /* A path below the working directory needs no "./". */
        if (equal(found->text, ".") && is_path_separator(*at) && at[1])
            at = pass_key(at, "/", true);
        else
            text_put(&result, found->text);
    }
    return text_take(&result);
}

static char *rewrite(const void *redaction, const char *key, const char *text)
{
    return has_word(OWN_WORDS, key) ? xstrdup(text) : redact_text(redaction, text);
}

js *redact(const struct redaction *redaction, const js *value)
{
    return js_rewrite(value, "", rewrite, redaction);
}

void redaction_close(struct redaction *redaction)
{
    map_free(&redaction->paths);
    map_free(&redaction->names);
    map_free(&redaction->names_in_source);
}

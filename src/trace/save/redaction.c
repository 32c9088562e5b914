#include "trace/save/redaction.h"

#include "os/file.h"
#include "os/system.h"

/* These tell nothing of anybody. */
#define COMMON_NAMES "root user localhost"
#define OWN_WORDS "status severity form code call error device flag fatal_call signal"

static void add_name(struct redaction *redaction, const char *name, const char *replacement)
{
    if (*name && !has_word(COMMON_NAMES, name))
        js_set_text(redaction->names, name, replacement);
}

void redaction_add_path(struct redaction *redaction, const char *path, const char *replacement)
{
    char *const spellings[] = {xstrdup(path), path_resolve(path)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        for (size_t length = strlen(spellings[i]); length && spellings[i][length - 1] == '/';)
            spellings[i][--length] = '\0';
        const char *key = *spellings[i] == '/' ? spellings[i] : strstr(spellings[i], "../");
        if (key && !js_has(redaction->paths, key))
            js_set_text(redaction->paths, key, replacement);
        free(spellings[i]);
    }
}

struct redaction redaction_open(void)
{
    struct redaction redaction = {js_object(), js_object()};
    struct list users = {0};
    struct list homes = {0};
    char *host = host_name();
    user_identity(&users, &homes);
    redaction_add_path(&redaction, "", ".");
    for (size_t i = 0; i < homes.count; i++)
        redaction_add_path(&redaction, homes.items[i], "~");
    for (size_t i = 0; i < users.count; i++)
        add_name(&redaction, users.items[i], "USER");
    if (host) {
        add_name(&redaction, host, "HOST");
        host[strcspn(host, ".")] = '\0';
        add_name(&redaction, host, "HOST");
    }
    free(host);
    list_free(&users);
    list_free(&homes);
    return redaction;
}

static bool continues_name(const char *at)
{
    return is_identifier_char(*at) || (*at && strchr(".-+", *at) && is_identifier_char(at[1]));
}

static bool is_path_at(const char *path, const char *text, const char *at)
{
    const bool follows_option = at - text >= 2 && at[-2] == '-';
    return starts_with(at, path) && !continues_name(at + strlen(path)) &&
           (at == text || follows_option || !(is_identifier_char(at[-1]) || at[-1] == '.'));
}

static bool is_name_at(const struct redaction *redaction, const char *name, const char *text,
                       const char *at)
{
    if (!starts_with(at, name) || is_alphanumeric(at[strlen(name)]) ||
        (at > text && is_alphanumeric(at[-1])))
        return false;
    return !list_has(&redaction->source_words, name) || at[strlen(name)] == '/' ||
           (at > text && at[-1] == '/');
}

/* The longest path or name that stands here. Its key is NULL if there is none. */
static struct js_member find_at(const struct redaction *redaction, const char *text, const char *at)
{
    struct js_member best = {0};
    const bool is_path = *at == '/' || starts_with(at, "../");
    JS_MEMBERS (known, is_path ? redaction->paths : redaction->names)
        if ((is_path ? is_path_at(known.key, text, at)
                     : is_name_at(redaction, known.key, text, at)) &&
            (!best.key || strlen(known.key) > strlen(best.key)))
            best = known;
    return best;
}

char *redact_text(const struct redaction *redaction, const char *text)
{
    struct text result = {0};
    for (const char *at = text; *at;) {
        const struct js_member found = find_at(redaction, text, at);
        if (!found.key) {
            text_char(&result, *at++);
            continue;
        }
        at += strlen(found.key);
        if (equal(js_as_text(found.value), ".") && *at == '/' && at[1])
            at++;
        else
            text_put(&result, js_as_text(found.value));
    }
    return text_take(&result);
}

js *redact(const struct redaction *redaction, const js *value)
{
    js *copy = NULL;
    if (js_as_text(value)) {
        char *text = redact_text(redaction, js_as_text(value));
        copy = js_string(text);
        free(text);
    } else if (js_is_array(value)) {
        copy = js_array();
        JS_EACH (item, value)
            js_push(copy, redact(redaction, item));
    } else if (js_is_object(value)) {
        copy = js_object();
        JS_MEMBERS (member, value)
            js_set(copy, member.key,
                   has_word(OWN_WORDS, member.key) ? js_share(member.value)
                                                   : redact(redaction, member.value));
    }
    return copy ? copy : js_share(value);
}

void redaction_close(struct redaction *redaction)
{
    js_free(redaction->paths);
    js_free(redaction->names);
    list_free(&redaction->source_words);
}

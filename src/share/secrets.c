#include "share/secrets.h"

#include "base/path.h"
#include "opencl/queries.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
/* A single word under one of these keys is clprobe's own, and is read back by it. */
#define OWN_WORDS                                                                          \
    "format id device status severity code cause explained_by stage source family reason " \
    "problem matched_by surroundings distribution call error fatal_call"

/* A shorter argument, such as 1 or -v, tells nothing and is a word of many messages. */
enum { SHORTEST_ARGUMENT = 3 };
/* A word of this length is hardly part of another by chance, so it goes even from within one. */
enum { DISTINCT_LENGTH = 6 };

static void add_word(struct secrets *secrets, const char *word, const char *replacement)
{
    if (word && *word && !map_has(&secrets->words, word))
        map_put(&secrets->words, word)->text = xstrdup(replacement);
}

/* A driver's messages may give an id without dashes, or in capitals. */
static void add_id(struct secrets *secrets, const char *id, const char *replacement)
{
    AUTO(list_free) struct list groups = {0};
    list_split(&groups, id, "-");
    AUTO_FREE char *digits = list_join(&groups, "");
    if (!digits[strspn(digits, "0")])
        return;
    add_word(secrets, id, replacement);
    add_word(secrets, digits, replacement);
    for (char *digit = digits; *digit; digit++)
        *digit = (char)(*digit >= 'a' ? *digit - 'a' + 'A' : *digit);
    add_word(secrets, digits, replacement);
}

struct secrets secrets_of_machine(const struct report *machine)
{
    struct secrets secrets = {redaction_of_user(), .spares_opencl_names = true};
    secrets.words = secrets.homes.names;
    secrets.homes.names = (struct map){0};
    AUTO(devices_free) struct devices devices = report_devices(machine);
    EACH (device, devices.items, devices.count)
        EACH (query, queries, query_count)
            if (query->type == AS_UUID || query->type == AS_LUID)
                add_id(&secrets, property_text(device->entry, query->name),
                       query->type == AS_UUID ? "UUID" : "LUID");
    EACH (gpu, machine->host.gpus, machine->host.gpu_count)
        add_word(&secrets, gpu->instance, "INSTANCE");
    return secrets;
}

void secrets_add_arguments(struct secrets *secrets, const struct list *command)
{
    secrets->spares_opencl_names = false;
    for (size_t i = 1; i < command->count; i++) {
        AUTO(list_free) struct list parts = {0};
        AUTO_FREE char *replacement = xformat("ARG%zu", i);
        list_add(&parts, command->items[i]);
        /* A shell's whole command is one argument, and a value may follow its option. */
        list_split(&parts, command->items[i], " \t\n=,;'\"");
        for (size_t p = 0, count = parts.count; p < count; p++)
            list_add(&parts, path_base(parts.items[p]));
        EACH (part, parts.items, parts.count)
            if (strlen(*part) >= SHORTEST_ARGUMENT)
                add_word(secrets, *part, replacement);
    }
}

/* Also the short ones of CUDA_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES, after "GPU-". */
static size_t uuid_length(const char *text, const char *at)
{
    static const size_t groups[] = {8, 4, 4, 4, 12};
    if (at - text >= 4 && (starts_with(at - 4, "GPU-") || starts_with(at - 4, "MIG-"))) {
        const size_t length = strspn(at, HEX_DIGITS "-");
        return length >= 4 && !is_alphanumeric(at[length]) ? length : 0;
    }
    const char *end = at;
    EACH (group, groups, COUNT_OF(groups)) {
        if (group != groups && *end++ != '-')
            return 0;
        for (const char *last = end + *group; end < last; end++)
            if (!*end || !strchr(HEX_DIGITS, *end))
                return 0;
    }
    return (size_t)(end - at);
}

/* Such as another account's, or the user's own on Windows as WSL shows it. */
static size_t home_name_length(const char *text, const char *at)
{
    static const char *const parents[] = {"/home/", "/Users/", "\\Users\\"};
    EACH (parent, parents, COUNT_OF(parents))
        if ((size_t)(at - text) >= strlen(*parent) && starts_with(at - strlen(*parent), *parent))
            return strcspn(at, "/\\:;,'\" \n");
    return 0;
}

static const struct map_entry *word_at(const struct secrets *secrets, const char *at,
                                       bool starts_word)
{
    const struct map_entry *longest = NULL;
    MAP_EACH (word, &secrets->words) {
        if (!starts_with(at, word->key))
            continue;
        const size_t length = strlen(word->key);
        if ((length >= DISTINCT_LENGTH || (starts_word && !is_alphanumeric(at[length]))) &&
            (!longest || length > strlen(longest->key)))
            longest = word;
    }
    return longest;
}

/* Adds what stands at this place, or its replacement, and returns the length that it has taken. */
static size_t copy_piece(struct text *result, const struct secrets *secrets, const char *text,
                         const char *at)
{
    /* The value of -D or -I starts without a blank. */
    const bool starts_word =
        at == text || !is_alphanumeric(at[-1]) || (at - text >= 2 && at[-2] == '-');
    const struct map_entry *word = word_at(secrets, at, starts_word);
    const size_t uuid = uuid_length(text, at);
    const size_t account = home_name_length(text, at);
    size_t length = 1;
    if (uuid || account || word) {
        text_put(result, uuid ? "UUID" : account ? "USER" : word->text);
        return uuid ? uuid : size_max(account, word ? strlen(word->key) : 0);
    }
    if (secrets->spares_opencl_names && starts_word &&
        (starts_with(at, "cl_") || starts_with(at, "CL_") || starts_with(at, "__opencl_c_")))
        while (is_identifier_char(at[length]))
            length++;
    text_add(result, at, length);
    return length;
}

char *without_secrets(const struct secrets *secrets, const char *text)
{
    if (!text)
        return NULL;
    AUTO_FREE char *homeless = redact_text(&secrets->homes, text);
    struct text result = {0};
    for (const char *at = homeless; *at;)
        at += copy_piece(&result, secrets, homeless, at);
    return text_take(&result);
}

static char *rewrite(const void *secrets, const char *key, const char *text)
{
    return has_word(OWN_WORDS, key) && !strpbrk(text, " /\\") ? xstrdup(text)
                                                              : without_secrets(secrets, text);
}

js *json_without_secrets(const struct secrets *secrets, const js *value)
{
    return js_rewrite(value, "", rewrite, secrets);
}

void secrets_free(struct secrets *secrets)
{
    redaction_close(&secrets->homes);
    map_free(&secrets->words);
}

#include "device/condition.h"

#include "base/suggest.h"
#include "opencl/known.h"

#include <errno.h>

static bool is_version(const struct query *query)
{
    return query->type == AS_VERSION || query->type == AS_IP_VERSION;
}

static bool parse_number(const char *operand, uint64_t *number)
{
    char *end = NULL;
    if (!starts_with(operand, "0x"))
        return parse_quantity(operand, number);
    errno = 0;
    *number = strtoull(operand, &end, 16);
    return !*end && !errno;
}

static enum answer parse_truth(const char *operand)
{
    static const char *const words[] = {"0",     "1",    "no",       "yes",
                                        "false", "true", "CL_FALSE", "CL_TRUE"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (equal_nocase(operand, words[i]))
            return answer_of(i % 2);
    return ANSWER_UNKNOWN;
}

/* Whether the operand is the constant's name, or its last words before any vendor's suffix. */
static bool names_constant(const char *operand, const char *name)
{
    const size_t length = strlen(operand);
    for (const char *word = name; word; word = strchr(word, '_') ? strchr(word, '_') + 1 : NULL) {
        size_t i = 0;
        while (i < length &&
               (operand[i] == '-' ? word[i] == '_' : same_letter(operand[i], word[i])))
            i++;
        if (i == length && (!word[i] || has_word("_KHR _EXT _INTEL _ARM _IMG", word + i)))
            return true;
    }
    return false;
}

static bool is_numeric(const struct query *query)
{
    return query->type == AS_UINT || query->type == AS_ULONG || query->type == AS_SIZE;
}

static bool is_numeric_list(const struct query *query)
{
    return query->type == AS_SIZES || query->type == AS_UINTS;
}

/* Such as 256x256x64 or 3.0. */
static bool is_digit_groups(const char *operand, char separator)
{
    for (uint64_t number = 0; scan_unsigned(&operand, &number);) {
        if (*operand != separator)
            return !*operand;
        operand++;
    }
    return false;
}

/* Such as 3.1+debian. What follows the numbers is not compared. */
static bool starts_with_version(const char *operand)
{
    uint64_t number = 0;
    while (scan_unsigned(&operand, &number)) {
        if (*operand != '.' || !is_digit(operand[1]))
            return true;
        operand++;
    }
    return false;
}

static bool is_inequality(const struct condition *condition)
{
    return condition->orders == (IF_LESS | IF_GREATER);
}

static bool is_ordering(const struct condition *condition)
{
    return condition->orders != IF_EQUAL && !is_inequality(condition);
}

static bool check_constant(const struct condition *condition, struct text *error)
{
    for (const struct constant *constant = condition->query->names; constant->name; constant++)
        if (names_constant(condition->operand, constant->name))
            return true;
    fail(error, "%s has no value '%s'; it has", condition->query->name, condition->operand);
    for (const struct constant *constant = condition->query->names; constant->name; constant++)
        text_format(error, " %s", constant->name);
    return false;
}

static bool check_operand(const struct condition *condition, struct text *error)
{
    const struct query *query = condition->query;
    const char *operand = condition->operand;
    const bool ordering = is_ordering(condition);
    uint64_t number = 0;
    if (is_numeric(query))
        return parse_number(operand, &number) ||
               fail(error, "'%s' is no number; write it as 1024, 0x10de or 4GiB", operand);
    if (is_numeric_list(query))
        return is_digit_groups(operand, 'x') ||
               fail(error, "'%s' is no number, nor a size such as 256x256x64", operand);
    if (is_version(query))
        return is_digit_groups(operand, '.') ||
               fail(error, "'%s' is no version number, such as 3.0", operand);
    if (ordering && query->type == AS_STRING)
        return starts_with_version(operand) ||
               fail(error, "%s can be ordered only against a version number", query->name);
    if (ordering)
        return fail(error, "%s can be compared only with = and !=", query->name);
    if (query->type == AS_BOOL)
        return parse_truth(operand) != ANSWER_UNKNOWN ||
               fail(error, "'%s' is neither true nor false", operand);
    return !query->names || check_constant(condition, error);
}

static void take_operator(struct condition *condition, const char *at)
{
    static const struct {
        const char *symbol;
        unsigned orders;
    } operators[] = {
        {"!=", IF_LESS | IF_GREATER},
        {"<=", IF_LESS | IF_EQUAL},
        {">=", IF_GREATER | IF_EQUAL},
        {"==", IF_EQUAL},
        {"=", IF_EQUAL},
        {"<", IF_LESS},
        {">", IF_GREATER},
    };
    at += strspn(at, " ");
    condition->operand = at;
    for (size_t i = 0; i < COUNT_OF(operators) && !condition->orders; i++) {
        if (starts_with(at, operators[i].symbol)) {
            condition->orders = operators[i].orders;
            condition->operand = at + strlen(operators[i].symbol);
        }
    }
    condition->operand += strspn(condition->operand, " ");
}

static bool refuse_name(const struct condition *condition, struct text *error)
{
    struct suggestion suggestion = {.typed = condition->name};
    suggestion_consider(&suggestion, "opencl");
    suggestion_consider(&suggestion, "opencl-c");
    for (const struct capability *capability = capabilities; capability->name; capability++)
        suggestion_consider(&suggestion, capability->name);
    fail(error, "'%s' is no extension, feature or property", condition->name);
    if (suggestion.best)
        suggestion_add(error, &suggestion);
    else
        query_suggest(error, condition->name);
    return false;
}

bool condition_parse(struct condition *condition, const char *text, struct text *error)
{
    const size_t length = strcspn(text, "<>=! ");
    *condition = (struct condition){.text = text, .name = xstrndup(text, length)};
    take_operator(condition, text + length);
    const char *name = condition->name;
    if (!length || !condition->orders != !*condition->operand)
        return fail(error, "write NAME, or NAME, then one of = != < <= > >=, then a value");

    if (equal_nocase(name, "opencl") || equal_nocase(name, "opencl-c") ||
        equal_nocase(name, "opencl_c")) {
        condition->kind = name[strlen("opencl")] ? NEEDS_LANGUAGE : NEEDS_VERSION;
        return is_digit_groups(condition->operand, '.') ||
               fail(error, "write it as '%s>=2.0', in quotes so that the shell leaves > alone",
                    name);
    }
    for (const struct capability *capability = capabilities; capability->name; capability++) {
        if (equal_nocase(name, capability->name)) {
            condition->kind = NEEDS_CAPABILITY;
            memcpy(condition->name, capability->name, length);
            return !condition->orders || fail(error, "%s takes no comparison", name);
        }
    }
    condition->query = query_lookup(name);
    condition->kind = condition->query ? NEEDS_PROPERTY : NEEDS_EXTENSION;
    /* An unquoted a>=1 reaches us as a bare name, which must not pass for being non-zero. */
    if (condition->query && !condition->orders && is_numeric(condition->query))
        return fail(error, "write it as '%s>=N', in quotes so that the shell leaves > alone", name);
    if (condition->query)
        return !condition->orders || check_operand(condition, error);
    const bool is_extension =
        has_vendor_prefix(name) || (starts_with(name, "cl_") && !starts_with(name, "cl_device_") &&
                                    !starts_with(name, "cl_platform_"));
    return is_extension && !condition->orders ? true : refuse_name(condition, error);
}

static unsigned order_of(uint64_t actual, uint64_t wanted)
{
    return actual < wanted ? IF_LESS : actual > wanted ? IF_GREATER : IF_EQUAL;
}

/* By as many parts as the operand has, so 3.0.1 equals 3.0. */
static unsigned order_of_versions(const char *actual, const char *wanted)
{
    uint64_t theirs = 0;
    actual += strcspn(actual, "0123456789");
    if (!*actual)
        return 0;
    while (scan_unsigned(&wanted, &theirs)) {
        uint64_t mine = 0;
        if (scan_unsigned(&actual, &mine) && *actual == '.')
            actual++;
        if (mine != theirs)
            return order_of(mine, theirs);
        wanted += *wanted == '.';
    }
    return IF_EQUAL;
}

static bool list_has_operand(const struct condition *condition, const js *value)
{
    const char *string = js_is_object(value) ? js_text(value, "name") : js_as_text(value);
    if (string)
        return condition->query->names ? names_constant(condition->operand, string)
                                       : equal_nocase(condition->operand, string);
    JS_EACH (item, value)
        if (list_has_operand(condition, item))
            return true;
    return false;
}

/* WxHxD goes by position. One number must be in the list for =, and bounds every item otherwise. */
static bool numbers_satisfy(const struct condition *condition, const js *list)
{
    const bool by_position = strchr(condition->operand, 'x') != NULL;
    const unsigned orders = is_ordering(condition) ? condition->orders : IF_EQUAL;
    const bool membership = !by_position && orders == IF_EQUAL;
    const char *cursor = condition->operand;
    uint64_t wanted = 0;
    size_t satisfied = 0;
    size_t compared = 0;
    for (; compared < js_count(list) && (scan_unsigned(&cursor, &wanted) || !by_position);
         compared++) {
        satisfied += (order_of(js_size_at(list, compared, 0), wanted) & orders) != 0;
        cursor += *cursor == 'x';
    }
    const bool holds = membership ? satisfied > 0 : compared && satisfied == compared && !*cursor;
    return holds != is_inequality(condition);
}

static bool string_matches(const struct condition *condition, const char *string)
{
    AUTO(list_free) struct list words = {0};
    list_split(&words, string, condition->query->type == AS_WORDS ? " ;" : "");
    bool found = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i] + strspn(words.items[i], " ");
        const size_t length = strlen(condition->operand);
        found |= starts_with_nocase(word, condition->operand) &&
                 !word[length + strspn(word + length, " ")];
    }
    return found;
}

static bool property_satisfies(const struct condition *condition, const js *value)
{
    const struct query *query = condition->query;
    const char *string = js_as_text(value);
    const bool ordering = is_ordering(condition);
    uint64_t actual = 0;
    uint64_t wanted = 0;
    if (!condition->orders)
        return js_as_bool(value) || js_count(value) ||
               (string && *string && !equal(string, "CL_NONE"));
    if (is_numeric(query))
        return js_as_uint(value, &actual) && parse_number(condition->operand, &wanted) &&
               (order_of(actual, wanted) & condition->orders);
    if (is_numeric_list(query))
        return numbers_satisfy(condition, value);
    if (string && (ordering || is_version(query)))
        return order_of_versions(string, condition->operand) & condition->orders;
    const bool matches = query->type == AS_BOOL
                             ? answer_of(js_as_bool(value)) == parse_truth(condition->operand)
                         : string && !query->names ? string_matches(condition, string)
                                                   : list_has_operand(condition, value);
    return matches == (condition->orders == IF_EQUAL);
}

static void add_extensions_of(const struct device *device, struct list *names)
{
    list_split(names, property_text(device->entry, "CL_DEVICE_EXTENSIONS"), " \t\n");
    JS_EACH (feature, property(device->entry, "CL_DEVICE_OPENCL_C_FEATURES"))
        list_add(names, js_text_or(feature, "name", ""));
    if (has_word(property_text(device->platform, "CL_PLATFORM_EXTENSIONS"), "cl_khr_icd"))
        list_add(names, "cl_khr_icd");
}

static bool has_extension(const struct device *device, const char *name)
{
    AUTO(list_free) struct list names = {0};
    bool found = false;
    add_extensions_of(device, &names);
    for (size_t i = 0; i < names.count; i++)
        found = found || equal_nocase(names.items[i], name);
    return found;
}

bool condition_check_spelling(const struct condition *condition, const struct devices *devices,
                              struct text *error)
{
    /* A name that is further from all known ones may be an extension that is newer than we are. */
    enum { LARGEST_SLIP = 2 };
    if (condition->kind != NEEDS_EXTENSION)
        return true;
    AUTO(list_free) struct list names = {0};
    struct suggestion suggestion = {.typed = condition->name};
    add_known_extensions(&names);
    for (size_t i = 0; i < devices->count; i++)
        add_extensions_of(&devices->items[i], &names);
    for (size_t i = 0; i < names.count; i++)
        suggestion_consider(&suggestion, names.items[i]);
    const bool is_slip =
        suggestion.best && suggestion.distance && suggestion.distance <= LARGEST_SLIP;
    if (is_slip) {
        fail(error, "no device has '%s', and no extension or feature of that name is known",
             condition->name);
        suggestion_add(error, &suggestion);
    }
    return !is_slip;
}

static const char *decisive_query(const struct condition *condition)
{
    if (condition->kind == NEEDS_PROPERTY)
        return condition->query->name;
    if (condition->kind != NEEDS_EXTENSION)
        return "CL_DEVICE_VERSION";
    return starts_with_nocase(condition->name, "__opencl_c_") ? "CL_DEVICE_OPENCL_C_FEATURES"
                                                              : "CL_DEVICE_EXTENSIONS";
}

bool condition_is_decidable(const struct condition *condition, const struct device *device)
{
    const char *name = decisive_query(condition);
    for (const struct capability *capability = capabilities; capability->name; capability++)
        if (equal(condition->name, capability->name))
            return device_answer(device->entry, capability) != ANSWER_UNKNOWN;
    if (condition->kind == NEEDS_LANGUAGE)
        return device_language_version(device->entry) != 0;
    return query_is_settled(starts_with(name, "CL_PLATFORM_") ? device->platform : device->entry,
                            device->entry, name);
}

bool condition_holds(const struct condition *condition, const struct device *device, js **actual)
{
    const js *entry = device->entry;
    if (condition->kind == NEEDS_PROPERTY) {
        *actual =
            js_share(property(condition->query->group == GROUP_PLATFORM ? device->platform : entry,
                              condition->query->name));
        return *actual && property_satisfies(condition, *actual);
    }
    if (condition->kind == NEEDS_VERSION || condition->kind == NEEDS_LANGUAGE) {
        const unsigned version = condition->kind == NEEDS_VERSION ? device_version(entry)
                                                                  : device_language_version(entry);
        *actual = version ? js_format("%u.%u", version / 100, version % 100) : NULL;
        if (condition->kind == NEEDS_LANGUAGE && !is_ordering(condition) &&
            version_in(condition->operand))
            return version && device_takes_language(entry, version_in(condition->operand)) !=
                                  is_inequality(condition);
        return version &&
               (order_of_versions(js_as_text(*actual), condition->operand) & condition->orders);
    }
    const bool present = condition->kind == NEEDS_CAPABILITY
                             ? device_can(entry, condition->name)
                             : has_extension(device, condition->name);
    *actual = present || condition_is_decidable(condition, device) ? js_bool(present) : NULL;
    return present;
}

void condition_free(struct condition *condition)
{
    free(condition->name);
}

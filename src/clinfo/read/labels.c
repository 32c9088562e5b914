#include "clinfo/read/labels.h"

#include "clinfo/clinfo.h"

static const struct {
    const char *text;
    enum label_kind kind;
} landmarks[] = {
    {"Number of platforms", LABEL_PLATFORM_COUNT},
    {"#PLATFORMS", LABEL_PLATFORM_COUNT},
    {"Number of devices", LABEL_DEVICE_COUNT},
    {"#DEVICES", LABEL_DEVICE_COUNT},
    {"Number of offline devices (AMD)", LABEL_OFFLINE_DEVICES},
    {"#OFFDEVICES", LABEL_OFFLINE_DEVICES},
    {"NULL platform behavior", LABEL_NULL_PLATFORM},
};

/* The longest label that stands at one place. */
struct contest {
    const struct label_search *search;
    const char *at;
    /* A label of one word, such as Local, is also a value. */
    bool may_be_value;
    size_t length;
    struct label best;
};

static bool is_gap(const char *at)
{
    return *at == '\t' || starts_with(at, "  ");
}

static void consider(struct contest *contest, const char *text, struct label label)
{
    text += strspn(text, " ");
    if (*text != *contest->at || !starts_with(contest->at, text) ||
        strlen(text) <= contest->length || (contest->may_be_value && !strpbrk(text, " _")))
        return;
    const char *end = contest->at + strlen(text);
    label.value = end + strspn(end, " \t");
    if (!*label.value || *label.value == '\n' ||
        (contest->search->has_columns ? is_gap(end) : label.value > end)) {
        contest->length = strlen(text);
        contest->best = label;
    }
}

static void consider_properties(struct contest *contest, const struct human_row *rows,
                                const char *const *names)
{
    for (; rows->label; rows++)
        consider(contest, rows->label, (struct label){LABEL_PROPERTY, rows->name, rows});
    for (; *names; names++)
        consider(contest, *names, (struct label){LABEL_PROPERTY, *names});
}

/* --raw starts a line with the owner, as in "[POCL/0]". */
static const char *skip_tag(const char *at)
{
    enum { LONGEST_TAG = 40 };
    for (size_t i = 0; *at == '[' && i < LONGEST_TAG && at[i] && at[i] != '\n'; i++)
        if (at[i] == ']')
            return at + i + 1 + strspn(at + i + 1, " \t");
    return at;
}

static struct label label_at(const struct label_search *search, const char *at, bool may_be_value)
{
    struct contest contest = {search, skip_tag(at), may_be_value};
    for (const struct constant *flag = search->flags; flag && flag->name; flag++)
        consider(&contest, flag->name, (struct label){LABEL_FLAG, .bit = flag->value});
    EACH (landmark, landmarks, COUNT_OF(landmarks))
        consider(&contest, landmark->text, (struct label){landmark->kind});
    EACH (row, clinfo_loader_rows, CLINFO_LOADER_ROWS) {
        consider(&contest, row->label, (struct label){LABEL_PROPERTY, row->name});
        consider(&contest, row->name, (struct label){LABEL_PROPERTY, row->name});
    }
    consider_properties(&contest, clinfo_platform_rows, clinfo_platform_order);
    consider_properties(&contest, clinfo_device_rows, clinfo_device_order);
    contest.best.start = at;
    return contest.best;
}

/* Some terminals copy their rows as one line, so a label may also follow a gap. */
static struct label label_from(const struct label_search *search, const char *at)
{
    while (*at) {
        const bool may_follow = *at == '\n' || is_gap(at);
        at += may_follow ? strspn(at, " \t\n") : 1;
        const struct label label = may_follow ? label_at(search, at, false) : (struct label){0};
        if (label.kind)
            return label;
    }
    return (struct label){LABEL_NONE, .start = at};
}

struct label label_first(const struct label_search *search, const char *text)
{
    const struct label label = label_at(search, text, false);
    return label.kind ? label : label_from(search, text);
}

struct label label_after(const struct label_search *search, const struct label *previous)
{
    const struct label label =
        search->has_columns ? label_at(search, previous->value, true) : (struct label){0};
    return label.kind ? label : label_from(search, previous->value);
}

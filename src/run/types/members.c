/* A structure's members: the text suggests their names, and the compilers tell the rest. */
#include "run/types/question.h"

#include "source/scan/scan.h"

/* Each number of a layout has a name, so its size is bounded. */
#define LARGEST_STRUCTURE (4 * MIB)

/* One question about all members of a structure. */
struct member_query {
    struct question question;
    /* Members of the text that the compiler does not have. */
    const struct map *absent;
    /* The part of the answer that is yet to be read. */
    const char *answer;
};

static bool is_absent(const struct member_query *query, const struct record_member *outline)
{
    return map_has(query->absent, outline->name);
}

/* Takes over the expression. */
static void ask_count(struct member_query *query, char *expression)
{
    text_format(&query->question.statements, "clprobe_count(%s, clprobe_answer + %zu)\n",
                expression, query->question.answer_size);
    query->question.answer_size += COUNT_BYTES;
    free(expression);
}

static void ask_members(struct member_query *query, const struct record_member *record,
                        struct text *path)
{
    const size_t length = path->length;
    EACH (outline, record->members, record->member_count) {
        if (is_absent(query, outline))
            continue;
        if (outline->name) {
            text_separate(path, ".");
            text_put(path, outline->name);
            ask_count(query, xformat("__builtin_offsetof(clprobe_type0, %s)", path->data));
            ask_count(query, xformat("__alignof__(clprobe_whole.%s)", path->data));
            for (size_t d = 0; d < outline->dimensions; d++) {
                ask_count(query, xformat("sizeof clprobe_whole.%s / sizeof clprobe_whole.%s[0]",
                                         path->data, path->data));
                text_put(path, "[0]");
            }
            text_format(&query->question.statements,
                        "clprobe_describe(__typeof__(clprobe_whole.%s), clprobe_answer + %zu)\n",
                        path->data, query->question.answer_size);
            query->question.answer_size += DESCRIPTION_BYTES;
        }
        ask_members(query, outline, path);
        text_truncate(path, length);
    }
}

static size_t next_count(struct member_query *query)
{
    query->answer += COUNT_BYTES;
    return answered_count(query->answer - COUNT_BYTES);
}

static bool take_named(struct member_query *query, const struct record_member *outline,
                       struct member *member)
{
    member->name = xstrdup(outline->name);
    member->offset = next_count(query);
    member->alignment = next_count(query);
    if (outline->dimensions > MOST_DIMENSIONS)
        return false;
    while (member->dimensions < outline->dimensions)
        member->lengths[member->dimensions++] = next_count(query);
    const struct description description = answered_description(query->answer);
    query->answer += DESCRIPTION_BYTES;
    member->size = description.size;
    member->type = description.type;
    const char *word = outline->type_word;
    if (!member->type.scalar && starts_with(word, "atomic_"))
        member->type = data_type_of(word);
    if (!member->type.scalar &&
        (outline->is_pointer || equal(word, "bool") || starts_with(word, "atomic_")))
        member->type = (struct data_type){scalar_type_of(UNSIGNED_INTEGER, member->size), 1};
    if (member->type.width > 1 && word && !data_type_of(word).scalar)
        member->alias = xstrdup(word);
    return !member->type.scalar || data_type_size(member->type) == member->size;
}

static size_t end_of(const struct member *member)
{
    return member->offset + member->size * member_elements(member);
}

/* An anonymous structure cannot be asked about, so its members tell where it is. */
static void span_members(struct member *record)
{
    size_t end = 0;
    record->offset = record->members[0].offset;
    record->alignment = 1;
    for (size_t i = 0; i < record->member_count; i++) {
        record->alignment = size_max(record->alignment, record->members[i].alignment);
        end = size_max(end, end_of(&record->members[i]) - record->offset);
    }
    record->size = (end + record->alignment - 1) / record->alignment * record->alignment;
}

/* A gap that alignment does not explain holds a member that the text has not shown. */
static bool is_accounted_for(const struct member *record)
{
    size_t end = record->offset;
    size_t alignment = record->alignment;
    EACH (member, record->members, record->member_count) {
        if (member->offset >= end + member->alignment || member->offset < record->offset ||
            (!record->is_union && member->offset < end))
            return false;
        end = size_max(end, end_of(member));
        alignment = size_max(alignment, member->alignment);
    }
    return end <= record->offset + record->size && record->offset + record->size < end + alignment;
}

static bool take_members(struct member_query *query, const struct record_member *outline,
                         struct member *record)
{
    record->is_union = outline->is_union;
    EACH (inner, outline->members, outline->member_count) {
        if (is_absent(query, inner))
            continue;
        struct member *member = APPEND(record->members, record->member_count);
        if ((inner->name && !take_named(query, inner, member)) ||
            !take_members(query, inner, member))
            return false;
        /* The branches of the text may have them in any order. */
        for (; member > record->members && member[-1].offset > member->offset; member--) {
            const struct member later = member[-1];
            member[-1] = *member;
            *member = later;
        }
    }
    if (record->type.scalar || !record->member_count)
        return record->type.scalar && !record->member_count;
    if (!record->size)
        span_members(record);
    return is_accounted_for(record);
}

/* The member that the compiler has objected to, or NULL. */
static char *refused_member(const char *reason)
{
    static const char lead[] = "no member named '";
    const char *name = strstr(reason, lead);
    return name ? xstrndup(name + strlen(lead), strcspn(name + strlen(lead), "'")) : NULL;
}

static void spell_query(struct member_query *query, const char *type,
                        const struct record_member *outline)
{
    AUTO(text_free) struct text path = {0};
    spell_describer(&query->question.declarations);
    question_name_type(&query->question, type, 0);
    text_put(&query->question.declarations,
             "#define clprobe_whole (*(__private clprobe_type0 *)0)\n");
    ask_count(query, xstrdup("sizeof(clprobe_type0)"));
    ask_count(query, xstrdup("__alignof__(clprobe_type0)"));
    ask_members(query, outline, &path);
}

static struct layout *take_layout(struct member_query *query, const struct record_member *outline)
{
    struct member whole = {0};
    query->answer = query->question.answers[0].data;
    whole.size = next_count(query);
    whole.alignment = next_count(query);
    if (whole.size <= LARGEST_STRUCTURE && take_members(query, outline, &whole))
        return layout_new(whole);
    member_free(&whole);
    return NULL;
}

struct layout *members_learn(const struct run_plan *plan, const char *type, struct text *error)
{
    AUTO(record_member_free) struct record_member outline = record_outline(plan->program, type);
    AUTO(map_free) struct map absent = {0};
    struct layout *layout = NULL;
    for (bool more = outline.member_count && !outline.dimensions; more;) {
        struct member_query query = {.absent = &absent};
        struct question *question = &query.question;
        spell_query(&query, type, &outline);
        const enum reply reply = question_ask(plan, question);
        if (reply == REPLY_GIVEN)
            layout = take_layout(&query, &outline);
        AUTO_FREE char *refused = refused_member(text_view(&question->reason));
        /* A device that has answered has the member that a later one lacks. */
        if (reply == REPLY_DIVIDED || (refused && question->devices[1]))
            fail(error,
                 "%s is not the same on all devices: %s and %s lay it out differently; run on one "
                 "at a time",
                 type, question->devices[0], question->devices[1]);
        more = refused && !error->length && map_add(&absent, refused);
        question_free(question);
    }
    return layout;
}

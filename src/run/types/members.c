#include "run/types/members.h"

#include "compile/batch.h"
#include "run/types/describer.h"
#include "run/types/question.h"
#include "source/scan/records.h"

/* Each number of a layout has a name, so its size is bounded. */
#define LARGEST_STRUCTURE (4 * MIB)

struct asking {
    struct text statements;
    size_t size;
    /* Members of the text that the compiler does not have. */
    struct list absent;
    /* The part of the answer that is yet to be read. */
    const char *answer;
};

static bool is_absent(const struct asking *asking, const struct record_member *outline)
{
    return outline->name && list_has(&asking->absent, outline->name);
}

static void ask_count(struct asking *asking, char *expression)
{
    text_format(&asking->statements, "clprobe_count(%s, clprobe_answer + %zu)\n", expression,
                asking->size);
    asking->size += COUNT_BYTES;
    free(expression);
}

static void ask_members(struct asking *asking, const struct record_member *record,
                        struct text *path)
{
    const size_t length = path->length;
    for (size_t i = 0; i < record->member_count; i++) {
        const struct record_member *outline = &record->members[i];
        if (is_absent(asking, outline))
            continue;
        if (outline->name) {
            text_separate(path, ".");
            text_put(path, outline->name);
            ask_count(asking, xformat("__builtin_offsetof(clprobe_type0, %s)", path->data));
            ask_count(asking, xformat("__alignof__(clprobe_whole.%s)", path->data));
            for (size_t d = 0; d < outline->dimensions; d++) {
                ask_count(asking, xformat("sizeof clprobe_whole.%s / sizeof clprobe_whole.%s[0]",
                                          path->data, path->data));
                text_put(path, "[0]");
            }
            text_format(&asking->statements,
                        "clprobe_describe(__typeof__(clprobe_whole.%s), clprobe_answer + %zu)\n",
                        path->data, asking->size);
            asking->size += DESCRIPTION_BYTES;
        }
        ask_members(asking, outline, path);
        text_truncate(path, length);
    }
}

static size_t next_count(struct asking *asking)
{
    asking->answer += COUNT_BYTES;
    return answered_count(asking->answer - COUNT_BYTES);
}

static bool take_named(struct asking *asking, const struct record_member *outline,
                       struct member *member)
{
    member->name = xstrdup(outline->name);
    member->offset = next_count(asking);
    member->alignment = next_count(asking);
    if (outline->dimensions > MOST_DIMENSIONS)
        return false;
    while (member->dimensions < outline->dimensions)
        member->lengths[member->dimensions++] = next_count(asking);
    const struct description description = answered_description(asking->answer);
    asking->answer += DESCRIPTION_BYTES;
    member->size = description.size;
    member->type = description.type;
    const char *word = outline->type_word;
    if (!member->type.scalar && starts_with(word, "atomic_"))
        member->type = data_type_named(word, strlen(word));
    if (!member->type.scalar &&
        (outline->is_pointer || equal(word, "bool") || starts_with(word, "atomic_")))
        member->type = (struct data_type){scalar_type_of(UNSIGNED_INTEGER, member->size), 1};
    if (member->type.width > 1 && word && !data_type_named(word, strlen(word)).scalar)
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
    for (size_t i = 0; i < record->member_count; i++) {
        const struct member *member = &record->members[i];
        if (member->offset >= end + member->alignment || member->offset < record->offset ||
            (!record->is_union && member->offset < end))
            return false;
        end = size_max(end, end_of(member));
        alignment = size_max(alignment, member->alignment);
    }
    return end <= record->offset + record->size && record->offset + record->size < end + alignment;
}

static bool take_members(struct asking *asking, const struct record_member *outline,
                         struct member *record)
{
    record->is_union = outline->is_union;
    for (size_t i = 0; i < outline->member_count; i++) {
        const struct record_member *inner = &outline->members[i];
        if (is_absent(asking, inner))
            continue;
        struct member *member = APPEND(record->members, record->member_count);
        if ((inner->name && !take_named(asking, inner, member)) ||
            !take_members(asking, inner, member))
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

static enum reply ask(const struct run_plan *plan, const char *type,
                      const struct record_member *outline, struct asking *asking,
                      struct answers *answers)
{
    struct text declarations = {0};
    struct text path = {0};
    spell_describer(&declarations);
    question_name_type(&declarations, type, 0);
    text_put(&declarations, "#define clprobe_whole (*(__private clprobe_type0 *)0)\n");
    text_truncate(&asking->statements, 0);
    asking->size = 0;
    ask_count(asking, xstrdup("sizeof(clprobe_type0)"));
    ask_count(asking, xstrdup("__alignof__(clprobe_type0)"));
    ask_members(asking, outline, &path);
    const enum reply reply = question_ask(
        plan, &(struct question){declarations.data, asking->statements.data, asking->size},
        answers);
    text_free(&declarations);
    text_free(&path);
    return reply;
}

static struct layout *take_layout(struct asking *asking, const struct record_member *outline,
                                  const char *answer)
{
    struct member whole = {0};
    asking->answer = answer;
    whole.size = next_count(asking);
    whole.alignment = next_count(asking);
    if (whole.size <= LARGEST_STRUCTURE && take_members(asking, outline, &whole))
        return layout_new(whole);
    member_free(&whole);
    return NULL;
}

struct layout *members_learn(const struct run_plan *plan, const char *type, struct text *error)
{
    struct record_member outline = record_outline(&plan->batch->requests[0].program, type);
    struct asking asking = {0};
    struct layout *layout = NULL;
    for (bool more = outline.member_count && !outline.dimensions; more;) {
        struct answers answers;
        const enum reply reply = ask(plan, type, &outline, &asking, &answers);
        if (reply == REPLY_GIVEN)
            layout = take_layout(&asking, &outline, answers.bytes[0].data);
        char *refused = refused_member(text_view(&answers.reason));
        /* A device that has answered has the member that a later one lacks. */
        if (reply == REPLY_DIVIDED || (refused && answers.devices[1]))
            fail(error,
                 "%s is not the same on all devices: %s and %s lay it out differently; run on one "
                 "at a time",
                 type, answers.devices[0], answers.devices[1]);
        more = refused && !error->length && !list_has(&asking.absent, refused);
        if (refused)
            list_add_owned(&asking.absent, refused);
        answers_free(&answers);
    }
    text_free(&asking.statements);
    list_free(&asking.absent);
    record_member_free(&outline);
    return layout;
}

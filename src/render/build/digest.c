/* Cuts what -q says of many programs down to what a person reads in a CI log. */
#include "base/unicode.h"
#include "render/build/causes.h"
#include "render/build/remarks.h"

enum { MOST_LINES = 120, LINES_OF_A_PLACE = 3, LINES_OF_PROGRAMS = 2 };

/* At most about so many, without its notes. */
static size_t lines_of(const struct remark *remark)
{
    const struct text message = {remark->diagnostic.message, strlen(remark->diagnostic.message)};
    return line_at(&message, message.length) +
           (remark->diagnostic.place.source ? LINES_OF_A_PLACE - 1 : 0) +
           (count_programs(&remark->builds) > 1 ? LINES_OF_PROGRAMS
                                                : !is_named_by_files(remark->builds.items[0]));
}

static bool is_about(const struct remark *remark, const struct build *build)
{
    EACH (other, remark->builds.items, remark->builds.count)
        if (*other == build)
            return true;
    return false;
}

/* The remarks that are kept so far are those that are `chosen`. */
static void keep(struct remark *remark, size_t *room)
{
    if (remark->chosen || lines_of(remark) > *room)
        return;
    remark->chosen = true;
    *room -= lines_of(remark);
}

static void keep_example(const struct remarks *remarks, const struct cause *cause, size_t *room)
{
    bool has_error = false;
    EACH (listed, remarks->listed, remarks->count) {
        const struct diagnostic *said = &(*listed)->diagnostic;
        const bool is_first_error = !has_error && said->severity == SEVERITY_ERROR;
        const bool is_hint = cause->hint && equal(said->message, cause->hint->message);
        if ((is_first_error || is_hint) && is_about(*listed, cause->example)) {
            has_error |= is_first_error;
            keep(*listed, room);
        }
    }
}

/* The list goes by program, so a program's first error is one that follows another program's. */
static void keep_first_errors(const struct remarks *remarks, size_t *room)
{
    size_t program = SIZE_MAX;
    EACH (remark, remarks->listed, remarks->count) {
        const size_t own = (*remark)->builds.items[0]->program;
        if ((*remark)->diagnostic.severity == SEVERITY_ERROR && own != program) {
            keep(*remark, room);
            program = own;
        }
    }
}

size_t remarks_shorten(struct remarks *remarks, const struct builds *builds)
{
    size_t lines = 0;
    EACH (remark, remarks->listed, remarks->count)
        lines += lines_of(*remark) + LINES_OF_A_PLACE * (*remark)->diagnostic.note_count;
    if (lines <= MOST_LINES)
        return 0;

    size_t room = MOST_LINES;
    AUTO(causes_free) struct causes causes = causes_of(builds);
    EACH (remark, remarks->listed, remarks->count)
        (*remark)->chosen = false;
    EACH (cause, causes.items, size_min(causes.count, MOST_CAUSES))
        keep_example(remarks, cause, &room);
    keep_first_errors(remarks, &room);
    for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
        EACH (remark, remarks->listed, remarks->count)
            if ((*remark)->diagnostic.severity == severity)
                keep(*remark, &room);

    size_t kept = 0;
    size_t left_out = 0;
    EACH (remark, remarks->listed, remarks->count) {
        left_out += !(*remark)->chosen + (*remark)->diagnostic.note_count;
        (*remark)->diagnostic.note_count = 0;
        if ((*remark)->chosen)
            remarks->listed[kept++] = *remark;
    }
    remarks->count = kept;
    return left_out;
}

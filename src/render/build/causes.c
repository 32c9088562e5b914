#include "render/build/causes.h"

#include "render/build/builds.h"

enum { LONGEST_MESSAGE = 100 };

/* For a hint that does not say what the program needs. One without words explains no failure. */
static const char *const words_of_hints[CODE_COUNT] = {
    [CODE_CL_STD_UNSUPPORTED] = "ask for a -cl-std that the device lacks",
    [CODE_GENERIC_ADDRESS_SPACE] = "need the generic address space",
    [CODE_ARRAY_PARAMETER] = "pass a pointer for a private array",
    [CODE_AMBIGUOUS_CALL] = "have an ambiguous call",
    [CODE_CONDITIONAL_DEFINITION] = "use a name whose #if is not taken",
    [CODE_UNDEFINED_FUNCTION] = "call a function that is not defined",
    [CODE_UNDEFINED_VARIABLE] = "use a variable that is not defined",
    [CODE_HEADER_NOT_FOUND] = "lack a header",
    [CODE_COMPILER_HEADER] = "fail in the compiler's own header",
    [CODE_LOCAL_MEMORY] = "need more local memory",
    [CODE_WORK_GROUP_SIZE] = "need larger work-groups",
    [CODE_NO_IMAGES] = "need images",
    [CODE_REFUSED_OPTION] = "have an option that the driver refuses",
    [CODE_FOREIGN_BINARY] = "have a binary that the driver cannot take",
    [CODE_MANIFEST_OPTIONS] = "have other options in clprobe.manifest",
};

static char *words_of_hint(const struct hint *hint)
{
    return hint->need ? xformat("need %s", hint->need) : copy_string(words_of_hints[hint->code]);
}

/* Later errors mostly follow from the first. */
static char *words_of_failure(const struct build *build)
{
    const struct verdict *verdict = &build->verdict;
    if (outcome_is_fault(verdict->outcome))
        return xformat("%s the compiler", verdict->outcome == OUTCOME_TIMED_OUT ? "hang" : "crash");
    const char *message = string_or(build->error, string_or(verdict->detail, "no message"));
    for (size_t i = build->diagnostics.count; i-- > 0;)
        if (build->diagnostics.items[i].severity == SEVERITY_ERROR)
            message = build->diagnostics.items[i].message;
    AUTO_FREE char *start = shortened(message, LONGEST_MESSAGE, 0);
    return xformat("fail with: %s", start);
}

/* From the words of each of its causes to the hint that gives it, if one does. */
static struct map causes_of_build(const struct build *build)
{
    struct map found = {0};
    EACH (hint, build->hints, outcome_is_fault(build->verdict.outcome) ? 0 : build->hint_count) {
        AUTO_FREE char *words = words_of_hint(hint);
        if (words && !map_has(&found, words))
            map_put(&found, words)->pointer = hint;
    }
    AUTO_FREE char *words = map_count(&found) ? NULL : words_of_failure(build);
    if (words)
        map_add(&found, words);
    return found;
}

static int compare_causes(const void *first, const void *second)
{
    const struct cause *a = first;
    const struct cause *b = second;
    if (a->programs != b->programs)
        return a->programs > b->programs ? -1 : 1;
    return strcmp(a->words, b->words);
}

struct causes causes_of(const struct builds *builds)
{
    struct causes causes = {0};
    AUTO(map_free) struct map positions = {0};
    EACH (build, builds->items, builds->count) {
        if (!outcome_is_failure(build->verdict.outcome))
            continue;
        AUTO(map_free) struct map found = causes_of_build(build);
        MAP_EACH (words, &found) {
            const size_t position = (size_t)map_number(&positions, words->key, causes.count);
            if (position >= causes.count) {
                map_put(&positions, words->key)->number = position;
                APPEND(causes.items, causes.count)->words = xstrdup(words->key);
            }
            struct cause *cause = &causes.items[position];
            build_set_add(&cause->builds, build);
            cause->programs += starts_program(&cause->builds, cause->builds.count - 1);
            if (!cause->example || map_count(&found) < cause->examples_causes) {
                cause->example = build;
                cause->hint = words->pointer;
                cause->examples_causes = map_count(&found);
            }
        }
    }
    if (causes.count)
        qsort(causes.items, causes.count, sizeof *causes.items, compare_causes);
    return causes;
}

void causes_free(struct causes *causes)
{
    EACH (cause, causes->items, causes->count) {
        free(cause->words);
        free(cause->builds.items);
    }
    free(causes->items);
}

/* Such as "126 programs need fp16" or "1 program needs fp16". */
static char *sentence_of(const struct cause *cause)
{
    const int verb = (int)strcspn(cause->words, " ");
    const char *rest = cause->words + verb;
    if (cause->programs > 1)
        return xformat("%zu programs %s", cause->programs, cause->words);
    if (starts_with(cause->words, "have "))
        return xformat("1 program has%s", rest);
    const bool hisses = starts_with(cause->words, "pass ") || starts_with(cause->words, "crash ");
    return xformat("1 program %.*s%s%s", verb, cause->words, hisses ? "es" : "s", rest);
}

static void put_cause(const struct cause *cause, const struct map *devices)
{
    AUTO_FREE char *sentence = sentence_of(cause);
    AUTO_FREE char *ids = devices_text(&cause->builds, devices);
    AUTO_FREE char *where = xformat("[%s]", ids);
    AUTO_FREE char *example =
        xformat("(%s%s)", cause->programs > 1 ? "such as " : "", build_name(cause->example));
    pad_to(OUT, 2, 0);
    put_folded(OUT, PLAIN, 6, sentence);
    if (map_count(devices) > 1)
        put_phrase(OUT, DIM, 1, 6, where);
    put_phrase(OUT, DIM, 1, 6, example);
    end_line(OUT);
}

void render_causes(const struct builds *builds)
{
    const size_t failed = count_failed_programs(builds);
    if (failed < 2)
        return;
    AUTO(causes_free) struct causes causes = causes_of(builds);
    AUTO(map_free) struct map devices = devices_of_builds(builds, 0, builds->count);
    const size_t shown = size_min(causes.count, MOST_CAUSES);
    size_t sum = 0;
    EACH (cause, causes.items, causes.count)
        sum += cause->programs;
    end_line(OUT);
    put(OUT, BOLD, "Why %zu programs fail", failed);
    put_line(OUT, PLAIN, "%s:", sum > failed ? " (some have several causes)" : "");
    EACH (cause, causes.items, shown)
        put_cause(cause, &devices);
    if (causes.count > shown)
        put_line(OUT, DIM, "  and %zu more cause%s, of at most %zu program%s each",
                 causes.count - shown, plural(causes.count - shown), causes.items[shown].programs,
                 plural(causes.items[shown].programs));
}

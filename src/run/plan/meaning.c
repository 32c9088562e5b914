/* What the name of an integer parameter suggests that it is. */
#include "run/plan/steps.h"

#include <ctype.h>

#define SIZE_WORDS "n num count size sz len length dim dims res resolution extent shape"
/* What has these in its name is far smaller than the launch. */
#define SMALL_THINGS                                                                         \
    "tile block group local workgroup wg kernel filter window patch mask cell iter iters "   \
    "iteration iterations steps passes rounds loops loop repeat levels channel channels ch " \
    "components bit bits type"
#define WHOLE_THINGS \
    "array buffer buf data input in output out src dst vector vec image img total problem global"

/* In lower case, from snake_case or camelCase. */
static struct list words_of(const char *name)
{
    AUTO(text_free) struct text spaced = {0};
    for (const char *at = name; *at; at++) {
        if (at > name && isupper((unsigned char)*at) && islower((unsigned char)at[-1]))
            text_char(&spaced, '_');
        text_char(&spaced, (char)tolower((unsigned char)*at));
    }
    struct list words = {0};
    list_split(&words, text_view(&spaced), "_");
    return words;
}

static bool has_any(const struct list *words, const char *wanted)
{
    for (size_t i = 0; i < words->count; i++)
        if (has_word(wanted, words->items[i]))
            return true;
    return false;
}

/* As in size_x, xSize, dimx and nx. */
static bool is_size_along(const struct list *words, char axis)
{
    bool found = has_any(words, SIZE_WORDS) && has_any(words, (const char[]){axis, '\0'});
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        AUTO_FREE char *start = xstrndup(word, strlen(word) - 1);
        found |= *start && ((word[strlen(start)] == axis && has_word(SIZE_WORDS, start)) ||
                            (*word == axis && has_word(SIZE_WORDS, word + 1)));
    }
    return found;
}

static enum meaning meaning_of_words(const struct list *words)
{
    /* The first row that fits counts: by the last word, or by a part of any. */
    static const struct {
        enum meaning meaning;
        const char *last_words;
        const char *parts[3];
    } clues[] = {
        {MEANS_ORIGIN, "x y z x0 y0 z0 start first", {"offs", "origin"}},
        {MEANS_WIDTH, "w wd iw ow cols ncols columns ld lda ldb ldc", {"width", "stride", "pitch"}},
        {MEANS_HEIGHT, "h ht ih oh rows nrows", {"height"}},
        {MEANS_DEPTH, "slices", {"depth"}},
        {MEANS_COUNT,
         "n len num total numel nelem nelems nitems npixels npoints",
         {"count", "length", "elements"}},
    };
    if (!words->count)
        return MEANS_OTHER;
    for (size_t axis = 0; axis < 3; axis++)
        if (is_size_along(words, "xyz"[axis]))
            return (enum meaning)(MEANS_WIDTH + axis);
    const char *last = words->items[words->count - 1];
    for (size_t i = 0; i < COUNT_OF(clues); i++) {
        bool fits = has_word(clues[i].last_words, last);
        for (size_t p = 0; p < COUNT_OF(clues[i].parts) && clues[i].parts[p]; p++)
            for (size_t w = 0; w < words->count; w++)
                fits |= contains(words->items[w], clues[i].parts[p]);
        if (fits)
            return clues[i].meaning;
    }
    const bool is_whole = words->count == 1 || has_any(words, WHOLE_THINGS);
    return has_word("n num nb", words->items[0]) || (is_whole && has_word(SIZE_WORDS, last))
               ? MEANS_COUNT
               : MEANS_OTHER;
}

enum meaning meaning_of(const struct parameter *parameter, size_t component)
{
    const struct data_type type = parameter->declared_type;
    if (parameter->role != ROLE_VALUE || !type.scalar || parameter->is_enum ||
        type.scalar->number_class == FLOATING_POINT || type.scalar->size == 1 ||
        component >= type.width)
        return MEANS_OTHER;
    AUTO(list_free) struct list words = words_of(parameter->label);
    enum meaning meaning = meaning_of_words(&words);
    /* One number called `dim` is how many dimensions there are. */
    if ((meaning != MEANS_ORIGIN && has_any(&words, SMALL_THINGS)) ||
        (meaning == MEANS_COUNT && type.width == 1 && has_any(&words, "dim dims")))
        meaning = MEANS_OTHER;
    if (meaning != MEANS_COUNT || type.width == 1)
        return meaning;
    return component < 3 ? (enum meaning)(MEANS_WIDTH + component) : MEANS_OTHER;
}

#include "compile/option_search.h"

enum { ALL_OPTIONS, NO_OPTIONS, MOST_BUILDS = 40 };

static void add_range(struct option_search *search, size_t first, size_t count)
{
    *APPEND(search->ranges, search->range_count) = (struct option_range){first, count};
}

bool option_search_start(struct option_search *search, const struct build *failed)
{
    search->is_of_link = failed->link_options && equal(failed->verdict.call, "clLinkProgram");
    if (build_has_error_in_text(failed) ||
        failed->hint_count > (size_t)build_has_hint(failed, search->is_of_link
                                                                ? CODE_NO_LINK_LOG
                                                                : CODE_CL_STD_UNSUPPORTED))
        return false;
    search->options =
        build_options_parse(search->is_of_link ? failed->link_options : failed->options);
    add_range(search, 0, search->options.count);
    add_range(search, 0, 0);
    return search->options.count != 0;
}

char *option_search_string(const struct option_search *search)
{
    const struct option_range *range = &search->ranges[search->current];
    struct text string = {0};
    for (size_t i = 0; i < search->options.count; i++) {
        const struct build_option *option = &search->options.items[i];
        /* A header may need the other options, and other options may need a library. */
        if (i - range->first < range->count
                ? option->kind != BUILD_OPTION_HEADER
                : search->is_of_link && equal(option->name, "-create-library")) {
            text_separate(&string, " ");
            text_put(&string, option->spelling);
        }
    }
    return text_take(&string);
}

static void add_hints(const struct option_search *search, struct build *failed)
{
    bool refuses_standard = false;
    EACH (range, search->ranges, search->current) {
        if (!range->is_refused || range->count != 1)
            continue;
        const struct build_option *option = &search->options.items[range->first];
        const bool is_standard = option->kind == BUILD_OPTION_STANDARD;
        refuses_standard |= is_standard;
        if (search->is_of_link)
            build_add_hint(failed, CODE_REFUSED_OPTION,
                           "with %s, not even an empty kernel links here; leave it out of the "
                           "link options",
                           option->spelling);
        else if (!is_standard || !build_has_hint(failed, CODE_CL_STD_UNSUPPORTED))
            build_add_hint(failed, CODE_REFUSED_OPTION,
                           "with %s, not even an empty kernel builds here; leave it out%s",
                           option->spelling,
                           option->kind == BUILD_OPTION_FOREIGN
                               ? ", or give it only to the drivers that take it, by --options-on"
                               : "");
    }
    if (search->is_of_link && build_has_hint(failed, CODE_REFUSED_OPTION))
        build_drop_hints(failed, CODE_NO_LINK_LOG);
    /* Some drivers take a version that they do not report. */
    if (!refuses_standard && search->current < MOST_BUILDS)
        build_drop_hints(failed, CODE_CL_STD_UNSUPPORTED);
}

bool option_search_step(struct option_search *search, bool built, struct build *failed)
{
    const size_t position = search->current++;
    const struct option_range range = search->ranges[position];
    if (position == NO_OPTIONS && !built)
        return false;
    search->ranges[position].is_refused = !built;
    if (!built && range.count > 1) {
        add_range(search, range.first, range.count / 2);
        add_range(search, range.first + range.count / 2, range.count - range.count / 2);
    }
    const bool is_over = (position == ALL_OPTIONS && built) ||
                         search->current == size_min(search->range_count, MOST_BUILDS);
    if (is_over)
        add_hints(search, failed);
    return !is_over;
}

void option_search_free(struct option_search *search)
{
    build_options_free(&search->options);
    free(search->ranges);
    *search = (struct option_search){0};
}

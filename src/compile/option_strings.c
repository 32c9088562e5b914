/* The user's options as one device gets them. */
#include "compile/submission.h"
#include "device/quirks.h"
#include "model/device.h"

static void add_words(struct text *string, const char *words)
{
    text_separate(string, " ");
    text_put(string, words);
}

void add_users_flags(struct text *string, const struct compile_options *options,
                     const struct device *device)
{
    EACH (flag, options->flags.items, options->flags.count)
        add_words(string, *flag);
    EACH (flag, options->platform_flags.items, options->platform_flags.count) {
        AUTO_FREE char *name = xstrndup(*flag, strcspn(*flag, "="));
        if (device_answers_to(device, name))
            add_words(string, *flag + strlen(name) + 1);
    }
}

static bool gets_whole_string(const struct compile_options *options, const struct device *device)
{
    EACH (name, options->exact_platforms.items, options->exact_platforms.count)
        if (device_answers_to(device, *name))
            return true;
    return !options->exact_platforms.count;
}

void add_exact_options(struct text *string, const struct compile_options *options,
                       const struct device *device)
{
    if (options->exact && gets_whole_string(options, device)) {
        add_words(string, options->exact);
        return;
    }
    AUTO(build_options_free) struct build_options parsed = build_options_parse(options->exact);
    EACH (option, parsed.items, parsed.count)
        if (!is_vendors_option(option))
            add_words(string, option->spelling);
}

void add_verbatim_options(struct text *string, const struct program *program,
                          const struct compile_options *options, const struct device *device)
{
    bool is_elsewhere = *program_directory(program);
    for (size_t i = 0; i < program->options->part_count; i++)
        is_elsewhere = is_elsewhere || *input_directory(program, i);
    /* An application's build is repeated to try fixes, which a cache must not hide. */
    if (options->exact && !options_have(options->exact, "-I") && program_may_include(program) &&
        quirk_of(device, QUIRK_CACHE_MISSES_HEADERS))
        add_search_option(string, empty_directory());
    add_exact_options(string, options, device);
    if (program->form == FORM_SOURCE)
        compile_options_spell(options, is_elsewhere, string);
    add_users_flags(string, options, device);
}

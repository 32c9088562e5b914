/* Further builds after a failure, which ask the compiler for what its log leaves out. */
#include "compile/retries.h"

/* Starts each compilation with the prelude. */
static void insert_prelude(struct submission *submission, const struct text *prelude)
{
    struct program_spec *spec = &submission->spec;
    struct text data = {0};
    EACH (part, spec->parts, spec->part_count) {
        const size_t start = data.length;
        if (spec->link || part == spec->parts)
            text_add(&data, prelude->data, prelude->length);
        text_add(&data, text_view(&submission->data) + part->offset, part->length);
        *part = (struct slice){start, data.length - start};
    }
    text_free(&submission->data);
    submission->data = data;
}

/* Makes the submission an empty kernel, with the options that the search wants to try. */
static void set_trial(struct submission *submission, const struct option_search *search)
{
    struct program_spec *spec = &submission->spec;
    EACH (compilation, spec->compilations, spec->compilation_count)
        codec_release(&compilation_codec, compilation);
    spec->compilation_count = spec->part_count = 0;
    text_truncate(&submission->data, 0);
    program_spec_add_part(spec, &submission->data, EMPTY_KERNEL, strlen(EMPTY_KERNEL));
    AUTO_FREE char *options = option_search_string(search);
    set_string(&spec->options, search->is_of_link ? "" : options);
    set_string(&spec->link_options, search->is_of_link ? options : NULL);
}

bool follow_up_start(struct follow_up *follow_up, const struct evidence *failed,
                     struct submission *submission)
{
    if (failed->build->verdict.outcome != OUTCOME_FAILED || !failed->build->error)
        return false;
    for (size_t i = 0; i < failed->program->input_count; i++)
        if (input_form(failed->program, i) != FORM_SOURCE)
            return false;
    AUTO(text_free) struct text prelude = {0};
    add_argument_macros(&prelude, failed);
    follow_up->seeks_types = prelude.length != 0;
    if (follow_up->seeks_types) {
        insert_prelude(submission, &prelude);
        set_string(&submission->spec.link_options, NULL);
    } else if (option_search_start(&follow_up->search, failed->build)) {
        set_trial(submission, &follow_up->search);
    } else {
        return false;
    }
    return true;
}

bool follow_up_step(struct follow_up *follow_up, const struct evidence *failed,
                    struct submission *submission, const char *log, bool built)
{
    if (follow_up->seeks_types) {
        hint_ambiguous_calls(failed, log);
        return false;
    }
    if (!option_search_step(&follow_up->search, built, failed->build))
        return false;
    set_trial(submission, &follow_up->search);
    return true;
}

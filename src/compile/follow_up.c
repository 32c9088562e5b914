#include "compile/follow_up.h"

#include "compile/hints/ambiguous.h"

static void add_part(struct submission *submission, const char *prelude, const char *bytes,
                     size_t length)
{
    js *part = js_push(submission->parts, js_object());
    js_set_uint(part, "offset", submission->data.length);
    js_set_uint(part, "length", strlen(prelude) + length);
    text_put(&submission->data, prelude);
    text_add(&submission->data, bytes, length);
}

/* Starts each compilation with the prelude. Without `keeps_texts`, it is all that there is. */
static void set_texts(struct submission *submission, const char *prelude, bool links,
                      bool keeps_texts)
{
    struct text data = submission->data;
    js *parts = submission->parts;
    submission->data = (struct text){0};
    submission->parts = js_array();
    if (!keeps_texts)
        add_part(submission, prelude, "", 0);
    JS_EACH (part, keeps_texts ? parts : NULL)
        add_part(submission, links || !part_index ? prelude : "",
                 text_view(&data) + js_uint_or(part, "offset", 0),
                 (size_t)js_uint_or(part, "length", 0));
    text_free(&data);
    js_free(parts);
}

static bool is_all_source(const struct program *program)
{
    for (size_t i = 0; i < program->input_count; i++)
        if (input_form(program, i) != FORM_SOURCE)
            return false;
    return true;
}

bool follow_up_start(struct follow_up *follow_up, struct result *result,
                     const struct program *program, struct submission *submission,
                     const char *shared_options)
{
    if (result->outcome != OUTCOME_FAILED || !is_all_source(program) || !result->error)
        return false;
    struct text prelude = {0};
    add_argument_macros(&prelude, result, program);
    if (prelude.length) {
        follow_up->failed = result;
        follow_up->type_options = xstrdup(shared_options);
        set_texts(submission, prelude.data, program->options->link, true);
    } else if (option_search_start(&follow_up->search, result)) {
        follow_up->failed = result;
        set_texts(submission, EMPTY_KERNEL, program->options->link, false);
        js_free(submission->compilations);
        submission->compilations = NULL;
    }
    text_free(&prelude);
    return follow_up->failed != NULL;
}

void follow_up_set_options(const struct follow_up *follow_up, struct result *next)
{
    if (follow_up->type_options) {
        next->options = xstrdup(follow_up->type_options);
    } else if (follow_up->search.is_of_link) {
        next->options = xstrdup("");
        next->link_options = option_search_string(&follow_up->search);
    } else {
        next->options = option_search_string(&follow_up->search);
    }
}

struct result *follow_up_step(struct follow_up *follow_up, const struct job *job, const char *log,
                              const struct device *device)
{
    struct result *failed = follow_up->failed;
    if (job->end == JOB_DONE && follow_up->type_options)
        hint_ambiguous_calls(&(struct evidence){failed, NULL, device}, log);
    else if (job->end == JOB_DONE &&
             option_search_step(&follow_up->search, !js_has(job->answer, "error"), failed))
        return NULL;
    follow_up->failed = NULL;
    return failed;
}

void follow_up_free(struct follow_up *follow_up)
{
    result_free(follow_up->failed);
    free(follow_up->type_options);
    option_search_free(&follow_up->search);
}

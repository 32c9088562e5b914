/* Learns what the types of the parameters are. */
#include "run/types/question.h"

static bool is_in_question(const struct parameter *parameter)
{
    return (parameter->role == ROLE_VALUE || parameter->role == ROLE_BUFFER) &&
           parameter->type_name && !parameter->declared_type.scalar;
}

static void adopt(const struct run_plan *plan, const char *name, struct description description)
{
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (!is_in_question(parameter) || !equal(parameter->type_name, name))
            continue;
        if (description.is_sampler) {
            parameter->role = ROLE_SAMPLER;
            continue;
        }
        parameter->learned_size = description.size;
        parameter->declared_type = description.type;
        parameter->is_enum = description.is_enum;
    }
}

static void explain_division(const struct question *question, const char *name, size_t at,
                             struct text *error)
{
    fail(error, "%s is not the same on all devices:", name);
    for (size_t i = 0; i < COUNT_OF(question->answers); i++) {
        const struct description description = answered_description(question->answers[i].data + at);
        const struct data_type type = description.type;
        text_put(error, i ? " and " : " ");
        if (type.scalar)
            describe_data_type(error, type);
        else
            text_format(error, "%zu bytes", description.size);
        text_format(error, " on %s", question->devices[i]);
    }
    text_put(error, "; run on one at a time");
}

/* One build answers for all the names. */
static enum reply ask_about(const struct run_plan *plan, char *const *names, size_t count,
                            struct text *error)
{
    AUTO(question_free) struct question question = {.answer_size = count * DESCRIPTION_BYTES};
    const struct text *answers = question.answers;
    spell_describer(&question.declarations);
    for (size_t i = 0; i < count; i++) {
        question_name_type(&question, names[i], i);
        text_format(&question.statements,
                    "clprobe_describe(clprobe_type%zu, clprobe_answer + %zu)\n", i,
                    i * DESCRIPTION_BYTES);
    }
    const enum reply reply = question_ask(plan, &question);
    for (size_t i = 0; reply != REPLY_MISSING && i < count && !error->length; i++) {
        const size_t at = i * DESCRIPTION_BYTES;
        if (reply == REPLY_GIVEN)
            adopt(plan, names[i], answered_description(answers[0].data + at));
        else if (memcmp(answers[0].data + at, answers[1].data + at, DESCRIPTION_BYTES) != 0)
            explain_division(&question, names[i], at, error);
    }
    return reply;
}

static struct layout *find_layout(const struct run_plan *plan, const struct parameter *parameter,
                                  struct text *error)
{
    if (parameter->declared_type.scalar)
        return layout_of_type(parameter->declared_type);
    if (!is_structure(parameter))
        return NULL;
    for (const struct parameter *earlier = plan->parameters; earlier < parameter; earlier++)
        if (is_structure(earlier) && equal(earlier->type_name, parameter->type_name))
            return layout_share(earlier->layout);
    return members_learn(plan, parameter->type_name, error);
}

bool types_learn(const struct run_plan *plan, struct text *error)
{
    AUTO(list_free) struct list names = {0};
    EACH (parameter, plan->parameters, plan->parameter_count)
        if (is_in_question(parameter))
            list_add_once(&names, parameter->type_name);
    /* One type without a size, such as a structure that is only declared, spoils the question. */
    if (names.count && ask_about(plan, names.items, names.count, error) == REPLY_MISSING)
        for (size_t i = 0; names.count > 1 && i < names.count && !error->length; i++)
            ask_about(plan, &names.items[i], 1, error);
    for (size_t i = 0; i < plan->parameter_count && !error->length; i++)
        plan->parameters[i].layout = find_layout(plan, &plan->parameters[i], error);
    return !error->length;
}

bool is_structure(const struct parameter *parameter)
{
    return parameter->learned_size && !parameter->declared_type.scalar;
}

size_t element_size(const struct parameter *parameter)
{
    return parameter->declared_type.scalar ? data_type_size(parameter->declared_type)
                                           : parameter->learned_size;
}

size_t elements_of(const struct parameter *parameter, const struct value *value)
{
    const size_t size = element_size(parameter);
    return size && value->count ? size_max(1, device_bytes(value) / size) : value_elements(value);
}

const struct layout *layout_for(const struct parameter *parameter, const struct value *value)
{
    const struct layout *layout = parameter->layout;
    /* A value of 3-vectors has been stripped of its padding. */
    if (!layout || value->kind != VALUE_DATA || value->type.width == 3)
        return NULL;
    return layout_has_padding(layout) || (is_structure(parameter) && value->type.scalar->size == 1)
               ? layout
               : NULL;
}

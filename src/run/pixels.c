#include "run/pixels.h"

#include "build/batch.h"
#include "report/report.h"
#include "source/image_calls.h"
#include "value/image.h"

static const struct program *program_of(const struct run_plan *plan)
{
    return &plan->batch->requests[0].program;
}

static enum pixel_class class_of_call(const char *function)
{
    return ends_with(function, "ui")  ? PIXELS_UNSIGNED
           : ends_with(function, "i") ? PIXELS_SIGNED
                                      : PIXELS_REAL;
}

static enum pixel_class class_of_image(const struct value *image)
{
    const enum number_class stored = image->type.scalar->number_class;
    return image->normalized || stored == FLOATING_POINT ? PIXELS_REAL
           : stored == SIGNED_INTEGER                    ? PIXELS_SIGNED
                                                         : PIXELS_UNSIGNED;
}

static enum pixel_class class_of_all(const struct list *calls)
{
    for (size_t i = 1; i < calls->count; i++)
        if (class_of_call(calls->items[i]) != class_of_call(calls->items[0]))
            return PIXELS_UNKNOWN;
    return calls->count ? class_of_call(calls->items[0]) : PIXELS_UNKNOWN;
}

enum pixel_class pixels_wanted(const struct run_plan *plan, const struct parameter *parameter)
{
    static const char *const functions[] = {"read_imagef",  "read_imageh",  "read_imagei",
                                            "read_imageui", "write_imagef", "write_imageh",
                                            "write_imagei", "write_imageui"};
    const struct program *program = program_of(plan);
    if ((parameter->role != ROLE_IMAGE && parameter->role != ROLE_UNKNOWN) ||
        program->form != FORM_SOURCE)
        return PIXELS_UNKNOWN;
    struct list calls = {0};
    image_calls_of(program, plan->kernel->name, parameter->label, &calls);
    /* A pasted name, as in read_image##T, may be any of them. */
    const bool by_program = !calls.count && !program_mentions(program, "_image#") &&
                            !program_mentions(program, "_image #");
    for (size_t i = 0; by_program && i < COUNT_OF(functions); i++)
        if (program_mentions(program, functions[i]))
            list_add(&calls, functions[i]);
    const enum pixel_class wanted = class_of_all(&calls);
    list_free(&calls);
    return wanted;
}

/* The type nearest to the image's own that suits the class. */
static void describe_remedy(struct text *text, const struct value *image, enum pixel_class wanted)
{
    const struct scalar_type *type = image->type.scalar;
    const bool is_real = type->number_class == FLOATING_POINT;
    struct value remedy = {.type = image->type};
    if (wanted != PIXELS_REAL)
        remedy.type.scalar = scalar_type_of(
            wanted == PIXELS_SIGNED ? SIGNED_INTEGER : UNSIGNED_INTEGER, is_real ? 4 : type->size);
    else if (type->size < 4)
        remedy.normalized = true;
    else
        remedy.type.scalar = scalar_type_of(FLOATING_POINT, 4);
    text_put(text, "; give it a type such as ");
    describe_pixel_type(text, &remedy);
}

static void judge_image(const struct run_plan *plan, const struct parameter *parameter,
                        js *warnings)
{
    struct list calls = {0};
    image_calls_of(program_of(plan), plan->kernel->name, parameter->label, &calls);
    bool suits = !calls.count;
    for (size_t i = 0; i < calls.count; i++)
        suits |= class_of_call(calls.items[i]) == class_of_image(&parameter->value);
    if (!suits) {
        struct text text = {0};
        char *names = list_join(&calls, " and ");
        text_format(&text, "image %s has ", parameter->label);
        describe_pixel_type(&text, &parameter->value);
        text_format(&text, " pixels, and %s only calls %s on it, which is undefined for them",
                    plan->kernel->name, names);
        describe_remedy(&text, &parameter->value, class_of_call(calls.items[0]));
        js_push(warnings, js_string(text.data));
        free(names);
        text_free(&text);
    }
    list_free(&calls);
}

js *pixel_warnings(const struct run_plan *plan)
{
    js *warnings = js_array();
    for (size_t i = 0; i < plan->parameter_count; i++)
        if (plan->parameters[i].role == ROLE_IMAGE && plan->parameters[i].declaration->name)
            judge_image(plan, &plan->parameters[i], warnings);
    return warnings;
}

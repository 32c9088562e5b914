#include "run/plan/pixels.h"

#include "compile/batch.h"
#include "model/report.h"
#include "run/values/image.h"
#include "source/scan/image_calls.h"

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

static void calls_of_program(const struct program *program, struct list *calls)
{
    static const char *const functions[] = {"read_imagef",  "read_imageh",  "read_imagei",
                                            "read_imageui", "write_imagef", "write_imageh",
                                            "write_imagei", "write_imageui"};
    /* A pasted name, as in read_image##T, may be any of them. */
    if (program->form != FORM_SOURCE || program_mentions(program, "_image#") ||
        program_mentions(program, "_image #"))
        return;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (program_mentions(program, functions[i]))
            list_add(calls, functions[i]);
}

enum pixel_class pixels_wanted(const struct run_plan *plan, const struct parameter *parameter)
{
    const struct program *program = program_of(plan);
    if (parameter->role != ROLE_IMAGE && parameter->role != ROLE_UNKNOWN)
        return PIXELS_UNKNOWN;
    struct list calls = {0};
    image_calls_of(program, plan->kernel->name, parameter->label, &calls);
    if (!calls.count)
        calls_of_program(program, &calls);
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

static void describe_clash(struct text *text, const char *subject,
                           const struct parameter *parameter, const struct list *calls,
                           const char *object)
{
    char *names = list_join(calls, " and ");
    text_format(text, "image %s has ", parameter->label);
    describe_pixel_type(text, &parameter->value);
    text_format(text, " pixels, and %s only calls %s%s, which is undefined for them", subject,
                names, object);
    describe_remedy(text, &parameter->value, class_of_call(calls->items[0]));
    free(names);
}

static bool suits_none(const struct list *calls, const struct value *image)
{
    bool suits = false;
    for (size_t i = 0; i < calls->count; i++)
        suits |= class_of_call(calls->items[i]) == class_of_image(image);
    return !suits;
}

bool check_pixels(const struct run_plan *plan, struct text *error)
{
    for (size_t i = 0; i < plan->parameter_count && !error->length; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        struct list calls = {0};
        if (parameter->role == ROLE_IMAGE && parameter->declaration->name)
            image_calls_of(program_of(plan), plan->kernel->name, parameter->label, &calls);
        if (calls.count && suits_none(&calls, &parameter->value))
            describe_clash(error, plan->kernel->name, parameter, &calls, " on it");
        list_free(&calls);
    }
    return !error->length;
}

js *pixel_warnings(const struct run_plan *plan)
{
    js *warnings = js_array();
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        struct list calls = {0};
        struct text text = {0};
        if (parameter->role == ROLE_IMAGE &&
            image_calls_of(program_of(plan), plan->kernel->name, parameter->label, &calls))
            calls_of_program(program_of(plan), &calls);
        if (calls.count && suits_none(&calls, &parameter->value)) {
            describe_clash(&text, "the program", parameter, &calls, "");
            js_push(warnings, js_string(text.data));
        }
        text_free(&text);
        list_free(&calls);
    }
    return warnings;
}

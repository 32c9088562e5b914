/* What a kernel takes the pixels of its images for, and whether they are that. */
#include "run/plan/steps.h"

#include "source/scan/scan.h"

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
    if (parameter->role != ROLE_IMAGE && parameter->role != ROLE_UNKNOWN)
        return PIXELS_UNKNOWN;
    AUTO(list_free) struct list calls = {0};
    image_calls_of(plan->program, plan->kernel->name, parameter->label, &calls);
    if (!calls.count)
        calls_of_program(plan->program, &calls);
    return class_of_all(&calls);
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
    AUTO_FREE char *names = list_join(calls, " and ");
    text_format(text, "image %s has ", parameter->label);
    describe_pixel_type(text, &parameter->value);
    text_format(text, " pixels, and %s only calls %s%s, which is undefined for them", subject,
                names, object);
    if (calls->items)
        describe_remedy(text, &parameter->value, class_of_call(calls->items[0]));
}

/* False if there are no calls. */
static bool suits_none(const struct list *calls, const struct value *image)
{
    for (size_t i = 0; i < calls->count; i++)
        if (class_of_call(calls->items[i]) == class_of_image(image))
            return false;
    return calls->count > 0;
}

bool check_pixels(const struct run_plan *plan, struct text *error)
{
    EACH (parameter, plan->parameters, plan->parameter_count) {
        AUTO(list_free) struct list calls = {0};
        if (parameter->role == ROLE_IMAGE && parameter->declaration->name)
            image_calls_of(plan->program, plan->kernel->name, parameter->label, &calls);
        if (suits_none(&calls, &parameter->value)) {
            describe_clash(error, plan->kernel->name, parameter, &calls, " on it");
            return false;
        }
    }
    return true;
}

void warn_of_pixels(const struct run_plan *plan, struct list *warnings)
{
    EACH (parameter, plan->parameters, plan->parameter_count) {
        AUTO(list_free) struct list calls = {0};
        if (parameter->role == ROLE_IMAGE &&
            image_calls_of(plan->program, plan->kernel->name, parameter->label, &calls))
            calls_of_program(plan->program, &calls);
        if (suits_none(&calls, &parameter->value)) {
            struct text text = {0};
            describe_clash(&text, "the program", parameter, &calls, "");
            list_add_owned(warnings, text_take(&text));
        }
    }
}

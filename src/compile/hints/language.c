/* Versions of OpenCL C, precisions and address spaces that a device or a build lacks. */
#include "compile/hints/rules.h"
#include "device/quirks.h"
#include "model/device.h"
#include "os/file.h"

unsigned standard_in_use(const struct evidence *evidence)
{
    const unsigned asked = options_standard(evidence->build->options);
    return !asked && quirk_of(evidence->device, QUIRK_DEFAULTS_TO_NEWEST_LANGUAGE) ? 300 : asked;
}

void hint_standard(const struct evidence *evidence)
{
    /* -cl-std has no value for 1.0. */
    static const unsigned versions[] = {101, 102, 200, 300, 301};
    const js *device = evidence->device->entry;
    const unsigned wanted = options_standard(evidence->build->options);
    if (evidence->build->hint_count || build_has_error_in_text(evidence->build))
        return;
    if (!wanted || wanted == OTHER_LANGUAGE || evidence->build->form != FORM_SOURCE ||
        !device_language_is_known(device) || device_takes_language(device, wanted))
        return;
    AUTO(text_free) struct text offered = {0};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (device_takes_language(device, versions[i])) {
            text_separate(&offered, ", ");
            text_format(&offered, "CL%u.%u", versions[i] / 100, versions[i] % 100);
        }
    }
    build_add_hint(evidence->build, CODE_CL_STD_UNSUPPORTED,
                   "the device does not report -cl-std=CL%u.%u; it has %s", wanted / 100,
                   wanted % 100, offered.length ? offered.data : "only OpenCL C 1.0");
}

static bool is_compilers_header(const struct program *program, const char *path)
{
    if (!path || !has_word("opencl-c.h opencl-c-base.h", path_base(path)))
        return false;
    for (size_t i = 0; i < program->file_count; i++)
        if (equal(path_base(program->files[i]->path), path_base(path)))
            return false;
    return true;
}

/* Other errors there may come from a -D that hits one of the header's words. */
void hint_compilers_header(const struct evidence *evidence, const struct diagnostic *error)
{
    if (options_standard(evidence->build->options) != 300 ||
        !is_compilers_header(evidence->program, error->place.file))
        return;
    AUTO_FREE char *feature = name_after(error->message, "' requires");
    if (starts_with(feature, "__opencl_c_") && device_language_is_known(evidence->device->entry) &&
        !device_has(evidence->device->entry, feature))
        build_add_hint(evidence->build, CODE_COMPILER_HEADER,
                       "%s is the compiler's own header, not the program's; in OpenCL C 3.0 it "
                       "uses %s, which the device lacks. Build without -cl-std=CL3.0, or with "
                       "another release of the compiler",
                       path_base(error->place.file), feature);
}

/* A floating-point type that only an extension brings. */
static const struct precision {
    const char *type;
    const char *extension;
    const char *capability;
    enum problem_code code;
    enum quirk opt_in;
    /* What a back end says, which no pragma cures. */
    const char *refusals[2];
} precisions[] = {
    {"double",
     "cl_khr_fp64",
     "fp64",
     CODE_FP64,
     QUIRK_FP64_IS_OPT_IN,
     {"Double type is not supported", "FP64 operation"}},
    {"half", "cl_khr_fp16", "fp16", CODE_FP16, QUIRK_FP16_IS_OPT_IN, {NULL}},
};

bool hint_missing_precision(const struct evidence *evidence, const char *extension)
{
    const js *device = evidence->device->entry;
    EACH (row, precisions, COUNT_OF(precisions)) {
        if (!equal(extension, row->extension))
            continue;
        if (!property_text(device, "CL_DEVICE_EXTENSIONS") || device_can(device, row->capability))
            return true;
        const struct quirk_row *opt_in = quirk_of(evidence->device, row->opt_in);
        struct hint *hint =
            build_add_hint(evidence->build, row->code,
                           "the device lacks %s, which arithmetic in %s needs; use float",
                           row->extension, row->type);
        hint_set_need(hint, "%s", row->capability);
        if (opt_in)
            build_add_hint(evidence->build, row->code, "%s", opt_in->reason);
        return true;
    }
    return false;
}

static bool has_after(const char *message, const char *phrase, const char *word)
{
    const char *found = strstr(message, phrase);
    return found && starts_with(found + strlen(phrase), word);
}

/* As in: declaring variable of type '__private half[4]' is not allowed. */
static bool forbids_type(const char *message, const char *type)
{
    if ((!starts_with(message, "declaring ") && !starts_with(message, "casting to type ")) ||
        !contains(message, " is not allowed"))
        return false;
    for (const char *at = message + 1; (at = strstr(at, type)); at++)
        if (!is_identifier_char(at[-1]) && !is_identifier_char(at[strlen(type)]))
            return true;
    return false;
}

void hint_precision(const struct evidence *evidence, const struct diagnostic *error)
{
    const char *message = error->message;
    EACH (row, precisions, COUNT_OF(precisions)) {
        const bool disabled =
            has_after(message, "requires ", row->extension) || forbids_type(message, row->type);
        bool absent = (disabled && ends_with(message, " support")) ||
                      has_after(message, "unsupported OpenCL extension '", row->extension);
        for (size_t i = 0; i < COUNT_OF(row->refusals) && row->refusals[i]; i++)
            absent = absent || contains(message, row->refusals[i]);
        if (disabled && !absent && device_has(evidence->device->entry, row->extension))
            hint_set_need(
                build_add_hint(evidence->build, row->code,
                               "the device has %s; add '#pragma OPENCL EXTENSION %s : enable'",
                               row->extension, row->extension),
                "the #pragma of %s", row->extension);
        else if (disabled || absent)
            hint_missing_precision(evidence, row->extension);
    }
}

/* Where the first pointer type in the text points; NULL for private memory, "" if unknown. */
static const char *pointee_space(const char *types)
{
    static const char *const spaces[] = {"__global", "__local", "__constant"};
    AUTO_FREE char *pointee = xstrndup(types, strcspn(types, "*["));
    const bool named = contains(pointee, "__generic") || contains(pointee, "address_space");
    const char *space = named || !types[strlen(pointee)] ? "" : NULL;
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (contains(pointee, spaces[i]))
            space = spaces[i];
    return space;
}

/* The space of a pointer that the message says cannot become a private one, or "", or NULL. */
static const char *space_given_for_private(const char *message)
{
    static const struct {
        const char *link;
        bool target_first;
    } forms[] = {
        {" to parameter of type ", false},
        {" with an expression of type ", true},
        {" from a function with result type ", false},
        {" to type ", false},
        {" to '", false},
    };
    if (!contains(message, "changes address space of pointer"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *second = strstr(message, forms[i].link);
        if (!second)
            continue;
        const char *source = pointee_space(forms[i].target_first ? second : message);
        const char *target = pointee_space(forms[i].target_first ? message : second);
        return target ? NULL : source ? source : "";
    }
    return NULL;
}

/* Whether the pointer may be private on purpose. Without a note, its declaration is anywhere. */
static bool may_say_private(const struct diagnostic *error, const struct program *program)
{
    bool declaration_shown = starts_with(error->message, "initializing");
    EACH (note, error->notes, error->note_count) {
        if (contains(note->place.source, "private"))
            return true;
        declaration_shown |= note->place.source && starts_with(note->message, "passing argument");
    }
    if (contains(error->place.source, "private"))
        return true;
    /* A typedef can hide the word too. */
    return (!declaration_shown || contains(error->message, "(aka ")) &&
           program_mentions(program, "private");
}

static void hint_unqualified(const struct evidence *evidence, const char *space)
{
    const js *device = evidence->device->entry;
    const struct builtin *generic = builtin_named("generic");
    const unsigned requested = options_standard(evidence->build->options);
    const unsigned offering = standard_offering(device, generic);
    if (!device_language_is_known(device) || requested == OTHER_LANGUAGE ||
        standard_offers(device, standard_in_use(evidence), generic))
        return;
    AUTO(text_free) struct text other_cure = {0};
    /* The generic space does not take in constant memory. */
    if (offering && !equal(space, "__constant"))
        text_format(&other_cure, ", or build with -cl-std=CL%u.%u", offering / 100, offering % 100);
    build_add_hint(evidence->build, CODE_GENERIC_ADDRESS_SPACE,
                   "without the generic address space, an unqualified pointer is __private; "
                   "declare it %s%s",
                   space, text_view(&other_cure));
}

bool hint_address_space(const struct evidence *evidence, const struct diagnostic *error)
{
    const char *space = space_given_for_private(error->message);
    if (!space)
        return false;
    AUTO_FREE char *array = array_parameter_of(error, evidence->program);
    if (array)
        build_add_hint(evidence->build, CODE_ARRAY_PARAMETER,
                       "the parameter '%s' is declared as an array, so it points to private "
                       "memory; %s%s",
                       array, *space ? "declare it " : "write a pointer instead", space);
    else if (*space && !may_say_private(error, evidence->program))
        hint_unqualified(evidence, space);
    return true;
}

/* Calls that fit several overloads. */
#include "compile/hints/rules.h"
#include "model/device.h"
#include "source/scan/scan.h"

enum { MOST_FUNCTIONS = 8, MOST_ARGUMENTS = 8 };

#define ADVICE "; cast them to the types of the overload that you mean"
/* The type that an argument is multiplied by is spelled char (*)[POSITION][SERIAL]. */
#define POSITION_MARK "*)["

/* The function whose call the error finds ambiguous, or NULL. */
static char *function_in(const struct diagnostic *error)
{
    const bool matches = error->severity == SEVERITY_ERROR &&
                         starts_with(error->message, "call to '") &&
                         ends_with(error->message, "' is ambiguous");
    return matches ? name_after(error->message, "call to") : NULL;
}

/* Drops a candidate's note, and the notes on macros that follow it. */
static void drop_candidate(struct diagnostic *error, size_t index)
{
    do
        diagnostic_drop_note(error, index);
    while (index < error->note_count && starts_with(error->notes[index].message, "expanded from"));
}

void drop_builtin_candidates(const struct evidence *evidence)
{
    const struct program *program = evidence->program;
    struct diagnostics *diagnostics = &evidence->build->diagnostics;
    /* clang 14 places a built-in at its first call, where it would pass for the program's own. */
    const bool may_overload = diagnostics->count && program_mentions(program, "overloadable");
    EACH (error, diagnostics->items, diagnostics->count) {
        AUTO_FREE char *function = function_in(error);
        for (size_t n = error->note_count; function && n-- > 0;)
            if (starts_with(error->notes[n].message, "candidate function") &&
                !(may_overload && file_at_path(program, error->notes[n].place.file)))
                drop_candidate(error, n);
    }
}

/* 0 if the text has no such call, or if a macro would also hit the function's own declaration. */
static size_t count_arguments(const struct diagnostic *error, const char *function,
                              const struct program *program)
{
    const struct declared_places declared = find_declared(program, function);
    free(declared.items);
    if (declared.count)
        return 0;
    const struct source_file *file = file_at_path(program, error->place.file);
    size_t count =
        file ? count_call_arguments(text_view(&file->text->bytes), error->place.line, function) : 0;
    for (size_t i = 0; !count && i < program->file_count; i++)
        count = count_call_arguments(text_view(&program->files[i]->text->bytes), 0, function);
    return count <= MOST_ARGUMENTS ? count : 0;
}

static void put_list(struct text *text, const char *stem, size_t count)
{
    for (size_t i = 1; i <= count; i++)
        text_format(text, "%s%s%zu%s", i == 1 ? "(" : "", stem, i, i == count ? ")" : ",");
}

/* The errors of one call come in a row, and the serial number keeps them from being merged. */
static void define_macro(struct text *prelude, const char *function, size_t count)
{
    text_format(prelude, "#define %s", function);
    put_list(prelude, "a", count);
    text_put(prelude, " ({");
    for (size_t i = 1; i <= count; i++)
        text_format(prelude, " __auto_type clprobe_%zu = (a%zu);", i, i);
    for (size_t i = 1; i <= count; i++)
        text_format(prelude, " clprobe_%zu * (char (*)[%zu][__COUNTER__ + 1])0;", i, i);
    text_format(prelude, " %s", function);
    put_list(prelude, "clprobe_", count);
    text_put(prelude, "; })\n");
}

void add_argument_macros(struct text *prelude, const struct evidence *evidence)
{
    const struct build *failed = evidence->build;
    AUTO(list_free) struct list seen = {0};
    EACH (error, failed->diagnostics.items, failed->diagnostics.count) {
        AUTO_FREE char *function = function_in(error);
        if (!function || seen.count == MOST_FUNCTIONS || list_has(&seen, function))
            continue;
        list_add(&seen, function);
        AUTO_FREE char *renamed = xformat(BUILTIN_PREFIX "%s", function);
        AUTO_FREE char *quoted = xformat("'%s'", renamed);
        const size_t count = count_arguments(error, function, evidence->program);
        if (count)
            define_macro(prelude, contains(failed->log.data, quoted) ? renamed : function, count);
    }
}

/* The message's first type, without a typedef's name, or the address space of the macro's copy. */
static void put_type(struct text *text, const char *message)
{
    const char *start = strchr(message, '\'') + 1;
    const char *end = start + strcspn(start, "'");
    if (starts_with(end, "' (aka '") && !contains(end, "__attribute__"))
        start = end + strlen("' (aka '");
    AUTO_FREE char *type = xstrndup(start, strcspn(start, "'"));
    if (ends_with(type, "*__private"))
        type[strlen(type) - strlen("__private")] = '\0';
    const bool is_copy = starts_with(type, "__private ") && !strchr(type, '*');
    text_put(text, is_copy ? type + strlen("__private ") : type);
}

/* The position, from 1, of the argument whose type the error gives; 0 for another error. */
static uint64_t position_in(const char *message)
{
    const char *mark = strchr(message, '\'') ? strstr(message, " and 'char (") : NULL;
    const char *digits = mark ? strstr(mark, POSITION_MARK) : NULL;
    uint64_t position = 0;
    if (digits)
        digits += strlen(POSITION_MARK);
    return digits && scan_unsigned(&digits, &position) ? position : 0;
}

static void hint_call(const struct evidence *evidence, const char *function, const char *types)
{
    const js *device = evidence->device->entry;
    /* No cast brings an overload that the device does not have. */
    if (contains(types, "half") && !device_can(device, "fp16"))
        hint_missing_precision(evidence, "cl_khr_fp16");
    else if (contains(types, "double") && !device_can(device, "fp64"))
        hint_missing_precision(evidence, "cl_khr_fp64");
    else
        build_add_hint(evidence->build, CODE_AMBIGUOUS_CALL,
                       "no overload of '%s' takes exactly the arguments (%s)" ADVICE, function,
                       types);
}

/* Adds to `typed` each function that has its hint. */
static void hint_with_types(const struct evidence *evidence, const char *log, struct list *typed)
{
    AUTO(diagnostics_free) struct diagnostics errors = {0};
    struct other_lines others = {0};
    AUTO(text_free) struct text types = {0};
    uint64_t count = 0;
    log_parse(log, &(struct log_context){0}, &errors, &others);
    for (size_t i = 0; i < errors.count && build_has_room_for_hints(evidence->build); i++) {
        if (errors.items[i].severity != SEVERITY_ERROR)
            continue;
        AUTO_FREE char *function = function_in(&errors.items[i]);
        if (function && count) {
            hint_call(evidence, without_builtin_prefix(function), types.data);
            list_add_once(typed, without_builtin_prefix(function));
        }
        const uint64_t position = position_in(errors.items[i].message);
        count = position == 1 || position == count + 1 ? position : 0;
        if (count <= 1)
            text_truncate(&types, 0);
        if (count) {
            text_separate(&types, ", ");
            put_type(&types, errors.items[i].message);
        }
    }
    list_free(&others.kept);
}

void hint_ambiguous_calls(const struct evidence *evidence, const char *log)
{
    struct build *failed = evidence->build;
    AUTO(list_free) struct list typed = {0};
    build_drop_hints(failed, CODE_AMBIGUOUS_CALL);
    hint_with_types(evidence, log, &typed);
    /* A missing precision takes its overloads away, and is then the likelier cause. */
    const bool is_explained =
        build_has_hint(failed, CODE_FP16) || build_has_hint(failed, CODE_FP64);
    for (size_t i = 0;
         !is_explained && i < failed->diagnostics.count && build_has_room_for_hints(failed); i++) {
        AUTO_FREE char *function = function_in(&failed->diagnostics.items[i]);
        if (function && !list_has(&typed, without_builtin_prefix(function)))
            build_add_hint(failed, CODE_AMBIGUOUS_CALL,
                           "no overload of '%s' takes exactly these arguments, whose types are "
                           "unknown" ADVICE,
                           function);
    }
}

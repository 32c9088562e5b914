#include "compile/entry.h"

#include "compile/requirements.h"
#include "model/report.h"

static js *shared_string(js *known, const char *string)
{
    if (!string)
        return NULL;
    js *first = js_get(known, string);
    return js_share(first ? first : js_set(known, string, js_string(string)));
}

static js *position(size_t number)
{
    return number ? js_uint(number) : NULL;
}

static js *place_entry(js *strings, const struct place *place)
{
    js *entry = js_object();
    js_set(entry, "file", shared_string(strings, place->file));
    js_set(entry, "line", position(place->line));
    js_set(entry, "column", position(place->column));
    return entry;
}

static void add_excerpt(js *entry, const struct place *place)
{
    if (place->source)
        js_set_text(entry, "source", place->source);
    if (place->source_column > 1)
        js_set_uint(entry, "source_column", place->source_column);
    if (place->source_character != place->source_column)
        js_set_uint(entry, "source_character", place->source_character);
}

static js *note_entry(js *strings, js *notes, const struct note *note)
{
    const struct place *place = &note->place;
    char *key = xformat("%s:%zu:%zu:%s", place->file ? place->file : "", place->line, place->column,
                        note->message);
    js *entry = js_get(notes, key);
    if (!entry) {
        entry = js_set(notes, key, place_entry(strings, place));
        js_set(entry, "message", shared_string(strings, note->message));
        add_excerpt(entry, place);
    }
    free(key);
    return js_share(entry);
}

static js *diagnostic_entries(const struct diagnostics *diagnostics)
{
    /* A flood of diagnostics repeats a few files and notes, which are then held once. */
    js *strings = js_object();
    js *known_notes = js_object();
    js *entries = js_array();
    for (size_t i = 0; i < diagnostics->count; i++) {
        const struct diagnostic *diagnostic = &diagnostics->items[i];
        js *entry = js_push(entries, place_entry(strings, &diagnostic->place));
        js_set(entry, "severity", shared_string(strings, severity_name(diagnostic->severity)));
        js_set_text(entry, "message", diagnostic->message);
        js *notes = js_set(entry, "notes", js_array());
        for (size_t n = 0; n < diagnostic->note_count; n++)
            js_push(notes, note_entry(strings, known_notes, &diagnostic->notes[n]));
        if (diagnostic->flag)
            js_set(entry, "flag", shared_string(strings, diagnostic->flag));
        if (diagnostic->code)
            js_set(entry, "code", shared_string(strings, diagnostic->code));
        if (diagnostic->order != NO_ORDER)
            js_set_uint(entry, "order", diagnostic->order);
        add_excerpt(entry, &diagnostic->place);
    }
    js_free(known_notes);
    js_free(strings);
    return entries;
}

static js *figure_value(const struct figure *figure)
{
    return figure->known ? js_uint(figure->value) : NULL;
}

static js *argument_entries(const struct kernel *kernel)
{
    js *entries = js_array();
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct kernel_argument *argument = &kernel->arguments[i];
        js *entry = js_push(entries, js_object());
        js_set_text(entry, "name", argument->name);
        js_set_text(entry, "type", argument->type);
        js_set_text(entry, "address_space", argument->address_space);
        js_set_text(entry, "access", argument->access);
        js_set(entry, "qualifiers",
               argument->qualifiers_known ? js_from_list(&argument->qualifiers) : NULL);
    }
    return entries;
}

static js *resources_entry(const struct kernel *kernel)
{
    js *entry = js_object();
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (kernel->resources[resource].asked)
            js_set(entry, resource_key(resource), figure_value(&kernel->resources[resource]));
    if (!kernel->required_group_asked)
        return entry;
    js *required =
        js_set(entry, "required_work_group_size", kernel->required_group[0] ? js_array() : NULL);
    for (size_t i = 0; required && i < COUNT_OF(kernel->required_group); i++)
        js_push(required, js_uint(kernel->required_group[i]));
    return entry;
}

static js *kernel_entries(const struct kernels *kernels)
{
    js *entries = js_array();
    for (size_t i = 0; i < kernels->count; i++) {
        const struct kernel *kernel = &kernels->items[i];
        js *entry = js_push(entries, js_object());
        js_set_text(entry, "name", kernel->name);
        if (kernel->driver_name)
            js_set_text(entry, "driver_name", kernel->driver_name);
        js_set(entry, "arity", figure_value(&kernel->arity));
        js_set(entry, "args", kernel->arguments_known ? argument_entries(kernel) : NULL);
        js_set(entry, "args_from_text", js_bool(kernel->arguments_from_text));
        js_set_text(entry, "file", kernel->file);
        js_set(entry, "line", position(kernel->line));
        js_set_text(entry, "attributes", kernel->attributes);
        js_set(entry, "resources", resources_entry(kernel));
    }
    return entries;
}

static js *hint_entries(const struct result *result)
{
    js *entries = js_array();
    for (size_t i = 0; i < result->hint_count; i++) {
        js *entry = js_push(entries, js_object());
        js_set_text(entry, "code", result->hints[i].code);
        js_set_text(entry, "message", result->hints[i].message);
    }
    return entries;
}

static void add_omissions(js *entry, const struct result *result)
{
    const size_t *omitted = result->diagnostics.omitted;
    if (omitted[SEVERITY_ERROR] || omitted[SEVERITY_WARNING] || omitted[SEVERITY_NOTE]) {
        js *counts = js_set(entry, "omitted_diagnostics", js_object());
        js_set_uint(counts, "errors", omitted[SEVERITY_ERROR]);
        js_set_uint(counts, "warnings", omitted[SEVERITY_WARNING]);
        js_set_uint(counts, "notes", omitted[SEVERITY_NOTE]);
    }
    if (result->other_lines.omitted)
        js_set_uint(entry, "omitted_lines", result->other_lines.omitted);
}

/* The result may be shared, so the demands of this one program are applied to its entry. */
static void apply_expectations(js *entry, const struct result *result, const struct recipe *recipe)
{
    struct list unmet = {0};
    find_unmet_expectations(recipe, result, &unmet);
    for (size_t i = 0; i < unmet.count; i++) {
        js *error = js_push(js_get(entry, "diagnostics"), js_object());
        js_set_text(error, "file", recipe->manifest);
        js_set(error, "line", position(recipe->line));
        js_set(error, "column", NULL);
        js_set_text(error, "severity", severity_name(SEVERITY_ERROR));
        js_set_text(error, "message", unmet.items[i]);
        js_set(error, "notes", js_array());
        js_set_text(entry, "status", "failed");
        js_set_text(entry, "detail", "--expect-kernel is not met");
    }
    list_free(&unmet);
}

js *build_entry(const struct result *result, const struct recipe *recipe, size_t number)
{
    static const char *const forms[] = {
        [FORM_SOURCE] = "source", [FORM_SPIRV] = "spirv", [FORM_BINARY] = "binary"};
    static const char *const statuses[] = {
        [OUTCOME_OK] = "ok",
        [OUTCOME_FAILED] = "failed",
        [OUTCOME_CRASHED] = "crashed",
        [OUTCOME_EXITED] = "crashed",
        [OUTCOME_TIMED_OUT] = "timed_out",
        [OUTCOME_SKIPPED] = "skipped",
    };
    js *entry = js_object();
    js_set_uint(entry, "program", number);
    js_set_text(entry, "name", recipe->name);
    js_set(entry, "origin",
           recipe->manifest ? js_format("%s:%zu", recipe->manifest, recipe->line) : NULL);
    js_set_text(entry, "device", result->device);
    js_set(entry, "identical_devices", js_from_list(&result->identical_devices));
    js_set(entry, "files", js_from_list(&result->files));
    js_set_text(entry, "form", forms[result->form]);
    js_set(entry, "verbatim", js_bool(result->verbatim));
    js_set_text(entry, "options", result->options);
    if (result->link_options)
        js_set_text(entry, "link_options", result->link_options);
    js_set(entry, "implied_options", js_from_list(&result->implied_options));
    js_set(entry, "search_path", js_from_list(&result->search_path));
    js_set_text(entry, "status", statuses[result->outcome]);
    js_set_text(entry, "error", result->error);
    js_set_text(entry, "call", result->call);
    js_set_text(entry, "detail", result->detail);
    js_set(entry, "seconds", result->seconds < 0 ? NULL : js_real(result->seconds, 4));
    js_set_text(entry, "log", text_view(&result->log));
    js_set_text(entry, "output", text_view(&result->output));
    js_set(entry, "diagnostics", diagnostic_entries(&result->diagnostics));
    js_set(entry, "other_lines", js_from_list(&result->other_lines.kept));
    add_omissions(entry, result);
    js_set(entry, "hints", hint_entries(result));
    js_set(entry, "kernels", kernel_entries(&result->kernels));
    if (result->source)
        js_set_text(entry, "source", result->source);
    apply_expectations(entry, result, recipe);
    return entry;
}

void blame_driver(js *driver, const struct result *result)
{
    static const char *const statuses[] = {[OUTCOME_CRASHED] = "crashed",
                                           [OUTCOME_EXITED] = "exited",
                                           [OUTCOME_TIMED_OUT] = "timed_out"};
    if (result_is_fault(result))
        record_fault(driver, statuses[result->outcome], result->call, result->detail);
}

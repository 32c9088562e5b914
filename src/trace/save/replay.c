/* Writes the line of a manifest that builds a traced program again. */
#include "trace/programs.h"

#include "base/shell.h"
#include "base/unicode.h"

static void add_word(struct text *line, const char *word)
{
    text_separate(line, " ");
    shell_quote(line, word);
}

/* Adds nothing if the value is NULL. */
static void add_option(struct text *line, const char *name, const char *value)
{
    if (!value)
        return;
    add_word(line, name);
    add_word(line, value);
}

static void add_unit(struct text *line, const struct traced_programs *programs,
                     const struct translation_unit *unit)
{
    AUTO_FREE char *options = saved_options(programs, unit);
    add_word(line, unit->text->file);
    add_option(line, "--exact-options", options);
    for (size_t i = 0; i < unit->platforms.count && has_vendors_option(options); i++)
        add_option(line, "--exact-on", unit->platforms.items[i]);
    EACH (flag, unit->options.platform_flags.items, unit->options.platform_flags.count)
        add_option(line, "--options-on", *flag);
    add_option(line, "--directory", unit->directories->saved_as);
    add_option(line, "--embed", unit->embedded_name);
}

static void add_inputs(struct text *line, const struct traced_programs *programs,
                       const struct traced_program *link)
{
    for (size_t i = 0; i < link->input_count; i++) {
        const struct traced_program *input = link->inputs[i];
        if (input->step != STEP_LINK) {
            add_word(line, "--part");
            add_unit(line, programs, *input->units);
            continue;
        }
        AUTO_FREE char *options = saved_link_options(programs, input->link_options);
        AUTO_FREE char *library = xformat("%zu=%s", input->input_count, options);
        add_inputs(line, programs, input);
        add_option(line, "--library", library);
    }
}

static void require_property(struct text *line, const js *device, const char *name)
{
    const char *value = property_text(device, name);
    AUTO_FREE char *condition = value && *value ? xformat("%s=%s", name, value) : NULL;
    add_option(line, "--when", condition);
}

bool program_has_form(const struct traced_program *program, enum form form)
{
    EACH (unit, program->units, program->unit_count)
        if ((*unit)->text->form == form)
            return true;
    return false;
}

static void add_program(struct text *line, const struct traced_programs *programs,
                        const struct traced_program *program)
{
    if (program->step == STEP_LINK) {
        AUTO_FREE char *options = saved_link_options(programs, program->link_options);
        add_inputs(line, programs, program);
        add_option(line, "--link-options", *options ? options : NULL);
    } else {
        add_unit(line, programs, *program->units);
    }
    if (program->step == STEP_COMPILE)
        add_word(line, "--compile-only");
    /* Only a device that can take a compiled form is asked to. */
    if (program_has_form(program, FORM_SPIRV))
        add_option(line, "--when", "spirv");
    if (program_has_form(program, FORM_BINARY)) {
        require_property(line, program->device.entry, "CL_DEVICE_NAME");
        require_property(line, program->device.entry, "CL_DRIVER_VERSION");
    }
    add_option(line, "--name", program->name);
}

static bool may_leave_directory(const char *name)
{
    AUTO(list_free) struct list steps = {0};
    path_split(&steps, name);
    return path_is_absolute(name) || list_has(&steps, "..");
}

/* Adds the reasons for which a replay may not give the application's verdict. */
static void add_caveats(struct map *caveats, const struct translation_unit *unit)
{
    map_extend(caveats, &unit->caveats);
    MAP_EACH (name, &unit->embedded)
        if (may_leave_directory(name->key))
            map_add(caveats, "An embedded header's name leads out of its directory, and is "
                             "replayed without that step");
    if (!unit->shows_opens && unit_may_include(unit) && !headers_are_evident(unit))
        map_add(caveats, "The compiler did not show which files it read, so only the "
                         "headers that no condition or macro chooses are saved");
}

/* It grows whenever something is learnt of a unit that could change the program's lines. */
static size_t revision_of(const struct traced_program *program)
{
    size_t revision = program->name ? 2 : 1;
    EACH (unit, program->units, program->unit_count)
        revision += (*unit)->saved_count + map_count(&(*unit)->caveats) + (*unit)->platforms.count +
                    (*unit)->shows_opens;
    return revision;
}

bool replay_update(const struct traced_programs *programs, struct traced_program *program)
{
    if (program->described_revision == revision_of(program))
        return false;
    program->described_revision = revision_of(program);
    map_free(&program->caveats);
    EACH (unit, program->units, program->unit_count)
        add_caveats(&program->caveats, *unit);

    struct text *lines = &program->manifest_lines;
    AUTO_FREE char *before = text_take(lines);
    AUTO(text_free) struct text line = {0};
    MAP_EACH (caveat, &program->caveats) {
        text_put(lines, "\n# ");
        text_printable(lines, caveat->key, strlen(caveat->key));
    }
    add_program(&line, programs, program);
    text_format(lines, "\n%s\n", text_view(&line));
    return !equal(before, lines->data);
}

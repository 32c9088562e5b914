#include "trace/save/replay.h"

#include "base/shell.h"
#include "base/unicode.h"
#include "trace/opened_headers.h"
#include "trace/save/saved_options.h"

struct replay_line {
    struct text text;
    const js *private_names;
    struct archive *archive;
};

static void add_word(struct replay_line *line, const char *word)
{
    text_separate(&line->text, " ");
    shell_quote(&line->text, word);
}

static void add_option(struct replay_line *line, const char *name, const char *value)
{
    add_word(line, name);
    add_word(line, value);
}

static void add_unit(struct replay_line *line, const struct translation_unit *unit)
{
    char *options = saved_options(unit, line->private_names, line->archive);
    add_word(line, unit->text->file);
    add_option(line, "--exact-options", options);
    for (size_t i = 0; has_vendors_option(options) && i < unit->platforms.count; i++)
        add_option(line, "--exact-on", unit->platforms.items[i]);
    for (size_t i = 0; i < unit->options.platform_flags.count; i++)
        add_option(line, "--options-on", unit->options.platform_flags.items[i]);
    if (unit->directories->place)
        add_option(line, "--directory", unit->directories->place);
    if (unit->embedded_name)
        add_option(line, "--embed", unit->embedded_name);
    free(options);
}

static void add_inputs(struct replay_line *line, const struct traced_program *link)
{
    for (size_t i = 0; i < link->input_count; i++) {
        const struct traced_program *input = link->inputs[i];
        if (input->step != STEP_LINK) {
            add_word(line, "--part");
            add_unit(line, *input->units);
            continue;
        }
        char *options = saved_link_options(input->link_options, line->private_names);
        char *library = xformat("%zu=%s", input->input_count, options);
        add_inputs(line, input);
        add_option(line, "--library", library);
        free(library);
        free(options);
    }
}

static void add_condition(struct replay_line *line, const char *name, const char *value)
{
    char *condition = xformat("%s=%s", name, value ? value : "");
    if (value && *value)
        add_option(line, "--when", condition);
    free(condition);
}

static bool has_form(const struct traced_program *program, enum form form)
{
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i]->text->form == form)
            return true;
    return false;
}

/* Only a device that can take a compiled form is asked to. */
static void add_conditions(struct replay_line *line, const struct traced_program *program)
{
    const js *device = program->device.entry;
    if (has_form(program, FORM_SPIRV))
        add_option(line, "--when", "spirv");
    if (has_form(program, FORM_BINARY)) {
        add_condition(line, "CL_DEVICE_NAME", js_text(device, "name"));
        add_condition(line, "CL_DRIVER_VERSION", property_text(device, "CL_DRIVER_VERSION"));
    }
}

void replay_caveats(const struct traced_program *program, struct list *caveats)
{
    for (size_t i = 0; i < program->unit_count; i++) {
        const struct translation_unit *unit = program->units[i];
        for (size_t c = 0; c < unit->caveats.count; c++)
            list_add_once(caveats, unit->caveats.items[c]);
        JS_MEMBERS (name, unit->embedded)
            if (*name.key == '/' || has_pattern_for("../* */../*", name.key))
                list_add_once(caveats, "An embedded header's name leads out of its directory, and "
                                       "is replayed without that step");
        if (unit_may_include(unit) && !unit->was_seen && !headers_are_evident(unit))
            list_add_once(caveats, "The compiler did not show which files it read, so only the "
                                   "headers that no condition or macro chooses are saved");
    }
}

void describe_replay(struct text *lines, const struct traced_program *program,
                     const js *private_names, struct archive *archive)
{
    struct replay_line line = {.private_names = private_names, .archive = archive};
    struct list caveats = {0};
    replay_caveats(program, &caveats);
    text_char(lines, '\n');
    for (size_t i = 0; i < caveats.count; i++) {
        text_put(lines, "# ");
        text_printable(lines, caveats.items[i], strlen(caveats.items[i]));
        text_char(lines, '\n');
    }
    if (program->step == STEP_LINK) {
        char *options = saved_link_options(program->link_options, private_names);
        add_inputs(&line, program);
        if (*options)
            add_option(&line, "--link-options", options);
        free(options);
    } else {
        add_unit(&line, *program->units);
    }
    if (program->step == STEP_COMPILE)
        add_word(&line, "--compile-only");
    add_conditions(&line, program);
    text_format(lines, "%s\n", text_view(&line.text));
    text_free(&line.text);
    list_free(&caveats);
}

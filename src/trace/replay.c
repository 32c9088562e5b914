#include "trace/replay.h"

#include "trace/option_string.h"
#include "util/unicode.h"

static void add_comment(struct text *lines, const char *label, const char *text)
{
    text_format(lines, "# %s", label);
    text_printable(lines, text, strlen(text));
    text_char(lines, '\n');
}

static bool same_list(const struct list *a, const struct list *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = equal(a->items[i], b->items[i]);
    return same;
}

static bool share_macros(struct unit *const *units, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!same_list(&units[i]->saved_options.macros, &units[0]->saved_options.macros) ||
            !same_list(&units[i]->saved_options.forced_headers,
                       &units[0]->saved_options.forced_headers))
            return false;
    return true;
}

/* A line has one set of options, so a unit with macros of its own is wrapped in a file that has
 * them. */
static void add_wrapper(struct text *line, const struct unit *unit, struct archive *archive)
{
    const struct compile_options *options = &unit->saved_options;
    struct text wrapper = {0};
    for (size_t i = 0; i < options->macros.count; i++)
        macro_as_directive(&wrapper, options->macros.items[i]);
    for (size_t i = 0; i < options->forced_headers.count; i++)
        text_format(&wrapper, "#include \"%s\"\n", options->forced_headers.items[i]);
    text_format(&wrapper, "#include \"%s\"\n", unit->text->file);
    char *name = xformat("with-macros-%08x.cl", (unsigned)unit->identity);
    if (!js_has(archive->inventory, name))
        archive_save(archive, name, &wrapper);
    add_manifest_word(line, name);
    free(name);
    text_free(&wrapper);
}

static void merge_directories(struct list *directories, struct unit *const *units, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < units[i]->saved_options.include_directories.count; d++)
            list_add_once(directories, units[i]->saved_options.include_directories.items[d]);
}

static void add_sources(struct text *line, struct unit *const *units, size_t count, bool link,
                        struct archive *archive)
{
    struct compile_options options = {0};
    const bool shared = share_macros(units, count);
    compile_options_extend(&options, &units[0]->saved_options);
    options.link = link;
    merge_directories(&options.include_directories, units, count);
    if (!shared) {
        list_free(&options.macros);
        list_free(&options.forced_headers);
    }
    for (size_t i = 0; i < count; i++) {
        if (shared)
            add_manifest_word(line, units[i]->text->file);
        else
            add_wrapper(line, units[i], archive);
        options.verbatim |= units[i]->saved_options.verbatim;
    }
    options_as_manifest(line, &options);
    compile_options_free(&options);
}

static void add_condition(struct text *line, const char *name, const char *value)
{
    char *condition = value ? xformat("%s=%s", name, value) : xstrdup(name);
    add_manifest_word(line, "--when");
    add_manifest_word(line, condition);
    free(condition);
}

/* Only a device that can take the compiled form is asked to. */
static void add_compiled(struct text *line, const struct unit *unit, const struct device *device)
{
    add_manifest_word(line, unit->text->file);
    const char *name = js_text(device->entry, "name");
    const char *version = property_text(device->entry, "CL_DRIVER_VERSION");
    if (unit->text->form == FORM_SPIRV) {
        /* It is compiled further, but not preprocessed. */
        const struct compile_options *saved = &unit->saved_options;
        options_as_manifest(line,
                            &(struct compile_options){.flags = saved->flags,
                                                      .platform_flags = saved->platform_flags});
        add_condition(line, "spirv", NULL);
    }
    if (unit->text->form == FORM_BINARY && name && *name)
        add_condition(line, "CL_DEVICE_NAME", name);
    if (unit->text->form == FORM_BINARY && version && *version)
        add_condition(line, "CL_DRIVER_VERSION", version);
}

/* Why no line can stand for it, or NULL. */
static const char *obstacle(struct unit *const *units, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (content_form(&units[i]->text->bytes) != units[i]->text->form)
            return "its form is not one that clprobe knows";
        if (count > 1 && units[i]->text->form != FORM_SOURCE)
            return "it is linked from parts that were compiled already";
    }
    return NULL;
}

/* A line gives all its files the same options, and the linker none. */
static void find_caveats(struct traced_program *program, struct archive *archive)
{
    struct list *caveats = &program->replay_caveats;
    struct list directories = {0};
    const struct unit *first = program->units[0];
    merge_directories(&directories, program->units, program->unit_count);
    for (size_t i = 0; i < program->unit_count; i++) {
        const struct unit *unit = program->units[i];
        const struct compile_options *own = &unit->saved_options;
        if (!same_list(&own->flags, &first->saved_options.flags) ||
            !same_list(&own->platform_flags, &first->saved_options.platform_flags))
            list_add_owned(caveats, xformat("%s gets the flags of the first part, not its own",
                                            unit->text->file));
        if (!same_list(&own->include_directories, &directories) &&
            !finds_same_headers(unit, &directories, archive))
            list_add_owned(caveats, xformat("%s finds a header of another part in place of its own",
                                            unit->text->file));
    }
    if (has_options_beyond(program->link_options, ""))
        list_add(caveats, "the link options are left out");
    if (program->has_library_options)
        list_add(caveats, "the link options of a library in it are left out");
    list_free(&directories);
}

void describe_replay(struct text *lines, struct traced_program *program, struct archive *archive)
{
    struct unit *const *units = program->units;
    const size_t count = program->unit_count;
    struct text line = {0};
    list_free(&program->replay_caveats);
    if (!obstacle(units, count))
        find_caveats(program, archive);
    text_char(lines, '\n');
    for (size_t i = 0; i < count; i++) {
        if (*units[i]->option_string)
            add_comment(lines, "The application's options: ", units[i]->option_string);
        for (size_t r = 0; r < units[i]->remarks.count; r++)
            add_comment(lines, "", units[i]->remarks.items[r]);
    }
    if (has_options_beyond(program->link_options, ""))
        add_comment(lines, "The application's link options: ", program->link_options);
    for (size_t i = 0; i < program->replay_caveats.count; i++)
        add_comment(lines, "This replay is not exact: ", program->replay_caveats.items[i]);
    if (units[0]->text->form == FORM_SOURCE || count > 1)
        add_sources(&line, units, count, program->stage != STAGE_BUILD, archive);
    else
        add_compiled(&line, units[0], &program->device);
    if (obstacle(units, count)) {
        add_comment(lines, "This one cannot be built again, since ", obstacle(units, count));
        add_comment(lines, "", text_view(&line));
    } else {
        text_format(lines, "%s\n", text_view(&line));
    }
    text_free(&line);
}

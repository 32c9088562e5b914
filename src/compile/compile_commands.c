/* Writes compile_commands.json, the format of clang's tools. */
#include "compile/request.h"
#include "os/file.h"
#include "source/scan/scan.h"

/* A vendor's own option would be an error in the editor. The search path has those of -I. */
static void add_flags(struct list *arguments, const struct compile_options *options)
{
    AUTO(build_options_free) struct build_options flags = compile_options_parse_flags(options);
    EACH (flag, flags.items, flags.count) {
        if (!flag->matters_to_editor || flag->kind == BUILD_OPTION_DIRECTORY)
            continue;
        if (flag->kind == BUILD_OPTION_HEADER || flag->kind == BUILD_OPTION_SYSTEM_DIRECTORY) {
            list_add(arguments, flag->name);
            list_add(arguments, flag->value);
        } else {
            list_add_owned(arguments, xformat("%s%s", flag->name, string_or(flag->value, "")));
        }
    }
}

/* clang leaves this macro to the driver. */
static char *version_macro(const struct compile_options *options)
{
    AUTO_FREE char *flags = list_join(&options->flags, " ");
    const unsigned asked = options_standard(flags);
    const unsigned version = asked >= 200 && asked != OTHER_LANGUAGE ? asked : 102;
    return xformat("-D__OPENCL_VERSION__=%u%u0", version / 100, version % 100);
}

static void add_search_directory(struct list *arguments, const char *directory)
{
    list_add(arguments, "-I");
    list_add_owned(arguments, path_resolve(directory));
}

static void add_forced(struct list *arguments, const struct source_file *file)
{
    if (!file->text->location || needs_copy(&file->text->repairs))
        return;
    list_add(arguments, "-include");
    list_add(arguments, file->text->location);
}

/*
 * SPIR has every extension, so no kernel is refused for want of one. With -cl-no-stdinc the
 * built-ins come from the default header, and not from a table that clangd cannot complete from.
 */
static void add_program_arguments(struct list *arguments, const struct program *program)
{
    list_split(arguments,
               "clang -x cl --target=spir64 -cl-std=CL1.2 -cl-no-stdinc "
               "-Xclang -finclude-default-header -fsyntax-only",
               " ");
    for (size_t i = 0; i < program->options->macros.count; i++)
        list_add_owned(arguments, xformat("-%s", program->options->macros.items[i]));
    add_flags(arguments, program->options);
    list_add_owned(arguments, version_macro(program->options));
    for (size_t i = 0; i < program->search_path.count; i++)
        add_search_directory(arguments, program->search_path.items[i]);
    add_search_directory(arguments, program_directory(program));
}

/* What the compiler has read when it comes to the file: -include files, and the inputs before. */
static void add_predecessors(struct list *arguments, const struct program *program,
                             const struct source_file *file)
{
    const struct source_file *top = file;
    while (top->parent && top->parent != program->preamble && !top->is_input)
        top = top->parent;
    for (size_t i = 0; program->preamble && i < program->preamble->text->scan.include_count; i++) {
        if (program->preamble->inclusions[i].header == top)
            return;
        add_forced(arguments, program->preamble->inclusions[i].header);
    }
    for (size_t i = 0; !program->options->link && top->is_input && program->inputs[i] != top; i++)
        add_forced(arguments, program->inputs[i]);
}

/* A header as its first #include meets it. */
struct context {
    const struct scan *scan;
    /* The conditions around that #include, which hold wherever the header is read. */
    struct list conditions;
    struct list *arguments;
};

/* Whether the line is surely read before the header. It may be a default for that macro. */
static bool is_reached(const struct context *context, const struct source_file *file, size_t line,
                       const char *macro)
{
    AUTO(list_free) struct list conditions = {0};
    AUTO_FREE char *unset =
        macro && !list_has(&context->scan->defined, macro) ? xformat("!defined(%s)", macro) : NULL;
    scan_conditions_at(context->scan, file, line, &conditions);
    EACH (condition, conditions.items, conditions.count)
        if (!list_has(&context->conditions, *condition) && !equal(unset, *condition))
            return false;
    return true;
}

static char *macro_option(const struct definition *definition)
{
    struct text option = {0};
    struct lexer rest = definition->rest;
    struct token token = lexer_next(&rest);
    text_format(&option, "-%c%s", definition->is_removal ? 'U' : 'D', definition->name);
    if (definition->is_removal)
        return text_take(&option);
    for (bool in_parameters = token.mark == '(' && !token.spaced;
         in_parameters && !token_ends_line(&token); token = lexer_next(&rest)) {
        spell_source(&option, token.start, token.length);
        in_parameters = token.mark != ')';
    }
    text_char(&option, '=');
    for (; !token_ends_line(&token); token = lexer_next(&rest)) {
        if (token.spaced && !ends_with(option.data, "="))
            text_char(&option, ' ');
        spell_source(&option, token.start, token.length);
    }
    return text_take(&option);
}

static bool is_included_by_file(const struct source_file *file)
{
    return !file->is_input && file->parent && file->parent->text->location;
}

/* A fragment relies on the macros and headers before it in the files that include it. */
static void add_context(const struct context *context, const struct source_file *file)
{
    const struct source_file *parent = file->parent;
    if (!is_included_by_file(file))
        return;
    add_context(context, parent);
    const struct outline *outline = scan_outline(context->scan, parent);
    EACH (definition, outline->definitions, outline->definition_count)
        if (definition->line < file->parent_line &&
            is_reached(context, parent, definition->line, definition->name))
            list_add_owned(context->arguments, macro_option(definition));
    for (size_t i = 0; i < parent->text->scan.include_count; i++) {
        const size_t line = parent->text->scan.includes[i].line;
        const struct source_file *header = parent->inclusions[i].header;
        if (header && line < file->parent_line && is_reached(context, parent, line, NULL))
            add_forced(context->arguments, header);
    }
}

static void add_entry(js *entries, struct map *done, const struct program *program,
                      struct scan *scan, const struct source_file *file)
{
    const char *location = file->text->location;
    if (!location || needs_copy(&file->text->repairs) || !map_add(done, location))
        return;
    AUTO(list_free) struct list arguments = {0};
    add_program_arguments(&arguments, program);
    add_predecessors(&arguments, program, file);
    if (is_included_by_file(file)) {
        struct context context = {scan, .arguments = &arguments};
        if (!scan->file_count)
            scan_program(scan, program, NULL);
        scan_conditions_at(scan, file->parent, file->parent_line, &context.conditions);
        add_context(&context, file);
        list_free(&context.conditions);
    }
    list_add(&arguments, location);
    AUTO_FREE char *directory = path_resolve(program_directory(program));
    js *entry = js_push(entries, js_object());
    js_set_text(entry, "directory", directory);
    js_set_text(entry, "file", location);
    js_set(entry, "arguments", js_from_list(&arguments));
}

js *compile_commands(const struct request *requests, size_t count)
{
    js *entries = js_array();
    AUTO(map_free) struct map done = {0};
    for (size_t r = 0; r < count; r++) {
        const struct program *program = &requests[r].program;
        AUTO(scan_free) struct scan scan = {0};
        for (size_t i = 0;
             !requests[r].refusal && program->form == FORM_SOURCE && i < program->file_count; i++)
            add_entry(entries, &done, program, &scan, program->files[i]);
    }
    return entries;
}

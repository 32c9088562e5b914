/* Writes compile_commands.json, the format of clang's tools. */
#include "compile/request.h"
#include "os/file.h"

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

/* SPIR has every extension, so no kernel is refused for want of one. */
static void add_program_arguments(struct list *arguments, const struct program *program)
{
    list_split(
        arguments,
        "clang -x cl --target=spir64 -cl-std=CL1.2 -Xclang -finclude-default-header -fsyntax-only",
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

static void add_entry(js *entries, struct map *done, const struct program *program,
                      const struct source_file *file)
{
    const char *location = file->text->location;
    if (!location || needs_copy(&file->text->repairs) || !map_add(done, location))
        return;
    AUTO(list_free) struct list arguments = {0};
    add_program_arguments(&arguments, program);
    add_predecessors(&arguments, program, file);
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
        for (size_t i = 0;
             !requests[r].refusal && program->form == FORM_SOURCE && i < program->file_count; i++)
            add_entry(entries, &done, program, program->files[i]);
    }
    return entries;
}

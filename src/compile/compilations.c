#include "compile/compilations.h"

#include "compile/headers/headers.h"
#include "device/quirks.h"
#include "model/device.h"
#include "os/file.h"
#include "os/private.h"

void add_users_flags(struct text *string, const struct compile_options *options,
                     const struct device *device)
{
    for (size_t i = 0; i < options->flags.count; i++) {
        text_separate(string, " ");
        text_put(string, options->flags.items[i]);
    }
    for (size_t i = 0; i < options->platform_flags.count; i++) {
        const char *flag = options->platform_flags.items[i];
        char *name = xstrndup(flag, strcspn(flag, "="));
        if (device_answers_to(device, name)) {
            text_separate(string, " ");
            text_put(string, flag + strlen(name) + 1);
        }
        free(name);
    }
}

static bool gets_whole_string(const struct compile_options *options, const struct device *device)
{
    for (size_t i = 0; i < options->exact_platforms.count; i++)
        if (device_answers_to(device, options->exact_platforms.items[i]))
            return true;
    return !options->exact_platforms.count;
}

static void add_exact_options(struct text *string, const struct compile_options *options,
                              const struct device *device)
{
    if (options->exact && gets_whole_string(options, device)) {
        text_separate(string, " ");
        text_put(string, options->exact);
        return;
    }
    struct build_options parsed = build_options_parse(options->exact);
    for (size_t i = 0; i < parsed.count; i++) {
        if (!is_vendors_option(&parsed.items[i])) {
            text_separate(string, " ");
            text_put(string, parsed.items[i].spelling);
        }
    }
    build_options_free(&parsed);
}

void add_all_flags(struct text *string, const struct compile_options *options,
                   const struct device *device)
{
    add_exact_options(string, options, device);
    add_users_flags(string, options, device);
}

void add_verbatim_options(struct text *string, const struct program *program,
                          const struct compile_options *options, const struct device *device)
{
    bool is_elsewhere = *program_directory(program);
    for (size_t i = 0; i < program->options->part_count; i++)
        is_elsewhere = is_elsewhere || *input_directory(program, i);
    /* An application's build is repeated to try fixes, which a cache must not hide. */
    if (options->exact && !options_have(options->exact, "-I") && program_may_include(program) &&
        quirk_of(device, QUIRK_CACHE_MISSES_HEADERS))
        text_format(string, "-I %s", empty_directory());
    add_exact_options(string, options, device);
    if (program->form == FORM_SOURCE)
        compile_options_spell(options, is_elsewhere, string);
    add_users_flags(string, options, device);
}

/* From each name below the directory to its absolute path. */
static void list_embedded(js *headers, const char *directory, const char *below)
{
    struct list names = {0};
    char *path = path_join(directory, below);
    directory_list(path, &names);
    list_sort(&names, 0);
    for (size_t i = 0; i < names.count; i++) {
        char *name = path_join(below, names.items[i]);
        char *file = path_join(directory, name);
        if (is_real_directory(file))
            list_embedded(headers, directory, name);
        else if (is_regular_file(file))
            js_set_text(headers, name, file);
        free(file);
        free(name);
    }
    free(path);
    list_free(&names);
}

static void add_embedded(js *embedded, js *compilation, const char *directory)
{
    char *whole = path_resolve(directory);
    js *headers = js_set(compilation, "headers", js_object());
    list_embedded(headers, whole, "");
    js_merge(embedded, headers);
    js_set_text(compilation, "header_directory", whole);
    free(whole);
}

js *describe_compilation(const struct program *program, size_t index, const struct device *device,
                         js *embedded)
{
    static const struct compile_options none;
    const struct compile_options *whole = program->options;
    const struct compile_options *part = index < whole->part_count ? &whole->parts[index] : &none;
    js *compilation = js_object();
    struct text string = {0};
    add_verbatim_options(&string, program, part, device);
    js_set_text(compilation, "options", text_view(&string));
    js_set_text(compilation, "form", form_for(input_form(program, index), device));
    js_set_text(compilation, "directory", part->directory);
    if (part->embedded_directory || whole->embedded_directory)
        add_embedded(embedded, compilation,
                     part->embedded_directory ? part->embedded_directory
                                              : whole->embedded_directory);
    js *libraries = js_set(compilation, "libraries", js_array());
    for (size_t i = 0; i < part->library_count; i++) {
        js *library = js_push(libraries, js_object());
        js_set_uint(library, "inputs", part->libraries[i].input_count);
        js_set_text(library, "options", part->libraries[i].options);
    }
    text_free(&string);
    return compilation;
}

const char *form_for(enum form form, const struct device *device)
{
    const bool has_core_il = device_version(device->entry) >= 201;
    const char *const forms[] = {"source", has_core_il ? "il" : "il_khr", "binary"};
    return forms[form];
}

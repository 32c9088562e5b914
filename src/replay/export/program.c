/* The exported program's files, and the code that builds them. */
#include "replay/export/parts.h"

#include "compile/submission.h"
#include "os/file.h"

/* The name that a path of the trace has in the export, or NULL for a path outside the trace. */
static char *name_in_export(const struct export_job *job, const char *path)
{
    AUTO_FREE char *resolved = path_resolve(path);
    if (equal(resolved, job->trace))
        return xstrdup(".");
    return path_is_below(resolved, job->trace) ? xstrdup(resolved + strlen(job->trace) + 1) : NULL;
}

/* Any other header is the system's, or one that the source names by its whole path. */
static void copy_header(struct export_job *job, const char *path)
{
    AUTO_FREE char *name = name_in_export(job, path);
    AUTO(text_free) struct text content = {0};
    if (name && file_read(path, SOURCE_LIMIT, &content, NULL))
        export_add_file(job, name, text_view(&content), content.length);
}

/* An #include may lead through a directory that holds no header itself. */
static void copy_directories(struct export_job *job, const char *name)
{
    AUTO_FREE char *path = path_join(job->trace, name);
    AUTO(list_free) struct list entries = {0};
    if (!is_real_directory(path) || !directory_list(path, &entries))
        return;
    export_add_directory(job, name);
    EACH (entry, entries.items, entries.count) {
        AUTO_FREE char *inner = path_join(name, *entry);
        copy_directories(job, inner);
    }
}

static void copy_tree_around(struct export_job *job, const char *path)
{
    AUTO_FREE char *name = name_in_export(job, path);
    AUTO_FREE char *top = name ? xstrndup(name, strcspn(name, PATH_SEPARATORS)) : NULL;
    if (top && !equal(top, "."))
        copy_directories(job, top);
}

static void copy_headers(struct export_job *job)
{
    const struct program *program = job->launch.program;
    for (size_t i = 0; i < program->input_count; i++)
        copy_tree_around(job, input_directory(program, i));
    EACH (directory, program->search_path.items, program->search_path.count)
        copy_tree_around(job, *directory);
    EACH (file, program->files, program->file_count)
        if (!(*file)->is_input)
            copy_header(job, (*file)->path);
    MAP_EACH (header, &job->launch.runner->built->observed)
        copy_header(job, header->key);
}

/* Adds a directory's name in the export, or NULL, as an argument of a call. */
static void put_directory(struct export_job *job, const char *path)
{
    AUTO_FREE char *name = path ? name_in_export(job, path) : NULL;
    text_put(&job->code, name ? ", " : ", NULL");
    if (name)
        put_literal(&job->code, name);
}

/* Saves the text, and adds the call that makes a program of it. */
static void put_creation(struct export_job *job, const struct submission *submission, size_t part,
                         enum program_form form)
{
    const struct program *program = job->launch.program;
    const struct slice *parts = submission->spec.parts;
    const bool is_whole = !submission->spec.link;
    const size_t start = parts[part].offset;
    AUTO_FREE char *own = name_in_export(job, program->inputs[part]->path);
    AUTO_FREE char *name = own ? xstrdup(own) : xformat("source-%zu", part + 1);
    export_add_file(job, name, text_view(&submission->data) + start,
                    is_whole ? submission->data.length - start : parts[part].length);
    text_put(&job->code, form == PROGRAM_SOURCE   ? "from_source("
                         : form == PROGRAM_BINARY ? "from_binary("
                                                  : "from_spirv(");
    put_literal(&job->code, name);
    text_char(&job->code, ')');
}

static void put_headers(struct export_job *job, const struct compilation *compilation, size_t part)
{
    text_format(&job->code, "    static const char *const headers%zu[] = {", part);
    MAP_EACH (header, &compilation->headers) {
        AUTO_FREE char *name = name_in_export(job, header->text);
        copy_header(job, header->text);
        put_literal(&job->code, header->key);
        text_put(&job->code, ", ");
        put_literal(&job->code, string_or(name, header->text));
        text_put(&job->code, ", ");
    }
    text_put(&job->code, "NULL};\n");
}

static void put_link(struct text *code, size_t first, size_t count, const char *options)
{
    text_format(code, "link_parts(parts + %zu, %zu, ", first, count);
    put_literal(code, string_or(options, ""));
    text_put(code, ");\n");
}

static void put_parts(struct export_job *job, const struct submission *submission)
{
    const struct program_spec *spec = &submission->spec;
    struct text *code = &job->code;
    size_t count = 0;
    text_format(code, "    cl_program parts[%zu];\n", spec->part_count);
    for (size_t i = 0; i < spec->part_count; i++) {
        const struct compilation *compilation = program_spec_compilation(spec, i);
        AUTO_FREE char *options =
            options_join(string_or(compilation->options, ""), string_or(spec->options, ""));
        text_format(code, "    parts[%zu] = ", count);
        put_creation(job, submission, i, compilation->form);
        text_put(code, ";\n");
        if (compilation->form != PROGRAM_BINARY) {
            put_headers(job, compilation, i);
            text_format(code, "    compile(parts[%zu], ", count);
            put_literal(code, options);
            put_directory(job, string_or(compilation->directory, spec->directory));
            text_format(code, ", headers%zu);\n", i);
        }
        count++;
        EACH (library, compilation->libraries, compilation->library_count) {
            count -= library->inputs;
            text_format(code, "    parts[%zu] = ", count);
            put_link(code, count++, library->inputs, library->options);
        }
    }
    text_put(code, "    return ");
    put_link(code, 0, count, spec->link_options);
}

void export_program(struct export_job *job)
{
    AUTO(submission_free) struct submission submission = {0};
    submission_prepare(&submission, job->launch.program, job->launch.runner->device,
                       DELIVER_VERBATIM);
    copy_headers(job);
    text_put(&job->code, "\nstatic cl_program build_program(void)\n{\n");
    if (submission.spec.link) {
        put_parts(job, &submission);
    } else {
        text_put(&job->code, "    return build(");
        put_creation(job, &submission, 0, submission.spec.form);
        text_put(&job->code, ", ");
        put_literal(&job->code, string_or(submission.spec.options, ""));
        put_directory(job, submission.spec.directory);
        text_put(&job->code, ");\n");
    }
    text_put(&job->code, "}\n");
}

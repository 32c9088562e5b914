#include "run/check/suspects.h"

#include "compile/headers/headers.h"
#include "os/file.h"
#include "os/scratch.h"

#include <stdio.h>

/* A part of the submitted text, or a header. */
struct scanned_text {
    char *bytes;
    /* NULL for a part. */
    const char *path;
    struct sites sites;
    /* The suspect that its first site gives. */
    size_t first_suspect;
};

static void add_suspect(struct suspects *suspects, const struct site *site,
                        const struct parameter *parameter, struct simulator_place start)
{
    start.column = site->column + (site->line == 1 ? start.column : 0);
    start.line += site->line;
    *APPEND(suspects->items, suspects->count) =
        (struct suspect){parameter ? parameter->label : site->name, site, parameter, start};
}

/* Takes over the bytes. The place is the one just before them. */
static void scan(struct suspects *suspects, const struct run_plan *plan, char *bytes,
                 const char *path, struct simulator_place start)
{
    struct scanned_text *text = APPEND(suspects->texts, suspects->text_count);
    *text = (struct scanned_text){.path = path,
                                  .sites = find_sites(bytes, plan->kernel->name),
                                  .first_suspect = suspects->count};
    text->bytes = bytes;
    EACH (site, text->sites.items, text->sites.count) {
        if (site->kind == SITE_UNSET)
            add_suspect(suspects, site, NULL, start);
        for (size_t p = 0; site->kind == SITE_KERNEL && p < plan->parameter_count; p++)
            if (plan->parameters[p].role == ROLE_LOCAL && plan->parameters[p].declaration->name)
                add_suspect(suspects, site, &plan->parameters[p], start);
    }
}

static void scan_parts(struct suspects *suspects, const struct run_plan *plan)
{
    static char name[] = SUBMITTED_TEXT;
    const struct program_spec *spec = &suspects->runner->built->launchable.spec;
    const char *all = text_view(&suspects->runner->built->launchable.bytes);
    struct simulator_place start = {name};
    for (size_t i = 0; i < spec->part_count; i++) {
        char *bytes = xstrndup(all + spec->parts[i].offset, spec->parts[i].length);
        if (spec->link)
            start = (struct simulator_place){name, .compilation = i + 1};
        scan(suspects, plan, bytes, NULL, start);
        for (const char *at = bytes; *at; at++) {
            const bool ends_line = line_ending(at) == 1;
            start.line += ends_line;
            start.column = ends_line ? 0 : start.column + 1;
        }
    }
}

static void scan_header(struct suspects *suspects, const struct run_plan *plan, char *path,
                        const struct text *bytes)
{
    /* No option can name such a file. */
    if (!strpbrk(path, "\";\\"))
        scan(suspects, plan, xstrdup(text_view(bytes)), path, (struct simulator_place){path});
}

/* The compiler may be led to a converted copy of a header, or may include an input. */
static void scan_headers(struct suspects *suspects, const struct run_plan *plan)
{
    const struct program *program = plan->program;
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *file = program->files[i];
        if ((!file->is_input || program->computes_includes) && file->text->location &&
            is_regular_file(file->text->location))
            scan_header(suspects, plan, file->text->location, &file->text->bytes);
    }
    const struct list *temporaries = &suspects->runner->built->launchable.temporaries;
    for (size_t i = 0; i < temporaries->count; i++) {
        AUTO(text_free) struct text bytes = {0};
        AUTO_FREE char *target = link_target(temporaries->items[i]);
        if (!target && is_regular_file(temporaries->items[i]) &&
            file_read(temporaries->items[i], SOURCE_LIMIT, &bytes, NULL))
            scan_header(suspects, plan, temporaries->items[i], &bytes);
    }
}

struct suspects suspects_find(const struct run_plan *plan, const struct runner *runner,
                              bool from_text)
{
    struct suspects suspects = {runner};
    if (from_text) {
        scan_parts(&suspects, plan);
        scan_headers(&suspects, plan);
    }
    bool has_variable = false;
    bool has_parameter = false;
    for (size_t i = 0; i < suspects.count; i++) {
        has_variable |= suspects.items[i].site->in_kernel && suspects.items[i].site->is_local;
        has_parameter |= suspects.items[i].parameter != NULL;
    }
    suspects.misses_local_memory =
        runner->kernel->resources[RESOURCE_LOCAL_MEMORY].value && !has_variable;
    EACH (parameter, plan->parameters, plan->parameter_count)
        suspects.misses_local_memory |= parameter->role == ROLE_LOCAL && !has_parameter;
    *APPEND(suspects.items, suspects.count) = (struct suspect){0};
    return suspects;
}

static void spell_members(struct text *text, const struct suspect *suspect, const char *start,
                          const char *size)
{
    const struct layout *layout = suspect->layout;
    text_format(text,
                "for (unsigned long clprobe_at = 0; clprobe_at + %zu <= %s; clprobe_at += %zu) {",
                layout->whole.size, size, layout->whole.size);
    for (size_t i = 0; i < layout->count; i++) {
        const size_t first = layout->components[i].offset;
        size_t end = first;
        for (; i < layout->count && layout->components[i].offset == end &&
               !layout->components[i].is_optional;
             i++)
            end += layout->components[i].type->size;
        if (end == first)
            continue;
        text_format(text, " clprobe_fill(%s, clprobe_at + %zu, %zu, %d);", start, first,
                    end - first, suspect->fill);
        i--;
    }
    text_put(text, " } ");
}

/* One more declarator fills a variable, and runs before the initialisers that follow it. */
static void spell_fill(struct text *text, const struct suspect *suspect, size_t number)
{
    const struct parameter *parameter = suspect->parameter;
    AUTO_FREE char *start = xformat("%s%s", parameter ? "" : "&", suspect->name);
    AUTO_FREE char *size =
        parameter ? xformat("%zu", parameter->value.count) : xformat("sizeof %s", suspect->name);
    if (!parameter)
        text_format(text, ", *clprobe_%zu = (", number);
    text_format(text, "{ clprobe_fill(%s, 0, %s, %d); ", start, size,
                suspect->layout ? 0 : suspect->fill);
    if (suspect->layout)
        spell_members(text, suspect, start, size);
    text_format(text, "clprobe_filled(%s); ", start);
    if (parameter)
        text_put(text, "}");
    else
        text_format(text, "(__typeof__(clprobe_%zu))0; })", number);
}

static void spell_text(struct text *text, const struct suspects *suspects,
                       const struct scanned_text *scanned)
{
    size_t next = scanned->first_suspect;
    size_t copied = 0;
    EACH (site, scanned->sites.items, scanned->sites.count) {
        text_add(text, scanned->bytes + copied, site->offset - copied);
        copied = site->offset;
        /* The compiler's fill would stay in padding, and Oclgrind cannot take it for pointers. */
        if (site->kind == SITE_DECLARATION && !(site->type && data_type_of(site->type).scalar))
            text_put(text, " __attribute__((uninitialized)) ");
        for (; suspects->items[next].site == site; next++)
            spell_fill(text, &suspects->items[next], next);
    }
    text_put(text, scanned->bytes + copied);
}

static const char *write_temporary(struct suspects *suspects, const void *bytes, size_t length)
{
    char *path = scratch_path(".h");
    list_add_owned(&suspects->temporaries, path);
    return file_replace(path, bytes, length, NULL) ? path : NULL;
}

bool suspects_program(struct suspects *suspects, struct program_spec *program, struct text *bytes)
{
    const struct text *original = &suspects->runner->built->launchable.bytes;
    codec_copy(&program_spec_codec, program, &suspects->runner->built->launchable.spec);
    set_string(&program->key, NULL);
    temporaries_remove(&suspects->temporaries);
    const char *path = write_temporary(suspects, unset_header, unset_header_length);
    AUTO(text_free) struct text options = {0};
    text_format(&options, "-include %s %s%s", string_or(path, ""), string_or(program->options, ""),
                suspects->items[suspects->count - 1].fill ? " -ftrivial-auto-var-init=pattern"
                                                          : "");
    if (suspects->text_count)
        program->part_count = 0;
    else
        text_add(bytes, original->data, original->length);
    for (size_t i = 0; path && i < suspects->text_count; i++) {
        const struct scanned_text *scanned = &suspects->texts[i];
        AUTO(text_free) struct text text = {0};
        spell_text(&text, suspects, scanned);
        if (!scanned->path) {
            program->parts[program->part_count++] = (struct slice){bytes->length, text.length};
            text_add(bytes, text.data, text.length);
        } else if (scanned->sites.count) {
            path = write_temporary(suspects, text.data, text.length);
            text_format(&options, " -remap-file \"%s;%s\"", scanned->path, string_or(path, ""));
        }
    }
    set_string(&program->options, options.data);
    return path != NULL;
}

void suspects_free(struct suspects *suspects)
{
    temporaries_remove(&suspects->temporaries);
    EACH (text, suspects->texts, suspects->text_count) {
        free(text->bytes);
        sites_free(&text->sites);
    }
    EACH (suspect, suspects->items, suspects->count)
        layout_free(suspect->layout);
    free(suspects->texts);
    free(suspects->items);
}

#include "worker/intel/internal.h"

#include "base/path.h"
#include "os/library.h"

#include <stdio.h>

static int (*invoke)(unsigned word_count, const char **words, uint32_t input_count,
                     const uint8_t **inputs, const uint64_t *input_lengths,
                     const char **input_names, uint32_t header_count, const uint8_t **headers,
                     const uint64_t *header_lengths, const char **header_names,
                     uint32_t *output_count, uint8_t ***outputs, uint64_t **output_lengths,
                     char ***output_names);
static int (*free_output)(uint32_t *count, uint8_t ***outputs, uint64_t **lengths, char ***names);

bool ocloc_open(const struct order *order, struct ocloc_settings *settings)
{
    codec_decode(&ocloc_settings_codec, settings, order->fields);
    announce("ocloc", NULL);
    if (invoke)
        return true;
    void *library = library_open(settings->library, LIBRARY_PRIVATE);
    if (!library)
        return send_failure("%s", library_error());
    void *const symbols[] = {library_symbol(library, "oclocInvoke"),
                             library_symbol(library, "oclocFreeOutput")};
    if (!symbols[0] || !symbols[1])
        return send_failure("%s is not Intel's libocloc", settings->library);
    /* ocloc prints its command line after a failure, which would pass for the build's output. */
    if (!freopen(NULL_DEVICE, "w", stdout))
        return send_failure("cannot open " NULL_DEVICE);
    memcpy(&invoke, &symbols[0], sizeof invoke);
    memcpy(&free_output, &symbols[1], sizeof free_output);
    return true;
}

static void add_messages(struct text *log, const char *bytes, size_t length)
{
    static const char *const remarks[] = {
        "Build succeeded.", "Build failed with error code: ", "Compilation from IR - ",
        "Command was: ocloc ", "Linker execution has succeeded"};
    /* This remark comes as a warning, even if the second try goes well. */
    static const char retry[] = "[RetryManager] Start recompilation";
    AUTO(text_free) struct text all = {0};
    bool of_retry = false;
    text_add(&all, bytes, length);
    for (size_t at = 0; at < all.length;) {
        const char *line = all.data + at;
        const size_t width = strcspn(line, "\n");
        of_retry = find_bytes(line, width, retry, strlen(retry)) ||
                   (of_retry && starts_with(line, "in kernel: "));
        bool is_remark = of_retry;
        for (size_t i = 0; i < COUNT_OF(remarks); i++)
            is_remark |= starts_with(line, remarks[i]);
        if (!is_remark) {
            text_add(log, line, width);
            text_char(log, '\n');
        }
        at += width + 1;
    }
}

int ocloc_run(const char *const *words, const struct ocloc_files *inputs,
              struct ocloc_files *outputs, struct text *log)
{
    static const struct ocloc_files none;
    inputs = inputs ? inputs : &none;
    AUTO(list_free) struct list command = {0};
    list_add(&command, "ocloc");
    for (; *words; words++)
        list_add(&command, *words);
    AUTO_FREE const uint8_t **contents = xcalloc(inputs->count, sizeof *contents);
    AUTO_FREE uint64_t *lengths = xcalloc(inputs->count, sizeof *lengths);
    AUTO_FREE const char **names = xcalloc(inputs->count, sizeof *names);
    for (size_t i = 0; i < inputs->count; i++) {
        contents[i] = (const uint8_t *)text_view(&inputs->items[i].content);
        lengths[i] = inputs->items[i].content.length;
        names[i] = inputs->items[i].name;
    }
    struct {
        uint32_t count;
        uint8_t **contents;
        uint64_t *lengths;
        char **names;
    } made = {0};
    const int code = invoke((unsigned)command.count, (const char **)command.items,
                            (uint32_t)inputs->count, contents, lengths, names, 0, NULL, NULL, NULL,
                            &made.count, &made.contents, &made.lengths, &made.names);
    for (uint32_t i = 0; i < made.count; i++) {
        if (equal(made.names[i], "stdout.log"))
            add_messages(log, (const char *)made.contents[i], (size_t)made.lengths[i]);
        else
            ocloc_files_add(outputs, made.names[i], made.contents[i], (size_t)made.lengths[i]);
    }
    free_output(&made.count, &made.contents, &made.lengths, &made.names);
    return code;
}

struct text *ocloc_files_add(struct ocloc_files *files, const char *name, const void *bytes,
                             size_t length)
{
    struct ocloc_file *file = APPEND(files->items, files->count);
    file->name = xstrdup(name);
    text_add(&file->content, bytes, length);
    return &file->content;
}

const struct text *ocloc_files_find(const struct ocloc_files *files, const char *magic)
{
    for (size_t i = 0; i < files->count; i++)
        if (starts_with(files->items[i].content.data, magic))
            return &files->items[i].content;
    return NULL;
}

void ocloc_files_free(struct ocloc_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].name);
        text_free(&files->items[i].content);
    }
    free(files->items);
    *files = (struct ocloc_files){0};
}

#include "worker/building.h"

#include "os/file.h"
#include "os/opens.h"
#include "os/system.h"

#define LOG_LIMIT (64 * MIB)
/* clang searches the directories of this variable after those of -I. */
#define SEARCH_VARIABLE "CPATH"

static char *users_search;

/* NULL is the directory in which the worker started. */
static void go_to(const char *directory)
{
    if (!directory_leave())
        die("cannot return to the working directory");
    if (directory && !directory_enter(directory))
        die("cannot enter %s", directory);
}

void build_directory_enter(const struct program_spec *spec)
{
    go_to(spec->directory);
    if (spec->search) {
        set_string(&users_search, getenv(SEARCH_VARIABLE));
        const char *rest = string_or(users_search, "");
        AUTO_FREE char *search =
            xformat("%s%s%s", spec->search, *rest ? PATH_LIST_SEPARATOR : "", rest);
        set_variable(SEARCH_VARIABLE, search);
    }
    opens_start();
}

void build_directory_leave(const struct program_spec *spec)
{
    opens_stop();
    struct build_answer answer = {.opens_complete = answer_of(opens_are_complete())};
    uint64_t position = 0;
    uint64_t stamp = 0;
    for (const char *path = NULL; (path = opens_next(&position, &stamp));)
        if (!map_has(&answer.opened, path))
            map_put(&answer.opened, path)->number = stamp;
    send_answer(answer);
    if (spec->search)
        set_variable(SEARCH_VARIABLE, users_search);
    go_to(NULL);
}

void enter_compilation(const struct program_spec *spec, size_t compilation)
{
    go_to(string_or(program_spec_compilation(spec, compilation)->directory, spec->directory));
}

size_t compilation_count(const struct program_spec *spec)
{
    return spec->link ? spec->part_count : 1;
}

const char *compilation_text(const struct order *order, size_t compilation, size_t *length)
{
    const struct program_spec *spec = &order->build.program;
    return order_bytes(order, spec->link ? spec->parts[compilation] : (struct slice){0, SIZE_MAX},
                       length);
}

char *compilation_options(const struct program_spec *spec, size_t compilation)
{
    return options_join(string_or(program_spec_compilation(spec, compilation)->options, ""),
                        string_or(spec->options, ""));
}

char *offline_options(const struct program_spec *spec, size_t compilation)
{
    AUTO_FREE char *options = compilation_options(spec, compilation);
    const char *embedded = program_spec_compilation(spec, compilation)->header_directory;
    if (!embedded)
        return xstrdup(options);
    struct text string = {0};
    add_search_option(&string, embedded);
    text_format(&string, " %s", options);
    return text_take(&string);
}

/* As one word, a value cannot be taken for an option or a response file. */
char *clang_argument(const struct build_option *option)
{
    switch (option->kind) {
    case BUILD_OPTION_DEFINE:
    case BUILD_OPTION_UNDEFINE:
    case BUILD_OPTION_DIRECTORY:
        return xformat("%s%s", option->name, option->value);
    case BUILD_OPTION_HEADER:
        return xformat("--include=%s", option->value);
    case BUILD_OPTION_FLAG:
        /* This flag only lifts a requirement on the device, and clang does not know it. */
        return equal(option->name, "-cl-no-subgroup-ifp") ? NULL : xstrdup(option->name);
    default:
        return NULL;
    }
}

void send_answer(struct build_answer piece)
{
    send_encoded(&build_answer_codec, &piece);
    build_answer_free(&piece);
}

void send_build_log(size_t compilation, const char *bytes, size_t length)
{
    AUTO(text_free) struct text log = {0};
    text_add(&log, bytes, size_min(length, LOG_LIMIT));
    /* Some drivers join the logs of their stages with the terminators left in. */
    EACH (byte, log.data, log.length)
        if (!*byte)
            *byte = '\n';
    if (length > LOG_LIMIT)
        text_format(&log, "\nwarning: clprobe cut this log of %zu bytes at 64 MiB\n", length);
    const struct build_record record = {RECORD_LOG, compilation};
    send_record(codec_encode(&build_record_codec, &record), log.data, log.length);
}

void send_kernel(const struct kernel *kernel)
{
    send_encoded(&build_record_codec, &(struct build_record){RECORD_KERNEL, .kernel = *kernel});
}

void send_product(enum build_record_kind kind, const void *bytes, size_t length)
{
    send_record(codec_encode(&build_record_codec, &(struct build_record){kind}), bytes, length);
}

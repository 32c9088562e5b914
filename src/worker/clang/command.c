#include "worker/clang/internal.h"

#include "os/file.h"
#include "os/subprocess.h"
#include "worker/clang/options.h"

#include <errno.h>
#include <inttypes.h>

enum { FIRST_CLANG_WITH_3_1 = 23 };

/* From clang 22, -cl-ext=-all takes these from OpenCL C 2.0 too, where they are no option. */
#define CORE_OF_2_0                                                                         \
    "-cl-ext=+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables," \
    "+__opencl_c_pipes,+__opencl_c_device_enqueue,+__opencl_c_images,"                      \
    "+__opencl_c_read_write_images,+__opencl_c_work_group_collective_functions,"            \
    "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst,"                    \
    "+__opencl_c_atomic_scope_device,+__opencl_c_atomic_scope_all_devices"

static void add_standard(struct clang_command *command, const js *fields, const char *asked,
                         struct text *log)
{
    const char *name = asked ? NULL : js_text_or(fields, "standard", "CL1.2");
    JS_EACH (standard, js_get(fields, "standards"))
        if (equal_nocase(asked, js_as_text(standard)))
            name = js_as_text(standard);
    if (!name) {
        text_format(log, "error: the target does not take -cl-std=%s\n", asked);
        return;
    }
    const char *version = js_text_or(js_get(fields, "clang"), "version", "0");
    /* What OpenCL C 3.1 adds were extensions before, and the header sets its number. */
    if (equal(name, "CL3.1") && strtol(version, NULL, 10) < FIRST_CLANG_WITH_3_1)
        list_split(&command->language, "-cl-std=CL3.0 -D__clprobe_as_3_1", " ");
    else
        list_add_owned(&command->language, xformat("-cl-std=%s", name));
    if (equal(name, "CL2.0"))
        list_split(&command->language, "-Xclang " CORE_OF_2_0, " ");
}

/* False if the target lacks the option. */
static bool add_option(struct clang_command *command, const struct build_option *option)
{
    const struct dialect *dialect = command->dialect;
    if (dialect && has_pattern_for(dialect->refused_options, option->spelling))
        return false;
    char *argument = clang_argument(option);
    if (!argument)
        return option->kind == BUILD_OPTION_STANDARD || option->kind == BUILD_OPTION_FLAG ||
               (dialect && has_pattern_for(dialect->own_options, option->spelling));
    command->optimises &= !equal(argument, "-cl-opt-disable");
    if (command->hides_warnings && has_word("-w -Werror", argument))
        free(argument);
    else
        list_add_owned(starts_with(argument, "-cl-") ? &command->language : &command->options,
                       argument);
    return true;
}

static void add_options(struct clang_command *command, const js *fields, const char *string,
                        struct text *log)
{
    const struct dialect *dialect = command->dialect;
    struct build_options options = dialect && dialect->option_syntax
                                       ? build_options_parse_as(string, dialect->option_syntax)
                                       : build_options_parse(string);
    const char *standard = NULL;
    command->standard = options_standard(string);
    command->hides_warnings = dialect && dialect->refused_warnings && options_have(string, "-w");
    for (size_t i = 0; i < options.count; i++) {
        if (!add_option(command, &options.items[i]))
            text_format(log, "Invalid build option: %s\n", options.items[i].spelling);
        else if (options.items[i].kind == BUILD_OPTION_STANDARD)
            standard = options.items[i].value;
    }
    add_standard(command, fields, standard, log);
    build_options_free(&options);
}

/* -Werror does not reach a warning that -Wno-error names, so those words give way to it. */
static void add_dialect_arguments(struct clang_command *command)
{
    struct list words = {0};
    list_split(&words, command->dialect->arguments, " ");
    for (size_t i = 0; i < words.count; i++)
        if (!starts_with(words.items[i], "-W"))
            list_add(&command->language, words.items[i]);
        else if (!starts_with(words.items[i], "-Wno-error=") ||
                 !list_has(&command->options, "-Werror"))
            list_add(&command->options, words.items[i]);
    list_free(&words);
}

bool clang_command_make(struct clang_command *command, const js *fields, const char *string,
                        struct text *log)
{
    *command = (struct clang_command){.dialect = dialect_of(js_text(fields, "dialect")),
                                      .optimises = true};
    struct list *language = &command->language;
    list_add(language, js_text_or(js_get(fields, "clang"), "path", "clang"));
    list_split(language,
               "-x cl -nostdlibinc -cl-kernel-arg-info -ferror-limit=0 -fno-crash-diagnostics "
               "-fno-color-diagnostics -fno-strict-aliasing -Qunused-arguments -Xclang",
               " ");
    list_add(language, js_text_or(fields, "extensions", ""));
    list_add_owned(language, xformat("--target=%s", js_text_or(fields, "triple", "spir64")));
    if (js_text(fields, "processor"))
        list_add_owned(language, xformat("-mcpu=%s", js_text(fields, "processor")));
    add_options(command, fields, string, log);
    if (command->dialect) {
        list_add(language, "-cl-no-stdinc");
        add_dialect_arguments(command);
    }
    return !log->length;
}

/* clang renames the finished file into place, so workers that race to make it do no harm. */
static bool precompile(const struct clang_command *command, const char *header, const char *path,
                       struct text *log)
{
    struct list words = {0};
    struct subprocess clang;
    list_extend(&words, &command->language);
    list_split(&words, "-w -S -Xclang -emit-pch -o", " ");
    list_add(&words, path);
    list_add(&words, header);
    if (!subprocess_run(&words, "", 0, &clang))
        die("cannot run %s: %s", words.items[0], strerror(errno));
    const bool good = !clang.ending.signalled && !clang.ending.number;
    if (!good)
        text_format(log, "%serror: %s cannot compile its own header, opencl-c.h, for this target\n",
                    text_view(&clang.errors), words.items[0]);
    subprocess_free(&clang);
    list_free(&words);
    return good;
}

bool clang_command_add_header(struct clang_command *command, const js *fields, struct text *log)
{
    const char *header = js_text_or(fields, "header", "");
    if (!command->dialect) {
        list_add_owned(&command->header, xformat("--include=%s", header));
        return true;
    }
    char *language = list_join(&command->language, " ");
    char *path =
        xformat("%s.%" PRIx64 ".pch", header, hash_bytes(HASH_START, language, strlen(language)));
    free(language);
    list_add(&command->header, "-include-pch");
    list_add_owned(&command->header, path);
    return is_regular_file(path) || precompile(command, header, path, log);
}

struct list clang_command_words(const struct clang_command *command, const char *more)
{
    struct list words = {0};
    list_extend(&words, &command->language);
    list_extend(&words, &command->header);
    list_extend(&words, &command->options);
    list_split(&words, more, " ");
    return words;
}

void clang_command_free(struct clang_command *command)
{
    list_free(&command->language);
    list_free(&command->header);
    list_free(&command->options);
}

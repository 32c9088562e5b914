/* Makes the command line with which clang compiles as the target's compiler would. */
#include "opencl/queries.h"
#include "os/file.h"
#include "os/process.h"
#include "worker/building.h"
#include "worker/clang/internal.h"

#include <errno.h>
#include <inttypes.h>

enum { FIRST_CLANG_WITH_3_1 = 23 };

/* From clang 22, -cl-ext=-all also removes these features from OpenCL C 2.0, which needs them. */
#define CORE_OF_2_0                                                                         \
    "-cl-ext=+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables," \
    "+__opencl_c_pipes,+__opencl_c_device_enqueue,+__opencl_c_images,"                      \
    "+__opencl_c_read_write_images,+__opencl_c_work_group_collective_functions,"            \
    "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst,"                    \
    "+__opencl_c_atomic_scope_device,+__opencl_c_atomic_scope_all_devices"

static void add_standard(struct clang_command *command, const char *asked, struct text *log)
{
    const struct clang_settings *settings = command->settings;
    const char *name = asked ? NULL : string_or(settings->standard, "CL1.2");
    EACH (standard, settings->standards.items, settings->standards.count)
        if (equal_nocase(asked, *standard))
            name = *standard;
    if (!name) {
        text_format(log, "error: the target does not take -cl-std=%s\n", asked);
        return;
    }
    command->asks_for_old_language = asked && version_in(name) < 300;
    /* What OpenCL C 3.1 adds were extensions before, and the header sets its number. */
    if (equal(name, "CL3.1") && settings->major_version < FIRST_CLANG_WITH_3_1)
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
    AUTO_FREE char *argument = clang_argument(option);
    if (!argument)
        return option->kind == BUILD_OPTION_STANDARD || option->kind == BUILD_OPTION_FLAG ||
               (dialect && has_pattern_for(dialect->own_options, option->spelling));
    command->optimises &= !equal(argument, "-cl-opt-disable");
    if (!command->hides_warnings || !has_word("-w -Werror", argument))
        list_add(starts_with(argument, "-cl-") ? &command->language : &command->options, argument);
    return true;
}

static void add_options(struct clang_command *command, const char *string, struct text *log)
{
    const struct dialect *dialect = command->dialect;
    AUTO(build_options_free)
    struct build_options options = dialect && dialect->option_syntax
                                       ? build_options_parse_as(string, dialect->option_syntax)
                                       : build_options_parse(string);
    const char *standard = NULL;
    EACH (option, options.items, options.count)
        command->hides_warnings |=
            dialect && dialect->refused_warnings && equal(option->name, "-w");
    EACH (option, options.items, options.count) {
        if (!add_option(command, option))
            text_format(log, "Invalid build option: %s\n", option->spelling);
        else if (option->kind == BUILD_OPTION_STANDARD)
            standard = option->value;
    }
    add_standard(command, standard, log);
}

/* -Werror does not reach a warning that -Wno-error names, so those words give way to it. */
static void add_dialect_arguments(struct clang_command *command)
{
    AUTO(list_free) struct list words = {0};
    list_split(&words, command->dialect->arguments, " ");
    for (size_t i = 0; i < words.count; i++)
        if (!starts_with(words.items[i], "-W"))
            list_add(&command->language, words.items[i]);
        else if (!starts_with(words.items[i], "-Wno-error=") ||
                 !list_has(&command->options, "-Werror"))
            list_add(&command->options, words.items[i]);
}

/* clang renames the finished file into place, so workers that race to make it do no harm. */
static bool precompile(const struct clang_command *command, const char *path, struct text *log)
{
    AUTO(list_free) struct list words = {0};
    AUTO(subprocess_free) struct subprocess clang = {0};
    list_extend(&words, &command->language);
    list_split(&words, "-w -S -Xclang -emit-pch -o", " ");
    list_add(&words, path);
    list_add(&words, command->settings->header);
    if (!subprocess_run(&words, "", 0, &clang))
        die("cannot run %s: %s", words.items[0], strerror(errno));
    return (!clang.ending.signalled && !clang.ending.number) ||
           fail(log, "%serror: %s cannot compile its own header, opencl-c.h, for this target\n",
                text_view(&clang.errors), words.items[0]);
}

/* A dialect's header is long, so it is precompiled once for each language. */
static bool add_header(struct clang_command *command, struct text *log)
{
    const char *header = command->settings->header;
    if (!command->dialect) {
        list_add_owned(&command->header, xformat("--include=%s", header));
        return true;
    }
    AUTO_FREE char *language = list_join(&command->language, " ");
    char *path = xformat("%s.%" PRIx64 ".pch", header, hash_string(HASH_START, language));
    list_add(&command->header, "-include-pch");
    list_add_owned(&command->header, path);
    return is_regular_file(path) || precompile(command, path, log);
}

const char *clang_command_make(struct clang_command *command, const struct clang_settings *settings,
                               const char *options, struct text *log)
{
    *command = (struct clang_command){settings, dialect_of(settings->platform), .optimises = true};
    struct list *language = &command->language;
    list_add(language, settings->path);
    list_split(language,
               "-x cl -nostdlibinc -cl-kernel-arg-info -ferror-limit=0 -fno-crash-diagnostics "
               "-fno-color-diagnostics -fno-strict-aliasing -Qunused-arguments -Xclang",
               " ");
    list_add(language, settings->extensions);
    list_add_owned(language, xformat("--target=%s", settings->triple));
    if (settings->processor)
        list_add_owned(language, xformat("-mcpu=%s", settings->processor));
    add_options(command, options, log);
    if (log->length)
        return "CL_INVALID_BUILD_OPTIONS";
    if (command->dialect) {
        list_add(language, "-cl-no-stdinc");
        add_dialect_arguments(command);
    }
    return add_header(command, log) ? NULL : "CL_COMPILER_NOT_AVAILABLE";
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

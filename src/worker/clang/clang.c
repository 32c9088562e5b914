#include "worker/clang/clang.h"

#include "os/file.h"
#include "os/process.h"
#include "os/system.h"
#include "worker/building.h"
#include "worker/clang/internal.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

/* Without its passes, an optimising build is quick and still gives inline functions a body. */
#define PLAIN_IR "-Xclang -disable-llvm-passes -S -emit-llvm -o - -"

/* One order while it is served. */
struct clang_build {
    const struct order *order;
    /* One for each compilation. The checks that follow the compilations take the first. */
    struct clang_command *commands;
    size_t count;
};

/* What one try at the whole program gave. */
struct attempt {
    /* One for each compilation, and a last one for the checks that follow them. */
    struct list logs;
    struct list listings;
    struct ir_module module;
    bool good;
};

/* Each line of the file is a path with the escapes of a C string. */
static void take_headers(const char *header_list, struct map *opened)
{
    AUTO(text_free) struct text content = {0};
    AUTO(text_free) struct text path = {0};
    file_read(header_list, 64 * MIB, &content, NULL);
    for (const char *at = text_view(&content); *at; at++) {
        if (*at != '\n' && *at != '\r') {
            at += *at == '\\' && at[1];
            text_char(&path, *at);
        } else if (path.length) {
            map_put(opened, path.data)->number = file_stamp(path.data);
            text_truncate(&path, 0);
        }
    }
    remove(header_list);
}

/* Prints what a clang that crashed has printed, and ends this worker as clang has ended. */
static _Noreturn void end_like(const struct subprocess *clang)
{
    fputs(text_view(&clang->errors), stderr);
    fflush(stderr);
    if (clang->ending.signalled && !ON_WINDOWS) {
        signal(clang->ending.number, SIG_DFL);
        raise(clang->ending.number);
    }
    _Exit(clang->ending.number);
}

/* Whether clang succeeded. The caller frees the run. */
static bool run_clang(const struct clang_build *build, size_t compilation, const char *mode,
                      struct subprocess *clang)
{
    AUTO(list_free) struct list words = clang_command_words(&build->commands[compilation], mode);
    size_t length = 0;
    const char *text = compilation_text(build->order, compilation, &length);
    enter_compilation(&build->order->build.program, compilation);
    announce_compiler("clang");
    if (!subprocess_run(&words, text, length, clang))
        die("cannot run %s: %s", words.items[0], strerror(errno));
    if (clang->ending.signalled || clang->ending.number > 1)
        end_like(clang);
    return clang->ending.number == 0;
}

/* clang speaks of variadic macros only when it is pedantic, and then of much else. */
static bool passes_preprocessor(const struct clang_build *build, size_t compilation,
                                struct attempt *attempt)
{
    const struct clang_command *command = &build->commands[compilation];
    if (!command->asks_for_old_language || !build->order->build.ellipsis)
        return true;
    AUTO(subprocess_free) struct subprocess clang = {0};
    run_clang(build, compilation, "-pedantic -Wno-error -E -dM -", &clang);
    const bool refused = clang_log_sharpen(&clang.errors, command->dialect->refused_warnings, true);
    if (refused)
        list_add(&attempt->logs, clang.errors.data);
    return !refused;
}

static bool compile(const struct clang_build *build, size_t compilation, struct attempt *attempt)
{
    const struct dialect *dialect = build->commands->dialect;
    const char *const *refused = dialect ? dialect->refused_warnings : NULL;
    if (refused && !passes_preprocessor(build, compilation, attempt))
        return false;
    AUTO(subprocess_free) struct subprocess clang = {0};
    bool good = run_clang(build, compilation, PLAIN_IR, &clang);
    if (refused &&
        clang_log_sharpen(&clang.errors, refused, build->commands[compilation].hides_warnings))
        good = false;
    list_add(&attempt->logs, text_view(&clang.errors));
    if (good) {
        ir_module_add(&attempt->module, text_view(&clang.output));
        list_add_owned(&attempt->listings, text_take(&clang.output));
    }
    return good;
}

static struct attempt try_program(const struct clang_build *build)
{
    struct attempt attempt = {.good = true};
    struct text log = {0};
    for (size_t i = 0; i < build->count; i++)
        attempt.good = compile(build, i, &attempt) && attempt.good;
    attempt.good = attempt.good && clang_check(build->commands, build->order->build.overloads,
                                               &attempt.module, &attempt.listings, &log);
    list_add_owned(&attempt.logs, text_take(&log));
    return attempt;
}

static void attempt_free(struct attempt *attempt)
{
    list_free(&attempt->logs);
    list_free(&attempt->listings);
    ir_module_free(&attempt->module);
}

/*
 * Where only undeclared names failed, makes each call of one declare it. If no kernel then reaches
 * such a call, the program is good, and the first log stands as its warnings.
 */
static void try_with_declarations(struct clang_build *build, struct attempt *first)
{
    AUTO(map_free) struct map names = {0};
    EACH (command, build->commands, build->count)
        if (list_has(&command->options, "-Werror"))
            return;
    EACH (log, first->logs.items, first->logs.count)
        if (!clang_log_find_undeclared(*log, &names))
            return;
    if (!map_count(&names))
        return;
    MAP_EACH (name, &names)
        EACH (command, build->commands, build->count)
            list_add_owned(&command->options, xformat("-D%s(a...)=({ int %s(void); a; %s(); })",
                                                      name->key, name->key, name->key));
    struct attempt second = try_program(build);
    ir_module_free(&first->module);
    first->module = second.module;
    first->good = second.good;
    second.module = (struct ir_module){0};
    attempt_free(&second);
}

static void build_program(struct clang_build *build)
{
    const struct dialect *dialect = build->commands->dialect;
    AUTO(attempt_free) struct attempt attempt = try_program(build);
    if (!attempt.good && dialect && dialect->takes_undeclared_functions)
        try_with_declarations(build, &attempt);
    for (size_t i = 0; i < attempt.logs.count; i++)
        send_build_log(i < build->count ? i : 0, attempt.logs.items[i],
                       strlen(attempt.logs.items[i]));
    if (attempt.good)
        EACH (kernel, attempt.module.kernels.items, attempt.module.kernels.count)
            send_kernel(kernel);
    else
        send_failure("CL_BUILD_PROGRAM_FAILURE");
}

static void build_in_directory(struct clang_build *build)
{
    const struct program_spec *spec = &build->order->build.program;
    const char *header = build->commands->settings->header;
    AUTO_FREE char *header_list = xformat("%s.%lu", header, process_id());
    const double started = clock_seconds();
    EACH (command, build->commands, build->count) {
        list_split(&command->options, "-Xclang -header-include-file -Xclang", " ");
        list_add(&command->options, header_list);
    }
    build_directory_enter(spec);
    build_program(build);
    struct build_answer answer = {.seconds = clock_seconds() - started,
                                  .opens_complete = ANSWER_YES};
    /* An empty list would mean that the compiler does not show what it opens. */
    map_add(&answer.opened, header);
    take_headers(header_list, &answer.opened);
    build_directory_leave(spec);
    /* The headers were opened by another process, so this replaces what leaving has sent. */
    send_answer(answer);
}

void serve_clang_build(const struct order *order)
{
    struct clang_settings settings = {0};
    const size_t count = compilation_count(&order->build.program);
    AUTO_FREE struct clang_command *commands = xcalloc(count, sizeof *commands);
    AUTO(text_free) struct text log = {0};
    const char *error = NULL;
    codec_decode(&clang_settings_codec, &settings, order->fields);
    announce("clang", NULL);
    for (size_t i = 0; !error && i < count; i++) {
        AUTO_FREE char *options = offline_options(&order->build.program, i);
        error = clang_command_make(&commands[i], &settings, options, &log);
    }
    if (error) {
        send_build_log(0, log.data, log.length);
        send_failure("%s", error);
    } else {
        build_in_directory(&(struct clang_build){order, commands, count});
    }
    EACH (command, commands, count)
        clang_command_free(command);
    codec_release(&clang_settings_codec, &settings);
}

#include "worker/clang/clang.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/stamp.h"
#include "os/subprocess.h"
#include "os/system.h"
#include "worker/building.h"
#include "worker/build_directory.h"
#include "worker/clang/checks.h"
#include "worker/clang/log.h"

#include <errno.h>
#include <stdio.h>

/* Without its passes, an optimising build is quick and still gives plain inline functions a body.
 */
#define PLAIN_IR "-Xclang -disable-llvm-passes -S -emit-llvm -o - -"

struct clang_build {
    const struct order *order;
    /* One for each compilation. The checks that follow them take the first. */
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
static void take_headers(const char *header_list, js *opened)
{
    struct text content = {0};
    struct text error = {0};
    struct text path = {0};
    file_read(header_list, 64 * MIB, &content, &error);
    for (const char *at = text_view(&content); *at; at++) {
        if (*at != '\n') {
            at += *at == '\\' && at[1];
            text_char(&path, *at);
        } else if (path.length) {
            js_set_uint(opened, path.data, file_stamp(path.data));
            text_truncate(&path, 0);
        }
    }
    remove(header_list);
    text_free(&path);
    text_free(&content);
    text_free(&error);
}

/* Whether clang succeeded. The caller frees the run. */
static bool run_clang(const struct clang_build *build, size_t compilation, const char *mode,
                      struct subprocess *clang)
{
    struct list words = clang_command_words(&build->commands[compilation], mode);
    size_t length = 0;
    const char *text = compilation_text(build->order, compilation, &length);
    enter_compilation(build->order, compilation);
    announce_compiler("clang");
    if (!subprocess_run(&words, text, length, clang))
        die("cannot run %s: %s", words.items[0], strerror(errno));
    if (clang->ending.signalled || clang->ending.number > 1)
        end_like(&clang->ending, &clang->errors);
    list_free(&words);
    return clang->ending.number == 0;
}

/* clang speaks of variadic macros only when it is pedantic, and then of much else. */
static bool passes_preprocessor(const struct clang_build *build, size_t compilation,
                                struct attempt *attempt)
{
    const struct clang_command *command = &build->commands[compilation];
    if (!command->standard || command->standard >= 300 ||
        !js_flag(build->order->fields, "ellipsis"))
        return true;
    struct subprocess clang;
    run_clang(build, compilation, "-pedantic -Wno-error -E -dM -", &clang);
    const bool refused = clang_log_sharpen(&clang.errors, command->dialect->refused_warnings, true);
    if (refused)
        list_add(&attempt->logs, clang.errors.data);
    subprocess_free(&clang);
    return !refused;
}

static bool compile(const struct clang_build *build, size_t compilation, struct attempt *attempt)
{
    const struct dialect *dialect = build->commands->dialect;
    const char *const *refused = dialect ? dialect->refused_warnings : NULL;
    if (refused && !passes_preprocessor(build, compilation, attempt))
        return false;
    struct subprocess clang;
    bool good = run_clang(build, compilation, PLAIN_IR, &clang);
    if (refused &&
        clang_log_sharpen(&clang.errors, refused, build->commands[compilation].hides_warnings))
        good = false;
    list_add(&attempt->logs, text_view(&clang.errors));
    if (good) {
        ir_module_add(&attempt->module, text_view(&clang.output));
        list_add_owned(&attempt->listings, text_take(&clang.output));
    }
    subprocess_free(&clang);
    return good;
}

static struct attempt try_program(const struct clang_build *build)
{
    struct attempt attempt = {.module = ir_module_new(), .good = true};
    struct text log = {0};
    for (size_t i = 0; i < build->count; i++)
        attempt.good = compile(build, i, &attempt) && attempt.good;
    attempt.good = attempt.good && clang_check(build->commands, build->order->fields,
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
    struct list names = {0};
    bool is_worth_it = true;
    for (size_t i = 0; i < build->count; i++)
        is_worth_it = is_worth_it && !list_has(&build->commands[i].options, "-Werror");
    for (size_t i = 0; i < first->logs.count; i++)
        is_worth_it = is_worth_it && clang_log_find_undeclared(first->logs.items[i], &names);
    for (size_t i = 0; is_worth_it && i < names.count; i++)
        for (size_t c = 0; c < build->count; c++)
            list_add_owned(&build->commands[c].options,
                           xformat("-D%s(a...)=({ int %s(void); a; %s(); })", names.items[i],
                                   names.items[i], names.items[i]));
    if (is_worth_it && names.count) {
        struct attempt second = try_program(build);
        if (second.good) {
            const struct ir_module empty = first->module;
            first->module = second.module;
            first->good = true;
            second.module = empty;
        }
        attempt_free(&second);
    }
    list_free(&names);
}

static void build_program(struct clang_build *build)
{
    const struct dialect *dialect = build->commands->dialect;
    struct attempt attempt = try_program(build);
    if (!attempt.good && dialect && dialect->takes_undeclared_functions)
        try_with_declarations(build, &attempt);
    for (size_t i = 0; i < attempt.logs.count; i++) {
        const struct text log = {attempt.logs.items[i], strlen(attempt.logs.items[i])};
        send_build_log(i + 1 < attempt.logs.count ? i : 0, &log);
    }
    if (attempt.good)
        JS_EACH (kernel, attempt.module.kernels)
            send_field("kernel", js_share(kernel));
    else
        send_build_failure("CL_BUILD_PROGRAM_FAILURE");
    attempt_free(&attempt);
}

static void build_in_directory(struct clang_build *build)
{
    const js *program = js_get(build->order->fields, "program");
    const char *header = js_text_or(build->order->fields, "header", "");
    char *header_list = xformat("%s.%lu", header, process_id());
    const double started = clock_seconds();
    js *opened = js_object();
    for (size_t i = 0; i < build->count; i++) {
        list_split(&build->commands[i].options, "-Xclang -header-include-file -Xclang", " ");
        list_add(&build->commands[i].options, header_list);
    }
    build_directory_enter(program);
    build_program(build);
    js_set_uint(opened, header, 0);
    take_headers(header_list, opened);
    build_directory_leave(program);
    /* The headers were opened by another process, so this replaces what leaving has sent. */
    send_field("opened", opened);
    send_field("build_seconds", js_real(clock_seconds() - started, 4));
    free(header_list);
}

/* Returns OpenCL's name for what went wrong, or NULL. */
static const char *make_command(struct clang_build *build, size_t compilation, struct text *log)
{
    struct clang_command *command = &build->commands[compilation];
    char *string = offline_options(build->order, compilation);
    const bool takes_options = clang_command_make(command, build->order->fields, string, log);
    free(string);
    if (!takes_options)
        return "CL_INVALID_BUILD_OPTIONS";
    return clang_command_add_header(command, build->order->fields, log)
               ? NULL
               : "CL_COMPILER_NOT_AVAILABLE";
}

void serve_clang_build(const struct order *order)
{
    struct clang_build build = {.order = order, .count = compilation_count(order)};
    struct text log = {0};
    const char *error = NULL;
    announce("clang", NULL);
    build.commands = xcalloc(build.count, sizeof *build.commands);
    for (size_t i = 0; !error && i < build.count; i++)
        error = make_command(&build, i, &log);
    if (error) {
        send_build_log(0, &log);
        send_build_failure(error);
    } else {
        build_in_directory(&build);
    }
    text_free(&log);
    for (size_t i = 0; i < build.count; i++)
        clang_command_free(&build.commands[i]);
    free(build.commands);
}

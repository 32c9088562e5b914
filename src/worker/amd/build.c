#include "worker/amd/amd.h"

#include "os/clock.h"
#include "worker/amd/internal.header.h"
#include "worker/amd/kernel.h"
#include "worker/amd/options.h"
#include "worker/amd/trials.h"
#include "worker/building.h"
#include "worker/build_directory.h"

struct build {
    const struct order *order;
    const char *chip;
    /* For each compilation. The steps after them take the first's. */
    struct amd_options *options;
};

void serve_amd_describe(const struct order *order)
{
    (void)order;
    struct text error = {0};
    if (comgr_open(&error)) {
        char *missing = amd_missing_header();
        send_field("version", comgr_version());
        send_field("chips", comgr_chips());
        send_field("missing_header", js_string(missing));
        send_field("passed_over", js_string(comgr_passed_over()));
        free(missing);
    } else {
        send_field("error", js_string(text_view(&error)));
    }
    text_free(&error);
}

static bool header_is_to_blame(enum comgr_language language, const char *log)
{
    return (contains(log, "'read_image") || contains(log, "'write_image") ||
            contains(log, "'get_image_")) &&
           amd_lacks_image_functions(language);
}

/* clang can declare by itself what the header lacks. Replaces the output and the log. */
static bool compile_with_built_ins(const struct comgr_step *step, struct comgr_set files,
                                   struct comgr_set *output, struct text *log)
{
    struct list options = {0};
    list_extend(&options, step->options);
    list_split(&options, "-Xclang -fdeclare-opencl-builtins", " ");
    const struct comgr_step again = {step->action, step->chip, step->language, &options};
    comgr_set_free(*output);
    *output = comgr_set_new();
    text_truncate(log, 0);
    const bool good = comgr_run(&again, files, *output, log);
    list_free(&options);
    send_field("header_hint",
               js_format("the installed comgr's own header lacks the image functions, so clprobe "
                         "declared them; with this comgr, an application fails%s",
                         amd_lacks_image_functions(COMGR_OPENCL_2_0)
                             ? ""
                             : " unless it passes -cl-std=CL2.0"));
    return good;
}

/* Replaces the files by what the step makes of them. */
static bool advance(const struct comgr_step *step, struct comgr_set *files, size_t compilation)
{
    struct comgr_set output = comgr_set_new();
    struct text log = {0};
    bool good = comgr_run(step, *files, output, &log);
    if (!good && step->action == COMGR_COMPILE && header_is_to_blame(step->language, log.data))
        good = compile_with_built_ins(step, *files, &output, &log);
    send_build_log(compilation, &log);
    if (!good)
        send_build_failure("CL_BUILD_PROGRAM_FAILURE");
    text_free(&log);
    comgr_set_free(*files);
    *files = output;
    return good;
}

static bool add_header(const struct build *build, struct comgr_set *files, size_t compilation)
{
    const struct comgr_step step = {COMGR_ADD_HEADERS, build->chip,
                                    build->options[compilation].language, NULL};
    if (!advance(&step, files, compilation))
        return false;
    struct text header = {0};
    comgr_header_mend(*files, &header);
    text_free(&header);
    return true;
}

static bool compile(const struct build *build, size_t compilation, struct comgr_set modules)
{
    const struct comgr_step step = {COMGR_COMPILE, build->chip,
                                    build->options[compilation].language,
                                    &build->options[compilation].compilation};
    enter_compilation(build->order, compilation);
    size_t length = 0;
    const char *text = compilation_text(build->order, compilation, &length);
    struct comgr_set files = comgr_set_new();
    comgr_set_add(files, COMGR_SOURCE, "CompileSource", text, length);
    const bool good = add_header(build, &files, compilation) && advance(&step, &files, compilation);
    if (good) {
        struct text bitcode = {0};
        char *name = xformat("%zu.bc", compilation);
        comgr_set_read(files, COMGR_BITCODE, &bitcode);
        comgr_set_add(modules, COMGR_BITCODE, name, bitcode.data, bitcode.length);
        free(name);
        text_free(&bitcode);
    }
    comgr_set_free(files);
    return good;
}

static bool compile_all(const struct build *build, struct comgr_set modules)
{
    const js *program = js_get(build->order->fields, "program");
    bool good = true;
    build_directory_enter(program);
    for (size_t i = 0; i < compilation_count(build->order); i++)
        good = compile(build, i, modules) && good;
    build_directory_leave(program);
    return good;
}

/* Without the libraries a second time, a program that prints would fail to link. */
static bool supply_printf(const struct build *build, struct comgr_set *modules)
{
    static const char helper[] = "__printf_alloc";
    if (!comgr_lowers_printf_late())
        return true;
    struct text bitcode = {0};
    comgr_set_read(*modules, COMGR_BITCODE, &bitcode);
    const bool prints = find_bytes(text_view(&bitcode), bitcode.length, helper, strlen(helper));
    text_free(&bitcode);
    const struct comgr_step step = {COMGR_ADD_LIBRARIES, build->chip, build->options->language,
                                    NULL};
    return !prints || advance(&step, modules, 0);
}

static void send_file(const char *product, struct comgr_set files, enum comgr_kind kind)
{
    struct text bytes = {0};
    comgr_set_read(files, kind, &bytes);
    send_product(product, bytes.data, bytes.length);
    text_free(&bytes);
}

/* Assembly would repeat the warnings of the code, so its log is sent only if it fails. */
static bool generate(const struct build *build, enum comgr_action action, struct comgr_set module,
                     struct comgr_set output)
{
    const struct comgr_step step = {action, build->chip, COMGR_NO_LANGUAGE,
                                    &build->options->code_generation};
    struct text log = {0};
    const bool good = comgr_run(&step, module, output, &log);
    if (!good || action == COMGR_GENERATE_CODE)
        send_build_log(0, &log);
    if (!good)
        send_build_failure("CL_BUILD_PROGRAM_FAILURE");
    text_free(&log);
    return good;
}

static void send_kernels(const js *wants, struct comgr_set executable)
{
    js *metadata = comgr_metadata(executable);
    if (!metadata)
        send_build_failure("CL_INVALID_PROGRAM_EXECUTABLE");
    JS_EACH (kernel, js_get(metadata, "amdhsa.kernels"))
        /* The compiler makes a kernel of each block that is enqueued. */
        if (!js_has(kernel, ".device_enqueue_symbol"))
            send_field("kernel", amd_kernel_describe(kernel, js_flag(wants, "resources")));
    js_free(metadata);
}

static void finish(const struct build *build, struct comgr_set module)
{
    const js *wants = build->order->fields;
    const struct comgr_step link = {COMGR_LINK_EXECUTABLE, build->chip, COMGR_NO_LANGUAGE, NULL};
    struct comgr_set code = comgr_set_new();
    const struct comgr_set assembly = comgr_set_new();
    if (generate(build, COMGR_GENERATE_CODE, module, code) && advance(&link, &code, 0)) {
        send_kernels(wants, code);
        if (js_flag(wants, "binary"))
            send_file("binary", code, COMGR_EXECUTABLE);
        if (js_flag(wants, "assembly") &&
            generate(build, COMGR_GENERATE_ASSEMBLY, module, assembly))
            send_file("assembly", assembly, COMGR_SOURCE);
    }
    comgr_set_free(assembly);
    comgr_set_free(code);
}

void serve_amd_build(const struct order *order)
{
    struct build build = {.order = order, .chip = js_text_or(order->fields, "chip", "")};
    struct text log = {0};
    if (!comgr_open(&log))
        die("%s", text_view(&log));
    const size_t count = compilation_count(order);
    const char *uncertain = NULL;
    build.options = xcalloc(count, sizeof *build.options);
    for (size_t i = 0; i < count && !log.length; i++) {
        char *string = offline_options(order, i);
        amd_options_make(&build.options[i], order->fields, string, &log);
        uncertain = uncertain ? uncertain : build.options[i].uncertain;
        free(string);
    }
    if (uncertain) {
        send_field("skipped", js_format("what AMD's runtime makes of %s is unknown", uncertain));
    } else if (!log.length) {
        const struct comgr_step link = {COMGR_LINK_BITCODE, build.chip, COMGR_NO_LANGUAGE, NULL};
        const double started = clock_seconds();
        struct comgr_set modules = comgr_set_new();
        if (compile_all(&build, modules) && supply_printf(&build, &modules) &&
            advance(&link, &modules, 0))
            finish(&build, modules);
        comgr_set_free(modules);
        send_field("build_seconds", js_real(clock_seconds() - started, 4));
    } else {
        announce("comgr", NULL);
        send_build_log(0, &log);
        send_build_failure("CL_INVALID_BUILD_OPTIONS");
    }
    for (size_t i = 0; i < count; i++)
        amd_options_free(&build.options[i]);
    free(build.options);
    text_free(&log);
}

#include "worker/amd/amd.h"

#include "os/system.h"
#include "worker/amd/internal.h"
#include "worker/building.h"

/* One order while it is served. */
struct amd_build {
    const struct order *order;
    const char *chip;
    /* For each compilation. The steps after the compilations take the first's. */
    struct amd_options *options;
};

void serve_amd_describe(const struct order *order)
{
    (void)order;
    AUTO(text_free) struct text error = {0};
    if (!comgr_open(&error)) {
        send_failure("%s", text_view(&error));
        return;
    }
    struct comgr_facts facts = {.missing_header = amd_missing_header()};
    comgr_describe(&facts);
    send_encoded(&comgr_facts_codec, &facts);
    codec_release(&comgr_facts_codec, &facts);
}

static bool header_is_to_blame(enum comgr_language language, const char *log)
{
    return (contains(log, "'read_image") || contains(log, "'write_image") ||
            contains(log, "'get_image_")) &&
           amd_lacks_image_functions(language);
}

/* clang can declare by itself what the header lacks. Replaces the output and the log. */
static bool compile_with_built_ins(struct comgr_step step, struct comgr_set files,
                                   struct comgr_set *output, struct text *log)
{
    AUTO(list_free) struct list options = {0};
    list_extend(&options, step.options);
    list_split(&options, "-Xclang -fdeclare-opencl-builtins", " ");
    step.options = &options;
    comgr_set_free(output);
    *output = comgr_set_new();
    text_truncate(log, 0);
    const bool good = comgr_run(&step, files, *output, log);
    char *hint = xformat(
        "the installed comgr's own header lacks the image functions, so clprobe "
        "declared them; with this comgr, an application fails%s",
        amd_lacks_image_functions(COMGR_OPENCL_2_0) ? "" : " unless it passes -cl-std=CL2.0");
    send_answer((struct build_answer){.header_hint = hint});
    return good;
}

/* Runs the step into a new output, and sends its log and any failure. */
static bool run_step(struct comgr_step step, struct comgr_set input, struct comgr_set *output,
                     size_t compilation)
{
    AUTO(text_free) struct text log = {0};
    *output = comgr_set_new();
    bool good = comgr_run(&step, input, *output, &log);
    if (!good && step.action == COMGR_COMPILE && header_is_to_blame(step.language, log.data))
        good = compile_with_built_ins(step, input, output, &log);
    /* The log of the assembly would repeat the warnings of the code. */
    if (!good || step.action != COMGR_GENERATE_ASSEMBLY)
        send_build_log(compilation, log.data, log.length);
    return good || send_failure("CL_BUILD_PROGRAM_FAILURE");
}

/* Replaces the files by what the step makes of them. */
static bool advance(struct comgr_step step, struct comgr_set *files, size_t compilation)
{
    AUTO(comgr_set_free) const struct comgr_set input = *files;
    return run_step(step, input, files, compilation);
}

static bool compile(const struct amd_build *build, size_t compilation, struct comgr_set modules)
{
    const struct amd_options *options = &build->options[compilation];
    enter_compilation(&build->order->build.program, compilation);
    size_t length = 0;
    const char *text = compilation_text(build->order, compilation, &length);
    AUTO(comgr_set_free) struct comgr_set files = comgr_set_new();
    comgr_set_add(files, COMGR_SOURCE, "CompileSource", text, length);
    if (!advance((struct comgr_step){COMGR_ADD_HEADERS, build->chip, options->language}, &files,
                 compilation))
        return false;
    amd_mend_header(files);
    const struct comgr_step step = {COMGR_COMPILE, build->chip, options->language,
                                    &options->compilation};
    if (!advance(step, &files, compilation))
        return false;
    AUTO(text_free) struct text bitcode = {0};
    AUTO_FREE char *name = xformat("%zu.bc", compilation);
    comgr_set_read(files, COMGR_BITCODE, &bitcode);
    comgr_set_add(modules, COMGR_BITCODE, name, bitcode.data, bitcode.length);
    return true;
}

/* Without the libraries a second time, a program that prints would fail to link. */
static bool supply_printf(const struct amd_build *build, struct comgr_set *modules)
{
    static const char helper[] = "__printf_alloc";
    if (!comgr_lowers_printf_late())
        return true;
    AUTO(text_free) struct text bitcode = {0};
    comgr_set_read(*modules, COMGR_BITCODE, &bitcode);
    const struct comgr_step step = {COMGR_ADD_LIBRARIES, build->chip, build->options->language};
    return !find_bytes(text_view(&bitcode), bitcode.length, helper, strlen(helper)) ||
           advance(step, modules, 0);
}

static void send_file(enum build_record_kind product, struct comgr_set files, enum comgr_kind kind)
{
    AUTO(text_free) struct text bytes = {0};
    comgr_set_read(files, kind, &bytes);
    send_product(product, bytes.data, bytes.length);
}

/* Makes an executable of the linked module, and sends what the order wants. */
static void finish(const struct amd_build *build, struct comgr_set *module)
{
    const struct build_order *wants = &build->order->build;
    struct comgr_step generation = {COMGR_GENERATE_CODE, build->chip,
                                    .options = &build->options->code_generation};
    AUTO(comgr_set_free) struct comgr_set code = {0};
    if (!run_step(generation, *module, &code, 0) ||
        !advance((struct comgr_step){COMGR_LINK_EXECUTABLE, build->chip}, &code, 0))
        return;
    AUTO_JS js *metadata = comgr_metadata(code);
    if (!metadata)
        send_failure("CL_INVALID_PROGRAM_EXECUTABLE");
    AUTO(kernels_free) struct kernels kernels = amd_kernels_decode(metadata, wants->resources);
    EACH (kernel, kernels.items, kernels.count)
        send_kernel(kernel);
    if (wants->binary)
        send_file(RECORD_BINARY, code, COMGR_EXECUTABLE);
    generation.action = COMGR_GENERATE_ASSEMBLY;
    if (wants->assembly && advance(generation, module, 0))
        send_file(RECORD_ASSEMBLY, *module, COMGR_SOURCE);
}

static void build_program(const struct amd_build *build)
{
    const struct program_spec *spec = &build->order->build.program;
    const double started = clock_seconds();
    AUTO(comgr_set_free) struct comgr_set modules = comgr_set_new();
    bool good = true;
    build_directory_enter(spec);
    for (size_t i = 0; i < compilation_count(spec); i++)
        good = compile(build, i, modules) && good;
    build_directory_leave(spec);
    if (good && supply_printf(build, &modules) &&
        advance((struct comgr_step){COMGR_LINK_BITCODE, build->chip}, &modules, 0))
        finish(build, &modules);
    send_answer((struct build_answer){.seconds = clock_seconds() - started});
}

void serve_amd_build(const struct order *order)
{
    AUTO(text_free) struct text log = {0};
    if (!comgr_open(&log))
        die("%s", text_view(&log));
    struct amd_settings settings = {0};
    codec_decode(&amd_settings_codec, &settings, order->fields);
    const size_t count = compilation_count(&order->build.program);
    AUTO_FREE struct amd_options *options = xcalloc(count, sizeof *options);
    const char *uncertain = NULL;
    for (size_t i = 0; i < count && !log.length; i++) {
        AUTO_FREE char *string = offline_options(&order->build.program, i);
        options[i] = amd_options_make(&settings, string, &log);
        uncertain = string_or(uncertain, options[i].uncertain);
    }
    if (uncertain) {
        send_answer((struct build_answer){
            .skipped = xformat("what AMD's runtime makes of %s is unknown", uncertain)});
    } else if (log.length) {
        announce("comgr", NULL);
        send_build_log(0, log.data, log.length);
        send_failure("CL_INVALID_BUILD_OPTIONS");
    } else {
        build_program(&(struct amd_build){order, settings.chip, options});
    }
    EACH (own, options, count)
        amd_options_free(own);
    codec_release(&amd_settings_codec, &settings);
}

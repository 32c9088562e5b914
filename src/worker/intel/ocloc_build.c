/* Builds a program as Intel's runtime would, with the checks that it makes after the compiler. */
#include "opencl/build_options.h"
#include "os/clock.h"
#include "worker/building.h"
#include "worker/build_directory.h"
#include "worker/intel/binary.h"
#include "worker/intel/kernels.h"
#include "worker/intel/log.h"
#include "worker/intel/intel.h"
#include "worker/intel/internal.h"

#include <inttypes.h>

#define ELF_MAGIC "\177ELF"
#define SPIRV_MAGIC "\003\002#\007"
#define BITCODE_MAGIC "BC\300\336"
/* ocloc drops all of a text that is outside a C++ string which starts so. */
#define STRING_START "R\"===("

struct build {
    const struct order *order;
    const char *chip;
    const char *format;
    /* Whether the same messages have been sent before. */
    bool is_repeat;
    /* What is yet to be sent. */
    struct text log;
    /* The one under way or, for the steps after them, the last. */
    size_t compilation;
};

static void flush_log(struct build *build, size_t compilation)
{
    if (!build->is_repeat)
        send_build_log(compilation, &build->log);
    text_truncate(&build->log, 0);
}

/* Takes the output with that magic number, if the command succeeds and makes one. */
static bool run(struct build *build, const char *const *words, const struct ocloc_files *inputs,
                const char *magic, struct text *product)
{
    struct ocloc_files outputs = {0};
    announce_compiler("ocloc");
    const int code = ocloc_run(words, inputs, &outputs, &build->log);
    const struct text *found = code ? NULL : ocloc_files_find(&outputs, magic);
    if (found)
        text_add(product, found->data, found->length);
    else if (!code)
        text_put(&build->log, "error: ocloc made no binary with these options\n");
    else if (!build->log.length)
        text_format(&build->log, "error: ocloc failed with code %d\n", code);
    ocloc_files_free(&outputs);
    return found != NULL;
}

/* `mode` is one more word for ocloc, or NULL. */
static bool compile_with(struct build *build, const char *options, const struct text *input,
                         const char *mode, struct text *product)
{
    const js *fields = build->order->fields;
    char *major = xformat("%u", options_standard(options) / 100);
    const js *sets = js_get(fields, "internal_options");
    const char *internal = js_text_or(sets, major, js_text_or(sets, "any", ""));
    free(major);
    const char *const words[] = {
        "compile",     "-file",    "program", "-device",           build->chip, "-64", "--format",
        build->format, "-options", options,   "-internal_options", internal,    mode,  NULL};
    struct ocloc_files inputs = {0};
    ocloc_files_add(&inputs, "program", input->data, input->length);
    const bool good =
        run(build, words, &inputs, equal(mode, "-spv_only") ? SPIRV_MAGIC : ELF_MAGIC, product);
    ocloc_files_free(&inputs);
    return good;
}

static bool compile(struct build *build, const struct text *input, const char *mode,
                    struct text *product)
{
    char *options = offline_options(build->order, build->compilation);
    /* Without any options, ocloc would look for some in files. */
    const bool good = compile_with(build, *options ? options : " ", input, mode, product);
    free(options);
    return good;
}

/* An empty program in the same language shows whether the header fails by itself. */
static void examine_header(struct build *build)
{
    char *string = offline_options(build->order, build->compilation);
    struct build_options options = build_options_parse(string);
    free(string);
    const char *standard = "";
    for (size_t i = 0; i < options.count; i++)
        if (options.items[i].kind == BUILD_OPTION_STANDARD)
            standard = options.items[i].spelling;
    char *option = xformat(" %s", standard);
    struct build trial = {build->order, build->chip, build->format};
    struct text empty = {0};
    struct text product = {0};
    text_add(&empty, "\n", sizeof "\n");
    const bool good = compile_with(&trial, option, &empty, "-spv_only", &product);
    const char *error = good ? NULL : intel_log_header_error(&trial.log);
    if (error) {
        text_truncate(&build->log, 0);
        send_field(
            "skipped",
            js_format("this release of ocloc cannot compile its own header for the chip%s%s: "
                      "%.*s",
                      *standard ? " with" : "", *standard ? option : "", (int)strcspn(error, "\n"),
                      error));
    } else if (good && contains(build->log.data, "<command line>")) {
        /* Thousands of errors may follow from one macro. */
        intel_log_keep_first_error(&build->log);
        send_field("header_hint",
                   js_string("the error is in the compiler's own header, where a -D replaces "
                             "one of its words; rename that macro, or #define it in the source"));
    }
    text_free(&product);
    text_free(&empty);
    text_free(&trial.log);
    free(option);
    build_options_free(&options);
}

static bool compile_source(struct build *build, size_t compilation, const char *mode,
                           struct text *product)
{
    size_t length = 0;
    const char *bytes = compilation_text(build->order, compilation, &length);
    struct text source = {0};
    build->compilation = compilation;
    enter_compilation(build->order, compilation);
    text_add(&source, bytes, length);
    /* ocloc refuses an empty text, and wants the terminator. */
    if (!*text_view(&source))
        text_char(&source, '\n');
    text_char(&source, '\0');
    const bool is_taken = !contains(source.data, STRING_START);
    const bool good = is_taken && compile(build, &source, mode, product);
    if (!is_taken)
        send_field("skipped", js_string("ocloc cannot take a text that contains " STRING_START));
    else if (!good && intel_log_header_error(&build->log))
        examine_header(build);
    text_free(&source);
    return good;
}

static bool link_objects(struct build *build, const struct ocloc_files *objects,
                         struct text *bitcode)
{
    const char **words = xcalloc(2 * objects->count + 4, sizeof *words);
    size_t count = 0;
    words[count++] = "link";
    words[count++] = "-out_format";
    words[count++] = "LLVM_BC";
    for (size_t i = 0; i < objects->count; i++) {
        words[count++] = "-file";
        words[count++] = objects->items[i].name;
    }
    const bool good = run(build, words, objects, BITCODE_MAGIC, bitcode);
    free(words);
    return good;
}

/* The linker does not say why it fails. */
static void explain_link(struct build *build, const struct ocloc_files *objects)
{
    struct list names = {0};
    struct list duplicates = {0};
    for (size_t i = 0; i < objects->count; i++)
        spirv_exports(&objects->items[i].content, &names);
    list_sort(&names, 0);
    for (size_t i = 1; i < names.count; i++)
        if (equal(names.items[i - 1], names.items[i]))
            list_add_once(&duplicates, names.items[i]);
    if (duplicates.count)
        text_truncate(&build->log, 0);
    for (size_t i = 0; i < duplicates.count; i++)
        text_format(&build->log, "error: duplicate symbol: %s\n", duplicates.items[i]);
    list_free(&duplicates);
    list_free(&names);
}

static bool compile_and_link(struct build *build, struct text *binary)
{
    struct ocloc_files objects = {0};
    struct text bitcode = {0};
    bool good = true;
    for (size_t i = 0; i < compilation_count(build->order); i++) {
        char *name = xformat("object%zu", i);
        good =
            compile_source(build, i, "-spv_only", ocloc_files_add(&objects, name, "", 0)) && good;
        flush_log(build, i);
        free(name);
    }
    if (good && !link_objects(build, &objects, &bitcode)) {
        explain_link(build, &objects);
        good = false;
    }
    good = good && compile(build, &bitcode, "-llvm_input", binary);
    text_free(&bitcode);
    ocloc_files_free(&objects);
    return good;
}

static bool make_binary(struct build *build, struct text *binary)
{
    const js *program = js_get(build->order->fields, "program");
    if (!js_is(program, "form", "source"))
        return compile(build, &build->order->data, "-spirv_input", binary);
    return js_flag(program, "link") ? compile_and_link(build, binary)
                                    : compile_source(build, 0, NULL, binary);
}

static bool check_symbols(struct build *build, const struct zebin *zebin)
{
    for (size_t i = 0; i < zebin->undefined.count; i++)
        text_format(&build->log, "error: undefined symbol: %s\n", zebin->undefined.items[i]);
    return !zebin->undefined.count;
}

/* The driver's log is empty then. These are LLVM's words, which get a hint. */
static bool check_local_memory(struct build *build, const js *kernels)
{
    const uint64_t limit = js_uint_or(build->order->fields, "local_mem_size", UINT64_MAX);
    const uint64_t least = js_uint_or(build->order->fields, "least_local_mem_size", limit);
    bool fits = true;
    JS_EACH (kernel, kernels) {
        const uint64_t size = js_uint_or(js_get(kernel, "resources"), "local_mem_size", 0);
        if (size > limit)
            fits = fail(&build->log,
                        "error: local memory (%" PRIu64 ") exceeds limit (%" PRIu64
                        ") in function '%s'\n",
                        size, limit, js_text(kernel, "name"));
        else if (size > least)
            text_format(&build->log,
                        "warning: kernel '%s' needs %" PRIu64
                        " bytes of local memory, and whether this chip has that much is unknown\n",
                        js_text(kernel, "name"), size);
    }
    return fits;
}

static bool send_assembly(struct build *build, const struct text *binary, size_t kernel_count)
{
    static const char section[] = ".text.";
    struct ocloc_files inputs = {0};
    struct ocloc_files outputs = {0};
    struct text log = {0};
    struct text assembly = {0};
    size_t found = 0;
    ocloc_files_add(&inputs, "binary", binary->data, binary->length);
    announce_compiler("ocloc");
    ocloc_run((const char *[]){"disasm", "-file", "binary", "-device", build->chip, NULL}, &inputs,
              &outputs, &log);
    for (size_t i = 0; i < outputs.count; i++) {
        const char *name = strstr(outputs.items[i].name, section);
        if (!ends_with(name, ".asm"))
            continue;
        name += strlen(section);
        text_format(&assembly, "%s// %.*s\n%s", found++ ? "\n" : "",
                    (int)(strlen(name) - strlen(".asm")), name,
                    text_view(&outputs.items[i].content));
    }
    if (found < kernel_count)
        text_format(&build->log, "error: ocloc cannot disassemble the binary\n%s", text_view(&log));
    else
        send_product("assembly", assembly.data, assembly.length);
    text_free(&assembly);
    text_free(&log);
    ocloc_files_free(&outputs);
    ocloc_files_free(&inputs);
    return found >= kernel_count;
}

/* Only a zebin is read here, and the runtime of an older release wants its own format. */
static bool send_binary(struct build *build, const struct text *zebin)
{
    const js *program = js_get(build->order->fields, "program");
    struct build again = {build->order, build->chip, js_text(build->order->fields, "saved_format"),
                          true};
    if (!again.format) {
        send_product("binary", zebin->data, zebin->length);
        return true;
    }
    struct text binary = {0};
    build_directory_enter(program);
    const bool made = make_binary(&again, &binary);
    build_directory_leave(program);
    if (made)
        send_product("binary", binary.data, binary.length);
    else
        text_format(&build->log, "error: ocloc cannot make a binary of %s\n%s", again.format,
                    text_view(&again.log));
    text_free(&again.log);
    text_free(&binary);
    return made;
}

/* Returns OpenCL's name for what went wrong, or NULL. */
static const char *deliver(struct build *build, const struct text *binary)
{
    const js *wants = build->order->fields;
    struct zebin zebin = {0};
    const char *error = "CL_BUILD_PROGRAM_FAILURE";
    /* Release 24.35 ignores the format for Gen8 and the low-power chips after it. */
    const bool readable = zebin_read(binary, &zebin);
    if (!readable)
        send_field("skipped",
                   js_string("it compiles, but this release of ocloc makes no zebin for "
                             "the chip, so its kernels and whether it links are unknown"));
    js *kernels = intel_kernels(text_view(&zebin.info), text_view(&build->log), wants);
    if (!check_local_memory(build, kernels)) {
        error = "CL_OUT_OF_RESOURCES";
    } else if (readable && check_symbols(build, &zebin) &&
               (!js_flag(wants, "assembly") || send_assembly(build, binary, js_count(kernels))) &&
               (!js_flag(wants, "binary") || send_binary(build, binary))) {
        error = NULL;
        JS_EACH (kernel, kernels)
            send_field("kernel", js_share(kernel));
    }
    js_free(kernels);
    zebin_free(&zebin);
    return error;
}

void serve_ocloc_build(const struct order *order)
{
    const js *program = js_get(order->fields, "program");
    struct build build = {order, js_text_or(order->fields, "chip", ""), "zebin"};
    struct text binary = {0};
    announce("ocloc", NULL);
    if (!ocloc_load(order->fields, &build.log))
        die("%s", text_view(&build.log));
    build_directory_enter(program);
    const double started = clock_seconds();
    const bool made = make_binary(&build, &binary);
    send_field("build_seconds", js_real(clock_seconds() - started, 4));
    build_directory_leave(program);
    const char *error = made ? deliver(&build, &binary) : "CL_BUILD_PROGRAM_FAILURE";
    flush_log(&build, 0);
    if (error)
        send_build_failure(error);
    text_free(&build.log);
    text_free(&binary);
}

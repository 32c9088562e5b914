/* Builds a program as Intel's runtime would, with the checks that it makes after the compiler. */
#include "os/system.h"
#include "worker/building.h"
#include "worker/intel/intel.h"
#include "worker/intel/internal.h"

#include <inttypes.h>

#define ELF_MAGIC "\177ELF"
#define SPIRV_MAGIC "\003\002#\007"
#define BITCODE_MAGIC "BC\300\336"
/* ocloc drops all of a text that is outside a C++ string which starts so. */
#define STRING_START "R\"===("
#define ERROR_LABEL ": error: "

/* Every chip has at least this much local memory. */
enum { LEAST_LOCAL_MEMORY = 64 * 1024 };

/* One order while it is served. */
struct intel_build {
    const struct order *order;
    const struct ocloc_settings *settings;
    const char *format;
    /* Whether an earlier build has sent the same log. */
    bool is_repeat;
    /* The part of the log that is yet to be sent. */
    struct text log;
    /* The compilation under way or, for the steps that follow, the last. */
    size_t compilation;
};

static void flush_log(struct intel_build *build, size_t compilation)
{
    if (!build->is_repeat)
        send_build_log(compilation, build->log.data, build->log.length);
    text_truncate(&build->log, 0);
}

/* Takes the output with that magic number, if the command succeeds and makes one. */
static bool run(struct intel_build *build, const char *const *words,
                const struct ocloc_files *inputs, const char *magic, struct text *product)
{
    AUTO(ocloc_files_free) struct ocloc_files outputs = {0};
    announce_compiler("ocloc");
    const int code = ocloc_run(words, inputs, &outputs, &build->log);
    const struct text *found = code ? NULL : ocloc_files_find(&outputs, magic);
    if (found)
        text_add(product, found->data, found->length);
    else if (!code)
        text_put(&build->log, "error: ocloc made no binary with these options\n");
    else if (!build->log.length)
        text_format(&build->log, "error: ocloc failed with code %d\n", code);
    return found != NULL;
}

static void enable_offers(struct text *options, const struct list *offers, const char *prefix)
{
    EACH (name, offers->items, offers->count)
        if (starts_with(*name, prefix))
            text_format(options, ",+%s", *name);
}

/* An old ocloc, which has these offers from clprobe, sets up the compiler unlike its runtime. */
static char *internal_options(const struct list *offers, unsigned standard)
{
    struct text options = {0};
    if (!offers->count)
        return xstrdup("");
    text_put(&options, "-fpreserve-vec3-type -cl-ext=-all");
    enable_offers(&options, offers, "cl_");
    if (standard / 100 == 2)
        text_put(&options, ",+cl_khr_3d_image_writes");
    if (standard / 100 == 3)
        enable_offers(&options, offers, "__opencl_c_");
    return text_take(&options);
}

/* `mode` is one more word for ocloc, or NULL. */
static bool compile_with(struct intel_build *build, const char *options, const struct text *input,
                         const char *mode, struct text *product)
{
    AUTO_FREE char *internal =
        internal_options(&build->settings->runtime_offers, options_standard(options));
    const char *const words[] = {
        "compile",  "-file",       "program",  "-device", build->settings->chip, "-64",
        "--format", build->format, "-options", options,   "-internal_options",   internal,
        mode,       NULL};
    AUTO(ocloc_files_free) struct ocloc_files inputs = {0};
    ocloc_files_add(&inputs, "program", input->data, input->length);
    return run(build, words, &inputs, equal(mode, "-spv_only") ? SPIRV_MAGIC : ELF_MAGIC, product);
}

static bool compile(struct intel_build *build, const struct text *input, const char *mode,
                    struct text *product)
{
    AUTO_FREE char *options = offline_options(&build->order->build.program, build->compilation);
    /* Without any options, ocloc would look for some in files. */
    return compile_with(build, *options ? options : " ", input, mode, product);
}

static const char *start_of_line(const struct text *log, const char *at)
{
    while (at > log->data && at[-1] != '\n')
        at--;
    return at;
}

/* The log from its first error's message on, if that is in a header of the compiler; else NULL. */
static const char *error_in_header(const struct text *log)
{
    static const char *const headers[] = {"./opencl-c.h:", "./opencl-c-base.h:", "./CTHeader.h:"};
    const char *error = strstr(text_view(log), ERROR_LABEL);
    for (size_t i = 0; error && i < COUNT_OF(headers); i++)
        if (starts_with(start_of_line(log, error), headers[i]))
            return error + strlen(ERROR_LABEL);
    return NULL;
}

static void keep_first_error(struct text *log)
{
    const char *first = strstr(text_view(log), ERROR_LABEL);
    const char *second = first ? strstr(first + strcspn(first, "\n"), ERROR_LABEL) : NULL;
    if (second)
        text_truncate(log, (size_t)(start_of_line(log, second) - log->data));
}

/* An empty program in the same language shows whether the header fails by itself. */
static void examine_header(struct intel_build *build)
{
    AUTO_FREE char *string = offline_options(&build->order->build.program, build->compilation);
    AUTO(build_options_free) struct build_options options = build_options_parse(string);
    const char *standard = "";
    EACH (asked, options.items, options.count)
        if (asked->kind == BUILD_OPTION_STANDARD)
            standard = asked->spelling;
    AUTO_FREE char *option = xformat(" %s", standard);
    struct intel_build trial = {build->order, build->settings, build->format};
    AUTO(text_free) struct text empty = {0};
    AUTO(text_free) struct text product = {0};
    text_add(&empty, "\n", sizeof "\n");
    const bool good = compile_with(&trial, option, &empty, "-spv_only", &product);
    const char *error = good ? NULL : error_in_header(&trial.log);
    if (error) {
        text_truncate(&build->log, 0);
        char *reason = xformat(
            "this release of ocloc cannot compile its own header for the chip%s%s: %.*s",
            *standard ? " with" : "", *standard ? option : "", (int)strcspn(error, "\n"), error);
        send_answer((struct build_answer){.skipped = reason});
    } else if (good && contains(build->log.data, "<command line>")) {
        /* Thousands of errors may follow from one macro. */
        keep_first_error(&build->log);
        char *hint = xstrdup("the error is in the compiler's own header, where a -D replaces "
                             "one of its words; rename that macro, or #define it in the source");
        send_answer((struct build_answer){.header_hint = hint});
    }
    text_free(&trial.log);
}

static bool compile_source(struct intel_build *build, size_t compilation, const char *mode,
                           struct text *product)
{
    size_t length = 0;
    const char *bytes = compilation_text(build->order, compilation, &length);
    AUTO(text_free) struct text source = {0};
    build->compilation = compilation;
    enter_compilation(&build->order->build.program, compilation);
    text_add(&source, bytes, length);
    /* ocloc refuses an empty text, and wants the terminator. */
    if (!*text_view(&source))
        text_char(&source, '\n');
    text_char(&source, '\0');
    const bool is_taken = !contains(source.data, STRING_START);
    const bool good = is_taken && compile(build, &source, mode, product);
    if (!is_taken)
        send_answer((struct build_answer){
            .skipped = xstrdup("ocloc cannot take a text that contains " STRING_START)});
    else if (!good && error_in_header(&build->log))
        examine_header(build);
    return good;
}

static bool link_objects(struct intel_build *build, const struct ocloc_files *objects,
                         struct text *bitcode)
{
    AUTO_FREE const char **words = xcalloc(2 * objects->count + 4, sizeof *words);
    size_t count = 0;
    words[count++] = "link";
    words[count++] = "-out_format";
    words[count++] = "LLVM_BC";
    for (size_t i = 0; i < objects->count; i++) {
        words[count++] = "-file";
        words[count++] = objects->items[i].name;
    }
    return run(build, words, objects, BITCODE_MAGIC, bitcode);
}

/* The linker does not say why it fails. */
static void explain_link(struct intel_build *build, const struct ocloc_files *objects)
{
    AUTO(list_free) struct list names = {0};
    AUTO(map_free) struct map duplicates = {0};
    EACH (object, objects->items, objects->count)
        spirv_exports(&object->content, &names);
    list_sort(&names, 0);
    for (size_t i = 1; i < names.count; i++)
        if (equal(names.items[i - 1], names.items[i]))
            map_add(&duplicates, names.items[i]);
    if (map_count(&duplicates))
        text_truncate(&build->log, 0);
    MAP_EACH (name, &duplicates)
        text_format(&build->log, "error: duplicate symbol: %s\n", name->key);
}

static bool compile_and_link(struct intel_build *build, struct text *binary)
{
    AUTO(ocloc_files_free) struct ocloc_files objects = {0};
    AUTO(text_free) struct text bitcode = {0};
    bool good = true;
    for (size_t i = 0; i < compilation_count(&build->order->build.program); i++) {
        AUTO_FREE char *name = xformat("object%zu", i);
        good =
            compile_source(build, i, "-spv_only", ocloc_files_add(&objects, name, "", 0)) && good;
        flush_log(build, i);
    }
    if (good && !link_objects(build, &objects, &bitcode)) {
        explain_link(build, &objects);
        good = false;
    }
    return good && compile(build, &bitcode, "-llvm_input", binary);
}

static bool make_binary(struct intel_build *build, struct text *binary)
{
    const struct program_spec *spec = &build->order->build.program;
    build_directory_enter(spec);
    const bool made = spec->form != PROGRAM_SOURCE
                          ? compile(build, &build->order->data, "-spirv_input", binary)
                      : spec->link ? compile_and_link(build, binary)
                                   : compile_source(build, 0, NULL, binary);
    build_directory_leave(spec);
    return made;
}

static bool check_symbols(struct intel_build *build, const struct zebin *zebin)
{
    MAP_EACH (symbol, &zebin->undefined)
        text_format(&build->log, "error: undefined symbol: %s\n", symbol->key);
    return !map_count(&zebin->undefined);
}

/* The driver's log is empty for this failure. These are LLVM's words, which get a hint. */
static bool check_local_memory(struct intel_build *build, const struct kernels *kernels)
{
    const uint64_t limit = build->settings->local_memory_limit;
    bool fits = true;
    EACH (kernel, kernels->items, kernels->count) {
        const uint64_t size = kernel->resources[RESOURCE_LOCAL_MEMORY].value;
        if (limit && size > limit)
            fits = fail(&build->log,
                        "error: local memory (%" PRIu64 ") exceeds limit (%" PRIu64
                        ") in function '%s'\n",
                        size, limit, kernel->name);
        else if (!limit && size > LEAST_LOCAL_MEMORY)
            text_format(&build->log,
                        "warning: kernel '%s' needs %" PRIu64
                        " bytes of local memory, and whether this chip has that much is unknown\n",
                        kernel->name, size);
    }
    return fits;
}

static bool send_assembly(struct intel_build *build, const struct text *binary, size_t kernel_count)
{
    static const char section[] = ".text.";
    AUTO(ocloc_files_free) struct ocloc_files inputs = {0};
    AUTO(ocloc_files_free) struct ocloc_files outputs = {0};
    AUTO(text_free) struct text log = {0};
    AUTO(text_free) struct text assembly = {0};
    size_t found = 0;
    ocloc_files_add(&inputs, "binary", binary->data, binary->length);
    announce_compiler("ocloc");
    ocloc_run((const char *[]){"disasm", "-file", "binary", "-device", build->settings->chip, NULL},
              &inputs, &outputs, &log);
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
        send_product(RECORD_ASSEMBLY, assembly.data, assembly.length);
    return found >= kernel_count;
}

/* Runtime 22.43 crashes when it is asked for the arguments of a zebin's kernel. */
static bool send_binary(struct intel_build *build, const struct text *zebin)
{
    if (!build->settings->runtime_offers.count) {
        send_product(RECORD_BINARY, zebin->data, zebin->length);
        return true;
    }
    struct intel_build again = {build->order, build->settings, "patchtokens", .is_repeat = true};
    AUTO(text_free) struct text binary = {0};
    const bool made = make_binary(&again, &binary);
    if (made)
        send_product(RECORD_BINARY, binary.data, binary.length);
    else
        text_format(&build->log, "error: ocloc cannot make a binary of %s\n%s", again.format,
                    text_view(&again.log));
    text_free(&again.log);
    return made;
}

/* Returns OpenCL's name for what went wrong, or NULL. */
static const char *deliver(struct intel_build *build, const struct text *binary)
{
    const struct build_order *wants = &build->order->build;
    AUTO(zebin_free) struct zebin zebin = {0};
    /* Release 24.35 ignores the format for Gen8 and the low-power chips after it. */
    if (!zebin_read(binary, &zebin)) {
        char *reason = xstrdup("it compiles, but this release of ocloc makes no zebin for "
                               "the chip, so its kernels and whether it links are unknown");
        send_answer((struct build_answer){.skipped = reason});
        return "CL_BUILD_PROGRAM_FAILURE";
    }
    AUTO(kernels_free)
    struct kernels kernels = ze_info_kernels(text_view(&zebin.info), wants, text_view(&build->log),
                                             build->settings->register_size);
    if (!check_local_memory(build, &kernels))
        return "CL_OUT_OF_RESOURCES";
    if (!check_symbols(build, &zebin) ||
        (wants->assembly && !send_assembly(build, binary, kernels.count)) ||
        (wants->binary && !send_binary(build, binary)))
        return "CL_BUILD_PROGRAM_FAILURE";
    EACH (kernel, kernels.items, kernels.count)
        send_kernel(kernel);
    return NULL;
}

void serve_ocloc_build(const struct order *order)
{
    struct ocloc_settings settings = {0};
    struct intel_build build = {order, &settings, "zebin"};
    AUTO(text_free) struct text binary = {0};
    if (!ocloc_open(order, &settings))
        die("cannot load %s again", settings.library);
    const double started = clock_seconds();
    const bool made = make_binary(&build, &binary);
    send_answer((struct build_answer){.seconds = clock_seconds() - started});
    const char *error = made ? deliver(&build, &binary) : "CL_BUILD_PROGRAM_FAILURE";
    flush_log(&build, 0);
    if (error)
        send_failure("%s", error);
    text_free(&build.log);
    codec_release(&ocloc_settings_codec, &settings);
}

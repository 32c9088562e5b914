/* Turns an application's options into those that AMD's runtime gives its compiler. */
#include "worker/amd/internal.h"
#include "worker/building.h"

/* The real limit follows the card's memory. */
#define GLOBAL_VARIABLE_LIMIT "1073741824"

/* The options that the runtime takes besides OpenCL's, by its table in OPTIONS.def. */
enum amd_flag {
    AMD_FLAG_REFUSED,
    AMD_FLAG_LEVEL,
    AMD_FLAG_CODE_OBJECT,
    /* The option never reaches the compiler. */
    AMD_FLAG_IDLE,
    /* Only some releases take the option, or it steers the compiler as the target does not. */
    AMD_FLAG_UNCERTAIN,
};

/* The first match counts. A switch that starts with -f or -m also has a form with "no-". */
static const struct {
    enum amd_flag kind;
    const char *patterns;
} rows[] = {
    {AMD_FLAG_LEVEL, "-O[0-5sg]"},
    {AMD_FLAG_CODE_OBJECT, "-code-object-version=[45]"},
    {AMD_FLAG_IDLE,
     "-o -save-temps -save-temps=* -save-temps-all -save-temps-all=* -dump-prefix=* -dump-flags=* "
     "-fenable-dump -fbin-source -fbin-llvmir -fbin-cg -fbin-exe -fbin-as -fbin-encrypt -falias "
     "-fuse-jit -fforce-jit -m32 -m64 -time -frontend=* -spir-std=* -kernel=* -Wh,*"},
    {AMD_FLAG_UNCERTAIN,
     "-O -x -Wf,* -Wb,* -fuse-native* -fsanitize=* -mimage-support -legacy -binary_is_spirv "
     "-cl-internal-kernel -fc99-inline -finline -fbin-* -fsc-* -sc-* -scras=* -scopt=* -srt=* "
     "-apt=* -unroll-* -mfast-fma* -fmad-enable -ffma-enable -fdisable-avx -fper-pointer-uav "
     "-fuser-no-inline -flib-no-inline -kernel-cache* -just-kernel=* -force-wave-size-32 "
     "-force-wgp-mode -xnack"},
};

static enum amd_flag flag_of(const char *spelling)
{
    AUTO_FREE char *word = xstrndup(spelling, strcspn(spelling, " \t\r\n"));
    const bool negated = wildcard_matches("-[fm]no-*", word);
    AUTO_FREE char *name =
        negated ? xformat("%.2s%s", word, word + strlen("-fno-")) : xstrdup(word);
    EACH (row, rows, COUNT_OF(rows))
        if (has_pattern_for(row->patterns, name))
            return row->kind;
    return AMD_FLAG_REFUSED;
}

static enum comgr_language language_of(const struct build_options *asked, struct text *log)
{
    const char *standard = NULL;
    EACH (option, asked->items, asked->count)
        if (option->kind == BUILD_OPTION_STANDARD)
            standard = option->value;
    if (!standard || has_word("CL1.0 CL1.1 CL1.2", standard))
        return COMGR_OPENCL_1_2;
    if (!equal(standard, "CL2.0"))
        text_format(log, "error: the target does not take -cl-std=%s\n", standard);
    return COMGR_OPENCL_2_0;
}

/* Adds what the runtime passes on to clang. The options that are not OpenCL's go in `own`. */
static void add_common_options(struct amd_options *options, const struct build_options *asked,
                               struct list *own, char *level, struct text *log)
{
    EACH (option, asked->items, asked->count) {
        AUTO_FREE char *word = clang_argument(option);
        if (option->kind == BUILD_OPTION_STANDARD)
            continue;
        if (!word)
            list_add(own, option->spelling);
        else if (option->kind == BUILD_OPTION_UNDEFINE || option->kind == BUILD_OPTION_HEADER ||
                 (equal(word, "-cl-uniform-work-group-size") &&
                  options->language == COMGR_OPENCL_1_2))
            text_format(log, "Invalid build option: %s\n", word);
        else if (equal(word, "-cl-opt-disable"))
            *level = '0';
        else
            list_add(&options->compilation, word);
        /* The precompiled header takes the place of clang's own macros. */
        if (equal(word, "-cl-fast-relaxed-math"))
            list_add(&options->compilation, "-D__FAST_RELAXED_MATH__=1");
    }
}

static void add_own_flags(struct amd_options *options, const struct list *words, char level,
                          struct text *log)
{
    char code_object = comgr_code_object_version();
    for (size_t i = 0; i < words->count && !options->uncertain; i++) {
        const char *word = words->items[i];
        const enum amd_flag flag = flag_of(word);
        if (flag == AMD_FLAG_LEVEL)
            level = word[2];
        else if (flag == AMD_FLAG_CODE_OBJECT)
            code_object = word[strlen(word) - 1];
        else if (flag == AMD_FLAG_UNCERTAIN && !log->length)
            options->uncertain = xstrdup(word);
        else if (flag != AMD_FLAG_IDLE && flag != AMD_FLAG_UNCERTAIN)
            text_format(log, "Invalid build option: %s\n", word);
    }
    list_add_owned(&options->compilation, xformat("-O%c", level));
    list_add_owned(&options->compilation, xformat("-mcode-object-version=%c", code_object));
}

static void add_extensions(struct list *words)
{
    AUTO(list_free) struct list names = {0};
    struct text enabled = {0};
    list_split(&names, AMD_EXTENSIONS, " ");
    EACH (name, names.items, names.count)
        /* The header defines this extension itself. */
        if (!equal(*name, "cl_khr_depth_images"))
            text_format(&enabled, "%s+%s", enabled.length ? "," : "-cl-ext=", *name);
    list_add(words, "-Xclang");
    list_add_owned(words, text_take(&enabled));
}

struct amd_options amd_options_make(const struct amd_settings *settings, const char *string,
                                    struct text *log)
{
    AUTO(build_options_free) struct build_options asked = build_options_parse(string);
    AUTO(list_free) struct list own = {0};
    struct amd_options options = {language_of(&asked, log)};
    struct list *compilation = &options.compilation;
    char level = '3';
    list_add(compilation, "-cl-kernel-arg-info");
    add_common_options(&options, &asked, &own, &level, log);
    add_own_flags(&options, &own, level, log);
    if (settings->wavefront == 64)
        list_split(compilation, "-mcumode -mwavefrontsize64", " ");

    /* Both stages get the options so far. That includes -I, of which the second warns. */
    list_extend(&options.code_generation, compilation);
    list_split(&options.code_generation, "-mllvm -amdgpu-internalize-symbols", " ");

    list_split(compilation, "-mllvm -amdgpu-prelink -D__OPENCL_VERSION__=200", " ");
    if (settings->images)
        list_add(compilation, "-D__IMAGE_SUPPORT__=1");
    if (options.language == COMGR_OPENCL_2_0)
        list_add(compilation, "-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=" GLOBAL_VARIABLE_LIMIT);
    add_extensions(compilation);
    return options;
}

void amd_options_free(struct amd_options *options)
{
    list_free(&options->compilation);
    list_free(&options->code_generation);
    free(options->uncertain);
}

#include "worker/amd/options.h"

#include "worker/amd/flags.h"
#include "worker/clang/options.h"

/* The real one follows the card's memory. */
#define GLOBAL_VARIABLE_LIMIT "1073741824"

static enum comgr_language language_of(const char *standard, struct text *log)
{
    if (!standard || has_word("CL1.0 CL1.1 CL1.2", standard))
        return COMGR_OPENCL_1_2;
    if (!equal(standard, "CL2.0"))
        text_format(log, "error: the target does not take -cl-std=%s\n", standard);
    return COMGR_OPENCL_2_0;
}

/* Keeps the words that the runtime passes on to clang, and returns the level of optimisation. */
static char sort_words(const struct list *words, enum comgr_language language, struct list *passed,
                       struct text *log)
{
    char level = '3';
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (starts_with(word, "-U") || starts_with(word, "--include=") ||
            (equal(word, "-cl-uniform-work-group-size") && language == COMGR_OPENCL_1_2))
            text_format(log, "Invalid build option: %s\n", word);
        else if (equal(word, "-cl-opt-disable"))
            level = '0';
        else
            list_add(passed, word);
        /* The precompiled header takes the place of clang's own macros. */
        if (equal(word, "-cl-fast-relaxed-math"))
            list_add(passed, "-D__FAST_RELAXED_MATH__=1");
    }
    return level;
}

static void add_own_flags(struct amd_options *options, const struct list *words, char level,
                          struct text *log)
{
    char code_object = comgr_code_object_version();
    for (size_t i = 0; i < words->count && !options->uncertain; i++) {
        const char *word = words->items[i];
        const enum amd_flag flag = amd_flag_of(word);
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

/* The options that both stages get. Even -I goes to both, where the second warns of it. */
static void add_users_options(struct amd_options *options, const char *string, struct text *log)
{
    struct list words = {0};
    struct list others = {0};
    char *standard = NULL;
    clang_options_parse(string, &words, &standard, &others);
    options->language = language_of(standard, log);
    const char level = sort_words(&words, options->language, &options->compilation, log);
    add_own_flags(options, &others, level, log);
    free(standard);
    list_free(&others);
    list_free(&words);
}

static void add_extensions(struct list *words, const char *extensions)
{
    struct list names = {0};
    struct text enabled = {0};
    list_split(&names, extensions, " ");
    for (size_t i = 0; i < names.count; i++)
        /* The header defines this one. */
        if (!equal(names.items[i], "cl_khr_depth_images"))
            text_format(&enabled, "%s+%s", enabled.length ? "," : "-cl-ext=", names.items[i]);
    list_add(words, "-Xclang");
    list_add_owned(words, text_take(&enabled));
    list_free(&names);
}

bool amd_options_make(struct amd_options *options, const js *fields, const char *string,
                      struct text *log)
{
    struct list *compilation = &options->compilation;
    *options = (struct amd_options){0};
    list_add(compilation, "-cl-kernel-arg-info");
    add_users_options(options, string, log);
    if (js_uint_or(fields, "wavefront", 0) == 64)
        list_split(compilation, "-mcumode -mwavefrontsize64", " ");

    list_extend(&options->code_generation, compilation);
    list_split(&options->code_generation, "-mllvm -amdgpu-internalize-symbols", " ");

    list_split(compilation, "-mllvm -amdgpu-prelink -D__OPENCL_VERSION__=200", " ");
    if (js_flag(fields, "images"))
        list_add(compilation, "-D__IMAGE_SUPPORT__=1");
    if (options->language == COMGR_OPENCL_2_0)
        list_add(compilation, "-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=" GLOBAL_VARIABLE_LIMIT);
    add_extensions(compilation, js_text(fields, "extensions"));
    return !log->length;
}

void amd_options_free(struct amd_options *options)
{
    list_free(&options->compilation);
    list_free(&options->code_generation);
    free(options->uncertain);
}

#include "worker/amd/trials.h"

#include "os/file.h"
#include "worker/amd/internal.header.h"

/* Every version knows this chip, and the header is the same for all. */
#define CHIP "gfx900"

static struct comgr_set with_header(const char *source, enum comgr_language language,
                                    struct text *header)
{
    const struct comgr_step step = {COMGR_ADD_HEADERS, CHIP, language, NULL};
    const struct comgr_set input = comgr_set_new();
    const struct comgr_set files = comgr_set_new();
    struct text log = {0};
    comgr_set_add(input, COMGR_SOURCE, "CompileSource", source, strlen(source));
    if (comgr_run(&step, input, files, &log))
        comgr_header_mend(files, header);
    text_free(&log);
    comgr_set_free(input);
    return files;
}

static bool fails_with(struct comgr_set files, enum comgr_language language, const char *words)
{
    const struct comgr_step step = {COMGR_COMPILE, CHIP, language, NULL};
    const struct comgr_set output = comgr_set_new();
    struct text log = {0};
    const bool failed = !comgr_run(&step, files, output, &log) && contains(log.data, words);
    text_free(&log);
    comgr_set_free(output);
    return failed;
}

char *amd_missing_header(void)
{
    struct text header = {0};
    const struct comgr_set files =
        with_header("int f(void) { return CLK_LOCAL_MEM_FENCE; }\n", COMGR_OPENCL_1_2, &header);
    char *path = comgr_header_base(&header);
    if (path &&
        (path_exists(path) || !fails_with(files, COMGR_OPENCL_1_2, "could not find file"))) {
        free(path);
        path = NULL;
    }
    comgr_set_free(files);
    text_free(&header);
    return path;
}

bool amd_lacks_image_functions(enum comgr_language language)
{
    static struct {
        bool tried;
        bool lacks;
    } answers[COMGR_OPENCL_2_0 + 1];
    if (!answers[language].tried) {
        struct text header = {0};
        const struct comgr_set files = with_header(
            "float4 f(read_only image1d_t i) { return read_imagef(i, 0); }\n", language, &header);
        answers[language].tried = true;
        answers[language].lacks = fails_with(files, language, "'read_imagef'");
        comgr_set_free(files);
        text_free(&header);
    }
    return answers[language].lacks;
}

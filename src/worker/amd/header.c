/* Finds and mends the faults of comgr's precompiled header. */
#include "os/file.h"
#include "worker/amd/internal.h"

#define BASE_HEADER "/include/opencl-c-base.h"
#define AFTER_PREFIX "/lib/clang/"
/* Every version knows this chip, and the header is the same for all. */
#define TRIAL_CHIP "gfx900"

enum { PLACEHOLDER_LENGTH = 255 };

static bool are_zeros(const char *bytes, size_t count)
{
    while (count && !bytes[count - 1])
        count--;
    return !count;
}

/* `inside` is the offset of one of the path's slashes. */
static char *path_around(const struct text *header, size_t inside)
{
    while (inside && header->data[inside - 1])
        inside--;
    return strchr(header->data + inside, '/');
}

/*
 * conda shortens a placeholder in the library's paths to the real prefix, as if each were a C
 * string. In the header they are not, so whatever needs a place in opencl-c-base.h fails. This
 * gives a path its length back, with slashes.
 */
static bool mend_path(struct text *header, char *path)
{
    const char *suffix = strstr(path, AFTER_PREFIX);
    if (!suffix || suffix - path >= PLACEHOLDER_LENGTH)
        return false;
    const size_t lost = PLACEHOLDER_LENGTH - (size_t)(suffix - path);
    const size_t length = strlen(path);
    const size_t end = (size_t)(path - header->data) + length;
    if (lost > header->length - end || !are_zeros(header->data + end, lost))
        return false;
    memmove(path + lost, path, length);
    memset(path, '/', lost);
    return true;
}

void amd_mend_header(struct comgr_set files)
{
    bool mended = false;
    AUTO(text_free) struct text header = {0};
    comgr_set_read(files, COMGR_PRECOMPILED_HEADER, &header);
    for (size_t offset = 0; offset < header.length; offset++) {
        const char *found = find_bytes(header.data + offset, header.length - offset, BASE_HEADER,
                                       strlen(BASE_HEADER));
        if (!found)
            break;
        offset = (size_t)(found - header.data);
        mended |= mend_path(&header, path_around(&header, offset));
    }
    if (mended)
        comgr_set_write(files, COMGR_PRECOMPILED_HEADER, &header);
}

static struct comgr_set with_header(const char *source, enum comgr_language language)
{
    AUTO(comgr_set_free) const struct comgr_set input = comgr_set_new();
    AUTO(text_free) struct text log = {0};
    const struct comgr_set files = comgr_set_new();
    comgr_set_add(input, COMGR_SOURCE, "CompileSource", source, strlen(source));
    if (comgr_run(&(struct comgr_step){COMGR_ADD_HEADERS, TRIAL_CHIP, language}, input, files,
                  &log))
        amd_mend_header(files);
    return files;
}

static bool fails_with(struct comgr_set files, enum comgr_language language, const char *words)
{
    const struct comgr_step step = {COMGR_COMPILE, TRIAL_CHIP, language};
    AUTO(comgr_set_free) const struct comgr_set output = comgr_set_new();
    AUTO(text_free) struct text log = {0};
    return !comgr_run(&step, files, output, &log) && contains(log.data, words);
}

/* Some builds of comgr read the file as soon as one of its macros is used. */
char *amd_missing_header(void)
{
    AUTO(comgr_set_free)
    const struct comgr_set files =
        with_header("int f(void) { return CLK_LOCAL_MEM_FENCE; }\n", COMGR_OPENCL_1_2);
    AUTO(text_free) struct text header = {0};
    comgr_set_read(files, COMGR_PRECOMPILED_HEADER, &header);
    const char *found =
        find_bytes(text_view(&header), header.length, BASE_HEADER, strlen(BASE_HEADER));
    if (!found)
        return NULL;
    const char *start = path_around(&header, (size_t)(found - header.data));
    while (start < found && start[1] == '/')
        start++;
    AUTO_FREE char *path = xstrndup(start, (size_t)(found - start) + strlen(BASE_HEADER));
    return !path_exists(path) && fails_with(files, COMGR_OPENCL_1_2, "could not find file")
               ? xstrdup(path)
               : NULL;
}

bool amd_lacks_image_functions(enum comgr_language language)
{
    static enum answer lacks[COMGR_OPENCL_2_0 + 1];
    if (lacks[language] == ANSWER_UNKNOWN) {
        AUTO(comgr_set_free)
        const struct comgr_set files = with_header(
            "float4 f(read_only image1d_t i) { return read_imagef(i, 0); }\n", language);
        lacks[language] = answer_of(fails_with(files, language, "'read_imagef'"));
    }
    return lacks[language] == ANSWER_YES;
}

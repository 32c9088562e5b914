/* Files that hold numbers in some format, and so must not be taken for a buffer's raw bytes. */
#include "base/path.h"
#include "base/unicode.h"
#include "run/values/parse.h"

static bool has_ending(const char *path, const char *ending)
{
    return equal_nocase(strrchr(path_base(path), '.'), ending);
}

bool is_named_as_array(const char *path)
{
    return has_ending(path, ".npy");
}

bool is_named_as_text(const char *path)
{
    return has_ending(path, ".csv") || has_ending(path, ".tsv") || has_ending(path, ".txt") ||
           has_ending(path, ".json");
}

/* A zip archive whose first member is an .npy file. */
static bool is_npz(const struct text *content)
{
    enum { NAME_LENGTH_AT = 26, NAME_AT = 30, ENDING = 4 };
    if (!starts_with(content->data, "PK\3\4") || content->length < NAME_AT)
        return false;
    const unsigned char *field = (const unsigned char *)content->data + NAME_LENGTH_AT;
    const size_t end = NAME_AT + (size_t)(field[0] | field[1] << 8);
    return end <= content->length && memcmp(content->data + end - ENDING, ".npy", ENDING) == 0;
}

static bool is_plain_text(const struct text *content)
{
    for (size_t i = 0; i < content->length; i++) {
        const unsigned char byte = (unsigned char)content->data[i];
        if (byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n')
            return false;
    }
    return content->length > 0;
}

/* Only the last line must be numbers, since a table may have headings or comments. */
static bool is_text_of_numbers(const struct text *content)
{
    static const char separators[] = " \t\r\n,;[]()";
    if (!is_plain_text(content) || !utf8_valid(content->data, content->length) ||
        !(strpbrk(content->data, separators) || strchr(content->data, '.')))
        return false;
    const char *end = content->data + content->length;
    while (end > content->data && strchr(separators, end[-1]))
        end--;
    const char *at = end;
    while (at > content->data && at[-1] != '\n')
        at--;
    bool numbers = at < end;
    while (numbers && at < end) {
        at += strspn(at, separators);
        AUTO_FREE char *word = xstrndup(at, strcspn(at, separators));
        numbers = number_parse(word, &(struct number){0});
        at += strlen(word);
    }
    return numbers;
}

/* Raw numbers can start with any bytes, so a short magic number counts only with its ending. */
static const char *format_of(const char *path, const struct text *content)
{
    static const struct {
        const char *magic;
        const char *ending;
        const char *format;
    } formats[] = {
        {"\x89HDF\r\n\x1A\n", NULL, "an HDF5 file"}, {"\x89PNG\r\n\x1A\n", NULL, "a PNG image"},
        {"MATLAB ", ".mat", "a MATLAB file"},        {"\x1F\x8B", ".gz", "compressed"},
        {"PK\3\4", ".zip", "a zip archive"},         {"PK\3\4", ".pt", "a PyTorch archive"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (starts_with(content->data, formats[i].magic) &&
            (!formats[i].ending || has_ending(path, formats[i].ending)))
            return formats[i].format;
    return is_named_as_text(path) && is_plain_text(content) ? "text" : NULL;
}

bool check_is_raw(const char *path, const struct text *content, bool for_bytes, struct text *error)
{
    if (is_npz(content) || has_ending(path, ".npz"))
        return fail(error,
                    "%s is an .npz archive of arrays; take one out with unzip, or save it with "
                    "numpy.save, and name that .npy file",
                    path);
    const char *format = for_bytes ? NULL : format_of(path, content);
    return !format ||
           fail(error, "%s is %s, not raw numbers; save its array as an .npy file", path, format);
}

bool check_is_not_numerals(const char *path, const struct text *content, struct text *error)
{
    return has_ending(path, ".raw") || has_ending(path, ".bin") || !is_text_of_numbers(content) ||
           fail(error,
                "%s is text, not raw numbers; save its array as an .npy file, or end its name in "
                ".raw if these bytes are meant",
                path);
}

bool check_save_name(const char *path, bool is_image, struct text *error)
{
    static const char *const pictures[] = {".png",  ".jpg", ".jpeg", ".bmp", ".tif",
                                           ".tiff", ".ppm", ".pgm",  ".exr"};
    bool promises_format = has_ending(path, ".npz");
    for (size_t i = 0; is_image && i < COUNT_OF(pictures); i++)
        promises_format |= has_ending(path, pictures[i]);
    return !promises_format || fail(error,
                                    "clprobe writes no %s files; end the name in .npy for an "
                                    "array, or in .raw for bytes",
                                    strrchr(path, '.'));
}

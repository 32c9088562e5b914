#include "os/file.h"

#include <errno.h>
#include <iconv.h>

static bool convert(struct text *content, const char *encoding, struct text *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return fail(error, "it is %s, which this system cannot convert (%s); save it as UTF-8",
                    encoding, strerror(errno));
    /* Two bytes of UTF-16 make at most three of UTF-8. */
    size_t room = content->length / 2 * 3;
    size_t left = content->length;
    struct text converted = {0};
    char *from = content->data;
    char *to = text_extend(&converted, room);
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    text_truncate(&converted, converted.length - room);
    text_free(content);
    *content = converted;
    return !left || fail(error, "it starts as %s, but is cut short or not valid in line %zu",
                         encoding, line_at(content, content->length));
}

bool saved_text_to_utf8(struct text *content, struct text *error)
{
    const char *encoding = utf16_encoding(content);
    if (encoding && !convert(content, encoding, error))
        return false;
    if (starts_with(content->data, UTF8_BOM)) {
        const size_t length = content->length - strlen(UTF8_BOM);
        memmove(content->data, content->data + strlen(UTF8_BOM), length);
        text_truncate(content, length);
    }
    const size_t before_nul = strlen(text_view(content));
    return before_nul == content->length ||
           fail(error,
                "line %zu has a NUL byte; if the file is text, it is probably UTF-16 without a "
                "BOM, or UTF-32: save it as UTF-8",
                line_at(content, before_nul));
}

#include "base/unicode.h"
#include "os/native.h"

#include <errno.h>
#include <iconv.h>

bool utf16_to_utf8(struct text *content, const char *encoding, struct text *error)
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

#include "os/file.h"
#include "os/native.h"

bool saved_text_to_utf8(struct text *content, struct text *error)
{
    const char *encoding = utf16_encoding(content);
    if (encoding && !utf16_to_utf8(content, encoding, error))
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

#include "os/width.h"

#include "base/unicode.h"

#include <locale.h>
#include <wchar.h>

/* Files are UTF-8 whatever the user's locale is, so their widths must not depend on it. */
static size_t character_width(uint32_t code)
{
    static bool prepared;
    if (code < 0x300)
        return 1;
    if (!prepared && !setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
    prepared = true;
    const int width = wcwidth((wchar_t)code);
    return width < 0 ? 1 : (size_t)width;
}

size_t display_width(const char *bytes, size_t length)
{
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        const size_t step = utf8_decode(bytes + at, length - at, &code);
        if (step && !unicode_is_control(code))
            width += character_width(code);
        else
            width += strlen(step > 1 ? "\\u0000" : "\\x00");
        at += size_max(step, 1);
    }
    return width;
}

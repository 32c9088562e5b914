#include "render/build/applies_to.h"

#include "render/terminal/terminal.h"

enum { FEW_DEVICES = 4, MOST_NAMES = 8, NAMES_OF_MANY = 4 };

char *devices_text(const js *builds, const struct merged *merged, const js *devices)
{
    struct list ids = {0};
    struct text text = {0};
    merged_devices(builds, merged, devices, &ids);
    const bool by_exception = ids.count > FEW_DEVICES && ids.count * 3 >= js_count(devices) * 2;
    JS_MEMBERS (device, devices) {
        if (list_has(&ids, device.key) != by_exception) {
            text_put(&text, text.length ? ", " : by_exception ? "all but " : "");
            text_put(&text, device.key);
        }
    }
    if (!text.length)
        text_format(&text, "all %zu", ids.count);
    list_free(&ids);
    return text_take(&text);
}

void program_names(const js *builds, const struct merged *merged, const js *devices,
                   struct list *names)
{
    const size_t count = merged_program_count(builds, merged);
    const size_t named = count > MOST_NAMES ? NAMES_OF_MANY : count;
    char *whole = devices ? devices_text(builds, merged, devices) : NULL;
    for (size_t at = 0, done = 0; done < named; done++) {
        const struct merged part = {.builds = &merged->builds[at],
                                    .build_count = merged_program_length(builds, merged, at)};
        const char *name = build_name(js_at(builds, merged->builds[at]));
        char *own = devices ? devices_text(builds, &part, devices) : NULL;
        list_add_owned(names,
                       own && !equal(own, whole) ? xformat("%s [%s]", name, own) : xstrdup(name));
        free(own);
        at += part.build_count;
    }
    if (named < count)
        list_add_owned(names, xformat("and %zu more", count - named));
    free(whole);
}

void put_names(enum stream stream, enum style style, size_t indent, const struct list *names)
{
    for (size_t i = 0; i < names->count; i++) {
        char *phrase = xformat("%s%s", names->items[i], i + 1 < names->count ? "," : "");
        put_phrase(stream, style, current_column(stream) > 0, indent, phrase);
        free(phrase);
    }
}

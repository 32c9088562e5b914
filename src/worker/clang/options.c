#include "worker/clang/options.h"

/* As one word, a value cannot be taken for an option or a response file. */
char *clang_argument(const struct build_option *option)
{
    switch (option->kind) {
    case BUILD_OPTION_DEFINE:
    case BUILD_OPTION_UNDEFINE:
    case BUILD_OPTION_DIRECTORY:
        return xformat("%s%s", option->name, option->value);
    case BUILD_OPTION_HEADER:
        return xformat("--include=%s", option->value);
    case BUILD_OPTION_FLAG:
        /* This one only lifts a demand on the device, and clang does not know it. */
        return equal(option->name, "-cl-no-subgroup-ifp") ? NULL : xstrdup(option->name);
    default:
        return NULL;
    }
}

void clang_options_parse(const char *string, struct list *arguments, char **standard,
                         struct list *others)
{
    struct build_options options = build_options_parse(string);
    for (size_t i = 0; i < options.count; i++) {
        const struct build_option *option = &options.items[i];
        char *argument = clang_argument(option);
        if (argument) {
            list_add_owned(arguments, argument);
        } else if (option->kind == BUILD_OPTION_STANDARD) {
            free(*standard);
            *standard = xstrdup(option->value);
        } else {
            list_add(others, option->spelling);
        }
    }
    build_options_free(&options);
}

/* Reads [TYPE:]VALUE. */
#include "run/values/parse.h"

/* OpenCL's constants. */
enum { ADDRESS_NONE = 0x1130, ADDRESS_CLAMP_TO_EDGE, FILTER_NEAREST = 0x1140, FILTER_LINEAR };

static bool parse_sampler(const char *spec, struct launch_sampler *sampler, struct text *error)
{
    /* In the order of OpenCL's constants. */
    static const char *const modes[] = {"none", "clamp_to_edge", "clamp", "repeat",
                                        "mirrored_repeat"};
    *sampler =
        (struct launch_sampler){.addressing = ADDRESS_CLAMP_TO_EDGE, .filter = FILTER_NEAREST};
    AUTO(list_free) struct list words = {0};
    list_split(&words, spec, ":,");
    EACH (word, words.items, words.count) {
        unsigned mode = 0;
        while (mode < COUNT_OF(modes) && !equal(modes[mode], *word))
            mode++;
        if (mode < COUNT_OF(modes))
            sampler->addressing = ADDRESS_NONE + mode;
        else if (has_word("nearest linear", *word))
            sampler->filter = equal(*word, "linear") ? FILTER_LINEAR : FILTER_NEAREST;
        else if (equal(*word, "normalized"))
            sampler->normalized = true;
        else
            return fail(
                error,
                "a sampler takes normalized, nearest, linear, none, clamp, clamp_to_edge, repeat "
                "and mirrored_repeat, not '%s'",
                *word);
    }
    return true;
}

bool value_parse(const char *spec, const struct value_context *context, struct value *value,
                 struct text *error)
{
    const size_t first = strcspn(spec, ":");
    const struct data_type named =
        spec[first] ? data_type_named(spec, first) : (struct data_type){0};
    *value = (struct value){.type = named.scalar ? named : context->type};
    spec += named.scalar ? first + 1 : 0;

    if (equal(spec, "null")) {
        value->kind = VALUE_NULL;
        return true;
    }
    if (starts_with(spec, "local:")) {
        uint64_t bytes = 0;
        value->kind = VALUE_LOCAL;
        if (!parse_quantity(spec + strlen("local:"), &bytes) || !bytes || bytes > UINT32_MAX)
            return fail(error, "write local memory as local:BYTES, from 1 byte to 4 GiB");
        value->count = (size_t)bytes;
        return true;
    }
    if (equal(spec, "sampler") || starts_with(spec, "sampler:")) {
        *value = (struct value){.kind = VALUE_SAMPLER};
        return parse_sampler(spec + strlen("sampler"), &value->sampler, error);
    }
    const struct value_parser parser = {context, value, error, image_is_meant(spec, context)};
    return parser.for_image ? parse_image(&parser, spec) : parse_data(&parser, spec);
}

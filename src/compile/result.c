#include "compile/result.h"

#include "compile/headers/headers.h"

struct result *result_new(const struct recipe *recipe, const struct compiler *compiler)
{
    struct result *result = xcalloc(1, sizeof *result);
    result->build = (struct build){.device = xstrdup(id_of(compiler->device.entry)),
                                   .verbatim = recipe->options.verbatim,
                                   .seconds = -1};
    list_extend(&result->build.identical_devices, &compiler->identical);
    list_extend(&result->build.files, &recipe->files);
    return result;
}

struct result *result_share(struct result *result)
{
    result->shares++;
    return result;
}

void result_free(struct result *result)
{
    if (!result || result->shares--)
        return;
    build_free(&result->build);
    map_free(&result->observed);
    text_free(&result->binary);
    text_free(&result->assembly);
    program_spec_free(&result->launchable.spec);
    text_free(&result->launchable.bytes);
    temporaries_remove(&result->launchable.temporaries);
    free(result);
}

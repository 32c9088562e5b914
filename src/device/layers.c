/* The layers that a loader puts between a program and its drivers. */
#include "device/loader.h"

#include "os/file.h"
#include "os/scratch.h"

static char *layer_directory(const struct loader *loader, const char *root)
{
    const char *chosen = getenv("OPENCL_LAYER_PATH");
    if (!loader->layer_directory)
        return NULL;
    if (chosen && *chosen)
        return xstrdup(chosen);
    /* Only ocl-icd takes an empty value for none. */
    if (chosen && loader->family != LOADER_OCL_ICD)
        return NULL;
    return xformat("%s%s", root, loader->layer_directory);
}

void layers_discover(struct host *host, const char *root)
{
    host->layer_directory = layer_directory(&host->loader, root);
    AUTO(list_free) struct list names = {0};
    if (host->layer_directory)
        directory_list(host->layer_directory, &names);
    list_sort(&names, 0);
    EACH (name, names.items, names.count) {
        if (!ends_with(*name, ".lay"))
            continue;
        char *file = path_join(host->layer_directory, *name);
        *APPEND(host->layers, host->layer_count) = (struct layer){file, file_first_line(file)};
    }
    AUTO(list_free) struct list libraries = {0};
    if (loader_reads(&host->loader, "OPENCL_LAYERS"))
        path_list_split(&libraries, getenv("OPENCL_LAYERS"));
    EACH (library, libraries.items, libraries.count)
        APPEND(host->layers, host->layer_count)->library = xstrdup(*library);
}

void team_without_layers(struct team *team)
{
    team_set_variable(team, "OPENCL_LAYERS", NULL);
    team_set_variable(team, "OPENCL_LAYER_PATH", "/dev/null/none");
}

/* The loader may choke on the file itself, so what cannot be copied, such as a FIFO, is linked. */
static bool reproduce_file(const char *original, const char *path)
{
    AUTO(text_free) struct text content = {0};
    if (is_regular_file(original) && file_read(original, MIB, &content, NULL))
        return file_replace(path, text_view(&content), content.length, NULL);
    AUTO_FREE char *target = path_resolve(original);
    return make_link(target, path);
}

void team_with_one_layer(struct team *team, const struct layer *layer)
{
    team_without_layers(team);
    if (!layer->file) {
        team_set_variable(team, "OPENCL_LAYERS", layer->library);
        return;
    }
    AUTO_FREE char *directory = scratch_path(".layers");
    AUTO_FREE char *only = path_join(directory, "only.lay");
    if (make_directory(directory) && reproduce_file(layer->file, only))
        team_set_variable(team, "OPENCL_LAYER_PATH", directory);
}

void team_with_all_layers(struct team *team, const struct host *host)
{
    team_set_variable(team, "OPENCL_LAYERS", getenv("OPENCL_LAYERS"));
    team_set_variable(team, "OPENCL_LAYER_PATH",
                      string_or(host->layer_directory, getenv("OPENCL_LAYER_PATH")));
}

#include "device/layers.h"

#include "os/file.h"
#include "os/scratch.h"

char *layer_directory(const js *loader, const char *root)
{
    const char *chosen = getenv("OPENCL_LAYER_PATH");
    if (!js_text(loader, "layer_directory"))
        return NULL;
    if (chosen && *chosen)
        return xstrdup(chosen);
    if (chosen && !js_is(loader, "family", "ocl-icd"))
        return NULL;
    return xformat("%s%s", root, js_text(loader, "layer_directory"));
}

static void add_layer(js *layers, const char *file, const char *library)
{
    js *layer = js_push(layers, js_object());
    js_set_text(layer, "file", file);
    js_set_text(layer, "library", library);
}

js *layers_discover(const js *loader, const char *directory)
{
    js *layers = js_array();
    struct list names = {0};
    if (directory)
        directory_list(directory, &names);
    list_sort(&names, 0);
    for (size_t i = 0; i < names.count; i++) {
        if (!ends_with(names.items[i], ".lay"))
            continue;
        char *path = path_join(directory, names.items[i]);
        char *library = file_first_line(path);
        add_layer(layers, path, library);
        free(library);
        free(path);
    }
    list_free(&names);

    struct list libraries = {0};
    if (js_has_string(js_get(loader, "variables"), "OPENCL_LAYERS"))
        list_split(&libraries, getenv("OPENCL_LAYERS"), ":");
    for (size_t i = 0; i < libraries.count; i++)
        add_layer(layers, NULL, libraries.items[i]);
    list_free(&libraries);
    return layers;
}

void team_without_layers(struct team *team)
{
    team_set_variable(team, "OPENCL_LAYERS", NULL);
    team_set_variable(team, "OPENCL_LAYER_PATH", "/dev/null/none");
}

void team_with_one_layer(struct team *team, const js *layer)
{
    team_without_layers(team);
    if (!js_text(layer, "file")) {
        team_set_variable(team, "OPENCL_LAYERS", js_text(layer, "library"));
        return;
    }
    /* The loader gets the file itself, which may be what it chokes on. */
    char *file = path_resolve(js_text(layer, "file"));
    char *directory = scratch_path(".layers");
    char *link = path_join(directory, "only.lay");
    if (make_directory(directory) && make_link(file, link))
        team_set_variable(team, "OPENCL_LAYER_PATH", directory);
    free(link);
    free(directory);
    free(file);
}

void team_with_all_layers(struct team *team, const char *directory)
{
    team_set_variable(team, "OPENCL_LAYERS", getenv("OPENCL_LAYERS"));
    team_set_variable(team, "OPENCL_LAYER_PATH",
                      directory ? directory : getenv("OPENCL_LAYER_PATH"));
}

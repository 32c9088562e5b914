#include "doctor/linux/inventory.h"

#include "doctor/linux/host_environment.h"
#include "doctor/linux/rooted.h"
#include "os/file.h"
#include "os/permissions.h"

/* The last part of where a sysfs link leads, or NULL. */
static js *link_name(const char *root, const char *directory, const char *name)
{
    char *path = xformat("%s%s/%s", root, directory, name);
    char *target = path_resolve(path);
    js *result = path_exists(path) ? js_string(path_base(target)) : NULL;
    free(target);
    free(path);
    return result;
}

static js *read_hex(const char *root, const char *directory, const char *name)
{
    char *line = rooted_first_line(root, directory, name);
    js *number = line ? js_uint(strtoull(line, NULL, 16)) : NULL;
    free(line);
    return number;
}

static js *render_node(const char *root, const char *directory)
{
    char *pattern = xformat("%s/drm/renderD*", directory);
    struct list paths = {0};
    path_glob(root, pattern, &paths);
    js *node = paths.count ? js_format("/dev/dri/%s", path_base(paths.items[0])) : NULL;
    list_free(&paths);
    free(pattern);
    return node;
}

static void add_gpu(js *gpus, const char *root, const char *directory)
{
    js *address = link_name(root, directory, ".");
    if (!address || js_find(gpus, "address", js_as_text(address))) {
        js_free(address);
        return;
    }
    js *gpu = js_push(gpus, js_object());
    js_set(gpu, "address", address);
    js_set(gpu, "vendor_id", read_hex(root, directory, "vendor"));
    js_set(gpu, "device_id", read_hex(root, directory, "device"));
    js_set(gpu, "kernel_driver", link_name(root, directory, "driver"));
    js_set(gpu, "render_node", render_node(root, directory));
}

static js *find_gpus(const char *root)
{
    js *gpus = js_array();
    struct list paths = {0};
    path_glob(root, "/sys/bus/pci/devices/*", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        char *class_code = rooted_first_line(root, paths.items[i], "class");
        /* Display controllers, and the accelerators of AMD's Instinct line. */
        if (starts_with(class_code, "0x03") ||
            (starts_with(class_code, "0x1200") && rooted_exists(root, "/dev/kfd")))
            add_gpu(gpus, root, paths.items[i]);
        free(class_code);
    }
    list_free(&paths);
    /* A GPU inside a system on a chip shows only here. */
    path_glob(root, "/sys/class/drm/renderD*/device", &paths);
    for (size_t i = 0; i < paths.count; i++)
        add_gpu(gpus, root, paths.items[i]);
    list_free(&paths);
    return gpus;
}

static js *group_name(const char *root, unsigned long id)
{
    js *name = *root ? NULL : js_string(system_group_name(id));
    struct list lines = {0};
    if (!name)
        rooted_lines(root, "/etc/group", &lines);
    char *needle = xformat(":%lu:", id);
    for (size_t i = 0; i < lines.count && !name; i++)
        if (contains(lines.items[i], needle))
            name = js_format("%.*s", (int)strcspn(lines.items[i], ":"), lines.items[i]);
    free(needle);
    list_free(&lines);
    return name;
}

static js *find_nodes(const char *root)
{
    static const char *const patterns[] = {
        "/dev/dri/renderD*", "/dev/kfd",        "/dev/nvidia[0-9]*", "/dev/nvidiactl",
        "/dev/nvidia-uvm",   "/dev/mali[0-9]*", "/dev/dxg"};
    struct list paths = {0};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        path_glob(root, patterns[i], &paths);
    js *nodes = js_array();
    for (size_t i = 0; i < paths.count; i++) {
        char *rooted = xformat("%s%s", root, paths.items[i]);
        struct permissions permissions;
        if (file_permissions(rooted, &permissions)) {
            js *node = js_push(nodes, js_object());
            js_set_text(node, "path", paths.items[i]);
            js_set(node, "mode", js_format("%04o", permissions.mode));
            js_set(node, "group", group_name(root, permissions.group_id));
            js_set_uint(node, "group_id", permissions.group_id);
            js_set(node, "accessible", js_bool(permissions.accessible));
        }
        free(rooted);
    }
    list_free(&paths);
    return nodes;
}

/* Only those that bear on GPUs. NULL if the kernel does not say. */
static js *find_modules(const char *root)
{
    static const char *const patterns[] = {"nvidia*", "nouveau", "amdgpu",  "amdkfd",   "radeon",
                                           "i915",    "xe",      "dxgkrnl", "vfio_pci", "pan[ft]*",
                                           "mali*",   "msm",     "asahi"};
    struct list lines = {0};
    js *modules = rooted_lines(root, "/proc/modules", &lines) ? js_array() : NULL;
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i];
        name[strcspn(name, " ")] = '\0';
        for (size_t j = 0; j < COUNT_OF(patterns); j++)
            if (wildcard_matches(patterns[j], name))
                js_push(modules, js_string(name));
    }
    list_free(&lines);
    return modules;
}

void inventory_hardware(js *host, const char *root)
{
    inventory_host_environment(host, root);
    js_set(host, "gpus", find_gpus(root));
    js_set(host, "nodes", find_nodes(root));
    js_set(host, "kernel_modules", find_modules(root));
}

/* GPUs, their device nodes, and the kernel's modules. */
#include "doctor/linux/parts.h"

#include "os/permissions.h"

/* The last part of where a sysfs link leads, or NULL. */
static char *link_name(const char *root, const char *directory, const char *name)
{
    AUTO_FREE char *path = xformat("%s%s/%s", root, directory, name);
    AUTO_FREE char *target = path_resolve(path);
    return path_exists(path) ? xstrdup(path_base(target)) : NULL;
}

static struct known_number read_hex(const char *root, const char *directory, const char *name)
{
    AUTO_FREE char *line = rooted_first_line(root, directory, name);
    return (struct known_number){line != NULL, line ? strtoull(line, NULL, 16) : 0};
}

static void add_gpu(struct host *host, const char *root, const char *directory)
{
    AUTO_FREE char *address = link_name(root, directory, ".");
    if (!address)
        return;
    EACH (known, host->gpus, host->gpu_count)
        if (equal(known->address, address))
            return;
    AUTO_FREE char *pattern = xformat("%s/drm/renderD*", directory);
    AUTO(list_free) struct list nodes = {0};
    path_glob(root, pattern, &nodes);
    *APPEND(host->gpus, host->gpu_count) = (struct gpu){
        .address = xstrdup(address),
        .vendor_id = read_hex(root, directory, "vendor"),
        .device_id = read_hex(root, directory, "device"),
        .kernel_driver = link_name(root, directory, "driver"),
        .render_node = nodes.count ? path_join("/dev/dri", path_base(nodes.items[0])) : NULL,
    };
}

static void find_gpus(struct host *host, const char *root)
{
    AUTO(list_free) struct list cards = {0};
    path_glob(root, "/sys/bus/pci/devices/*", &cards);
    EACH (card, cards.items, cards.count) {
        AUTO_FREE char *class_code = rooted_first_line(root, *card, "class");
        /* These are display controllers, and the accelerators of AMD's Instinct line. */
        if (starts_with(class_code, "0x03") ||
            (starts_with(class_code, "0x1200") && rooted_exists(root, "/dev/kfd")))
            add_gpu(host, root, *card);
    }
    /* A GPU inside a system on a chip shows only here. */
    AUTO(list_free) struct list renderers = {0};
    path_glob(root, "/sys/class/drm/renderD*/device", &renderers);
    EACH (renderer, renderers.items, renderers.count)
        add_gpu(host, root, *renderer);
}

static char *group_name(const char *root, unsigned long id)
{
    const char *name = *root ? NULL : system_group_name(id);
    if (name)
        return xstrdup(name);
    AUTO(list_free) struct list lines = {0};
    AUTO_FREE char *field = xformat(":%lu:", id);
    rooted_lines(root, "/etc/group", &lines);
    EACH (line, lines.items, lines.count)
        if (contains(*line, field))
            return xstrndup(*line, strcspn(*line, ":"));
    return NULL;
}

static void find_nodes(struct host *host, const char *root)
{
    static const char *const patterns[] = {
        "/dev/dri/renderD*", "/dev/kfd",        "/dev/nvidia[0-9]*", "/dev/nvidiactl",
        "/dev/nvidia-uvm",   "/dev/mali[0-9]*", "/dev/dxg"};
    AUTO(list_free) struct list paths = {0};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        path_glob(root, patterns[i], &paths);
    EACH (path, paths.items, paths.count) {
        AUTO_FREE char *rooted = xformat("%s%s", root, *path);
        struct permissions found;
        if (file_permissions(rooted, &found))
            *APPEND(host->nodes, host->node_count) = (struct device_node){
                xstrdup(*path), xformat("%04o", found.mode), group_name(root, found.group_id),
                found.group_id, found.accessible};
    }
}

static struct list *find_modules(const char *root)
{
    static const char patterns[] =
        "nvidia* nouveau amdgpu amdkfd radeon i915 xe dxgkrnl vfio_pci pan[ft]* mali* msm asahi";
    AUTO(list_free) struct list lines = {0};
    if (!rooted_lines(root, "/proc/modules", &lines))
        return NULL;
    struct list *modules = xcalloc(1, sizeof *modules);
    EACH (line, lines.items, lines.count) {
        (*line)[strcspn(*line, " ")] = '\0';
        if (has_pattern_for(patterns, *line))
            list_add(modules, *line);
    }
    return modules;
}

void inventory_hardware(struct host *host, const char *root)
{
    find_gpus(host, root);
    find_nodes(host, root);
    host->kernel_modules = find_modules(root);
}

/* What clprobe runs in. That decides which drivers it can reach, and which fixes can work. */
#include "doctor/linux/parts.h"

#include "base/shell.h"
#include "os/permissions.h"

/*
 * Files tell, not variables: those of a Snap leak into the terminals that it starts. The order
 * matters, since an image made with Docker keeps its marker under any other runtime.
 */
static const char *const markers[] = {
    [HOST_FLATPAK] = "/.flatpak-info",    [HOST_SNAP] = "/meta/snap.yaml",
    [HOST_APPTAINER] = "/.singularity.d", [HOST_KUBERNETES] = "/run/secrets/kubernetes.io",
    [HOST_PODMAN] = "/run/.containerenv", [HOST_DOCKER] = "/.dockerenv",
};

static void read_distribution(const char *root, struct host *host)
{
    AUTO(text_free) struct text content = {0};
    AUTO(list_free) struct list words = {0};
    if (rooted_read(root, "/etc/os-release", &content) ||
        rooted_read(root, "/usr/lib/os-release", &content))
        shell_split(text_view(&content), NULL, &words, NULL);
    /* Sorting puts ID before ID_LIKE. */
    list_sort(&words, 0);
    EACH (word, words.items, words.count) {
        if (starts_with(*word, "ID=") || starts_with(*word, "ID_LIKE="))
            list_split(&host->distribution, strchr(*word, '=') + 1, " ");
        else if (starts_with(*word, "PRETTY_NAME="))
            set_string(&host->system, strchr(*word, '=') + 1);
    }
}

/* The container or sandbox, or HOST_OTHER. */
static enum host_kind find_enclosure(const char *root)
{
    for (enum host_kind kind = 0; kind < COUNT_OF(markers); kind++)
        if (rooted_exists(root, markers[kind]))
            return kind;
    return HOST_OTHER;
}

/* The sandboxed application's name, as its manager's commands take it, or NULL. */
static char *application_name(const char *root, enum host_kind enclosure)
{
    if (enclosure == HOST_SNAP)
        return copy_string(getenv("SNAP_INSTANCE_NAME"));
    AUTO(list_free) struct list lines = {0};
    if (enclosure == HOST_FLATPAK)
        rooted_lines(root, markers[enclosure], &lines);
    EACH (line, lines.items, lines.count)
        if (starts_with(*line, "name="))
            return xstrdup(*line + strlen("name="));
    return NULL;
}

/* The last mount on / is the one in effect. */
static bool root_is_read_only(const char *root, bool if_unknown)
{
    bool read_only = if_unknown;
    AUTO(list_free) struct list lines = {0};
    rooted_lines(root, "/proc/mounts", &lines);
    EACH (line, lines.items, lines.count) {
        AUTO(list_free) struct list fields = {0};
        list_split(&fields, *line, " ,");
        if (fields.count > 3 && equal(fields.items[1], "/"))
            read_only = equal(fields.items[3], "ro");
    }
    return read_only;
}

void inventory_host(struct host *host, const char *root)
{
    const enum host_kind enclosure = find_enclosure(root);
    AUTO_FREE char *kernel = rooted_first_line(root, "/proc", "version");
    host->has_inventory = true;
    read_distribution(root, host);
    host->application = application_name(root, enclosure);
    host->is_read_only = root_is_read_only(root, enclosure <= HOST_APPTAINER);
    host->is_superuser = is_superuser();
    host->is_container = enclosure >= HOST_APPTAINER && enclosure <= HOST_DOCKER;
    host->is_wsl = contains_nocase(kernel, "microsoft");

    if (enclosure != HOST_OTHER)
        *APPEND(host->kinds, host->kind_count) = enclosure;
    if (host->is_wsl)
        *APPEND(host->kinds, host->kind_count) = HOST_WSL;
    if (list_has(&host->distribution, "nixos") || rooted_exists(root, "/etc/NIXOS"))
        *APPEND(host->kinds, host->kind_count) = HOST_NIXOS;
    /* A distribution that runs inside Termux sees that directory too, and has its own packages. */
    if (!host->distribution.count && rooted_exists(root, "/data/data/com.termux/files/usr"))
        *APPEND(host->kinds, host->kind_count) = HOST_TERMUX;
    inventory_hardware(host, root);
    inventory_software(host, root);
}

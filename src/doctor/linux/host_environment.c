#include "doctor/linux/host_environment.h"

#include "base/shell.h"
#include "doctor/facts.h"
#include "doctor/linux/rooted.h"
#include "os/permissions.h"

/*
 * Files tell, not variables: those of a Snap leak into the terminals that it starts. The order
 * matters, since an image made with Docker keeps its marker under any other runtime.
 */
static const struct {
    const char *name;
    const char *marker;
} places[HOST_COUNT] = {
    [HOST_FLATPAK] = {"flatpak", "/.flatpak-info"},
    [HOST_SNAP] = {"snap", "/meta/snap.yaml"},
    [HOST_APPTAINER] = {"apptainer", "/.singularity.d"},
    [HOST_KUBERNETES] = {"kubernetes", "/run/secrets/kubernetes.io"},
    [HOST_PODMAN] = {"podman", "/run/.containerenv"},
    [HOST_DOCKER] = {"docker", "/.dockerenv"},
    [HOST_WSL] = {"wsl", NULL},
    [HOST_NIXOS] = {"nixos", "/etc/NIXOS"},
    [HOST_TERMUX] = {"termux", "/data/data/com.termux/files/usr"},
};

/* ID, then the words of ID_LIKE. */
static js *distribution(const char *root)
{
    struct text content = {0};
    struct text error = {0};
    struct list words = {0};
    struct list names = {0};
    if (rooted_read(root, "/etc/os-release", &content) ||
        rooted_read(root, "/usr/lib/os-release", &content))
        shell_split(text_view(&content), &words, &error);
    list_sort(&words, 0);
    for (size_t i = 0; i < words.count; i++)
        if (starts_with(words.items[i], "ID=") || starts_with(words.items[i], "ID_LIKE="))
            list_split(&names, strchr(words.items[i], '=') + 1, " ");
    js *result = js_from_list(&names);
    list_free(&names);
    list_free(&words);
    text_free(&content);
    text_free(&error);
    return result;
}

/* The container or sandbox, or PLACE_COUNT. */
static enum host_kind enclosure(const char *root)
{
    for (enum host_kind place = HOST_FLATPAK; place <= HOST_DOCKER; place++)
        if (rooted_exists(root, places[place].marker))
            return place;
    return HOST_COUNT;
}

/* The sandboxed application's name, as its manager's commands take it, or NULL. */
static js *application(const char *root, enum host_kind place)
{
    if (place == HOST_SNAP)
        return js_string(getenv("SNAP_INSTANCE_NAME"));
    struct list lines = {0};
    if (place == HOST_FLATPAK)
        rooted_lines(root, places[place].marker, &lines);
    js *name = NULL;
    for (size_t i = 0; i < lines.count && !name; i++)
        if (starts_with(lines.items[i], "name="))
            name = js_string(lines.items[i] + strlen("name="));
    list_free(&lines);
    return name;
}

/* The last mount on / is the one in effect. */
static bool root_is_read_only(const char *root, bool if_unknown)
{
    bool read_only = if_unknown;
    struct list lines = {0};
    rooted_lines(root, "/proc/mounts", &lines);
    for (size_t i = 0; i < lines.count; i++) {
        struct list fields = {0};
        list_split(&fields, lines.items[i], " ,");
        if (fields.count > 3 && equal(fields.items[1], "/"))
            read_only = equal(fields.items[3], "ro");
        list_free(&fields);
    }
    list_free(&lines);
    return read_only;
}

void inventory_host_environment(js *host, const char *root)
{
    const js *ids = js_set(host, "distribution", distribution(root));
    const enum host_kind around = enclosure(root);
    char *kernel = rooted_first_line(root, "/proc", "version");
    const bool wsl = contains_nocase(kernel, "microsoft");
    free(kernel);

    js *found = js_set(host, "surroundings", js_array());
    if (around != HOST_COUNT)
        js_push(found, js_string(places[around].name));
    if (wsl)
        js_push(found, js_string(places[HOST_WSL].name));
    if (js_has_string(ids, "nixos") || rooted_exists(root, places[HOST_NIXOS].marker))
        js_push(found, js_string(places[HOST_NIXOS].name));
    /* A distribution that runs inside Termux sees that directory too, and has its own packages. */
    if (!js_count(ids) && rooted_exists(root, places[HOST_TERMUX].marker))
        js_push(found, js_string(places[HOST_TERMUX].name));

    js_set(host, "application", application(root, around));
    js_set(host, "read_only", js_bool(root_is_read_only(root, around <= HOST_APPTAINER)));
    js_set(host, "superuser", js_bool(is_superuser()));
    js_set(host, "container", js_bool(around >= HOST_APPTAINER && around <= HOST_DOCKER));
    js_set(host, "wsl", js_bool(wsl));
}

bool runs_in(const struct report *report, enum host_kind place)
{
    return js_has_string(host_fact(report, "surroundings"), places[place].name);
}

bool in_container(const struct report *report)
{
    return js_as_bool(host_fact(report, "container"));
}

bool in_sandbox(const struct report *report)
{
    return runs_in(report, HOST_FLATPAK) || runs_in(report, HOST_SNAP);
}

bool system_is_changeable(const struct report *report)
{
    if (in_sandbox(report) || runs_in(report, HOST_NIXOS) ||
        (in_container(report) && js_as_bool(host_fact(report, "read_only"))))
        return false;
    /* Apptainer lets no process gain rights, so sudo does not work there. */
    return !runs_in(report, HOST_APPTAINER) || js_as_bool(host_fact(report, "superuser"));
}

const char *where_changes_go(const struct report *report)
{
    return in_sandbox(report) ? "where the application is packaged, since the sandbox is read-only"
           : in_container(report)
               ? "where the image is built, since it cannot be changed from inside"
               : "through configuration.nix";
}

bool module_is_loaded(const struct report *report, const char *name)
{
    return js_has_string(host_fact(report, "kernel_modules"), name);
}

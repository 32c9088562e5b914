/* A look at this machine: its loader, a team of workers per driver, and the report they fill. */
#ifndef CLPROBE_DEVICE_PROBE_H
#define CLPROBE_DEVICE_PROBE_H

#include "device/select.h"
#include "device/survey.h"
#include "model/null_platform.h"

/* What the drivers may do with their caches. */
enum cache_policy {
    CACHES_UNTOUCHED,
    CACHES_BYPASSED, /* no stale result or replayed log */
};

enum layer_policy { LAYERS_AS_CONFIGURED, LAYERS_NONE, LAYERS_ONE };

/* What is asked of Oclgrind. */
enum scrutiny {
    SCRUTINY_AS_CONFIGURED,
    SCRUTINY_REPORTS, /* nothing hides its reports */
    SCRUTINY_FULL,    /* all its checks are on, and it is the only driver */
};

/* How a probe is to load the drivers. */
struct probe_settings {
    /* NULL has the probe look for one. */
    const char *loader;
    /* Goes before the system's paths; "" for the real machine. */
    const char *root;
    struct timeouts timeouts;
    enum cache_policy caches;
    enum scrutiny scrutiny;
    enum layer_policy layers;
    /* For LAYERS_ONE: the layer. */
    const struct layer *layer;
    /* Neither the loader nor any driver is opened. */
    bool without_drivers;
    /* May be NULL. */
    pool_observer *observer;
};

/* The workers of this machine's drivers, and the report of what they offer. */
struct probe {
    struct probe_settings settings;
    /* The name of the loader that was found, to which the settings then point; or NULL. */
    char *found_loader;
    struct pool *pool;
    struct report *report;
    /* A layer has broken a driver that had listed its devices. */
    bool layer_broke_late;
    /* One for each of the report's drivers, by its index. */
    struct survey **surveys;
};

/* Fills the report with every driver, platform and device, and their basic properties. */
void probe_open(struct probe *probe, const char *command, const struct probe_settings *settings);
/* Asks the platforms and devices for more. */
void probe_query(struct probe *probe, const struct selection *selection, enum query_level level,
                 bool ungated);
void probe_image_formats(struct probe *probe, const struct devices *devices);
/* Ends the workers. The report stays, and is the caller's to free. */
void probe_close(struct probe *probe);

/* The workers that have the device, and where the device is in them. */
struct team *probe_team(const struct probe *probe, const struct device *device);
struct device_address probe_address(const struct probe *probe, const struct device *device);
/* One process with all drivers, as a program has, but without those known to take it down. */
struct team *probe_add_team_of_sound_drivers(const struct probe *probe);
/* Adds what the policies for caches and layers ask for to the team's environment. */
void probe_equip(const struct probe *probe, struct team *team);
/* A new team for the driver, so equipped. */
struct team *probe_add_team(const struct probe *probe, const struct driver *driver);
/* Has the team's compilers put their temporary files into our directory. */
void team_use_scratch(struct team *team);
/* Whether PoCL works in our temporary directory, and not in the user's cache. */
bool probe_moves_pocl_cache(const struct probe *probe);

/* Tries what a program gets when it leaves the choice of platform to the loader. */
struct null_answers probe_null_platform(const struct probe *probe);

#endif

#include "model/host.h"

#define GROUP(type, flag, ...) FIELD_GROUP(type, flag, ((const struct field[]){__VA_ARGS__, {0}}))

static const char *const family_names[] = {NULL, "ocl-icd", "khronos", "vendor"};
static const struct codec family_codec = ENUM_CODEC(family_names, LOADER_UNKNOWN);

static const struct field loader_fields[] = {
    GROUP(struct loader, was_tried, FIELD(struct loader, path, "path", ALWAYS)),
    GROUP(struct loader, was_asked, FIELD(struct loader, name, "name", ALWAYS),
          FIELD(struct loader, version, "version", ALWAYS),
          FIELD(struct loader, vendor, "vendor", ALWAYS),
          FIELD(struct loader, opencl_version, "opencl_version", ALWAYS),
          FIELD(struct loader, error, "error", ALWAYS)),
    GROUP(struct loader, was_read, FIELD(struct loader, variables, "variables", ALWAYS),
          FIELD_AS(struct loader, family, "family", &family_codec, ALWAYS),
          FIELD(struct loader, directory, "directory", ALWAYS)),
    FIELD(struct loader, layer_directory, "layer_directory", OMIT_IF_EMPTY),
    FIELD_AS(struct loader, reads_adapters, "reads_adapters", &answer_codec, OMIT_IF_EMPTY),
    GROUP(struct loader, has_verdict,
          FIELD_AS(struct loader, verdict.outcome, "status", &outcome_codec, ALWAYS),
          FIELD(struct loader, verdict.call, "call", OMIT_IF_EMPTY),
          FIELD(struct loader, verdict.detail, "detail", OMIT_IF_EMPTY)),
    GROUP(struct loader, devices_are_known, FIELD(struct loader, devices, "devices", ALWAYS)),
    FIELD(struct loader, requested, "requested", OMIT_IF_EMPTY),
    FIELD(struct loader, worker_error, "worker_error", OMIT_IF_EMPTY),
    {0},
};
const struct codec loader_codec = STRUCT_CODEC(struct loader, loader_fields);

static const struct field layer_fields[] = {
    FIELD(struct layer, file, "file", ALWAYS),
    FIELD(struct layer, library, "library", ALWAYS),
    FIELD_AS(struct layer, broken, "broken", &answer_codec, OMIT_IF_EMPTY),
    {0},
};
static const struct codec layer_codec = STRUCT_CODEC(struct layer, layer_fields);

static const char *const kind_names[] = {"flatpak", "snap", "apptainer", "kubernetes", "podman",
                                         "docker",  "wsl",  "nixos",     "termux",     "windows"};
static const struct codec kind_codec = ENUM_CODEC(kind_names, HOST_OTHER);

static const char *const match_names[] = {NULL, "address", "count"};
static const struct codec match_codec = ENUM_CODEC(match_names, GPU_UNMATCHED);

static const struct field gpu_fields[] = {
    FIELD(struct gpu, address, "address", ALWAYS),
    FIELD(struct gpu, vendor_id, "vendor_id", ALWAYS),
    FIELD(struct gpu, device_id, "device_id", ALWAYS),
    FIELD(struct gpu, kernel_driver, "kernel_driver", ALWAYS),
    FIELD(struct gpu, render_node, "render_node", ALWAYS),
    FIELD_AS(struct gpu, matched_by, "matched_by", &match_codec, ALWAYS),
    FIELD(struct gpu, device, "device", ALWAYS),
    FIELD(struct gpu, name, "name", OMIT_IF_EMPTY),
    FIELD(struct gpu, instance, "instance", OMIT_IF_EMPTY),
    FIELD(struct gpu, registered_library, "registered_library", OMIT_IF_EMPTY),
    FIELD(struct gpu, installed_library, "installed_library", OMIT_IF_EMPTY),
    FIELD(struct gpu, is_disabled, "disabled", OMIT_IF_EMPTY),
    FIELD(struct gpu, awaits_restart, "awaits_restart", OMIT_IF_EMPTY),
    {0},
};
static const struct codec gpu_codec = STRUCT_CODEC(struct gpu, gpu_fields);

static const struct field node_fields[] = {
    FIELD(struct device_node, path, "path", ALWAYS),
    FIELD(struct device_node, mode, "mode", ALWAYS),
    FIELD(struct device_node, group, "group", ALWAYS),
    FIELD(struct device_node, group_id, "group_id", ALWAYS),
    FIELD(struct device_node, accessible, "accessible", ALWAYS),
    {0},
};
static const struct codec node_codec = STRUCT_CODEC(struct device_node, node_fields);

static const struct field library_fields[] = {FIELD(struct found_library, path, "path", ALWAYS),
                                              {0}};
static const struct codec library_codec = STRUCT_CODEC(struct found_library, library_fields);

static const char *const reason_names[] = {"name", "directory", "unreadable", "number", "type"};
static const struct codec reason_codec = ENUM_CODEC(reason_names, IGNORED_FOR_DIRECTORY);

static const struct field ignored_fields[] = {
    FIELD(struct ignored_icd, path, "path", ALWAYS),
    FIELD(struct ignored_icd, library, "library", ALWAYS),
    FIELD_AS(struct ignored_icd, reason, "reason", &reason_codec, ALWAYS),
    {0},
};
static const struct codec ignored_codec = STRUCT_CODEC(struct ignored_icd, ignored_fields);

static const struct field needs_fields[] = {
    FIELD_AS(struct driver_needs, pocl_cache, "pocl_cache", &driver_cache_codec, ALWAYS),
    GROUP(struct driver_needs, has_rocm,
          FIELD_AS(struct driver_needs, pre_vega_switch, "pre_vega_switch", &answer_codec, ALWAYS)),
    FIELD(struct driver_needs, linker, "linker", ALWAYS),
    FIELD(struct driver_needs, nvidia_compiler, "nvidia_compiler", ALWAYS),
    {0},
};
static const struct codec needs_codec = STRUCT_CODEC(struct driver_needs, needs_fields);

static const struct field trial_fields[] = {
    FIELD_AS(struct joint_trial, verdict.outcome, "status", &outcome_codec, ALWAYS),
    FIELD(struct joint_trial, verdict.call, "call", OMIT_IF_EMPTY),
    GROUP(struct joint_trial, has_detail,
          FIELD(struct joint_trial, verdict.detail, "detail", ALWAYS)),
    GROUP(struct joint_trial, has_cause,
          FIELD_AS(struct joint_trial, cause, "cause", &code_codec, ALWAYS)),
    FIELD_ARRAY(struct joint_trial, drivers, driver_count, "drivers", PLAIN_CODEC((size_t)0),
                ALWAYS),
    FIELD(struct joint_trial, lost, "lost", ALWAYS),
    FIELD(struct joint_trial, failure, "failure", OMIT_IF_EMPTY),
    FIELD(struct joint_trial, output, "output", OMIT_IF_EMPTY),
    {0},
};
const struct codec joint_trial_codec = STRUCT_CODEC(struct joint_trial, trial_fields);

static const struct field inventory_fields[] = {
    FIELD(struct host, distribution, "distribution", ALWAYS),
    FIELD_ARRAY(struct host, kinds, kind_count, "surroundings", &kind_codec, ALWAYS),
    FIELD(struct host, application, "application", ALWAYS),
    FIELD(struct host, is_read_only, "read_only", ALWAYS),
    FIELD(struct host, is_superuser, "superuser", ALWAYS),
    FIELD(struct host, is_container, "container", ALWAYS),
    FIELD(struct host, is_wsl, "wsl", ALWAYS),
    FIELD_ARRAY(struct host, gpus, gpu_count, "gpus", &gpu_codec, ALWAYS),
    FIELD_ARRAY(struct host, nodes, node_count, "nodes", &node_codec, ALWAYS),
    FIELD_POINTER(struct host, kernel_modules, "kernel_modules", &list_codec, ALWAYS),
    FIELD(struct host, default_vendor_directory, "default_vendor_directory", ALWAYS),
    FIELD(struct host, vendor_library, "vendor_library", ALWAYS),
    FIELD(struct host, outside_icds, "outside_icds", ALWAYS),
    FIELD(struct host, has_wsl_libraries, "wsl_libraries", ALWAYS),
    FIELD_ARRAY(struct host, libraries, library_count, "driver_libraries", &library_codec, ALWAYS),
    FIELD_ARRAY(struct host, loaders, loader_count, "loaders", &loader_codec, ALWAYS),
    FIELD_ARRAY(struct host, ignored_icds, ignored_count, "ignored_icds", &ignored_codec, ALWAYS),
    FIELD(struct host, missing_layers, "missing_layers", ALWAYS),
    GROUP(struct host, has_needs, FIELD_AS(struct host, needs, "needs", &needs_codec, ALWAYS)),
    {0},
};

static const struct field host_fields[] = {
    FIELD(struct host, name, "name", ALWAYS),
    FIELD(struct host, system, "system", OMIT_IF_EMPTY),
    FIELD(struct host, kernel, "kernel", OMIT_IF_EMPTY),
    FIELD_AS(struct host, loader, "loader", &loader_codec, NULL_IF_EMPTY),
    GROUP(struct host, has_environment,
          FIELD_AS(struct host, variables, "variables", &text_map_codec, ALWAYS),
          FIELD(struct host, vendor_directory, "vendor_directory", ALWAYS),
          FIELD(struct host, layer_directory, "layer_directory", ALWAYS),
          FIELD_ARRAY(struct host, layers, layer_count, "layers", &layer_codec, ALWAYS),
          FIELD(struct host, application_layers, "application_layers", OMIT_IF_EMPTY),
          FIELD_POINTER(struct host, through_loader, "through_loader", &joint_trial_codec,
                        OMIT_IF_EMPTY)),
    FIELD_GROUP(struct host, has_inventory, inventory_fields),
    GROUP(struct host, room_is_known, FIELD(struct host, full_directory, "full_directory", ALWAYS)),
    GROUP(struct host, conflicts_are_known,
          FIELD_ARRAY(struct host, conflicts, conflict_count, "conflicts", &joint_trial_codec,
                      ALWAYS),
          FIELD_POINTER(struct host, together, "together", &joint_trial_codec, OMIT_IF_EMPTY)),
    GROUP(struct host, cxx_runtime_is_known,
          FIELD(struct host, cxx_runtime, "cxx_runtime", ALWAYS)),
    {0},
};
const struct codec host_codec = STRUCT_CODEC(struct host, host_fields);

bool loader_works(const struct loader *loader)
{
    return loader->path && !outcome_is_fault(loader->verdict.outcome);
}

bool loader_reads(const struct loader *loader, const char *variable)
{
    return list_has(&loader->variables, variable);
}

void loader_record_fault(struct loader *loader, const struct verdict *verdict)
{
    verdict_keep_first_fault(&loader->verdict, verdict);
    loader->has_verdict |= outcome_is_fault(verdict->outcome);
}

void loader_describe(struct text *text, const struct loader *loader)
{
    text_put(text, string_or(family_names[loader->family], string_or(loader->name, "unknown")));
    if (loader->version)
        text_format(text, " %s", loader->version);
    text_format(text, " at %s", string_or(loader->path, "?"));
}

bool joint_trial_went_wrong(const struct joint_trial *trial)
{
    return trial && (outcome_is_fault(trial->verdict.outcome) || trial->lost.count);
}

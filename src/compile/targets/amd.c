/* AMD's GPUs, through comgr. */
#include "base/suggest.h"
#include "compile/targets/internal.h"

#define PREFIX "amd:"
#define PLATFORM "AMD Accelerated Parallel Processing"
#define VENDOR "Advanced Micro Devices, Inc."
#define PACKAGES                                                                              \
    "install comgr (" BY_SYSTEM("Debian: libamd-comgr2 or libamd-comgr3; Fedora: rocm-comgr", \
                                "it comes with AMD's HIP SDK") "), or name its "              \
                                                               "library in CLPROBE_COMGR"

/* The chips whose names match a pattern. */
struct generation {
    const char *pattern;
    const char *description;
    /* The chip that stands for the generation in "amd", if any. */
    const char *delegate;
    unsigned wavefront;
    bool lacks_images;
};

/* The first match counts. */
static const struct generation generations[] = {
    {"gfx6??", "GCN 1", "gfx600", 64},
    {"gfx7??", "GCN 2", "gfx701", 64},
    {"gfx8??", "GCN 3 and 4", "gfx803", 64},
    {"gfx908", "CDNA 1", "gfx908", 64},
    {"gfx90a", "CDNA 2", "gfx90a", 64},
    {"gfx94?", "CDNA 3", "gfx942", 64, .lacks_images = true},
    {"gfx95?", "CDNA 4", "gfx950", 64, .lacks_images = true},
    {"gfx9??", "GCN 5", "gfx900", 64},
    {"gfx101?", "RDNA 1", "gfx1010", 32},
    {"gfx103?", "RDNA 2", "gfx1030", 32},
    {"gfx110?", "RDNA 3", "gfx1100", 32},
    {"gfx115?", "RDNA 3.5", "gfx1150", 32},
    {"gfx120?", "RDNA 4", "gfx1200", 32},
    {"gfx????", "A later generation", NULL, 32},
};

/* NULL for what is no chip, such as gfx9-generic. */
static const struct generation *generation_of(const char *chip)
{
    for (size_t i = 0; i < COUNT_OF(generations); i++)
        if (wildcard_matches(generations[i].pattern, chip))
            return &generations[i];
    return NULL;
}

static bool claims(const char *name)
{
    return equal(name, "amd") || starts_with(name, PREFIX);
}

static struct team *new_team(struct probe *probe)
{
    /* Each of these variables would change the log, or leave files behind. */
    static const char *const unwanted[] = {"AMD_COMGR_SAVE_TEMPS", "AMD_COMGR_REDIRECT_LOGS",
                                           "AMD_COMGR_EMIT_VERBOSE_LOGS",
                                           "AMD_COMGR_TIME_STATISTICS"};
    struct team *team = offline_team(probe, "comgr");
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        team_set_variable(team, unwanted[i], NULL);
    team_set_variable(team, "AMD_COMGR_CACHE", "0");
    team_use_scratch(team);
    return team;
}

/* Sets only what holds for every card with this chip. */
static void set_properties(const struct target *target, const struct amd_chip *chip,
                           const struct generation *generation)
{
    js *platform = owner_properties(target->device.platform);
    js_set_text(platform, "CL_PLATFORM_NAME", PLATFORM);
    js_set_text(platform, "CL_PLATFORM_VENDOR", VENDOR);

    js *properties = set_gpu_properties(target, VENDOR, 0x1002);
    js_set_text(properties, "CL_DEVICE_NAME", chip->name);
    js_set_text(properties, "CL_DEVICE_VERSION", "OpenCL 2.0");
    js_set_text(properties, "CL_DEVICE_OPENCL_C_VERSION", "OpenCL C 2.0");
    js_set_text(properties, "CL_DEVICE_EXTENSIONS", AMD_EXTENSIONS);
    js_set(properties, "CL_DEVICE_IMAGE_SUPPORT", js_bool(!generation->lacks_images));
    js_push(js_set(properties, "CL_DEVICE_SVM_CAPABILITIES", js_array()),
            js_string("CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"));
    js_set_uint(properties, "CL_DEVICE_WAVEFRONT_WIDTH_AMD", generation->wavefront);
    js_set_uint(properties, "CL_DEVICE_MAX_WORK_GROUP_SIZE", 256);
    js_set_uint(properties, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", 3);
    if (chip->local_memory.known)
        js_set_uint(properties, "CL_DEVICE_LOCAL_MEM_SIZE", chip->local_memory.value);
    if (!chip->group_limit.known)
        return;
    js_set_uint(properties, "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", chip->group_limit.value);
    js *sizes = js_set(properties, "CL_DEVICE_MAX_WORK_ITEM_SIZES", js_array());
    for (int axis = 0; axis < 3; axis++)
        js_push(sizes, js_uint(chip->group_limit.value));
}

static void add_passed_over(struct text *text, const struct comgr_facts *comgr)
{
    if (!comgr->passed_over)
        return;
    text_separate(text, "; ");
    text_format(text, "comgr 3 is installed, but does not load: %s", comgr->passed_over);
}

static void add_chip(struct target_search *search, const struct comgr_facts *comgr,
                     const struct amd_chip *chip)
{
    const struct generation *generation = generation_of(chip->name);
    AUTO_FREE char *id = xformat(PREFIX "%s", chip->name);
    const struct target_facts facts = {
        id, generation->description, "comgr", comgr->version, true, PLATFORM};
    struct target *target = targets_add(search->targets, search->comgr_team, &facts);
    if (!target)
        return;
    set_properties(target, chip, generation);
    struct text warning = {0};
    add_passed_over(&warning, comgr);
    target->entry.warning = warning.data;
    target->abilities.gives_binary = true;
    const struct amd_settings settings = {chip->name, generation->wavefront,
                                          !generation->lacks_images};
    target->address = order_encode("amd-build", &amd_settings_codec, &settings);
}

static bool stands_for(const char *name, const char *chip)
{
    const struct generation *generation = generation_of(chip);
    if (!generation || !name)
        return generation != NULL;
    return equal(equal(name, "amd") ? generation->delegate : name + strlen(PREFIX), chip);
}

static enum exit_status refuse_chip(const struct comgr_facts *comgr, const char *wanted,
                                    struct text *error)
{
    AUTO_FREE char *full_name = xformat("%s%s", is_digit(*wanted) ? "gfx" : "", wanted);
    const struct generation *generation = generation_of(full_name);
    struct suggestion suggestion = {.typed = full_name};
    /* To someone who owns a gfx1101, a gfx1011 is no help. */
    bool is_too_new = generation && generation->delegate;
    EACH (chip, comgr->chips, comgr->chip_count) {
        if (generation_of(chip->name))
            suggestion_consider(&suggestion, chip->name);
        is_too_new = is_too_new && !equal(chip->name, generation->delegate);
    }
    fail(error, "comgr %s does not know that chip", comgr->version);
    const bool is_installed = comgr->passed_over != NULL;
    if (is_too_new && !is_installed)
        text_format(error, "; %s needs a later version", generation->description);
    else if (!is_too_new && suggestion.best)
        suggestion_add(error, &suggestion);
    text_put(error, " ('clprobe targets' lists the chips)");
    add_passed_over(error, comgr);
    return is_too_new && is_installed ? STATUS_NO_DEVICE : STATUS_USAGE;
}

static void ask_for_header(const char *path, struct text *error)
{
    const char *directory = strstr(path, "/clang/");
    const long version = directory ? strtol(directory + strlen("/clang/"), NULL, 10) : 0;
    fail(error, "comgr needs %s", path);
    if (version)
        text_format(error, "; install it (Debian: libclang-common-%ld-dev; conda-forge: clang-%ld)",
                    version, version);
}

static enum exit_status add_chips(struct target_search *search, const struct comgr_facts *comgr,
                                  const char *name, struct text *error)
{
    if (comgr->missing_header) {
        ask_for_header(comgr->missing_header, error);
        add_passed_over(error, comgr);
        return STATUS_NO_DEVICE;
    }
    bool found = false;
    EACH (chip, comgr->chips, comgr->chip_count) {
        if (stands_for(name, chip->name)) {
            add_chip(search, comgr, chip);
            found = true;
        }
    }
    if (!found)
        return refuse_chip(comgr, starts_with(name, PREFIX) ? name + strlen(PREFIX) : "", error);
    /* A list shows this as the family's problem. */
    if (!name)
        add_passed_over(error, comgr);
    return STATUS_OK;
}

static enum exit_status add(struct target_search *search, const char *name, struct text *error)
{
    /* All chips share their workers. */
    if (!search->comgr_team)
        search->comgr_team = new_team(search->probe);
    struct comgr_facts comgr = {0};
    if (!offline_ask(search->probe, search->comgr_team, order_encode("amd-describe", NULL, NULL),
                     &comgr_facts_codec, &comgr, error)) {
        text_put(error, "; " PACKAGES);
        return STATUS_NO_DEVICE;
    }
    const enum exit_status status = add_chips(search, &comgr, name, error);
    codec_release(&comgr_facts_codec, &comgr);
    return status;
}

const struct target_family amd_targets = {
    "AMD's compiler", "amd:CHIP, or amd for one of each generation", claims, add};

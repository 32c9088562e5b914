#include "compile/targets/amd.h"

#include "base/suggest.h"
#include "os/scratch.h"

#define PREFIX "amd:"
#define PLATFORM "AMD Accelerated Parallel Processing"
#define VENDOR "Advanced Micro Devices, Inc."
#define PACKAGES                                                                               \
    "install comgr (Debian: libamd-comgr2 or libamd-comgr3; Fedora: rocm-comgr), or name its " \
    "library in CLPROBE_COMGR"

/* What AMD's runtime reports for every chip. cl_khr_gl_sharing depends on the machine. */
#define EXTENSIONS                                                                       \
    "cl_khr_fp64 cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics " \
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "               \
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes "    \
    "cl_khr_byte_addressable_store cl_khr_fp16 cl_amd_device_attribute_query "           \
    "cl_amd_media_ops cl_amd_media_ops2 cl_khr_image2d_from_buffer cl_khr_subgroups "    \
    "cl_khr_depth_images cl_amd_copy_buffer_p2p cl_amd_assembly_program"

struct generation {
    const char *pattern;
    const char *description;
    /* The chip that stands for it in "amd", if any. */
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

/* All chips share their workers. */
static struct team *find_team(const struct targets *targets, struct probe *probe)
{
    /* Each of these would change the log, or leave files behind. */
    static const char *const unwanted[] = {"AMD_COMGR_SAVE_TEMPS", "AMD_COMGR_REDIRECT_LOGS",
                                           "AMD_COMGR_EMIT_VERBOSE_LOGS",
                                           "AMD_COMGR_TIME_STATISTICS"};
    for (size_t i = 0; i < targets->count; i++)
        if (js_is(targets->items[i].address, "op", "amd-build"))
            return targets->items[i].team;
    struct team *team = offline_team(probe, "comgr");
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        team_set_variable(team, unwanted[i], NULL);
    team_set_variable(team, "AMD_COMGR_CACHE", "0");
    team_set_variable(team, "TMPDIR", scratch_directory());
    return team;
}

static void set_words(js *properties, const char *name, const char *words)
{
    struct list list = {0};
    list_split(&list, words, " ");
    js_set(properties, name, js_from_list(&list));
    list_free(&list);
}

static void set_limits(js *properties, const js *isa)
{
    uint64_t value = 0;
    if (parse_unsigned(js_text_or(isa, "LocalMemorySize", ""), &value))
        js_set_uint(properties, "CL_DEVICE_LOCAL_MEM_SIZE", value);
    js_set_uint(properties, "CL_DEVICE_MAX_WORK_GROUP_SIZE", 256);
    js_set_uint(properties, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", 3);
    if (!parse_unsigned(js_text_or(isa, "MaxFlatWorkGroupSize", ""), &value))
        return;
    js_set_uint(properties, "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", value);
    js *sizes = js_set(properties, "CL_DEVICE_MAX_WORK_ITEM_SIZES", js_array());
    for (int axis = 0; axis < 3; axis++)
        js_push(sizes, js_uint(value));
}

/* Only what holds for every card with this chip. */
static void set_properties(const struct device *device, const char *chip,
                           const struct generation *generation, const js *isa)
{
    js *platform = js_get(device->platform, "properties");
    js_set_text(platform, "CL_PLATFORM_NAME", PLATFORM);
    js_set_text(platform, "CL_PLATFORM_VENDOR", VENDOR);

    js *properties = js_get(device->entry, "properties");
    js_set_text(properties, "CL_DEVICE_NAME", chip);
    js_set_text(properties, "CL_DEVICE_VENDOR", VENDOR);
    js_set_uint(properties, "CL_DEVICE_VENDOR_ID", 0x1002);
    set_words(properties, "CL_DEVICE_TYPE", "CL_DEVICE_TYPE_GPU");
    js_set_text(properties, "CL_DEVICE_VERSION", "OpenCL 2.0");
    js_set_text(properties, "CL_DEVICE_OPENCL_C_VERSION", "OpenCL C 2.0");
    js_set_text(properties, "CL_DEVICE_PROFILE", "FULL_PROFILE");
    js_set_text(properties, "CL_DEVICE_EXTENSIONS", EXTENSIONS);
    js_set_uint(properties, "CL_DEVICE_ADDRESS_BITS", 64);
    js_set(properties, "CL_DEVICE_ENDIAN_LITTLE", js_bool(true));
    js_set(properties, "CL_DEVICE_IMAGE_SUPPORT", js_bool(!generation->lacks_images));
    set_words(properties, "CL_DEVICE_SVM_CAPABILITIES", "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER");
    js_set_uint(properties, "CL_DEVICE_WAVEFRONT_WIDTH_AMD", generation->wavefront);
    set_limits(properties, isa);
}

static void add_passed_over(struct text *text, const js *comgr)
{
    if (!js_text(comgr, "passed_over"))
        return;
    text_separate(text, "; ");
    text_format(text, "comgr 3 is installed, but does not load: %s", js_text(comgr, "passed_over"));
}

static void add_chip(struct targets *targets, struct team *team, const js *comgr, const char *chip)
{
    const struct generation *generation = generation_of(chip);
    char *id = xformat(PREFIX "%s", chip);
    const struct target_facts facts = {
        id, generation->description, "comgr", js_text(comgr, "version"), true, PLATFORM};
    struct target *target = targets_add(targets, &facts);
    free(id);
    if (!target)
        return;
    set_properties(&target->device, chip, generation, js_get(js_get(comgr, "chips"), chip));
    struct text warning = {0};
    add_passed_over(&warning, comgr);
    if (warning.length)
        js_set_text(target->summary, "warning", warning.data);
    target->entry.warning = warning.data;
    target->abilities.gives_binary = true;
    target->team = team;
    js_set_text(target->address, "op", "amd-build");
    js_set_text(target->address, "chip", chip);
    js_set_text(target->address, "extensions", EXTENSIONS);
    js_set_uint(target->address, "wavefront", generation->wavefront);
    js_set(target->address, "images", js_bool(!generation->lacks_images));
}

static bool stands_for(const char *name, const char *chip)
{
    const struct generation *generation = generation_of(chip);
    if (!generation || !name)
        return generation != NULL;
    return equal(equal(name, "amd") ? generation->delegate : name + strlen(PREFIX), chip);
}

static enum exit_status refuse_chip(const js *comgr, const char *wanted, struct text *error)
{
    char *full_name = xformat("%s%s", is_digit(*wanted) ? "gfx" : "", wanted);
    struct suggestion suggestion = {.typed = full_name};
    JS_MEMBERS (chip, js_get(comgr, "chips"))
        if (generation_of(chip.key))
            suggestion_consider(&suggestion, chip.key);
    fail(error, "comgr %s does not know that chip", js_text_or(comgr, "version", ""));
    /* To someone who owns a gfx1101, a gfx1011 is no help. */
    const struct generation *generation = generation_of(full_name);
    const bool is_too_new =
        generation && generation->delegate && !js_has(js_get(comgr, "chips"), generation->delegate);
    const bool is_installed = js_text(comgr, "passed_over") != NULL;
    if (is_too_new && !is_installed)
        text_format(error, "; %s needs a later version", generation->description);
    else if (!is_too_new && suggestion.best)
        suggestion_add(error, &suggestion);
    text_put(error, " ('clprobe targets' lists the chips)");
    add_passed_over(error, comgr);
    free(full_name);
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

/* NULL, with what to install, if it does not work. */
static js *describe_comgr(struct probe *probe, struct team *team, struct text *error)
{
    js *order = js_object();
    js_set_text(order, "op", "amd-describe");
    js *comgr = offline_ask(probe, team, order, error);
    if (!comgr) {
        text_put(error, "; " PACKAGES);
    } else if (js_text(comgr, "missing_header")) {
        ask_for_header(js_text(comgr, "missing_header"), error);
        add_passed_over(error, comgr);
        js_free(comgr);
        comgr = NULL;
    }
    return comgr;
}

static enum exit_status add(struct targets *targets, struct probe *probe, const char *name,
                            struct text *error)
{
    struct team *team = find_team(targets, probe);
    js *comgr = describe_comgr(probe, team, error);
    if (!comgr)
        return STATUS_NO_DEVICE;
    bool found = false;
    JS_MEMBERS (chip, js_get(comgr, "chips")) {
        if (stands_for(name, chip.key)) {
            add_chip(targets, team, comgr, chip.key);
            found = true;
        }
    }
    const char *wanted = name && starts_with(name, PREFIX) ? name + strlen(PREFIX) : "";
    const enum exit_status status = found ? STATUS_OK : refuse_chip(comgr, wanted, error);
    /* A list shows this as the family's problem. */
    if (!name && found)
        add_passed_over(error, comgr);
    js_free(comgr);
    return status;
}

const struct family amd_family = {"AMD's compiler", "amd:CHIP, or amd for one of each generation",
                                  claims, add};

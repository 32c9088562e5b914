#include "run/smoke/ability.h"

#include "device/quirks.h"
#include "model/device.h"
#include "opencl/queries.h"
#include "run/smoke/spirv_module.h"
#include "run/values/number.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

enum { PIXELS = INPUT_WORDS / 4, PAUSE_MS = 50 };
/* A larger limit is a garbled answer. */
enum { MOST_IN_GROUP = 1 << 16 };

size_t ability_elements(const struct ability *ability, size_t items)
{
    return items * size_max(1, ability->per_item) + ability->besides;
}

char *ability_kernel(const struct ability *ability)
{
    return xformat("check_%s", ability->name);
}

static js *add_input(struct launch *launch, const char *kind)
{
    uint32_t words[INPUT_WORDS];
    for (size_t i = 0; i < INPUT_WORDS; i++)
        words[i] = input_word(i);
    return launch_add_argument(launch, "in", kind, sizeof words, words, sizeof words);
}

static js *add_output(struct launch *launch, const struct ability *ability, const char *kind,
                      size_t items)
{
    const unsigned char poison = 0xFF;
    const size_t size = ability_elements(ability, items) *
                        data_type_size(data_type_named(ability->type, strlen(ability->type)));
    js *argument = launch_add_argument(launch, "out", kind, size, &poison, sizeof poison);
    js_set(argument, "read", js_bool(true));
    return argument;
}

static void set_up_words(struct launch *launch, const struct ability *ability)
{
    const size_t items = INPUT_WORDS;
    add_input(launch, "buffer");
    add_output(launch, ability, "buffer", items);
    launch_set_range(launch, "global", &items, 1);
}

/* Only the worker learns the kernel's own limit, so it has the last word on the size. */
static js *set_up_groups(struct launch *launch, const struct ability *ability, size_t count,
                         uint64_t wanted)
{
    const js *device = launch->device.entry;
    const uint64_t limit = device_group_limit(device);
    const size_t most = size_max(1, (size_t)(wanted < limit ? wanted : limit));
    add_input(launch, "buffer");
    add_output(launch, ability, "buffer", count * most);
    js *groups = js_set(launch->job.order, "groups", js_object());
    js_set_uint(groups, "count", count);
    js_set_uint(groups, "most", most);
    js_set_uint(groups, "width",
                js_size_at(property(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), 0, most));
    return groups;
}

static void set_up_atomics(struct launch *launch, const struct ability *ability)
{
    set_up_groups(launch, ability, 256, 64);
}

static void set_up_subgroups(struct launch *launch, const struct ability *ability)
{
    set_up_groups(launch, ability, 2, 128);
}

/* The group is wider than any device runs in step, where a barrier would not be needed. */
static void set_up_local_memory(struct launch *launch, const struct ability *ability)
{
    const uint64_t room =
        property_uint(launch->device.entry, "CL_DEVICE_LOCAL_MEM_SIZE", 0) / 2 / sizeof(uint32_t);
    const js *groups = set_up_groups(launch, ability, 8, room < 256 ? room : 256);
    launch_add_argument(launch, "ring", "local",
                        (size_t)js_uint_or(groups, "most", 1) * sizeof(uint32_t), "", 0);
}

static void set_up_work_group(struct launch *launch, const struct ability *ability)
{
    const js *device = launch->device.entry;
    js *groups = set_up_groups(launch, ability, 2, MOST_IN_GROUP);
    js_set_uint(groups, "height",
                js_size_at(property(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), 1, 1));
    js_set(groups, "beyond_kernel",
           js_bool(quirk_of(&launch->device, QUIRK_UNDERSTATES_KERNEL_GROUP) != NULL));
}

/* Every device with images has this format. */
static void describe_image(js *argument, const struct launch *launch, cl_mem_flags flags)
{
    const js *extent = js_get(launch->entry, "global");
    js_set(argument, "extent", js_share(extent));
    js_set_uint(argument, "image_type",
                js_count(extent) == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D);
    js_set_uint(argument, "channel_order", CL_RGBA);
    js_set_uint(argument, "channel_type", CL_UNSIGNED_INT32);
    js_set_uint(argument, "flags", flags);
    js_set(argument, "before_1_2", js_bool(device_version(launch->device.entry) < 102));
}

static void set_up_images(struct launch *launch, const struct ability *ability)
{
    const size_t extent[] = {IMAGE_WIDTH, PIXELS / IMAGE_WIDTH};
    launch_set_range(launch, "global", extent, COUNT_OF(extent));
    describe_image(add_input(launch, "image"), launch, CL_MEM_READ_ONLY);
    describe_image(add_output(launch, ability, "image", PIXELS), launch, CL_MEM_WRITE_ONLY);
}

static void set_up_image3d(struct launch *launch, const struct ability *ability)
{
    const size_t extent[] = {8, 4, PIXELS / 8 / 4};
    launch_set_range(launch, "global", extent, COUNT_OF(extent));
    add_input(launch, "buffer");
    describe_image(add_output(launch, ability, "image", PIXELS), launch, CL_MEM_WRITE_ONLY);
}

static void set_up_svm(struct launch *launch, const struct ability *ability)
{
    const size_t items = INPUT_WORDS;
    js_set_uint(add_input(launch, "svm"), "points_to", INPUT_WORDS / 2 * sizeof(uint32_t));
    add_output(launch, ability, "svm", items);
    launch_set_range(launch, "global", &items, 1);
}

static void set_up_profiling(struct launch *launch, const struct ability *ability)
{
    set_up_words(launch, ability);
    js_set_uint(launch->job.order, "pause_ms", PAUSE_MS);
}

const struct ability abilities[] = {
    {"fp64", offer_of_fp64, set_up_words, "double", answer_fp64},
    {"fp16", offer_of_fp16, set_up_words, "half", answer_fp16},
    {"int64", offer_of_int64, set_up_words, "ulong", answer_int64, "CL_DEVICE_PROFILE"},
    {"atomics32", offer_of_atomics32, set_up_atomics, "uint", answer_atomics32,
     "CL_DEVICE_PROFILE CL_DEVICE_OPENCL_C_VERSION", .besides = ATOMIC_COUNTERS},
    {"atomics64", offer_of_atomics64, set_up_atomics, "ulong", answer_atomics64,
     .besides = ATOMIC_COUNTERS},
    {"local_memory", offer_of_local_memory, set_up_local_memory, "uint", answer_local_memory,
     "CL_DEVICE_LOCAL_MEM_SIZE"},
    {"work_group", offer_of_all, set_up_work_group, "uint", answer_work_group},
    {"images", offer_of_images, set_up_images, "uint", answer_images, "CL_DEVICE_IMAGE_SUPPORT",
     .per_item = 4},
    {"image3d_writes", offer_of_image3d_writes, set_up_image3d, "uint", answer_plain,
     "CL_DEVICE_IMAGE_SUPPORT", .per_item = 4},
    {"subgroups", offer_of_subgroups, set_up_subgroups, "uint", answer_subgroups,
     "CL_DEVICE_MAX_NUM_SUB_GROUPS", .per_item = SUBGROUP_FIELDS},
    {"svm", offer_of_svm, set_up_svm, "uint", answer_svm, "CL_DEVICE_SVM_CAPABILITIES"},
    {"spirv", offer_of_spirv, set_up_words, "uint", answer_plain, "CL_DEVICE_IL_VERSION",
     .form = AS_SPIRV},
    {"printf", offer_of_printf, set_up_words, "uint", answer_plain, "CL_DEVICE_OPENCL_C_VERSION",
     printed_rightly},
    {"linking", offer_of_linking, set_up_words, "uint", answer_plain, "CL_DEVICE_LINKER_AVAILABLE",
     .form = AS_LINKED_PARTS},
    {"binary", offer_of_all, set_up_words, "uint", answer_plain, .form = AS_BINARY},
    {"profiling", offer_of_profiling, set_up_profiling, "uint", answer_plain,
     "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", clock_keeps_time},
};

const size_t ability_count = COUNT_OF(abilities);

void program_add_part(js *program, struct text *bytes, const struct text *part)
{
    js *place = report_add(program, "parts", js_object());
    js_set_uint(place, "offset", bytes->length);
    js_set_uint(place, "length", part->length);
    text_add(bytes, part->data, part->length);
}

static void add_source(js *program, struct text *bytes, const char *section)
{
    struct text source = {0};
    text_format(&source, "#define CHECK_%s\n", section);
    text_add(&source, abilities_source, abilities_source_length);
    program_add_part(program, bytes, &source);
    text_free(&source);
}

static void add_spirv(js *program, struct text *bytes, const struct ability *ability,
                      const js *device)
{
    const char *languages = property_text(device, "CL_DEVICE_IL_VERSION");
    const unsigned version =
        has_word(languages, "SPIR-V_1.0") ? 100 : version_in(strstr(languages, "SPIR-V"));
    char *kernel = ability_kernel(ability);
    struct text module = {0};
    spirv_module(&module, kernel, version % 100,
                 property_uint(device, "CL_DEVICE_ADDRESS_BITS", 0) == 64);
    js_set_text(program, "form", device_version(device) >= 201 ? "il" : "il_khr");
    program_add_part(program, bytes, &module);
    text_free(&module);
    free(kernel);
}

js *ability_program(const struct ability *ability, const js *device, struct text *bytes)
{
    js *program = js_object();
    if (ability->form == AS_SPIRV) {
        add_spirv(program, bytes, ability, device);
        return program;
    }
    js_set_text(program, "form", "source");
    js_set_text(program, "options", ability->offer(device).options);
    add_source(program, bytes, ability->name);
    if (ability->form == AS_LINKED_PARTS) {
        js_set(program, "link", js_bool(true));
        add_source(program, bytes, "library");
    }
    return program;
}

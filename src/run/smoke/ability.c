#include "run/smoke/ability.h"

#include "device/quirks.h"
#include "model/device.h"
#include "opencl/queries.h"
#include "run/values/value.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

enum { PIXELS = INPUT_WORDS / 4, PAUSE_MS = 50 };
/* A larger limit is a garbled answer. */
enum { MOST_IN_GROUP = 1 << 16 };

static size_t ability_elements(const struct ability *ability, size_t items)
{
    return items * size_max(1, ability->per_item) + ability->besides;
}

static struct launch_argument *add_input(struct launch *launch, enum argument_kind kind)
{
    uint32_t words[INPUT_WORDS];
    for (size_t i = 0; i < INPUT_WORDS; i++)
        words[i] = input_word(i);
    return launch_add_argument(launch, "in", kind, sizeof words, words, sizeof words);
}

static struct launch_argument *add_output(struct launch *launch, const struct ability *ability,
                                          enum argument_kind kind, size_t items)
{
    const unsigned char poison = 0xFF;
    const size_t size =
        ability_elements(ability, items) * data_type_size(data_type_of(ability->type));
    struct launch_argument *argument =
        launch_add_argument(launch, "out", kind, size, &poison, sizeof poison);
    argument->read_back = true;
    return argument;
}

static void set_up_words(struct launch *launch, const struct ability *ability)
{
    add_input(launch, ARGUMENT_BUFFER);
    add_output(launch, ability, ARGUMENT_BUFFER, INPUT_WORDS);
    launch->order.global = (struct range){{INPUT_WORDS}, 1};
}

/* Only the worker learns the kernel's own limit, so it has the last word on the size. */
static void set_up_groups(struct launch *launch, const struct ability *ability, size_t count,
                          uint64_t wanted)
{
    const js *device = launch->device.entry;
    const uint64_t limit = device_group_limit(device);
    const size_t most = size_max(1, (size_t)(wanted < limit ? wanted : limit));
    add_input(launch, ARGUMENT_BUFFER);
    add_output(launch, ability, ARGUMENT_BUFFER, count * most);
    launch->order.groups = (struct group_request){
        count, most, js_size_at(property(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), 0, most), 1};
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
    set_up_groups(launch, ability, 8, room < 256 ? room : 256);
    launch_add_argument(launch, "ring", ARGUMENT_LOCAL,
                        launch->order.groups.most_items * sizeof(uint32_t), "", 0);
}

static void set_up_work_group(struct launch *launch, const struct ability *ability)
{
    struct group_request *groups = &launch->order.groups;
    set_up_groups(launch, ability, 2, MOST_IN_GROUP);
    groups->most_height =
        js_size_at(property(launch->device.entry, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), 1, 1);
    groups->beyond_kernel = quirk_of(&launch->device, QUIRK_UNDERSTATES_KERNEL_GROUP) != NULL;
}

/* Every device with images has this format. */
static void describe_image(struct launch_argument *argument, const struct launch *launch,
                           unsigned flags)
{
    const struct range extent = launch->order.global;
    argument->image =
        (struct launch_image){extent.axes == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                              CL_RGBA,
                              CL_UNSIGNED_INT32,
                              flags,
                              extent,
                              .before_1_2 = device_version(launch->device.entry) < 102};
}

static void set_up_images(struct launch *launch, const struct ability *ability)
{
    launch->order.global = (struct range){{IMAGE_WIDTH, PIXELS / IMAGE_WIDTH}, 2};
    describe_image(add_input(launch, ARGUMENT_IMAGE), launch, CL_MEM_READ_ONLY);
    describe_image(add_output(launch, ability, ARGUMENT_IMAGE, PIXELS), launch, CL_MEM_WRITE_ONLY);
}

static void set_up_image3d(struct launch *launch, const struct ability *ability)
{
    launch->order.global = (struct range){{8, 4, PIXELS / 8 / 4}, 3};
    add_input(launch, ARGUMENT_BUFFER);
    describe_image(add_output(launch, ability, ARGUMENT_IMAGE, PIXELS), launch, CL_MEM_WRITE_ONLY);
}

static void set_up_svm(struct launch *launch, const struct ability *ability)
{
    add_input(launch, ARGUMENT_SVM)->points_to = INPUT_WORDS / 2 * sizeof(uint32_t);
    add_output(launch, ability, ARGUMENT_SVM, INPUT_WORDS);
    launch->order.global = (struct range){{INPUT_WORDS}, 1};
}

static void set_up_profiling(struct launch *launch, const struct ability *ability)
{
    set_up_words(launch, ability);
    launch->order.pause_ms = PAUSE_MS;
}

const struct ability abilities[] = {
    {"fp64", offer_of_fp64, set_up_words, "double", answer_fp64},
    {"fp16", NULL, set_up_words, "half", answer_fp16, .capability = "fp16"},
    {"int64", offer_of_int64, set_up_words, "ulong", answer_int64, "CL_DEVICE_PROFILE"},
    {"atomics32", offer_of_atomics32, set_up_atomics, "uint", answer_atomics32,
     "CL_DEVICE_PROFILE CL_DEVICE_OPENCL_C_VERSION", .besides = ATOMIC_COUNTERS},
    {"atomics64", NULL, set_up_atomics, "ulong", answer_atomics64,
     .extension = "cl_khr_int64_base_atomics", .besides = ATOMIC_COUNTERS},
    {"local_memory", offer_of_local_memory, set_up_local_memory, "uint", answer_local_memory,
     "CL_DEVICE_LOCAL_MEM_SIZE"},
    {"work_group", NULL, set_up_work_group, "uint", answer_work_group},
    {"images", NULL, set_up_images, "uint", answer_images, "CL_DEVICE_IMAGE_SUPPORT",
     .capability = "images", .per_item = 4},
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
    {"binary", NULL, set_up_words, "uint", answer_plain, .form = AS_BINARY},
    {"profiling", offer_of_profiling, set_up_profiling, "uint", answer_plain,
     "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", clock_keeps_time},
};

const size_t ability_count = COUNT_OF(abilities);

static void add_source(struct program_spec *program, struct text *data, const char *section)
{
    AUTO_FREE char *source =
        xformat("#define CHECK_%s\n%s", section, (const char *)abilities_source);
    program_spec_add_part(program, data, source, strlen(source));
}

static void add_spirv(struct program_spec *program, struct text *data, const struct launch *launch)
{
    const js *device = launch->device.entry;
    const char *languages = property_text(device, "CL_DEVICE_IL_VERSION");
    const unsigned version =
        has_word(languages, "SPIR-V_1.0") ? 100 : version_in(strstr(languages, "SPIR-V"));
    AUTO(text_free) struct text module = {0};
    spirv_module(&module, launch->order.kernel, version % 100,
                 property_uint(device, "CL_DEVICE_ADDRESS_BITS", 0) == 64);
    program->form = device_version(device) >= 201 ? PROGRAM_IL : PROGRAM_IL_KHR;
    program_spec_add_part(program, data, module.data, module.length);
}

void ability_program(const struct ability *ability, const struct launch *launch,
                     struct program_spec *program, struct text *data)
{
    if (ability->form == AS_SPIRV) {
        add_spirv(program, data, launch);
        return;
    }
    program->options = copy_string(offer_of(ability, launch->device.entry).options);
    program->link = ability->form == AS_LINKED_PARTS;
    add_source(program, data, ability->name);
    if (program->link)
        add_source(program, data, "library");
}

void ability_judge(const struct ability *ability, struct launch *launch)
{
    struct run *run = &launch->run;
    const struct scalar_type *type = data_type_of(ability->type).scalar;
    /* `out` is every kernel's second argument. */
    const struct text *out = &launch->outputs[1];
    const struct ability_output output = {range_items(&run->global), range_items(&run->local),
                                          out->data};
    const size_t total = ability_elements(ability, output.items);
    AUTO(text_free) struct text reason = {0};
    if (out->length < total * type->size)
        fail(&reason, "not all of the result came back");
    if (reason.length || (ability->also_holds && !ability->also_holds(launch, &reason))) {
        run_fail(run, OUTCOME_WRONG_RESULT, RUN_STAGE_COMPARE, reason.data);
        return;
    }
    struct mismatch mismatch = {0};
    for (size_t i = 0; i < total; i++) {
        uint64_t expected = 0;
        number_store(type, number_from_integer(ability->answer(&output, i)), &expected);
        compare_exactly(&mismatch, type, out->data + i * type->size, &expected);
    }
    run_add_mismatch(run, &mismatch, "out", NULL);
}

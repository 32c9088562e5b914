#include "trace/record/description.h"

#include "device/quirks.h"
#include "model/device.h"
#include "trace/tracer/launch_layout.h"

const char *obstacle_text(uint64_t obstacle)
{
    static const char *const texts[OBSTACLE_COUNT] = {
        [OBSTACLE_SVM] = "it uses shared virtual memory",
        [OBSTACLE_PIPE] = "it uses a pipe",
        [OBSTACLE_DEVICE_QUEUE] = "it uses a queue on the device",
        [OBSTACLE_UNSEEN_ARGUMENT] = "an argument was not set, or was set through an extension",
        [OBSTACLE_RELEASED_ARGUMENT] = "the application had released one of its arguments",
        [OBSTACLE_UNUSUAL_IMAGE] = "it uses an image with mipmaps or with several samples",
        [OBSTACLE_SHARED_IMAGE] = "an image shares its memory with another argument",
        [OBSTACLE_SILENT_DRIVER] = "the driver would not describe its arguments",
        [OBSTACLE_UNREADABLE_MEMORY] = "the driver would not read its memory",
        [OBSTACLE_NO_ROOM] = "the application had no memory for a copy of its buffers",
        [OBSTACLE_BACKLOG] = "too many launches before it were waiting for the application",
    };
    return texts[obstacle < OBSTACLE_COUNT ? obstacle : OBSTACLE_SILENT_DRIVER];
}

static struct range range_of(const uint64_t *sizes, uint64_t axes)
{
    struct range range = {0};
    for (; range.axes < axes && range.axes < COUNT_OF(range.sizes); range.axes++)
        range.sizes[range.axes] = (size_t)sizes[range.axes];
    return range;
}

/* The caller frees the array, which is NULL on failure or if it is empty. */
static void *read_array(struct traced_call *call, uint64_t address, uint64_t count, size_t size)
{
    AUTO(text_free) struct text bytes = {0};
    const bool is_read = count &&
                         ask(call, QUESTION(ASK_BYTES, 0, address, count * size), &bytes) &&
                         bytes.length == count * size;
    return is_read ? text_take(&bytes) : NULL;
}

static void read_arguments(struct recorded_launch *launch, struct traced_call *call,
                           const struct captured_launch *captured)
{
    static const enum recorded_kind kinds[] = {[CAPTURED_VALUE] = RECORDED_VALUE,
                                               [CAPTURED_NOTHING] = RECORDED_NOTHING,
                                               [CAPTURED_MEMORY] = RECORDED_MEMORY,
                                               [CAPTURED_SAMPLER] = RECORDED_SAMPLER};
    AUTO_FREE struct captured_argument *all =
        read_array(call, captured->arguments, captured->argument_count, sizeof *all);
    AUTO_FREE char *values = read_array(call, captured->values, captured->value_bytes, 1);
    EACH (given, all, captured->argument_count) {
        struct recorded_argument *argument = APPEND(launch->arguments, launch->argument_count);
        *argument = (struct recorded_argument){
            kinds[given->kind % COUNT_OF(kinds)], (size_t)given->size,
            .memory = given->kind == CAPTURED_MEMORY ? (size_t)given->source : 0,
            .offset = (size_t)given->offset,
            .sampler = {given->normalized != 0, given->addressing, given->filter}};
        if (given->kind == CAPTURED_VALUE && values &&
            given->source + given->size <= captured->value_bytes)
            text_add(&argument->value, values + given->source, argument->size);
    }
}

static size_t axes_of_image(uint32_t type)
{
    if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        return 3;
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : type != 0;
}

static void read_memories(struct recorded_launch *launch, struct traced_call *call,
                          const struct captured_launch *captured)
{
    AUTO_FREE struct captured_memory *all =
        read_array(call, captured->memories, captured->memory_count, sizeof *all);
    EACH (given, all, captured->memory_count) {
        struct range extent = {.axes = axes_of_image(given->image_type)};
        for (size_t i = 0; i < extent.axes; i++)
            extent.sizes[i] = (size_t)given->region[i];
        *APPEND(launch->memories, launch->memory_count) = (struct recorded_memory){
            (size_t)given->size,
            {given->image_type, given->channel_order, given->channel_type, given->access, extent}};
    }
}

static bool has_variables(struct traced_call *call, uint64_t program, uint64_t handle,
                          const struct device *device)
{
    return device_version(device->entry) >= 200 &&
           ask_number(
               call,
               QUESTION(ASK_BUILD, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, program, handle),
               0);
}

/* The name in the text, which is the one that other drivers know. */
static const char *name_as_written(const char *name, const struct traced_program *program,
                                   const struct device *device)
{
    const struct quirk_row *renames = quirk_of(device, QUIRK_PREFIXES_BUILT_INS);
    if (!renames || !program || !starts_with(name, renames->value) ||
        program_has_form(program, FORM_BINARY))
        return name;
    EACH (unit, program->units, program->unit_count)
        if (program_mentions(&(*unit)->program, name))
            return name;
    return name + strlen(renames->value);
}

static const char *obstacle_of(const struct recorded_launch *launch, uint64_t obstacle,
                               const struct traced_program *program, bool is_specialised)
{
    if (obstacle)
        return obstacle_text(obstacle);
    if (!program)
        return "its program is built into the device, or was made through an extension";
    if (is_specialised)
        return "its program has specialisation constants";
    return has_empty_axis(&launch->global) ? "it has no work-items" : NULL;
}

const struct traced_program *describe_launch(struct recorded_launch *launch,
                                             struct traced_builds *builds, struct traced_call *call)
{
    struct captured_launch captured = {0};
    ask_exactly(call, QUESTION(ASK_BYTES, 0, call->event.arguments[1], sizeof captured), &captured,
                sizeof captured);
    const uint64_t handle = captured.device;
    const uint64_t source = captured.program;
    const uint64_t axes = captured.sizes.dimensions;
    const struct device device = traced_device(builds->devices, call, handle);
    struct traced_program *program = programs_find_built(&builds->programs, call, source, handle);
    AUTO_FREE char *kernel =
        captured.name[KERNEL_NAME_ROOM - 2]
            ? ask_text(call, QUESTION(ASK_KERNEL, CL_KERNEL_FUNCTION_NAME, captured.kernel))
            : xstrdup(captured.name);
    *launch = (struct recorded_launch){
        .kernel = xstrdup(name_as_written(string_or(kernel, "?"), program, &device)),
        .device_name = xstrdup(name_of(device.entry)),
        .driver_version = copy_string(property_text(device.entry, "CL_DRIVER_VERSION")),
        .global = range_of(captured.sizes.global, axes),
        .local = range_of(captured.sizes.local, captured.has_local ? axes : 0),
        .offset = range_of(captured.offset, captured.has_offset ? axes : 0)};
    launch->obstacle = copy_string(
        obstacle_of(launch, captured.obstacle, program,
                    map_number(&builds->programs.specialised, HANDLE_KEY(call, source), false)));
    if (launch->obstacle)
        return NULL;
    launch->program = xstrdup(programs_name(&builds->programs, program));
    if (program->has_variables == ANSWER_UNKNOWN)
        program->has_variables = answer_of(has_variables(call, source, handle, &device));
    launch->has_variables = program->has_variables == ANSWER_YES;
    read_arguments(launch, call, &captured);
    read_memories(launch, call, &captured);
    return program;
}

#include "trace/tracer/launch_survey.h"

#include "trace/tracer/basics.h"
#include "trace/tracer/handles.h"
#include "trace/tracer/kernel_values.h"

#include <stdlib.h>
#include <string.h>

#define ASK(function, object, code, value)                                                  \
    (next_for(object)->function(object, code, sizeof(__typeof__(value)), &(value), NULL) == \
     CL_SUCCESS)

/* Where one argument's memory object lies. */
struct placement {
    cl_mem object;
    /* The object that has allocated the memory, and the stretch of it that this one covers. */
    cl_mem root;
    size_t start;
    size_t end;
    struct captured_memory memory;
    /* The first of the arguments that overlap this one, directly or through others. */
    size_t group;
};

static enum obstacle describe_image(cl_mem image, cl_mem_object_type type,
                                    struct captured_memory *memory)
{
    cl_image_format format = {0};
    size_t pixel = 0;
    size_t region[] = {1, 1, 1};
    const bool is_array =
        type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const bool has_height = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE3D ||
                            type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    if (!ASK(clGetImageInfo, image, CL_IMAGE_FORMAT, format) ||
        !ASK(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE, pixel) ||
        !ASK(clGetImageInfo, image, CL_IMAGE_WIDTH, region[0]) ||
        (has_height && !ASK(clGetImageInfo, image, CL_IMAGE_HEIGHT, region[1])) ||
        (type == CL_MEM_OBJECT_IMAGE3D && !ASK(clGetImageInfo, image, CL_IMAGE_DEPTH, region[2])) ||
        (is_array && !ASK(clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE, region[1 + has_height])))
        return OBSTACLE_SILENT_DRIVER;
    cl_uint levels = 0;
    cl_uint samples = 0;
    if ((ASK(clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS, levels) && levels > 1) ||
        (ASK(clGetImageInfo, image, CL_IMAGE_NUM_SAMPLES, samples) && samples > 1))
        return OBSTACLE_UNUSUAL_IMAGE;
    *memory = (struct captured_memory){.size = (uint64_t)pixel * region[0] * region[1] * region[2],
                                       .image_type = type,
                                       .channel_order = format.image_channel_order,
                                       .channel_type = format.image_channel_data_type,
                                       .region = {region[0], region[1], region[2]}};
    return OBSTACLE_NONE;
}

/* An image may lie in a sub-buffer, which lies in a buffer. */
static void find_root(struct placement *place)
{
    cl_mem parent = NULL;
    for (place->root = place->object;
         ASK(clGetMemObjectInfo, place->root, CL_MEM_ASSOCIATED_MEMOBJECT, parent) && parent &&
         parent != place->root;
         place->root = parent) {
        size_t offset = 0;
        if (ASK(clGetMemObjectInfo, place->root, CL_MEM_OFFSET, offset))
            place->start += offset;
    }
}

static enum obstacle locate(struct placement *place, cl_mem object)
{
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    size_t size = 0;
    if (!ASK(clGetMemObjectInfo, object, CL_MEM_TYPE, type) ||
        !ASK(clGetMemObjectInfo, object, CL_MEM_FLAGS, flags))
        return OBSTACLE_SILENT_DRIVER;
    if (type == CL_MEM_OBJECT_PIPE)
        return OBSTACLE_PIPE;
    if (!ASK(clGetMemObjectInfo, object, CL_MEM_SIZE, size))
        return OBSTACLE_SILENT_DRIVER;
    *place = (struct placement){object, .memory.size = size};
    find_root(place);
    place->end = place->start + (size ? size : 1);
    const enum obstacle obstacle =
        type == CL_MEM_OBJECT_BUFFER ? OBSTACLE_NONE : describe_image(object, type, &place->memory);
    place->memory.access = (flags & CL_MEM_READ_ONLY)    ? CL_MEM_READ_ONLY
                           : (flags & CL_MEM_WRITE_ONLY) ? CL_MEM_WRITE_ONLY
                                                         : CL_MEM_READ_WRITE;
    return obstacle;
}

static enum obstacle describe_sampler(struct captured_argument *argument, cl_sampler sampler)
{
    argument->kind = CAPTURED_SAMPLER;
    return ASK(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS, argument->normalized) &&
                   ASK(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE,
                       argument->addressing) &&
                   ASK(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE, argument->filter)
               ? OBSTACLE_NONE
               : OBSTACLE_SILENT_DRIVER;
}

/* A value is an object if it equals a handle, which no number does by chance. */
static enum obstacle describe_argument(struct captured_argument *argument, struct placement *place,
                                       const struct kernel_value *value)
{
    if (value->state != VALUE_GIVEN)
        return value->state == VALUE_IS_SVM ? OBSTACLE_SVM : OBSTACLE_UNSEEN_ARGUMENT;
    *argument = (struct captured_argument){value->bytes ? CAPTURED_VALUE : CAPTURED_NOTHING,
                                           value->size, (uintptr_t)value->bytes};
    void *handle = NULL;
    if (value->bytes && value->size == sizeof handle)
        memcpy(&handle, value->bytes, sizeof handle);
    const enum handle_state as_memory = handle_state(HANDLE_MEMORY, handle);
    const enum handle_state as_sampler = handle_state(HANDLE_SAMPLER, handle);
    if (as_memory == HANDLE_HELD)
        return locate(place, handle);
    if (as_sampler == HANDLE_HELD)
        return describe_sampler(argument, handle);
    if (handle_state(HANDLE_QUEUE, handle) == HANDLE_HELD)
        return OBSTACLE_DEVICE_QUEUE;
    return as_memory == HANDLE_RELEASED || as_sampler == HANDLE_RELEASED
               ? OBSTACLE_RELEASED_ARGUMENT
               : OBSTACLE_NONE;
}

static bool overlap(const struct placement *a, const struct placement *b)
{
    return a->root && a->root == b->root && a->start < b->end && b->start < a->end;
}

static enum obstacle form_groups(struct placement *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        places[i].group = i;
        for (const struct placement *other = places; other < places + i; other++) {
            if (!overlap(&places[i], other))
                continue;
            if (other->object != places[i].object &&
                (other->memory.image_type || places[i].memory.image_type))
                return OBSTACLE_SHARED_IMAGE;
            const size_t kept = other->group < places[i].group ? other->group : places[i].group;
            const size_t dropped = other->group + places[i].group - kept;
            for (size_t member = 0; member <= i; member++)
                if (places[member].group == dropped)
                    places[member].group = kept;
        }
    }
    return OBSTACLE_NONE;
}

static bool is_closed_to_host(cl_mem object)
{
    cl_mem_flags flags = 0;
    return ASK(clGetMemObjectInfo, object, CL_MEM_FLAGS, flags) &&
           (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY));
}

static void add_memory(struct launch_survey *survey, const struct placement *places, size_t group)
{
    struct placement whole = places[group];
    for (const struct placement *place = places; place < places + survey->argument_count; place++) {
        if (place->group != group || place->object == places[group].object)
            continue;
        whole.object = whole.root;
        whole.start = place->start < whole.start ? place->start : whole.start;
        whole.end = place->end > whole.end ? place->end : whole.end;
        whole.memory.size = whole.end - whole.start;
        if (place->memory.access != whole.memory.access)
            whole.memory.access = CL_MEM_READ_WRITE;
    }
    for (size_t i = group; i < survey->argument_count; i++)
        if (places[i].group == group)
            survey->arguments[i] =
                (struct captured_argument){CAPTURED_MEMORY, places[i].memory.size,
                                           survey->memory_count, places[i].start - whole.start};
    survey->sources[survey->memory_count] =
        (struct memory_source){whole.object, whole.object == whole.root ? whole.start : 0,
                               is_closed_to_host(whole.object) || is_closed_to_host(whole.root)};
    survey->memories[survey->memory_count++] = whole.memory;
}

static enum obstacle gather_values(struct launch_survey *survey)
{
    size_t size = 0;
    for (size_t i = 0; i < survey->argument_count; i++)
        size += survey->arguments[i].kind == CAPTURED_VALUE ? (size_t)survey->arguments[i].size : 0;
    survey->values = malloc(size + 1);
    for (size_t i = 0; survey->values && i < survey->argument_count; i++) {
        struct captured_argument *argument = &survey->arguments[i];
        if (argument->kind != CAPTURED_VALUE)
            continue;
        memcpy(survey->values + survey->value_bytes, pointer_from(argument->source),
               (size_t)argument->size);
        argument->source = survey->value_bytes;
        survey->value_bytes += (size_t)argument->size;
    }
    return survey->values ? OBSTACLE_NONE : OBSTACLE_NO_ROOM;
}

static enum obstacle survey_values(struct launch_survey *survey, const struct kernel_values *values,
                                   struct placement *places)
{
    enum obstacle obstacle = OBSTACLE_NONE;
    for (size_t i = 0; !obstacle && i < survey->argument_count; i++)
        obstacle = i < values->count
                       ? describe_argument(&survey->arguments[i], &places[i], &values->items[i])
                       : OBSTACLE_UNSEEN_ARGUMENT;
    obstacle = obstacle ? obstacle : form_groups(places, survey->argument_count);
    for (size_t i = 0; !obstacle && i < survey->argument_count; i++)
        if (places[i].object && places[i].group == i)
            add_memory(survey, places, i);
    return obstacle ? obstacle : gather_values(survey);
}

enum obstacle survey_launch(struct launch_survey *survey, cl_kernel kernel)
{
    const struct kernel_values *values = kernel_values_of(kernel);
    cl_uint count = 0;
    if (!values || values->reaches_svm)
        return values ? OBSTACLE_SVM : OBSTACLE_UNSEEN_ARGUMENT;
    if (!ASK(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, count))
        return OBSTACLE_SILENT_DRIVER;
    const size_t room = (size_t)count + 1;
    struct placement *places = calloc(room, sizeof *places);
    *survey = (struct launch_survey){calloc(room, sizeof *survey->arguments), count,
                                     calloc(room, sizeof *survey->memories),
                                     calloc(room, sizeof *survey->sources)};
    const enum obstacle obstacle =
        places && survey->arguments && survey->memories && survey->sources
            ? survey_values(survey, values, places)
            : OBSTACLE_NO_ROOM;
    free(places);
    return obstacle;
}

void survey_free(struct launch_survey *survey)
{
    free(survey->arguments);
    free(survey->memories);
    free(survey->sources);
    free(survey->values);
}

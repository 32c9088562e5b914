#include "worker/launch/argument.h"

/* Large buffers move in pieces, so that neither process holds a second copy. */
#define PIECE (8 * MIB)

static const size_t image_origin[3];

static bool create_buffer(struct argument *argument)
{
    const size_t size = argument->spec->size;
    const cl_buffer_region inner = {argument->spec->guard, size};
    cl_int status = CL_SUCCESS;
    if (inner.origin) {
        argument->backing = CALL(clCreateBuffer, argument->context, CL_MEM_READ_WRITE,
                                 size + 2 * inner.origin, NULL, &status);
        if (status == CL_SUCCESS)
            argument->memory = CALL(clCreateSubBuffer, argument->backing, CL_MEM_READ_WRITE,
                                    CL_BUFFER_CREATE_TYPE_REGION, &inner, &status);
        if (status == CL_SUCCESS) {
            argument->guard = inner.origin;
            return true;
        }
        if (argument->backing)
            CALL(clReleaseMemObject, argument->backing);
        argument->backing = NULL;
        send_news((struct launch_record){NEWS_UNGUARDED, argument->index}, NULL, 0);
    }
    argument->memory =
        CALL(clCreateBuffer, argument->context, CL_MEM_READ_WRITE, size, NULL, &status);
    return succeeded(status);
}

/* A sub-buffer cannot be made of a sub-buffer. */
static bool create_view(struct argument *argument)
{
    const struct argument *owner = argument->owner;
    const cl_buffer_region region = {owner->guard + argument->spec->view.offset,
                                     argument->spec->view.length};
    cl_int status = CL_SUCCESS;
    if (region.size)
        argument->view = CALL(clCreateSubBuffer, owner->guard ? owner->backing : owner->memory,
                              CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    return succeeded(status);
}

static bool create_image(struct argument *argument)
{
    const struct launch_image *image = &argument->spec->image;
    const cl_image_format format = {image->channel_order, image->channel_type};
    const size_t width = range_size(&image->extent, 0);
    const size_t height = range_size(&image->extent, 1);
    const size_t depth = range_size(&image->extent, 2);
    cl_context context = argument->context;
    cl_image_desc shape = {.image_type = image->type, .image_width = width};
    cl_int status = CL_SUCCESS;
    switch (image->type) {
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        shape.buffer = argument->backing =
            CALL(clCreateBuffer, context, CL_MEM_READ_WRITE, argument->spec->size, NULL, &status);
        break;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        shape.image_array_size = height;
        break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        shape.image_height = height;
        shape.image_array_size = depth;
        break;
    default:
        shape.image_height = height;
        shape.image_depth = depth;
    }
    if (status != CL_SUCCESS)
        return succeeded(status);
    if (!image->before_1_2)
        argument->memory =
            CALL(clCreateImage, context, image->flags, &format, &shape, NULL, &status);
    else if (image->type == CL_MEM_OBJECT_IMAGE2D)
        argument->memory =
            CALL(clCreateImage2D, context, image->flags, &format, width, height, 0, NULL, &status);
    else
        argument->memory = CALL(clCreateImage3D, context, image->flags, &format, width, height,
                                depth, 0, 0, NULL, &status);
    return succeeded(status);
}

bool argument_create(struct argument *argument)
{
    const struct launch_argument *spec = argument->spec;
    cl_int status = CL_SUCCESS;
    switch (spec->kind) {
    case ARGUMENT_BUFFER:
        return create_buffer(argument) && create_view(argument);
    case ARGUMENT_ALIAS:
        return create_view(argument);
    case ARGUMENT_IMAGE:
        return create_image(argument);
    case ARGUMENT_SVM:
        argument->shared = CALL(clSVMAlloc, argument->context, CL_MEM_READ_WRITE, spec->size, 0);
        return succeeded(argument->shared ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);
    case ARGUMENT_SAMPLER:
        argument->sampler = CALL(clCreateSampler, argument->context, spec->sampler.normalized,
                                 spec->sampler.addressing, spec->sampler.filter, &status);
        return succeeded(status);
    default:
        return true;
    }
}

bool argument_bind(const struct argument *argument, cl_kernel kernel)
{
    if (argument->shared)
        return succeeded(CALL(clSetKernelArgSVMPointer, kernel, argument->index, argument->shared));
    const void *value = argument->view ? &argument->view : &argument->owner->memory;
    size_t size = sizeof(cl_mem);
    if (argument->spec->kind == ARGUMENT_VALUE) {
        value = argument->pattern;
        size = argument->pattern_length;
    } else if (argument->spec->kind == ARGUMENT_LOCAL) {
        value = NULL;
        size = argument->spec->size;
    } else if (argument->spec->kind == ARGUMENT_SAMPLER) {
        value = &argument->sampler;
        size = sizeof(cl_sampler);
    }
    return succeeded(
        CALL_ABOUT(argument->spec->name, clSetKernelArg, kernel, argument->index, size, value));
}

/* Shared memory moves whole. */
static bool transfer_shared(const struct argument *argument, bool writes, char *bytes)
{
    const size_t size = argument->spec->size;
    if (!succeeded(CALL(clEnqueueSVMMap, argument->queue, CL_TRUE,
                        writes ? CL_MAP_WRITE : CL_MAP_READ, argument->shared, size, 0, NULL,
                        NULL)))
        return false;
    memcpy(writes ? argument->shared : bytes, writes ? bytes : argument->shared, size);
    /* clSVMFree waits for nothing, so nothing may be left in the queue. */
    return succeeded(CALL(clEnqueueSVMUnmap, argument->queue, argument->shared, 0, NULL, NULL)) &&
           succeeded(CALL(clFinish, argument->queue));
}

/* Moves a piece of a buffer, or all of any other memory. */
static bool transfer(const struct argument *argument, bool writes, size_t at, char *bytes,
                     size_t length)
{
    const struct range *extent = &argument->spec->image.extent;
    const size_t region[] = {range_size(extent, 0), range_size(extent, 1), range_size(extent, 2)};
    cl_command_queue queue = argument->queue;
    cl_mem whole = argument->guard ? argument->backing : argument->memory;
    if (argument->shared)
        return transfer_shared(argument, writes, bytes);
    if (argument->spec->kind == ARGUMENT_IMAGE)
        return succeeded(writes ? CALL(clEnqueueWriteImage, queue, whole, CL_TRUE, image_origin,
                                       region, 0, 0, bytes, 0, NULL, NULL)
                                : CALL(clEnqueueReadImage, queue, whole, CL_TRUE, image_origin,
                                       region, 0, 0, bytes, 0, NULL, NULL));
    at += argument->guard;
    return succeeded(
        writes
            ? CALL(clEnqueueWriteBuffer, queue, whole, CL_TRUE, at, length, bytes, 0, NULL, NULL)
            : CALL(clEnqueueReadBuffer, queue, whole, CL_TRUE, at, length, bytes, 0, NULL, NULL));
}

bool argument_write(const struct argument *argument)
{
    const struct launch_argument *spec = argument->spec;
    if (!argument->memory && !argument->shared)
        return true;
    if (argument->pattern_length == spec->size && !spec->points_to)
        return transfer(argument, true, 0, (char *)argument->pattern, spec->size);
    const size_t period = size_max(1, argument->pattern_length);
    const size_t piece = spec->kind == ARGUMENT_BUFFER
                             ? size_min(spec->size, size_max(1, PIECE / period) * period)
                             : spec->size;
    AUTO_FREE char *bytes = xcalloc(piece, 1);
    for (size_t at = 0; argument->pattern_length && at < piece; at += period)
        memcpy(bytes + at, argument->pattern, size_min(period, piece - at));
    const uint64_t address = (uintptr_t)argument->shared + spec->points_to;
    if (spec->points_to)
        memcpy(bytes, &address, size_min(sizeof address, piece));
    for (size_t at = 0; at < spec->size; at += piece)
        if (!transfer(argument, true, at, bytes, size_min(piece, spec->size - at)))
            return false;
    return true;
}

bool argument_read(const struct argument *argument, piece_reader *reader, void *context)
{
    const size_t size = argument->spec->size;
    const bool in_pieces = argument->spec->kind == ARGUMENT_BUFFER;
    AUTO_FREE char *bytes = xcalloc(in_pieces ? size_min(size, PIECE) : size, 1);
    for (size_t at = 0; at < size; at += PIECE) {
        const size_t length = size_min(PIECE, size - at);
        if ((in_pieces || !at) && !transfer(argument, false, at, bytes, length))
            return false;
        reader(context, at, in_pieces ? bytes : bytes + at, length);
    }
    return true;
}

static void send_piece(void *context, size_t at, const char *bytes, size_t length)
{
    const struct argument *argument = context;
    send_news((struct launch_record){NEWS_OUTPUT, argument->index, at}, bytes, length);
}

bool argument_send(struct argument *argument)
{
    return !(argument->memory || argument->shared) || !argument->spec->read_back ||
           argument_read(argument, send_piece, argument);
}

void argument_release(const struct argument *argument)
{
    if (argument->view)
        CALL(clReleaseMemObject, argument->view);
    if (argument->memory)
        CALL(clReleaseMemObject, argument->memory);
    if (argument->backing)
        CALL(clReleaseMemObject, argument->backing);
    if (argument->sampler)
        CALL(clReleaseSampler, argument->sampler);
    if (argument->shared)
        CALL(clSVMFree, argument->context, argument->shared);
}

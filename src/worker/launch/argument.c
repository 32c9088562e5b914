#include "worker/launch/argument.h"

#include "worker/launch/svm.h"

/* Large buffers move in pieces, so that neither process holds a second copy. */
#define PIECE (8 * MIB)

static const size_t image_origin[3];

static bool is_kind(const struct argument *argument, const char *kind)
{
    return js_is(argument->spec, "kind", kind);
}

static cl_uint field(const struct argument *argument, const char *key)
{
    return (cl_uint)js_uint_or(argument->spec, key, 0);
}

static bool create_buffer(struct argument *argument, cl_context context)
{
    cl_int status = CL_SUCCESS;
    argument->guard = field(argument, "guard");
    argument->holds = js_is(argument->spec, "holds", "integers") ? HOLDS_INTEGERS
                      : js_is(argument->spec, "holds", "floats") ? HOLDS_FLOATS
                                                                 : HOLDS_ANYTHING;
    if (argument->guard) {
        const cl_buffer_region inner = {argument->guard, argument->size};
        argument->backing = CALL(clCreateBuffer, context, CL_MEM_READ_WRITE,
                                 argument->size + 2 * argument->guard, NULL, &status);
        if (status == CL_SUCCESS)
            argument->memory = CALL(clCreateSubBuffer, argument->backing, CL_MEM_READ_WRITE,
                                    CL_BUFFER_CREATE_TYPE_REGION, &inner, &status);
        if (status == CL_SUCCESS)
            return true;
        if (argument->backing)
            CALL(clReleaseMemObject, argument->backing);
        argument->backing = NULL;
        argument->guard = 0;
        send_field("unguarded", js_uint(argument->index));
    }
    argument->memory =
        CALL(clCreateBuffer, context, CL_MEM_READ_WRITE, argument->size, NULL, &status);
    return succeeded(status);
}

static void image_region(const struct argument *argument, size_t region[3])
{
    for (size_t i = 0; i < 3; i++)
        region[i] = js_size_at(js_get(argument->spec, "extent"), i, 1);
}

static bool create_image(struct argument *argument, cl_context context)
{
    const cl_image_format format = {field(argument, "channel_order"),
                                    field(argument, "channel_type")};
    size_t region[3];
    image_region(argument, region);
    cl_image_desc shape = {.image_type = field(argument, "image_type"), .image_width = region[0]};
    cl_int status = CL_SUCCESS;
    switch (shape.image_type) {
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        shape.buffer = argument->backing =
            CALL(clCreateBuffer, context, CL_MEM_READ_WRITE, argument->size, NULL, &status);
        break;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        shape.image_array_size = region[1];
        break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        shape.image_height = region[1];
        shape.image_array_size = region[2];
        break;
    default:
        shape.image_height = region[1];
        shape.image_depth = region[2];
    }
    const cl_mem_flags flags = field(argument, "flags");
    if (status != CL_SUCCESS)
        return succeeded(status);
    if (!js_flag(argument->spec, "before_1_2"))
        argument->memory = CALL(clCreateImage, context, flags, &format, &shape, NULL, &status);
    else if (shape.image_type == CL_MEM_OBJECT_IMAGE2D)
        argument->memory =
            CALL(clCreateImage2D, context, flags, &format, region[0], region[1], 0, NULL, &status);
    else
        argument->memory = CALL(clCreateImage3D, context, flags, &format, region[0], region[1],
                                region[2], 0, 0, NULL, &status);
    return succeeded(status);
}

bool argument_create(struct argument *argument, const struct order *order, cl_context context)
{
    argument->pattern = order_slice(order, argument->spec, &argument->pattern_length);
    argument->size = (size_t)js_uint_or(argument->spec, "size", 0);
    if (is_kind(argument, "buffer"))
        return create_buffer(argument, context);
    if (is_kind(argument, "image"))
        return create_image(argument, context);
    if (is_kind(argument, "svm")) {
        argument->context = context;
        argument->shared = svm_allocate(context, argument->size);
        return argument->shared != NULL;
    }
    cl_int status = CL_SUCCESS;
    if (is_kind(argument, "sampler"))
        argument->sampler = CALL(clCreateSampler, context, field(argument, "normalized"),
                                 field(argument, "addressing"), field(argument, "filter"), &status);
    return succeeded(status);
}

bool argument_bind(const struct argument *argument, cl_kernel kernel)
{
    if (argument->shared)
        return succeeded(CALL(clSetKernelArgSVMPointer, kernel, argument->index, argument->shared));
    const void *value = &argument->memory;
    size_t size = sizeof(cl_mem);
    if (is_kind(argument, "value")) {
        value = argument->pattern;
        size = argument->pattern_length;
    } else if (is_kind(argument, "local")) {
        value = NULL;
        size = argument->size;
    } else if (is_kind(argument, "sampler")) {
        value = &argument->sampler;
        size = sizeof(cl_sampler);
    }
    return succeeded(CALL_ABOUT(js_text(argument->spec, "name"), clSetKernelArg, kernel,
                                argument->index, size, value));
}

static char *repeat_pattern(const struct argument *argument, size_t length)
{
    char *bytes = xcalloc(length, 1);
    for (size_t at = 0; argument->pattern_length && at < length; at += argument->pattern_length)
        memcpy(bytes + at, argument->pattern, size_min(argument->pattern_length, length - at));
    return bytes;
}

static bool write_bytes(const struct argument *argument, cl_command_queue queue, size_t offset,
                        const void *bytes, size_t length)
{
    cl_mem whole = argument->guard ? argument->backing : argument->memory;
    return succeeded(
        CALL(clEnqueueWriteBuffer, queue, whole, CL_TRUE, offset, length, bytes, 0, NULL, NULL));
}

static bool read_bytes(const struct argument *argument, cl_command_queue queue, size_t offset,
                       void *bytes, size_t length)
{
    cl_mem whole = argument->guard ? argument->backing : argument->memory;
    return succeeded(
        CALL(clEnqueueReadBuffer, queue, whole, CL_TRUE, offset, length, bytes, 0, NULL, NULL));
}

/* With "points_to", the memory starts with the host's pointer to that byte of it. */
static bool write_shared(const struct argument *argument, cl_command_queue queue)
{
    char *bytes = repeat_pattern(argument, argument->size);
    const uint64_t address = (uintptr_t)argument->shared + field(argument, "points_to");
    if (js_has(argument->spec, "points_to"))
        memcpy(bytes, &address, size_min(sizeof address, argument->size));
    const bool written = svm_write(queue, argument->shared, bytes, argument->size);
    free(bytes);
    return written;
}

bool argument_write(const struct argument *argument, cl_command_queue queue)
{
    if (argument->shared)
        return write_shared(argument, queue);
    if (!argument->memory)
        return true;
    const size_t period = size_max(1, argument->pattern_length);
    const size_t piece = is_kind(argument, "image")
                             ? argument->size
                             : size_min(argument->size, size_max(1, PIECE / period) * period);
    char *bytes = repeat_pattern(argument, piece);
    bool written = true;
    if (is_kind(argument, "image")) {
        size_t region[3];
        image_region(argument, region);
        written = succeeded(CALL(clEnqueueWriteImage, queue, argument->memory, CL_TRUE,
                                 image_origin, region, 0, 0, bytes, 0, NULL, NULL));
    } else {
        for (size_t at = 0; written && at < argument->size; at += piece)
            written = write_bytes(argument, queue, argument->guard + at, bytes,
                                  size_min(piece, argument->size - at));
    }
    free(bytes);
    return written;
}

bool argument_read(const struct argument *argument, cl_command_queue queue, piece_reader *reader,
                   void *context)
{
    const bool image = is_kind(argument, "image");
    const bool whole = image || argument->shared;
    char *bytes = xcalloc(whole ? argument->size : size_min(argument->size, PIECE), 1);
    size_t region[3];
    image_region(argument, region);
    bool fetched =
        image ? succeeded(CALL(clEnqueueReadImage, queue, argument->memory, CL_TRUE, image_origin,
                               region, 0, 0, bytes, 0, NULL, NULL))
              : !argument->shared || svm_read(queue, argument->shared, bytes, argument->size);
    for (size_t at = 0; fetched && at < argument->size; at += PIECE) {
        const size_t length = size_min(PIECE, argument->size - at);
        fetched = whole || read_bytes(argument, queue, argument->guard + at, bytes, length);
        if (fetched)
            reader(context, at, whole ? bytes + at : bytes, length);
    }
    free(bytes);
    return fetched;
}

static void send_piece(void *context, size_t at, const char *bytes, size_t length)
{
    const struct argument *argument = context;
    js *record = js_object();
    js_set_uint(record, "output", argument->index);
    js_set_uint(record, "at", at);
    send_record(record, bytes, length);
}

bool argument_send(struct argument *argument, cl_command_queue queue)
{
    return !(argument->memory || argument->shared) || !js_flag(argument->spec, "read") ||
           argument_read(argument, queue, send_piece, argument);
}

void argument_release(const struct argument *argument)
{
    if (argument->memory)
        CALL(clReleaseMemObject, argument->memory);
    if (argument->backing)
        CALL(clReleaseMemObject, argument->backing);
    if (argument->sampler)
        CALL(clReleaseSampler, argument->sampler);
    if (argument->shared)
        CALL(clSVMFree, argument->context, argument->shared);
}

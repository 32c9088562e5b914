#include "worker/channel.h"

#include "os/parent.h"
#include "os/system.h"
#include "pool/protocol.h"

#include <inttypes.h>
#include <stdio.h>

static struct text last_call;

void channel_open(void)
{
    if (!parent_connect())
        die(WORKER_OPTION " is for clprobe's own use");
}

static const struct field order_fields[] = {
    FIELD(struct order, operation, "op", ALWAYS),
    FIELD_INLINE(struct order, address, &device_address_codec),
    FIELD_INLINE(struct order, build, &build_order_codec),
    {0},
};
static const struct codec order_codec = STRUCT_CODEC(struct order, order_fields);

bool channel_receive(struct order *order)
{
    struct frame_header header = {0};
    AUTO(text_free) struct text text = {0};
    js_free(order->fields);
    text_free(&order->data);
    codec_release(&order_codec, order);
    if (!parent_read(&header, sizeof header) || header.kind != FRAME_REQUEST ||
        !parent_read(text_extend(&text, header.text_length), header.text_length) ||
        !parent_read(text_extend(&order->data, (size_t)header.data_length),
                     (size_t)header.data_length))
        return false;
    order->fields = js_parse(text.data, text.length, NULL);
    codec_decode(&order_codec, order, order->fields);
    return order->fields != NULL;
}

const char *order_bytes(const struct order *order, struct slice slice, size_t *length)
{
    const size_t offset = size_min(slice.offset, order->data.length);
    *length = size_min(slice.length, order->data.length - offset);
    return text_view(&order->data) + offset;
}

static void send_frame(enum frame_kind kind, const char *text, const void *data, size_t length)
{
    const struct frame_header header = {kind, (uint32_t)strlen(text), length};
    AUTO(text_free) struct text frame = {0};
    text_add(&frame, &header, sizeof header);
    text_put(&frame, text);
    if (!parent_write(frame.data, frame.length) || !parent_write(data, length))
        end_process_group();
}

void announce(const char *call, const char *subject)
{
    /* Some drivers put off code generation until the kernels or the binary are asked for. */
    const bool compiles = has_word("clBuildProgram clCompileProgram clLinkProgram clCreateKernel "
                                   "clCreateKernelsInProgram clGetProgramInfo",
                                   call);
    text_truncate(&last_call, 0);
    text_put(&last_call, call);
    if (subject)
        text_format(&last_call, "(%s)", subject);
    send_frame(compiles ? FRAME_BUILD_CALL : FRAME_CALL, last_call.data, NULL, 0);
}

void announce_compiler(const char *call)
{
    text_truncate(&last_call, 0);
    text_put(&last_call, call);
    send_frame(FRAME_BUILD_CALL, last_call.data, NULL, 0);
}

void send_record(js *record, const void *data, size_t length)
{
    send_frame(FRAME_RECORD, js_serialise(record, NULL), data, length);
    js_free(record);
}

void send_encoded(const struct codec *codec, const void *value)
{
    send_record(codec_encode(codec, value), NULL, 0);
}

bool send_failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *error = xvformat(format, arguments);
    va_end(arguments);
    send_encoded(&order_failure_codec, &(struct order_failure){error, last_call.data});
    return false;
}

void send_end(void)
{
    AUTO_FREE char *peak = xformat("%" PRIu64, peak_memory_kib());
    fflush(stdout);
    send_frame(FRAME_END, peak, NULL, 0);
}

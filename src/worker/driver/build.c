/* Builds a program, and sends its kernels and its binary. */
#include "opencl/build_options.h"
#include "worker/driver/kernels.h"
#include "worker/driver/program.h"
#include "worker/driver/serve.h"

static void send_binary(cl_program program)
{
    size_t size = 0;
    if (!succeeded(
            CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL)) ||
        !succeeded(size && size <= LARGEST_FETCH ? CL_SUCCESS : CL_INVALID_BINARY))
        return;
    unsigned char *binary = xcalloc(size, 1);
    if (succeeded(
            CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))) {
        js *record = js_object();
        js_set(record, "binary", js_bool(true));
        send_record(record, binary, size);
    }
    free(binary);
}

void serve_build(const struct order *order)
{
    struct device_handles *handles = handles_of(order->fields);
    cl_program program = handles && open_context(handles) ? program_build(order, handles) : NULL;
    if (!program)
        return;
    /* Intel's driver crashes if it is asked for the kernels of anything but an executable. */
    const js *spec = js_get(order->fields, "program");
    if (!js_flag(spec, "compile_only") &&
        !options_have(js_text(spec, "link_options"), "-create-library"))
        send_kernels(order->fields, program, handles->device);
    if (js_flag(order->fields, "binary"))
        send_binary(program);
    program_done(program);
}

#include "worker/launch/addresses.h"

static bool is_buffer(const struct argument *argument)
{
    return js_is(argument->spec, "kind", "buffer");
}

/* Only a kernel sees an address. This one has a parameter for each of the user's. */
static char *spell_kernel(size_t count)
{
    struct text source = {0};
    text_put(&source, "__kernel void locate(");
    for (size_t i = 0; i < count; i++)
        text_format(&source, "__global char *p%zu, ", i);
    text_put(&source, "__global ulong *places) {");
    for (size_t i = 0; i < count; i++)
        text_format(&source, " places[%zu] = (size_t)p%zu;", i, i);
    text_put(&source, " }");
    return text_take(&source);
}

static bool fetch_places(const struct bound_kernel *bound, cl_context context, cl_kernel kernel,
                         cl_ulong *places)
{
    const size_t count = bound->argument_count;
    const size_t one = 1;
    cl_int status = CL_SUCCESS;
    cl_mem answer =
        CALL(clCreateBuffer, context, CL_MEM_READ_WRITE, count * sizeof *places, NULL, &status);
    if (!succeeded(status))
        return false;
    bool good = true;
    for (size_t i = 0; good && i <= count; i++) {
        cl_mem memory =
            i < count && is_buffer(&bound->arguments[i]) ? bound->arguments[i].memory : answer;
        good = succeeded(CALL(clSetKernelArg, kernel, (cl_uint)i, sizeof(cl_mem), &memory));
    }
    good = good &&
           succeeded(CALL(clEnqueueNDRangeKernel, bound->queue, kernel, 1, NULL, &one, NULL, 0,
                          NULL, NULL)) &&
           succeeded(CALL(clEnqueueReadBuffer, bound->queue, answer, CL_TRUE, 0,
                          count * sizeof *places, places, 0, NULL, NULL));
    CALL(clReleaseMemObject, answer);
    return good;
}

bool addresses_send(const struct bound_kernel *bound, const struct device_handles *handles)
{
    char *source = spell_kernel(bound->argument_count);
    cl_int status = CL_SUCCESS;
    cl_program program = CALL(clCreateProgramWithSource, handles->context, 1,
                              (const char *[]){source}, NULL, &status);
    free(source);
    if (!succeeded(status))
        return false;
    cl_kernel kernel = NULL;
    if (succeeded(CALL(clBuildProgram, program, 1, &handles->device, "", NULL, NULL)))
        kernel = CALL(clCreateKernel, program, "locate", &status);
    cl_ulong *places = xcalloc(bound->argument_count, sizeof *places);
    const bool good =
        succeeded(status) && kernel && fetch_places(bound, handles->context, kernel, places);
    for (size_t i = 0; good && i < bound->argument_count; i++) {
        if (!is_buffer(&bound->arguments[i]))
            continue;
        js *record = js_object();
        js_set_uint(record, "placed", i);
        js_set_uint(record, "address", places[i]);
        send_record(record, NULL, 0);
    }
    free(places);
    if (kernel)
        CALL(clReleaseKernel, kernel);
    CALL(clReleaseProgram, program);
    return good;
}

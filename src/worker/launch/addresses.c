/* Finds out where a simulator has put each buffer. */
#include "worker/launch/bound_kernel.h"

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

static bool send_places(const struct bound_kernel *bound, cl_kernel kernel)
{
    const size_t count = bound->argument_count;
    const size_t one = 1;
    AUTO_FREE cl_ulong *places = xcalloc(count, sizeof *places);
    cl_int status = CL_SUCCESS;
    cl_mem answer = CALL(clCreateBuffer, bound->handles->context, CL_MEM_READ_WRITE,
                         count * sizeof *places, NULL, &status);
    if (!succeeded(status))
        return false;
    bool good = true;
    for (size_t i = 0; good && i <= count; i++) {
        const bool is_buffer = i < count && bound->arguments[i].spec->kind == ARGUMENT_BUFFER;
        good = succeeded(CALL(clSetKernelArg, kernel, (cl_uint)i, sizeof(cl_mem),
                              is_buffer ? &bound->arguments[i].memory : &answer));
    }
    good = good &&
           succeeded(CALL(clEnqueueNDRangeKernel, bound->queue, kernel, 1, NULL, &one, NULL, 0,
                          NULL, NULL)) &&
           succeeded(CALL(clEnqueueReadBuffer, bound->queue, answer, CL_TRUE, 0,
                          count * sizeof *places, places, 0, NULL, NULL));
    CALL(clReleaseMemObject, answer);
    for (size_t i = 0; good && i < count; i++)
        if (bound->arguments[i].spec->kind == ARGUMENT_BUFFER)
            send_news((struct launch_record){NEWS_ADDRESS, i, places[i]}, NULL, 0);
    return good;
}

bool addresses_send(const struct bound_kernel *bound)
{
    const struct device_handles *handles = bound->handles;
    AUTO_FREE char *source = spell_kernel(bound->argument_count);
    cl_int status = CL_SUCCESS;
    cl_program program = CALL(clCreateProgramWithSource, handles->context, 1,
                              (const char *[]){source}, NULL, &status);
    if (!succeeded(status))
        return false;
    cl_kernel kernel = NULL;
    if (succeeded(CALL(clBuildProgram, program, 1, &handles->device, "", NULL, NULL)))
        kernel = CALL(clCreateKernel, program, "locate", &status);
    const bool good = succeeded(status) && kernel && send_places(bound, kernel);
    if (kernel)
        CALL(clReleaseKernel, kernel);
    CALL(clReleaseProgram, program);
    return good;
}

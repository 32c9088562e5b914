#include "opencl/known.h"

#include "base/text.h"

static const struct {
    unsigned version;
    const char *names;
} additions[] = {
    {101, "clCreateSubBuffer clSetMemObjectDestructorCallback clCreateUserEvent "
          "clSetUserEventStatus clSetEventCallback clEnqueue*BufferRect"},
    {102, "clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage "
          "clCreateProgramWithBuiltInKernels clCompileProgram clLinkProgram "
          "clUnloadPlatformCompiler clGetKernelArgInfo clEnqueueFill* clEnqueueMigrateMemObjects "
          "clEnqueue*WithWaitList clCreateFromGLTexture"},
    {200, "clCreateCommandQueueWithProperties clCreatePipe clGetPipeInfo clSVM* "
          "clCreateSamplerWithProperties clSetKernelArgSVMPointer clSetKernelExecInfo "
          "clEnqueueSVMFree clEnqueueSVMMem* clEnqueueSVMMap clEnqueueSVMUnmap"},
    {201, "clSetDefaultDeviceCommandQueue clGet*HostTimer clCreateProgramWithIL clCloneKernel "
          "clGetKernelSubGroupInfo clEnqueueSVMMigrateMem"},
    {202, "clSetProgramSpecializationConstant clSetProgramReleaseCallback"},
    {300, "clSetContextDestructorCallback clCreateBufferWithProperties "
          "clCreateImageWithProperties"},
};

unsigned function_version(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(additions); i++)
        if (has_pattern_for(additions[i].names, name))
            return additions[i].version;
    return 100;
}

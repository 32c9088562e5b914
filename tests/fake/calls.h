/*
 * The functions that the stand-in for Khronos's loader passes on: the result, the name, the object
 * that chooses the driver, the parameters and the arguments. Define FIND before each #include.
 */
/* clang-format off */
#define INFO(type) (type o, cl_uint code, size_t room, void *out, size_t *size), (o, code, room, out, size)
#define NOTIFY void (*notify)(cl_program, void *), void *data
#define WAITS cl_uint n, const cl_event *waits, cl_event *event
#define WITH(...) FIND(__VA_ARGS__)
WITH(cl_int, clGetPlatformInfo, o, INFO(cl_platform_id))
WITH(cl_int, clGetDeviceInfo, o, INFO(cl_device_id))
WITH(cl_int, clGetContextInfo, o, INFO(cl_context))
WITH(cl_int, clGetProgramInfo, o, INFO(cl_program))
WITH(cl_int, clGetKernelInfo, o, INFO(cl_kernel))
WITH(cl_int, clGetProgramBuildInfo, o, (cl_program o, cl_device_id d, cl_uint code, size_t room, void *out, size_t *size), (o, d, code, room, out, size))
WITH(cl_int, clGetDeviceIDs, o, (cl_platform_id o, cl_device_type type, cl_uint room, cl_device_id *out, cl_uint *count), (o, type, room, out, count))
WITH(cl_context, clCreateContext, *d, (const cl_context_properties *p, cl_uint n, const cl_device_id *d, void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *s), (p, n, d, notify, data, s))
WITH(cl_command_queue, clCreateCommandQueue, o, (cl_context o, cl_device_id d, cl_command_queue_properties p, cl_int *s), (o, d, p, s))
WITH(cl_command_queue, clCreateCommandQueueWithProperties, o, (cl_context o, cl_device_id d, const cl_queue_properties *p, cl_int *s), (o, d, p, s))
WITH(cl_mem, clCreateBuffer, o, (cl_context o, cl_mem_flags flags, size_t size, void *host, cl_int *s), (o, flags, size, host, s))
WITH(cl_program, clCreateProgramWithSource, o, (cl_context o, cl_uint n, const char **texts, const size_t *sizes, cl_int *s), (o, n, texts, sizes, s))
WITH(cl_program, clCreateProgramWithIL, o, (cl_context o, const void *il, size_t size, cl_int *s), (o, il, size, s))
WITH(cl_program, clCreateProgramWithBinary, o, (cl_context o, cl_uint n, const cl_device_id *d, const size_t *sizes, const unsigned char **bytes, cl_int *each, cl_int *s), (o, n, d, sizes, bytes, each, s))
WITH(cl_int, clBuildProgram, o, (cl_program o, cl_uint n, const cl_device_id *d, const char *options, NOTIFY), (o, n, d, options, notify, data))
WITH(cl_int, clCompileProgram, o, (cl_program o, cl_uint n, const cl_device_id *d, const char *options, cl_uint count, const cl_program *headers, const char **names, NOTIFY), (o, n, d, options, count, headers, names, notify, data))
WITH(cl_program, clLinkProgram, o, (cl_context o, cl_uint n, const cl_device_id *d, const char *options, cl_uint count, const cl_program *inputs, NOTIFY, cl_int *s), (o, n, d, options, count, inputs, notify, data, s))
WITH(cl_int, clReleaseProgram, o, (cl_program o), (o))
WITH(cl_kernel, clCreateKernel, o, (cl_program o, const char *name, cl_int *s), (o, name, s))
WITH(cl_int, clCreateKernelsInProgram, o, (cl_program o, cl_uint room, cl_kernel *out, cl_uint *count), (o, room, out, count))
WITH(cl_int, clReleaseKernel, o, (cl_kernel o), (o))
WITH(cl_int, clSetKernelArg, o, (cl_kernel o, cl_uint index, size_t size, const void *value), (o, index, size, value))
WITH(cl_int, clEnqueueNDRangeKernel, o, (cl_command_queue o, cl_kernel k, cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local, WAITS), (o, k, dimensions, offset, global, local, n, waits, event))
WITH(cl_int, clEnqueueReadBuffer, o, (cl_command_queue o, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *out, WAITS), (o, buffer, blocks, offset, size, out, n, waits, event))
WITH(cl_int, clFinish, o, (cl_command_queue o), (o))
#undef FIND
/* clang-format on */
